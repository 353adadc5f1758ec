// One render: check everything and plan each view, bring the scene up to date once, and then draw the views in turn.
#include "base/error.h"
#include "base/options.h"
#include "render/pipeline.h"
#include "render/renderer.h"
#include "render/scene/rays/budget.h"

enum { MAX_VIEWS = 1 << 16, IDLE_RENDERS_OF_STAND_INS = 16, MANY_PARTS = 2000 };

// The caller's array, if `is_listed`. Otherwise there is one view, made of the scene's own fields and `only_target`.
typedef struct view_array {
    const dio_render_view *items;
    size_t count, stride;
    dio_target only_target;
    bool is_listed;
} view_array;

static dio_status begin_call(dio_renderer_state *renderer, dio_frame frame, dio_render_call *out) {
    dio_gpu_counters counters = dio_gpu_counters_defaults();
    DIO_TRY(dio_gpu_get_counters(renderer->gpu, &counters));
    dio_renderer_collect(renderer, false);
    size_t open = renderer->open_frames.count;
    *out = (dio_render_call){.gpu = renderer->gpu,
                             .device = &renderer->device,
                             .frame = frame,
                             .serial = ++renderer->serial,
                             .frames_dropped = counters.frames_dropped,
                             .earlier_is_open = open > 0,
                             .scene_is_open = open > 0,
                             .is_rehearsal = dio_frame_is_rehearsal(frame)};
    if (open && renderer->open_frames.items[open - 1].id == frame.id) return DIO_OK;
    return dio_array_push(&renderer->open_frames, frame);
}

dio_status dio_begin_render(dio_renderer_state *renderer, dio_frame frame, const dio_scene *scene, dio_render *out) {
    if (renderer->is_rendering) return dio_fail(DIO_STATE, "renderer", "cannot render from its own user pass");
    DIO_TRY(dio_frame_end_pass(frame));
    DIO_TRY(dio_read_scene(scene, &out->given));
    if (dio_frame_gpu(frame).id != renderer->gpu.id) {
        return dio_fail(DIO_GPU_FOREIGN, "renderer", "belongs to another device than the frame");
    }
    dio_render_call call;
    DIO_TRY(begin_call(renderer, frame, &call));
    out->renderer = renderer;
    out->stats = dio_render_stats_defaults();
    out->context = dio_context_of(renderer, call, &out->stats.gpu_draw_count);
    DIO_TRY(dio_fallbacks_create(&renderer->fallbacks, renderer->gpu));
    DIO_TRY(dio_bind_environment(&out->context, &out->given.environment, &out->environment));
    return dio_bind_without_sun(&out->context, &out->given.environment, &out->environment,
                                &out->environment_without_sun);
}

dio_render_view dio_view_of_scene(const dio_scene *scene, dio_target target) {
    dio_render_view view = dio_render_view_defaults();
    view.camera = scene->camera;
    view.target = target;
    view.gbuffer = scene->gbuffer;
    for (size_t kind = 0; kind < DIO_OUTPUT_SLOTS; kind++) view.outputs[kind] = scene->outputs[kind];
    return view;
}

// A view with only outputs has a history apart, so that a pick between two frames does not disturb the picture's.
static uint64_t history_key(const dio_checked_view *checked) {
    const dio_render_view *view = &checked->view;
    uint64_t parts[] = {view->id, view->id ? 0 : checked->index, view->target.id != 0};
    return dio_hash(0, parts, sizeof parts);
}

