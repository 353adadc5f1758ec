#include "render/passes/fog_light.h"

#include "base/error.h"
#include "render/draw/targets.h"
#include "render/draw/variants.h"

enum { SLICES_ACROSS = 8, WORKGROUP_SIDE = 8, CELLS_OF_A_FRAME = 160 * 90, CELLS_OF_A_STILL = 320 * 180 };

typedef struct fog_job {
    const dio_pass_context *context;
    dio_surface_pass pass;
    dio_texture_desc volume;
    const dio_value *values;
    size_t value_count;
} fog_job;

static dio_status compute_step(const fog_job *job, const char *shader, uint32_t cells_across, dio_texture result) {
    dio_compute kernel;
    DIO_TRY(dio_find_lighting_kernel(job->context, shader, job->pass.key, &kernel));
    DIO_TRY(dio_compute_set_used(kernel, job->pass.bindings, job->pass.binding_count));
    DIO_TRY(dio_compute_set_used(kernel, job->values, job->value_count));
    DIO_TRY(dio_compute_set_used(kernel, DIO_VALUES(dio_bytes("view", &job->pass.uniform, sizeof job->pass.uniform),
                                                    DIO_RESOURCE("result", result))));
    DIO_TRY(dio_frame_end_pass(job->context->call.frame));
    return dio_frame_dispatch(job->context->call.frame, kernel,
                              dio_divide_up(job->volume.width, WORKGROUP_SIDE * cells_across),
                              dio_divide_up(job->volume.height, WORKGROUP_SIDE * cells_across), 1);
}

static dio_status draw_step(const fog_job *job, const char *entry, dio_texture result) {
    dio_target target;
    DIO_TRY(dio_pool_attach_one(job->context->pool, result, (dio_texture){0}, &target));
    DIO_TRY(dio_begin_covering_pass(job->context, target));
    return dio_draw_lighting_effect(job->context, "diorama/render/fog_light", entry, &job->pass, job->values,
                                    job->value_count);
}

// Cells are about square, and at least two pixels wide.
static dio_texture_desc volume_of(const dio_pass_context *context, const dio_pass_view *view) {
    bool is_still = view->plan->samples > 1 || view->plan->is_still;
    float pixels = (float)view->width * (float)view->height;
    float side = fmaxf(sqrtf(pixels / (float)(is_still ? CELLS_OF_A_STILL : CELLS_OF_A_FRAME)), 2);
    uint32_t most = context->call.device->max_texture_size / SLICES_ACROSS;
    return (dio_texture_desc){.width = SLICES_ACROSS * DIO_MIN((uint32_t)ceilf((float)view->width / side), most),
                              .height = SLICES_ACROSS * DIO_MIN((uint32_t)ceilf((float)view->height / side), most),
                              .format = DIO_FORMAT_RGBA16_FLOAT,
                              .is_storage = context->call.device->has_compute &&
                                            dio_format_can(context->call.gpu, DIO_FORMAT_RGBA16_FLOAT, DIO_CAN_STORE)};
}

dio_status dio_fog_light_pass(const dio_pass_context *context, const dio_pass_view *view, dio_lighting *lighting) {
    if (!view->plan->lights_fog || view->plan->method == DIO_METHOD_TRACE) return DIO_OK;
    dio_texture_desc desc = volume_of(context, view);
    dio_texture cells;
    DIO_TRY(dio_frame_set_label(context->call.frame, "fog"));
    DIO_TRY(dio_pool_texture(context->pool, &desc, &cells));
    DIO_TRY(dio_pool_texture(context->pool, &desc, &lighting->fog));
    const dio_value values[] = {DIO_UINTS("volume.cells", desc.width / SLICES_ACROSS, desc.height / SLICES_ACROSS),
                                DIO_FLOATS("volume.pixels", (float)view->width, (float)view->height),
                                DIO_UINTS("volume.overhead", view->workspace->lights.overhead_texel),
                                DIO_RESOURCE("cellLight", cells)};
    dio_pass_view centred = dio_jittered_view(view, (dio_vec2){0});
    fog_job job = {context, dio_lit_pass(context, &centred, &(dio_lighting){.shadow_atlas = lighting->shadow_atlas}),
                   desc, values, DIO_COUNT_OF(values)};
    if (desc.is_storage) {
        DIO_TRY(compute_step(&job, "diorama/render/fog_scatter_kernel", 1, cells));
        return compute_step(&job, "diorama/render/fog_average_kernel", SLICES_ACROSS, lighting->fog);
    }
    DIO_TRY(draw_step(&job, "scatter", cells));
    return draw_step(&job, "average", lighting->fog);
}
