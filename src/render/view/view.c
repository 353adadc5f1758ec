#include "render/view/view.h"

#include "base/error.h"
#include "base/precise.h"
#include "render/view/light_plans.h"
#include "render/view/light_scale.h"

static dio_lit_scene lit_scene_of(const dio_pass_view *view) {
    const dio_bound_environment *environment = view->environment;
    return (dio_lit_scene){&view->given->scene, view->scene, &view->workspace->lights,
                           environment->is_present ? environment->sky.intensity : 0, view->workspace->list.bounds};
}

static dio_status choose_exposure(dio_pass_view *view) {
    dio_lit_scene scene = lit_scene_of(view);
    float exposure = view->plan->exposure;
    if (view->plan->adaptation_seconds > 0) {
        bool is_cut = view->destination->camera.is_cut;
        view->adaptation =
            dio_advance_adaptation(view->history, &view->given->scene, dio_estimate_brightest(&scene), is_cut);
        if (!view->adaptation) return DIO_OUT_OF_MEMORY;
        exposure *= exp2f(view->adaptation->stops);
    }
    view->uniform.exposure = exposure;
    view->uniform.light_scale =
        dio_choose_light_scale(view->plan, exposure, view->destination->target.formats[0], &scene);
    return DIO_OK;
}

// A rehearsal draws what is out of view too, so it culls by planes that everything is in front of.
static dio_viewpoint for_culling(const dio_render_call *call, dio_viewpoint viewpoint) {
    for (size_t i = 0; call->is_rehearsal && i < DIO_COUNT_OF(viewpoint.frustum.planes); i++) {
        viewpoint.frustum.planes[i] = (dio_vec4){.w = 1};
    }
    return viewpoint;
}

static dio_status list_draws(const dio_pass_context *context, const dio_pass_view *view) {
    const dio_scene *settings = &view->given->scene;
    bool culls_on_cpu = view->plan->culls_instances && !dio_is_gpu_driven(context->call.device);
    const dio_cpu_culling table = {settings, &view->scene->table, &context->call};
    dio_viewpoint viewpoint = for_culling(&context->call, view->centred);
    dio_list_request request = {
        .viewpoint = &viewpoint,
        .is_rehearsal = context->call.is_rehearsal,
        .culls_triangles = view->plan->culls_triangles,
        .sorting = settings->transparency != DIO_TRANSPARENCY_SURFACE ? &table : NULL,
        .camera = view->plan->culls_instances ? &view->centred : NULL,
        .height = dio_shown_height(view),
        .cpu_culling = culls_on_cpu ? &table : NULL,
    };
    return dio_draw_list_build(&view->workspace->list, view->scene, &request);
}

dio_status dio_list_casters(const dio_pass_view *view, const dio_viewpoint *light, const dio_render_call *call) {
    dio_viewpoint viewpoint = for_culling(call, *light);
    dio_list_request request = {.viewpoint = &viewpoint,
                                .is_rehearsal = call->is_rehearsal,
                                .casters_only = true,
                                .camera_is_outside = !dio_holds_the_eye(view->workspace->caster_bounds),
                                .camera = &view->centred,
                                .height = dio_shown_height(view)};
    return dio_draw_list_build(&view->workspace->casters, view->scene, &request);
}

// Replaces the last view's part of the render's table.
static dio_status fill_table(const dio_pass_context *context, dio_pass_view *view) {
    dio_view_workspace *work = view->workspace;
    dio_texel_table *table = &view->scene->table;
    dio_texels_truncate(table, view->scene->scene_texels);
    bool bounces = view->plan->method == DIO_METHOD_TRACE || view->plan->indirect;
    DIO_TRY(dio_lights_gather(&work->lights, &view->given->scene, &view->environment->sun, &view->centred, bounces));
    // A sun that has set will rise.
    if (context->call.is_rehearsal && view->environment->sun.radius > 0)
        work->lights.placed.items[0].casts_shadows = true;
    // Where surfaces get only the sky that they see, so does the fog.
    if (view->plan->lights_fog && view->plan->shadows && view->plan->indirect) {
        dio_lights_add_overhead(&work->lights, view->given->environment.up, view->given->scene.fog_distance);
    }
    DIO_TRY(list_draws(context, view));
    DIO_TRY(choose_exposure(view));
    DIO_TRY(dio_plan_shadows_and_probes(context, view));
    DIO_TRY(dio_lights_append(&work->lights, table, &context->call));
    DIO_TRY(dio_clusters_append(&work->clusters, &work->lights, &view->centred, view->width, view->height, table,
                                &context->call));
    return dio_texels_send(table, &context->call, view->plan->table_is_buffer);
}