dio_status dio_open_view(const dio_render *render, dio_scene_state *scene, const dio_planned_view *planned,
                         dio_pass_view *out) {
    const dio_checked_view *checked = &planned->checked;
    dio_view_history *history = dio_table_get_or_add(&scene->views, history_key(checked), sizeof *history);
    if (!history) return DIO_OUT_OF_MEMORY;
    if (history->seen == render->context.call.serial) {
        return dio_fail(DIO_RENDER_ID, DIO_PATH("%s.id", checked->path), "is %llu, as is that of an earlier view",
                        (unsigned long long)checked->view.id);
    }
    history->seen = render->context.call.serial;
    *out = (dio_pass_view){.given = &render->given,
                           .destination = checked,
                           .plan = &planned->plan,
                           .environment =
                               planned->plan.separates_sun ? &render->environment_without_sun : &render->environment,
                           .store = &render->renderer->store,
                           .scene = &scene->retained,
                           .history = history,
                           .workspace = &scene->workspace};
    return dio_prepare_view(&render->context, out);
}

static dio_status plan_views(const dio_render *render, const view_array *views, dio_scene_needs *out_needs) {
    dio_renderer_state *renderer = render->renderer;
    dio_render_view only = dio_view_of_scene(&render->given.scene, views->only_target);
    renderer->views.count = 0;
    DIO_TRY(dio_array_reserve(&renderer->views, views->count));
    for (uint32_t i = 0; i < views->count; i++) {
        const void *given = views->is_listed ? (const void *)((const char *)views->items + i * views->stride) : &only;
        dio_planned_view *view = &renderer->views.items[renderer->views.count++];
        DIO_TRY(dio_read_view(given, i, views->is_listed, renderer->gpu, &view->checked));
        DIO_TRY(dio_make_plan(&render->given, &view->checked, &render->context.call, &view->plan));
        out_needs->ids |= view->checked.view.outputs[DIO_OUTPUT_ID].id != 0;
        out_needs->motion |= view->plan.needs_motion;
        out_needs->culling |= view->plan.culls_instances;
    }
    return DIO_OK;
}

// Plans again with what is now known of the scene, such as that its trees for rays would not fit the device.
static dio_status fit_plans(dio_render *render, const view_array *views, const dio_retained_scene *scene) {
    const dio_renderer_state *renderer = render->renderer;
    dio_render_call *call = &render->context.call;
    bool wants_rays = false, wants_gbuffer = false, fits = true, is_automatic = scene->choices.is_automatic;
    for (size_t i = 0; i < renderer->views.count; i++) {
        wants_rays |= renderer->views.items[i].plan.indirect == DIO_INDIRECT_RAYS;
        wants_gbuffer |= renderer->views.items[i].checked.view.gbuffer.id != 0;
    }
    if (wants_rays) DIO_TRY(dio_rays_can_hold(&scene->listed, call, &fits));
    call->is_too_big_for_rays = !fits;
    if (is_automatic && scene->order.count) {
        call->has_many_triangles = scene->choices.culls_triangles;
        call->has_nothing_to_defer = !wants_gbuffer && !scene->deferrable_count;
        call->has_many_parts = !wants_gbuffer && scene->deferrable_count >= MANY_PARTS;
        call->is_all_opaque = scene->order.items[scene->order.count - 1]->queue <= DIO_QUEUE_OPAQUE;
    }
    return fits && !is_automatic ? DIO_OK : plan_views(render, views, &(dio_scene_needs){0});
}

static bool repeats_a_view(const dio_renderer_state *renderer, const dio_scene_state *scene) {
    uint64_t step = dio_timeline_serial(&scene->retained.motion);
    for (size_t i = 0; i < renderer->views.count; i++) {
        const dio_view_history *history = dio_table_get(&scene->views, history_key(&renderer->views.items[i].checked));
        if (history && history->moments[history->timeline.current].motion_step == step) return true;
    }
    return false;
}

