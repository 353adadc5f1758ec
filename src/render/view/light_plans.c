#include "render/view/light_plans.h"

#include "base/error.h"
#include "render/view/see_through.h"

// Then the list's bounds do not say where the surfaces are.
static bool has_unbounded(const dio_draw_list *list) {
    for (size_t i = 0; i < list->batches.count; i++) {
        if (dio_is_unbounded(list->batches.items[i].surface)) return true;
    }
    return false;
}

// Lit fog receives shadows too.
static dio_bounds receivers_of(const dio_pass_view *view) {
    dio_bounds surfaces = view->workspace->list.bounds;
    float reach = view->given->scene.fog_distance;
    dio_bounds air = {{-reach, -reach, -reach}, {reach, reach, reach}};
    return view->plan->lights_fog ? dio_bounds_union(surfaces, air) : surfaces;
}

static dio_status plan_shadows(const dio_pass_context *context, const dio_pass_view *view) {
    dio_view_workspace *work = view->workspace;
    const dio_plan *plan = view->plan;
    work->shadows.maps.count = work->shadows.maps_to_draw = work->shadows.lights_left_out = 0;
    if (!view->destination->view.target.id) return DIO_OK; // a pick between two frames leaves the maps alone
    bool has_probes = plan->indirect == DIO_INDIRECT_PROBES;
    bool keeps_maps =
        plan->shadows && plan->samples == 1 && (work->lights.placed.count || work->lights.overhead.casts_shadows);
    if (plan->shadows || has_probes) work->caster_bounds = dio_bounds_of_casters(view->scene, &view->centred);
    if (keeps_maps || (has_probes && !plan->is_still)) {
        dio_onlooker onlooker = {&view->centred, dio_shown_height(view), !dio_holds_the_eye(work->caster_bounds)};
        DIO_TRY(dio_find_changes(&work->changes, view->scene, onlooker, &context->call));
    }
    if (!plan->shadows) {
        dio_free_shadow_plan(&work->shadows);
        return DIO_OK;
    }
    dio_shadow_scene scene = {.settings = &view->given->scene,
                              .view = &view->centred,
                              .height = dio_shown_height(view),
                              .exposure = view->uniform.exposure,
                              .casters = work->caster_bounds,
                              .receivers = receivers_of(view),
                              .changes = keeps_maps ? &work->changes : NULL,
                              .is_one_of_many_frames = plan->temporal_antialiasing,
                              .lights_all_round =
                                  has_probes || context->call.is_rehearsal || has_unbounded(&work->list)};
    return dio_plan_shadows(&work->shadows, &scene, &work->lights, &view->scene->table, &context->call);
}

// Whether the camera looks into a room through its walls, as into a dollhouse.
static bool looks_through_walls(const dio_pass_view *view) {
    const dio_surface_list *surfaces = &view->scene->listed;
    if (dio_holds_the_eye(view->workspace->caster_bounds)) return false;
    for (size_t i = 0; i < surfaces->count; i++) {
        const dio_retained_surface *surface = surfaces->items[i];
        if (!dio_surface_is_drawn(surface) || surface->queue == DIO_QUEUE_GROUND) continue;
        if (dio_is_open_room(surface, &view->centred) || dio_open_walls(surface, &view->centred)) return true;
    }
    return false;
}

static dio_status plan_probes(const dio_pass_context *context, dio_pass_view *view) {
    const dio_view_workspace *work = view->workspace;
    if (view->plan->indirect != DIO_INDIRECT_PROBES) return DIO_OK;
    dio_bounds bounds = dio_bounds_union(work->caster_bounds, work->list.bounds);
    if (dio_bounds_is_empty(bounds)) return DIO_OK;
    const uint64_t settings[] = {view->environment->specular.id, dio_texture_version(view->environment->specular),
                                 view->plan->shadows};
    uint64_t sky = dio_hash(0, &view->environment->sky, sizeof view->environment->sky);
    dio_probe_scene scene = {.camera = &view->centred,
                             .bounds = bounds,
                             .surfaces = work->changes.version,
                             .lights = dio_hash_lights(&work->lights, dio_hash(sky, settings, sizeof settings)),
                             .light_scale = view->uniform.light_scale,
                             .starts_afresh = view->plan->is_still || view->destination->camera.is_cut,
                             .is_from_outside = looks_through_walls(view)};
    DIO_TRY(dio_plan_probes(view->history, &scene, &view->scene->table, &context->call, &view->probes));
    view->uniform.probe_texel = view->probes->first_texel;
    return DIO_OK;
}

dio_status dio_plan_shadows_and_probes(const dio_pass_context *context, dio_pass_view *view) {
    DIO_TRY(plan_shadows(context, view));
    return plan_probes(context, view);
}