// ---- The uniform ----

static void describe_camera(const dio_pass_view *view, dio_view_uniform *out) {
    const dio_plan *plan = view->plan;
    dio_bounds bounds = view->workspace->list.bounds;
    out->pixel_size = dio_pixel_size(&view->centred, view->height);
    out->far_distance = dio_far_distance(&view->centred);
    out->time = view->given->scene.time;
    out->record_texel = view->scene->record_texel;
    // Samples filter the maps as well as the edges: half a mip for each doubling, and a little more because a mip
    // blurs over a wider area than the pixel that chose it.
    out->lod_bias = plan->temporal_antialiasing ? -1.5F : fmaxf(-0.75F * log2f((float)plan->samples), -3);
    if (plan->upscales) out->lod_bias += log2f((float)view->height / (float)dio_shown_height(view));
    if (dio_bounds_is_empty(bounds)) return;
    out->depth_span = dio_depth_span(&view->centred, bounds);
    if (!view->centred.is_orthographic) out->depth_span.x = fmaxf(out->depth_span.x, 0);
}

// An exact background is not exposed, so glass must show it divided by the exposure.
static dio_rgba background_behind_glass(const dio_scene *scene, float exposure) {
    if (scene->backdrop == DIO_BACKDROP_TARGET) return (dio_rgba){0};
    dio_rgba color = scene->background;
    float scale = scene->backdrop == DIO_BACKDROP_EXACT_COLOR ? color.a / fmaxf(exposure, 1e-20F) : color.a;
    return (dio_rgba){color.r * scale, color.g * scale, color.b * scale, color.a};
}

static dio_fog_uniform fog_of(const dio_pass_view *view) {
    const dio_scene *scene = &view->given->scene;
    dio_fog_uniform fog = {.color = scene->fog_color,
                           .density = scene->fog_density,
                           .albedo = scene->fog_albedo,
                           .anisotropy = scene->fog_anisotropy};
    if (scene->fog_height == 0) return fog;
    dio_vec3 up = dio_normalize3(view->given->environment.up);
    dio_dvec3 eye = view->centred.eye;
    double height = fmax(scene->fog_height, 1e-9), above = up.x * eye.x + up.y * eye.y + up.z * eye.z - scene->fog_base;
    fog.slope = dio_scale3(up, (float)(1 / height));
    fog.level = (float)fmin(fmax(above / height, -1e30), 1e30);
    return fog;
}

static void describe_light(const dio_pass_view *view, dio_view_uniform *out) {
    const dio_scene *scene = &view->given->scene;
    const dio_view_workspace *work = view->workspace;
    out->sky = view->environment->sky;
    out->sheen_levels = view->environment->sheen_levels;
    out->sun_radius = view->environment->sun.radius;
    out->glass_shows_sun = !view->environment->sun.is_in_no_texture;
    out->ambient = work->lights.ambient;
    out->fog = fog_of(view);
    out->fog_distance = scene->fog_distance;
    out->background = background_behind_glass(scene, view->uniform.exposure);
    out->glass_shows_environment =
        scene->glass_shows_environment || scene->backdrop == DIO_BACKDROP_ENVIRONMENT || !view->plan->transmission;
    out->clusters = work->clusters.grid;
    out->light_texel = work->lights.first_texel;
    out->global_lights = work->lights.global_count;
    out->shadow_softness = scene->shadow_softness;
    out->shadow_distance = scene->shadow_distance;
    out->capture_levels = 1;
}

