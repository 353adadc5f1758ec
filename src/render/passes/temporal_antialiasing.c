#include "render/passes/temporal_antialiasing.h"

#include "base/error.h"
#include "render/draw/targets.h"

static const dio_effect_desc resolve = {"diorama/render/temporal_antialiasing", "fs_main", DIO_BLEND_NONE,
                                        DIO_COMPARE_NONE};
static const dio_effect_desc upscale = {"diorama/render/upscale", "upscaled", DIO_BLEND_NONE, DIO_COMPARE_NONE};

// The shader writes the next history, its notes, and the same picture as light. Later passes may draw into the last.
static dio_status draw_resolve(const dio_pass_context *context, const dio_pass_view *view, dio_target history,
                               dio_texture light, const dio_value *values, size_t value_count) {
    const dio_attachment colors[] = {
        {dio_target_color(history, 0), 0, 0}, {dio_target_color(history, 1), 0, 0}, {light, 0, 0}};
    dio_target target;
    DIO_TRY(dio_pool_attach(context->pool, colors, DIO_COUNT_OF(colors), (dio_texture){0}, &target));
    DIO_TRY(dio_begin_covering_pass(context, target));
    return dio_draw_view_effect(context, view, view->plan->upscales ? &upscale : &resolve, values, value_count);
}

static dio_status compute_resolve(const dio_pass_context *context, const dio_pass_view *view, dio_target history,
                                  dio_texture light, const dio_value *values, size_t value_count) {
    const dio_kernel_desc desc = {"diorama/render/temporal_kernel", view->plan->upscales ? "cs_upscale" : "cs_main",
                                  NULL, 0};
    dio_compute kernel;
    DIO_TRY(dio_find_kernel(context->programs, context->call.gpu, &desc, &kernel));
    DIO_TRY(dio_compute_set(kernel, values, value_count));
    return dio_run_view_kernel(context, view, &desc,
                               DIO_VALUES(DIO_RESOURCE("nextHistory", dio_target_color(history, 0)),
                                          DIO_RESOURCE("nextNotes", dio_target_color(history, 1)),
                                          DIO_RESOURCE("light", light)));
}

dio_status dio_temporal_antialiasing_pass(const dio_pass_context *context, const dio_pass_view *view,
                                          dio_texture velocity, dio_texture gain, dio_hdr_image *image) {
    if (!view->plan->temporal_antialiasing) return DIO_OK;
    dio_target_desc desc = dio_target_desc_of(view, DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_NONE);
    dio_texture_desc of_light = dio_texture_desc_of(view, DIO_FORMAT_RGBA16_FLOAT);
    desc.formats[1] = DIO_FORMAT_RGBA16_FLOAT;
    desc.is_storage = of_light.is_storage =
        dio_format_can(context->call.gpu, DIO_FORMAT_RGBA16_FLOAT, DIO_CAN_STORE) && context->call.device->has_compute;
    dio_history_pair history;
    dio_texture light, unlit = image->unlit.id ? image->unlit : context->fallbacks->texture;
    DIO_TRY(dio_frame_set_label(context->call.frame, "temporal anti-aliasing"));
    DIO_TRY(dio_view_history_pair(context, view, &resolve, &desc, &history));
    DIO_TRY(dio_pool_texture(context->pool, &of_light, &light));
    const dio_value values[] = {DIO_RESOURCE("picture", image->color),
                                DIO_RESOURCE("unlitShares", unlit),
                                DIO_RESOURCE("velocities", velocity),
                                DIO_RESOURCE("gain", gain),
                                DIO_RESOURCE("history", dio_target_color(history.previous, 0)),
                                DIO_RESOURCE("historyNotes", dio_target_color(history.previous, 1)),
                                DIO_FLOATS("temporal.sampleOffset", -view->jitter.x, view->jitter.y),
                                DIO_UINTS("temporal.hasHistory", history.is_valid)};
    DIO_TRY((desc.is_storage ? compute_resolve : draw_resolve)(context, view, history.current, light, values,
                                                               DIO_COUNT_OF(values)));
    dio_replace_color(image, light);
    if (image->unlit.id) image->unlit = dio_target_color(history.current, 1);
    return DIO_OK;
}
