#include "render/passes/trace/uniform.h"

#include "base/vector.h"
#include "render/passes/backdrop.h"

static dio_vec4 clip_row(const dio_viewpoint *view, size_t row) {
    dio_vec3 gradient = dio_clip_gradient(view, row);
    return (dio_vec4){gradient.x, gradient.y, gradient.z, view->view_projection.m[12 + row]};
}

// Parallel rays start in the plane of the eye. This inverts the rows for clip x and y there, by Cramer's rule.
static void find_origins(const dio_viewpoint *view, dio_vec4 out[3]) {
    if (!view->is_orthographic) return;
    const float *m = view->view_projection.m;
    dio_vec3 x = dio_clip_gradient(view, 0), y = dio_clip_gradient(view, 1);
    float scale = m[15] / dio_dot3(x, dio_cross3(y, view->forward));
    dio_vec3 across = dio_scale3(dio_cross3(y, view->forward), scale),
             up = dio_scale3(dio_cross3(view->forward, x), scale);
    dio_vec3 columns[] = {across, up, dio_add3(dio_scale3(across, -m[12] / m[15]), dio_scale3(up, -m[13] / m[15]))};
    for (size_t i = 0; i < 3; i++) out[i] = (dio_vec4){columns[i].x, columns[i].y, columns[i].z, 0};
}

static void describe_camera(const dio_viewpoint *view, dio_dvec3 anchor, dio_trace_uniform *out) {
    find_origins(view, out->origins);
    dio_view_rays(view, out->directions);
    out->clip_z = clip_row(view, 2);
    out->clip_w = clip_row(view, 3);
    out->eye = dio_scale3(dio_relative_to_eye(view, anchor, (dio_vec3){0}), -1);
    out->forward = view->forward;
}

// The exposure and the backdrop are left out where they make no difference, so that changing them keeps the history.
static void describe_glass(const dio_view_uniform *view, const dio_world *world, dio_trace_uniform *out) {
    out->glass_shows_sky = out->sky != DIO_SKY_NONE && view->glass_shows_environment;
    if (out->glass_shows_sky || !(world->features.layers & DIO_LAYER_TRANSMISSION)) return;
    out->background = view->background;
    if (view->background.a < 1) out->white = 1 / fmaxf(view->exposure, 1e-20F);
}

static float fogged_backdrop(const dio_pass_view *view) {
    return dio_backdrop_is_opaque(view) ? 1 : dio_flat_backdrop(view).a;
}

dio_trace_uniform dio_trace_uniform_of(const dio_pass_view *view, const dio_world *world, dio_sky_kind sky) {
    const dio_trace_options *options = &view->given->trace;
    const dio_view_uniform *shared = &view->uniform;
    bool shows_unlit_as_typed = shared->keeps_unlit && world->features.has_unlit;
    dio_trace_uniform uniform = {
        .lens_radius = options->lens_radius,
        .focus_distance = options->focus_distance,
        .fog = shared->fog,
        .ambient = shared->ambient,
        .environment = shared->sky,
        .width = view->width,
        .height = view->height,
        .seed = options->seed,
        .max_bounces = options->max_bounces,
        .root = world->instance_count ? world->tree.first : DIO_BVH_NOTHING,
        .light_texel = view->workspace->lights.first_texel,
        .light_count = (uint32_t)view->workspace->lights.placed.count,
        .shadow_rounds = options->shadow_samples > 1
                             ? (uint32_t)DIO_MIN(options->shadow_samples, view->workspace->lights.placed.count)
                             : 0,
        .emitter_texel = world->emitter_texel,
        .emitter_count = world->emitter_count,
        .sky = sky,
        .keeps_guides = options->denoise,
        .indirect_limit = options->indirect_limit,
        .unlit_scale = shows_unlit_as_typed ? 1 / fmaxf(shared->exposure, 1e-20F) : 1,
        .sun_radius = view->environment->sun.is_in_no_texture ? view->environment->sun.radius : 0,
        .far_distance = shared->far_distance,
        .fogged_backdrop = view->plan->lights_fog ? fogged_backdrop(view) : 0,
    };
    describe_camera(&view->centred, world->anchor, &uniform);
    describe_glass(shared, world, &uniform);
    return uniform;
}