static void count_surfaces(const dio_retained_scene *scene, dio_render_stats *stats) {
    const dio_surface_list *surfaces = dio_loose_surfaces(scene);
    uint64_t in_gbuffer = 0;
    for (size_t i = 0; i < surfaces->count; i++) {
        const dio_retained_surface *surface = surfaces->items[i];
        if (!dio_surface_is_drawn(surface)) continue;
        stats->surface_count++;
        in_gbuffer += surface->queue == DIO_QUEUE_GBUFFER;
        stats->instance_count += dio_drawn_count(surface);
        if (!dio_is_triangles(surface)) continue;
        stats->triangle_count += (uint64_t)dio_drawn_count(surface) * (surface->mesh->levels[0].indices.count / 3);
    }
    for (size_t i = 0; i < dio_span_count(scene); i++) {
        const dio_span *span = &scene->rest.spans.items[i];
        stats->surface_count += span->count;
        in_gbuffer += scene->order.items[span->first]->queue == DIO_QUEUE_GBUFFER ? span->count : 0;
        stats->instance_count += span->instance_count;
        stats->triangle_count += span->indices.count / 3;
    }
    stats->deferred_surface_count = stats->method == DIO_METHOD_DEFERRED ? in_gbuffer : 0;
    stats->draw_count = stats->surface_count;
}

static dio_status draw_view(dio_render *render, dio_scene_state *scene, const dio_planned_view *planned,
                            bool wants_stats) {
    dio_pass_view view;
    DIO_TRY(dio_open_view(render, scene, planned, &view));
    dio_pool_begin(render->context.pool, render->context.call.gpu, view.history);
    DIO_TRY(dio_draw_view(&render->context, &view, wants_stats, &render->stats));
    dio_pool_end(render->context.pool);
    dio_states_trim(&view.history->states);
    return DIO_OK;
}

// They outlast a few renders, since a program may draw the scene while it prepares it.
static void collect_stand_ins(dio_renderer_state *renderer, uint64_t scene_id) {
    uint64_t id = dio_stand_in_scene_id(scene_id);
    dio_scene_state *copy = dio_table_get(&renderer->scenes, id);
    if (copy && ++copy->stand_ins.idle_renders > IDLE_RENDERS_OF_STAND_INS)
        dio_renderer_forget(renderer, &renderer->scenes, id);
}

// A frame that draws a minimap first must not make the main scene copy its buffers.
static void note_frame(const dio_renderer_state *renderer, dio_scene_state *scene, dio_render_call *call) {
    if (renderer->open_frames.count == 1) call->scene_is_open = scene->last_frame.id == call->frame.id;
    scene->last_frame = call->frame;
}

static dio_status draw_scene(dio_render *render, const view_array *views, bool wants_stats) {
    dio_renderer_state *renderer = render->renderer;
    dio_scene_needs needs = {0};
    DIO_TRY(plan_views(render, views, &needs));
    dio_scene_state *scene = dio_table_get_or_add(&renderer->scenes, render->given.scene.id, sizeof *scene);
    if (!scene) return DIO_OUT_OF_MEMORY;
    note_frame(renderer, scene, &render->context.call);
    needs.repeats_a_view = needs.motion && repeats_a_view(renderer, scene);
    DIO_TRY(dio_frame_set_label(render->context.call.frame, "uploads"));
    DIO_TRY(dio_scene_update(&scene->retained, &renderer->store, &render->context.call, &render->given.scene, needs));
    DIO_TRY(fit_plans(render, views, &scene->retained));
    render->stats.indirect_light = renderer->views.items[0].plan.indirect;
    render->stats.method = renderer->views.items[0].plan.method;
    render->stats.fallback_reason = renderer->views.items[0].plan.fallback_reason;
    if (wants_stats) count_surfaces(&scene->retained, &render->stats);
    for (size_t i = 0; i < renderer->views.count; i++) {
        DIO_TRY(draw_view(render, scene, &renderer->views.items[i], wants_stats));
    }
    dio_collect_views(renderer, scene, false);
    dio_states_trim(&scene->retained.states);
    collect_stand_ins(renderer, render->given.scene.id);
    return DIO_OK;
}

// A rehearsal that stopped at a shader has not failed. The next one goes on from there.
static dio_status end_render(dio_renderer_state *renderer, dio_status status) {
    dio_programs *programs = &renderer->programs;
    if (programs->is_postponed) status = DIO_OK;
    programs->frame = (dio_frame){0};
    programs->is_postponed = renderer->is_rendering = false;
    return status;
}

