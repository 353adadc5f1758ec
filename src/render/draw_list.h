// The draws that one view of a scene needs, culled, merged and in order.
#pragma once

#include "render/retained.h"
#include "render/viewpoint.h"

// Instances that go in one draw. The rows of later surfaces may follow those of `surface`.
typedef struct dio_batch {
    const dio_retained_surface *surface;
    uint32_t first_instance, instance_count; // in the surface's geometry
    float depth;                             // for sorting
    dio_survivor_source source;              // any but ALL stands for some of the range
    const dio_triangle_list *triangles;      // these two are for IN_TRIANGLES
    uint32_t triangle_group;
    bool is_mirrored;
    bool is_mixed; // the range also has instances of the other handedness, which another batch draws
} dio_batch;

static inline dio_geometry dio_batch_geometry(const dio_batch *batch) {
    if (batch->source == DIO_SURVIVORS_IN_TRIANGLES) return batch->triangles->geometry;
    return batch->source == DIO_SURVIVORS_ALL ? batch->surface->geometry : batch->surface->mesh->pool->geometry;
}

// Starts zeroed.
typedef struct dio_draw_list {
    DIO_ARRAY(dio_batch) batches;
    size_t stage_ends[DIO_STAGES];
    dio_survivor_list survivors;
    uint64_t culled_surfaces;
    dio_bounds bounds; // of what is drawn, relative to the eye
} dio_draw_list;

typedef enum dio_list_purpose { DIO_LIST_BY_SURFACE, DIO_LIST_BY_INSTANCE, DIO_LIST_CASTERS } dio_list_purpose;

dio_status dio_draw_list_build(dio_draw_list *list, const dio_retained_scene *scene, const dio_viewpoint *view,
                               dio_list_purpose purpose);

static inline bool dio_casts_shadows(const dio_retained_surface *surface) {
    return dio_surface_is_drawn(surface) && surface->given.cast_shadows && surface->stage != DIO_STAGE_GROUND;
}

// Relative to the eye.
dio_bounds dio_bounds_of_casters(const dio_retained_scene *scene, const dio_viewpoint *view);

static inline dio_range dio_stage_range(const dio_draw_list *list, dio_draw_stage first, dio_draw_stage last) {
    size_t start = first == DIO_STAGE_PLAIN ? 0 : list->stage_ends[first - 1];
    return (dio_range){(uint32_t)start, (uint32_t)(list->stage_ends[last] - start)};
}
