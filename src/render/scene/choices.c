#include "render/scene/choices.h"

// Testing an instance costs about as much as drawing a few dozen triangles, and its surface then has a draw of its own.
enum { FEWEST_INSTANCES = 64, FEWEST_TRIANGLES_EACH = 100, FEWEST_TRIANGLES_IN_ALL = 1 << 16 };
// With this many, a good part of a picture's triangles cover no pixel.
enum { FEWEST_TRIANGLES_TO_CULL = 1 << 19 };

bool dio_begin_choosing(dio_choices *choices, const dio_scene *scene, const dio_render_call *call) {
    bool has_changed = choices->is_automatic != scene->auto_optimize || choices->lod_error != scene->lod_error;
    if (has_changed) *choices = (dio_choices){.lod_error = scene->lod_error, .is_automatic = scene->auto_optimize};
    choices->is_prepared |= call->is_rehearsal;
    return has_changed;
}

static bool may_change(const dio_choices *choices, const dio_render_call *call) {
    return !choices->is_copy && (!choices->is_prepared || call->is_rehearsal);
}

static uint64_t triangles_of(const dio_retained_surface *surface) {
    return surface->mesh->levels[0].indices.count / 3;
}

// A crowd's poses differ, so its instances have no tight bounds, and its triangles are culled instead.
static bool pays_to_cull_instances(const dio_retained_surface *surface) {
    const dio_surface *given = &surface->given;
    uint64_t count = given->instances.id ? dio_instances_capacity(given->instances) : given->transform_count;
    if (count < FEWEST_INSTANCES || given->pose_per_instance || given->particles || given->is_decal) return false;
    bool is_detailed = triangles_of(surface) >= FEWEST_TRIANGLES_EACH;
    return dio_level_count(surface) > 1 || (is_detailed && count * triangles_of(surface) >= FEWEST_TRIANGLES_IN_ALL);
}

void dio_choose_for_surface(const dio_choices *choices, const dio_render_call *call, bool is_new,
                            dio_retained_surface *surface) {
    const dio_surface *given = &surface->given;
    surface->lod_error = given->lod_error > 0 ? given->lod_error : choices->lod_error;
    if (given->cull_instances || !choices->is_automatic || choices->is_copy) {
        surface->culls_instances = given->cull_instances;
    } else if (is_new || (!surface->culls_instances && may_change(choices, call))) {
        surface->culls_instances = pays_to_cull_instances(surface);
    }
}

// Elsewhere, compute is no faster than the rasteriser that it would spare.
void dio_choose_for_scene(dio_choices *choices, const dio_surface_list *surfaces, const dio_render_call *call) {
    bool is_discrete = call->device->adapter.type == DIO_ADAPTER_DISCRETE;
    if (!choices->is_automatic || !is_discrete || choices->culls_triangles || !may_change(choices, call)) return;
    uint64_t triangles = 0;
    for (size_t i = 0; i < surfaces->count; i++) {
        const dio_retained_surface *surface = surfaces->items[i];
        if (surface->queue > DIO_QUEUE_OPAQUE || surface->culls_instances) continue;
        triangles += surface->count * triangles_of(surface);
    }
    choices->culls_triangles = triangles >= FEWEST_TRIANGLES_TO_CULL;
}