static dio_status render_views(dio_renderer handle, dio_frame frame, const dio_scene *scene, view_array views,
                               dio_render_stats *out_stats) {
    dio_renderer_state *renderer = dio_renderer_state_of(handle);
    if (!renderer) return DIO_HANDLE;
    dio_render render;
    DIO_TRY(dio_begin_render(renderer, frame, scene, &render));
    if (views.is_listed) {
        DIO_TRY(dio_check_array(views.items, views.count, MAX_VIEWS, &views.stride, "views", "view_stride"));
    }
    renderer->is_rendering = true;
    renderer->programs.frame = frame;
    dio_status status = views.count ? draw_scene(&render, &views, out_stats != NULL) : DIO_OK;
    renderer = dio_renderer_state_if_live(handle); // a user pass may have destroyed the device
    if (renderer) status = end_render(renderer, status);
    return status || !out_stats ? status : dio_write_result(out_stats, &render.stats, "out_stats");
}

// The copy has an id of its own, so what is retained for the scene itself is not disturbed.
static dio_status rehearse_stand_ins(dio_renderer handle, dio_frame frame, const dio_scene *scene, view_array views) {
    dio_checked_scene copy;
    bool is_needed = false;
    DIO_TRY(dio_read_scene(scene, &copy));
    DIO_TRY(dio_needs_stand_ins(&copy.scene, &is_needed));
    if (!is_needed) return DIO_OK;
    dio_renderer_state *renderer = dio_renderer_state_of(handle);
    if (!renderer) return DIO_HANDLE;
    dio_scene_state *state =
        dio_table_get_or_add(&renderer->scenes, dio_stand_in_scene_id(copy.scene.id), sizeof *state);
    if (!state) return DIO_OUT_OF_MEMORY;
    const dio_scene_state *original = dio_table_get(&renderer->scenes, copy.scene.id);
    DIO_TRY(dio_add_stand_ins(&state->stand_ins, &original->retained.listed, &copy.scene));
    state->retained.choices = original->retained.choices;
    state->retained.choices.is_copy = true;
    return render_views(handle, frame, &copy.scene, views, NULL);
}

static dio_status render_or_rehearse(dio_renderer handle, dio_frame frame, const dio_scene *scene, view_array views,
                                     dio_render_stats *out_stats) {
    dio_status status = render_views(handle, frame, scene, views, out_stats);
    if (!status && dio_frame_is_rehearsal(frame)) status = rehearse_stand_ins(handle, frame, scene, views);
    return dio_stick_to_frame(frame, status);
}

dio_status dio_renderer_render(dio_renderer renderer, dio_frame frame, dio_target target, const dio_scene *scene,
                               dio_render_stats *out_stats) {
    view_array only = {.count = 1, .only_target = target};
    return render_or_rehearse(renderer, frame, scene, only, out_stats);
}

dio_status dio_renderer_render_views(dio_renderer renderer, dio_frame frame, const dio_scene *scene,
                                     const dio_render_view *views, size_t view_count, size_t view_stride,
                                     dio_render_stats *out_stats) {
    view_array listed = {.items = views, .count = view_count, .stride = view_stride, .is_listed = true};
    return render_or_rehearse(renderer, frame, scene, listed, out_stats);
}

dio_status dio_renderer_prepare(dio_renderer handle, dio_target target, const dio_scene *scene, bool *out_ready) {
    const dio_renderer_state *renderer = dio_renderer_state_of(handle);
    if (!renderer) return DIO_HANDLE;
    dio_frame rehearsal;
    DIO_TRY(dio_rehearsal_begin(renderer->gpu, &rehearsal));
    dio_renderer_render(handle, rehearsal, target, scene, NULL);
    return dio_rehearsal_end(rehearsal, out_ready);
}