static void describe_output(const dio_pass_view *view, dio_view_uniform *out) {
    const dio_plan *plan = view->plan;
    out->tone_map = (uint32_t)plan->tone_map;
    out->encoding = (uint32_t)plan->encoding;
    out->keeps_unlit = plan->keeps_unlit;
}

// The surfaces' own history is of the scene's last step of motion, which is of no use if this view was not part of
// that.
static void recall_last_render(dio_pass_view *view, const dio_render_call *call) {
    dio_view_uniform *uniform = &view->uniform;
    dio_view_moment now = {view->centred, uniform->time, uniform->light_scale, view->scene->motion_step};
    const dio_view_moment *before = dio_history_advance(view->history, call, &now, view->destination->camera.is_cut);
    view->previous = (before ? before : &now)->viewpoint;
    view->has_history = before && (before->light_scale == now.light_scale || view->plan->is_for_display);
    uniform->has_surface_motion = before && before->motion_step && before->motion_step == view->scene->motion.previous;
    uniform->previous_time = uniform->has_surface_motion ? before->time : now.time;
    uniform->eye_shift = dio_narrow3(dio_dsub(view->centred.eye, view->previous.eye));
}

dio_status dio_prepare_view(const dio_pass_context *context, dio_pass_view *view) {
    const dio_checked_view *destination = view->destination;
    view->width = view->plan->width;
    view->height = view->plan->height;
    DIO_TRY(dio_viewpoint_of(&destination->camera, destination->path, view->width, view->height, &view->centred));
    DIO_TRY(fill_table(context, view));
    view->marks_unlit = view->plan->keeps_unlit && view->scene->has_unlit;
    describe_camera(view, &view->uniform);
    describe_light(view, &view->uniform);
    describe_output(view, &view->uniform);
    recall_last_render(view, &context->call);
    bool is_jittered = view->plan->temporal_antialiasing && view->has_history;
    *view = dio_jittered_view(view, is_jittered ? dio_temporal_jitter(view->history->age) : (dio_vec2){0});
    return DIO_OK;
}

// The previous view gets the same jitter, which then cancels out of the velocity.
dio_pass_view dio_jittered_view(const dio_pass_view *view, dio_vec2 jitter) {
    dio_pass_view moved = *view;
    moved.jitter = jitter;
    moved.viewpoint = dio_shift_viewpoint(&view->centred, jitter, view->width, view->height);
    dio_describe_viewpoint(&moved.uniform, &moved.viewpoint);
    moved.uniform.previous_view_projection =
        dio_shift_viewpoint(&view->previous, jitter, view->width, view->height).view_projection;
    return moved;
}

dio_pass_view dio_full_size_view(const dio_pass_view *view) {
    dio_pass_view full = *view;
    full.width = view->destination->view.viewport.width;
    full.height = view->destination->view.viewport.height;
    full.uniform.pixel_size = dio_pixel_size(&view->centred, full.height);
    return full;
}

dio_pass_view dio_view_of_sample(const dio_pass_view *view, uint32_t index) {
    uint32_t count = view->plan->samples;
    dio_pass_view sample = count > 1 ? dio_jittered_view(view, dio_sample_jitter(index, count)) : *view;
    sample.sample_index = index;
    return sample;
}

dio_status dio_view_history_pair(const dio_pass_context *context, const dio_pass_view *view, const void *key,
                                 const dio_target_desc *desc, dio_history_pair *out) {
    DIO_TRY(dio_history_targets(view->history, &context->call, key, desc, out));
    out->is_valid &= view->has_history;
    return DIO_OK;
}

void dio_free_workspace(dio_view_workspace *workspace) {
    dio_free(workspace->lights.placed.items);
    dio_free(workspace->clusters.boxes.items);
    dio_free(workspace->changes.notes.items);
    dio_free_shadow_plan(&workspace->shadows);
    dio_draw_list_free(&workspace->list);
    dio_draw_list_free(&workspace->casters);
}
