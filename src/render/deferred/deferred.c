#include "render/deferred/deferred.h"

#include "base/error.h"
#include "render/deferred/gbuffer.h"
#include "render/output.h"

enum { WORKGROUP_SIDE = 8 };

static const char *reason_to_fall_back(const dio_job *job) {
    if (!job->call.device->has_compute) return "the device has no compute shaders";
    if (!dio_format_can(job->call.gpu, DIO_FORMAT_RGBA16_FLOAT, DIO_CAN_STORE))
        return "the device cannot store rgba16float";
    if (job->given.scene.msaa) return "a G-buffer has one sample, and the scene asks for MSAA";
    return job->given.scene.view != DIO_VIEW_SHADED ? "a debug view needs no lighting" : NULL;
}

static dio_status fit_own_gbuffer(const dio_job *job, dio_gbuffer *gbuffer) {
    const dio_target_info *target = &job->given.target_info;
    if (gbuffer->id) return dio_gbuffer_resize(*gbuffer, target->width, target->height);
    dio_gbuffer_options options = dio_gbuffer_defaults();
    options.velocity = false;
    return dio_gbuffer_create(job->call.gpu, target->width, target->height, &options, gbuffer);
}

dio_status dio_settle_deferred(dio_job *job, dio_scene_state *state) {
    dio_scene *scene = &job->given.scene;
    if (scene->method == DIO_METHOD_DEFERRED) job->stats.fallback_reason = reason_to_fall_back(job);
    if (job->stats.fallback_reason) job->stats.method = DIO_METHOD_FORWARD;
    bool is_deferred = job->stats.method == DIO_METHOD_DEFERRED;
    if (!is_deferred || scene->gbuffer.id) {
        dio_gbuffer_destroy(state->gbuffer);
        state->gbuffer = (dio_gbuffer){0};
    } else {
        DIO_TRY(fit_own_gbuffer(job, &state->gbuffer));
        scene->gbuffer = state->gbuffer;
    }
    if (!is_deferred) return DIO_OK;
    const dio_gbuffer_parts *parts = dio_gbuffer_parts_of(scene->gbuffer);
    if (!parts) return DIO_HANDLE;
    const dio_target_info *target = &job->given.target_info;
    if (parts->gpu.id != job->call.gpu.id || parts->width != target->width || parts->height != target->height) {
        return dio_fail(DIO_RENDER_VALUE, "scene.gbuffer",
                        "is %ux%u, and must be of the target's device and size, %ux%u", parts->width, parts->height,
                        target->width, target->height);
    }
    job->has_velocity = parts->has_velocity;
    return DIO_OK;
}

static dio_status resolve_for(dio_renderer_state *renderer, dio_pass_shape pass, dio_compute *out) {
    dio_compute *resolve = &renderer->resolves[pass.has_environment + 2 * pass.has_shadows + 4 * pass.has_occlusion];
    if (!resolve->id) {
        dio_shader shader;
        dio_variant_key key = {.pass = pass};
        key.pass.lacks_fog = false;
        DIO_TRY(dio_compile_variant(renderer->gpu, "diorama/render/deferred", &key, (dio_instances){0}, &shader));
        dio_status status = dio_compute_create(shader, NULL, resolve);
        dio_shader_destroy(shader);
        DIO_TRY(status);
    }
    *out = *resolve;
    return DIO_OK;
}

static dio_status run_on_every_pixel(const dio_job *job, dio_compute kernel, const dio_gbuffer_parts *parts) {
    return dio_frame_dispatch(job->call.frame, kernel, (parts->width - 1) / WORKGROUP_SIDE + 1,
                              (parts->height - 1) / WORKGROUP_SIDE + 1, 1);
}

static dio_status light_gbuffer(dio_job *job, const dio_pass_inputs *inputs, const dio_gbuffer_parts *parts) {
    dio_compute resolve;
    DIO_TRY(resolve_for(job->renderer, inputs->shape, &resolve));
    dio_pass_values shared;
    dio_list_pass_values(inputs, &shared);
    for (size_t i = 0; i < DIO_COUNT_OF(shared.values); i++) {
        if (dio_compute_uses(resolve, shared.values[i].name)) DIO_TRY(dio_compute_set(resolve, &shared.values[i], 1));
    }
    DIO_TRY(dio_compute_set(resolve, DIO_VALUES(DIO_RESOURCE("normalRoughness", dio_target_color(parts->surfaces, 0)),
                                                DIO_RESOURCE("baseMetallic", dio_target_color(parts->surfaces, 1)),
                                                DIO_RESOURCE("emissiveOcclusion", dio_target_color(parts->surfaces, 2)),
                                                DIO_RESOURCE("depth", dio_target_depth(parts->surfaces)),
                                                DIO_RESOURCE("color", dio_target_color(parts->lit, 0)))));
    return run_on_every_pixel(job, resolve, parts);
}

// Lighting reads nothing more of a pixel whose first texel is zero. Only the application would see what the rest held.
static dio_status begin_surface_pass(dio_job *job, const dio_gbuffer_parts *parts) {
    bool is_own = job->given.scene.gbuffer.id == job->state->gbuffer.id;
    if (!is_own || !dio_avoids_clears(job)) return dio_begin_scene_pass(job, parts->surfaces, DIO_LOAD_CLEAR);
    dio_renderer_state *renderer = job->renderer;
    if (!renderer->eraser.id) {
        dio_shader shader;
        DIO_TRY(dio_builtin_shader(&renderer->effects, renderer->gpu, "diorama/render/erase", &shader));
        DIO_TRY(dio_compute_create(shader, NULL, &renderer->eraser));
    }
    DIO_TRY(
        dio_compute_set(renderer->eraser, DIO_VALUES(DIO_RESOURCE("picture", dio_target_color(parts->surfaces, 0)))));
    DIO_TRY(run_on_every_pixel(job, renderer->eraser, parts));
    return dio_begin_scene_pass(job, parts->surfaces, DIO_LOAD_KEEP);
}

dio_status dio_draw_deferred(dio_job *job, const dio_pass_inputs *inputs, uint32_t sample, dio_target *out_radiance) {
    const dio_gbuffer_parts *parts = dio_gbuffer_parts_of(job->given.scene.gbuffer);
    const dio_scene_state *state = job->state;
    dio_pass_inputs unlit = dio_unlit_inputs(inputs, DIO_PASS_GBUFFER);
    unlit.shape.has_velocity = job->has_velocity;
    // With the same jitter, which then cancels.
    const dio_viewpoint *before = state->previous.serial ? &state->previous.view : &job->inputs.view;
    unlit.uniform.previous_view_projection =
        dio_jitter(before, sample, job->given.scene.samples, parts->width, parts->height).view_projection;
    unlit.uniform.previous_time = state->previous.serial ? state->previous.time : job->given.scene.time;
    DIO_TRY(begin_surface_pass(job, parts));
    DIO_TRY(dio_job_draw(job, &unlit, DIO_STAGE_PLAIN, DIO_STAGE_PLAIN));
    *out_radiance = parts->lit;
    return light_gbuffer(job, inputs, parts);
}
