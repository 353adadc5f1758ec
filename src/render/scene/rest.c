#include "render/scene/rest.h"

#include "base/epoch.h"
#include "base/error.h"
#include "render/scene/order.h"

// Longer spans are less often wholly in view or wholly out of it.
enum { LONGEST_SPAN = 256 };

uint64_t dio_promise_of(const dio_scene *scene) {
    if (!scene->surfaces_version) return 0;
    const uint64_t parts[] = {scene->surfaces_version, (uintptr_t)scene->surfaces, scene->surface_count,
                              scene->surface_stride, dio_geometry_epoch()};
    return dio_hash(0, parts, sizeof parts) | 1;
}

// It has something in each render's table or frame, or uses something that changes with no word from the caller.
static bool is_restless(const dio_retained_surface *surface) {
    bool has_texture = false;
    DIO_FOR_EACH_SLOT(slot, surface->key.material.maps)
    has_texture |= !surface->material->layers[slot]->source.image.id;
    return has_texture || !dio_can_share_a_draw(surface);
}

// A mesh with levels is merged only while the camera is near.
static bool can_be_in_span(const dio_retained_surface *surface) {
    return surface->merged_indices.count && dio_surface_is_drawn(surface) && !surface->given.hidden_from_camera &&
           dio_level_count(surface) == 1 && !is_restless(surface);
}

static bool can_extend(const dio_span *span, const dio_surface_list *order, uint32_t position) {
    const dio_retained_surface *first = order->items[span->first], *surface = order->items[position];
    return span->first + span->count == position && span->count < LONGEST_SPAN && first->queue == surface->queue &&
           first->given.cast_shadows == surface->given.cast_shadows && dio_have_same_values(first, surface);
}

static dio_status add_to_span(dio_rest *rest, const dio_surface_list *order, uint32_t position) {
    const dio_retained_surface *surface = order->items[position];
    if (!rest->spans.count || !can_extend(&rest->spans.items[rest->spans.count - 1], order, position)) {
        dio_span empty = {
            .first = position, .bounds = dio_bounds_empty(), .indices.first = surface->merged_indices.first};
        DIO_TRY(dio_array_push(&rest->spans, empty));
    }
    dio_span *span = &rest->spans.items[rest->spans.count - 1];
    span->count++;
    span->bounds = dio_bounds_union(span->bounds, surface->summary.bounds);
    span->indices.count += surface->merged_indices.count;
    span->instance_count += surface->count;
    span->mirrored_count += surface->summary.mirrored_count;
    span->may_open |= surface->key.faces_inwards || (surface->mesh->is_flat && !surface->key.material.double_sided);
    return DIO_OK;
}

dio_status dio_list_resting(dio_rest *rest, const dio_surface_list *order) {
    rest->spans.count = rest->loose.count = rest->restless.count = 0;
    for (uint32_t i = 0; i < order->count; i++) {
        dio_retained_surface *surface = dio_surface_at(order, i);
        if (can_be_in_span(surface)) {
            DIO_TRY(add_to_span(rest, order, i));
            continue;
        }
        DIO_TRY(dio_array_push(&rest->loose, surface));
        if (is_restless(surface)) DIO_TRY(dio_array_push(&rest->restless, surface));
    }
    rest->is_listed = true;
    return DIO_OK;
}

void dio_free_rest(dio_rest *rest) {
    dio_free(rest->spans.items);
    dio_free(rest->loose.items);
    dio_free(rest->restless.items);
}
