#include "render/draw_list.h"

#include "base/error.h"
#include "base/vector.h"
#include "render/hook.h"

#include <stdlib.h>
#include <string.h>

static dio_bounds bounds_of(const dio_retained_surface *surface, const dio_viewpoint *view) {
    return dio_bounds_from_eye(view, surface->given.origin, surface->summary.bounds);
}

dio_bounds dio_bounds_of_casters(const dio_retained_scene *scene, const dio_viewpoint *view) {
    dio_bounds bounds = dio_bounds_empty();
    for (size_t i = 0; i < scene->listed.count; i++) {
        const dio_retained_surface *surface = scene->listed.items[i];
        if (dio_casts_shadows(surface)) bounds = dio_bounds_union(bounds, bounds_of(surface, view));
    }
    return bounds;
}

static bool may_be_in_view(const dio_retained_surface *surface, const dio_viewpoint *view, dio_bounds bounds) {
    if (surface->given.hook.id && dio_hook_source_of(surface->given.hook)->vertex_function) return true;
    return dio_frustum_intersects(&view->frustum, bounds);
}

static float depth_of(const dio_retained_surface *surface, const dio_viewpoint *view, dio_vec3 position) {
    float depth = dio_dot3(view->forward, dio_relative_to_eye(view, surface->given.origin, position));
    return isnan(depth) ? 0 : depth; // sorting needs a total order
}

static dio_status add_whole(dio_draw_list *list, const dio_retained_surface *surface, const dio_viewpoint *view,
                            dio_list_purpose purpose) {
    bool table_is_another_views = purpose == DIO_LIST_CASTERS && surface->survivors.source == DIO_SURVIVORS_IN_TABLE;
    uint32_t mirrored = surface->summary.mirrored_count;
    dio_batch batch = {
        .surface = surface,
        .first_instance = surface->first_row,
        .instance_count = surface->count,
        .depth = depth_of(surface, view, surface->summary.mean_position),
        .source = table_is_another_views ? DIO_SURVIVORS_ALL : surface->survivors.source,
        .is_mirrored = mirrored == surface->count,
        .is_mixed = mirrored > 0 && mirrored < surface->count,
    };
    DIO_TRY(dio_array_push(&list->batches, batch));
    batch.is_mirrored = true;
    return batch.is_mixed ? dio_array_push(&list->batches, batch) : DIO_OK;
}

static dio_status add_each(dio_draw_list *list, const dio_retained_surface *surface, const dio_viewpoint *view) {
    dio_vec3 centre = dio_scale3(dio_add3(surface->posed_bounds.min, surface->posed_bounds.max), 0.5F);
    DIO_TRY(dio_array_reserve(&list->batches, list->batches.count + surface->count));
    for (uint32_t i = 0; i < surface->count; i++) {
        const dio_mat4 *world = dio_world_of(surface, i);
        list->batches.items[list->batches.count++] = (dio_batch){
            .surface = surface,
            .first_instance = surface->first_row + i,
            .instance_count = 1,
            .depth = depth_of(surface, view, dio_apply_affine(world, centre)),
            .is_mirrored = dio_handedness(world) < 0,
        };
    }
    return DIO_OK;
}

static int far_to_near(const void *left, const void *right) {
    const dio_batch *a = left, *b = right;
    if (a->depth != b->depth) return a->depth > b->depth ? -1 : 1;
    if (a->surface != b->surface) return a->surface->index < b->surface->index ? -1 : 1;
    if (a->first_instance != b->first_instance) return a->first_instance < b->first_instance ? -1 : 1;
    return a->is_mirrored - b->is_mirrored;
}

// Whether everything that the two do not keep in their rows is the same.
static bool surfaces_share_a_draw(const dio_retained_surface *a, const dio_retained_surface *b) {
    if (a == b) return true;
    bool has_own_values = a->shape.schema || a->shape.is_skinned || a->shape.is_morphed || a->shape.hook.id;
    return !has_own_values && dio_keys_share_a_draw(&a->key, &b->key) &&
           a->given.receive_shadows == b->given.receive_shadows && a->survivors.level == b->survivors.level &&
           memcmp(&a->given.origin, &b->given.origin, sizeof a->given.origin) == 0;
}

static bool continues(const dio_batch *batch, const dio_batch *next) {
    return batch->first_instance + batch->instance_count == next->first_instance &&
           batch->is_mirrored == next->is_mirrored && !batch->is_mixed && !next->is_mixed &&
           batch->source == DIO_SURVIVORS_ALL && next->source == DIO_SURVIVORS_ALL &&
           surfaces_share_a_draw(batch->surface, next->surface);
}

// Joins each batch from `fresh` on to the one before it where it can, but to none before `first`.
static void merge_batches(dio_draw_list *list, size_t first, size_t fresh) {
    dio_batch *batches = list->batches.items;
    size_t kept = fresh;
    for (size_t i = fresh; i < list->batches.count; i++) {
        if (kept > first && continues(&batches[kept - 1], &batches[i])) {
            batches[kept - 1].instance_count += batches[i].instance_count;
        } else {
            batches[kept++] = batches[i];
        }
    }
    list->batches.count = kept;
}

static dio_status add_surface(dio_draw_list *list, const dio_retained_surface *surface, const dio_viewpoint *view,
                              dio_list_purpose purpose) {
    if (!(purpose == DIO_LIST_CASTERS ? dio_casts_shadows(surface) : dio_surface_is_drawn(surface))) return DIO_OK;
    dio_bounds bounds = bounds_of(surface, view);
    if (!may_be_in_view(surface, view, bounds)) {
        list->culled_surfaces++;
        return DIO_OK;
    }
    list->bounds = dio_bounds_union(list->bounds, bounds);
    bool sorts_instances = surface->stage == DIO_STAGE_BLENDED && purpose == DIO_LIST_BY_INSTANCE;
    return sorts_instances ? add_each(list, surface, view) : add_whole(list, surface, view, purpose);
}

dio_status dio_draw_list_build(dio_draw_list *list, const dio_retained_scene *scene, const dio_viewpoint *view,
                               dio_list_purpose purpose) {
    list->batches.count = 0;
    list->culled_surfaces = 0;
    list->bounds = dio_bounds_empty();
    size_t next = 0;
    for (dio_draw_stage stage = 0; stage < DIO_STAGES; stage++) {
        size_t first = list->batches.count;
        bool is_sorted = stage == DIO_STAGE_BLENDED && purpose != DIO_LIST_CASTERS;
        for (; next < scene->order.count && scene->order.items[next]->stage == stage; next++) {
            size_t fresh = list->batches.count;
            DIO_TRY(add_surface(list, dio_surface_in_order(scene, next), view, purpose));
            if (!is_sorted) merge_batches(list, first, fresh); // while the surface is in the cache
        }
        if (is_sorted && list->batches.count > first) {
            qsort(&list->batches.items[first], list->batches.count - first, sizeof(dio_batch), far_to_near);
            merge_batches(list, first, first);
        }
        list->stage_ends[stage] = list->batches.count;
    }
    return DIO_OK;
}
