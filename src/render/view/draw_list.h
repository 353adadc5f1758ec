// The draws that one camera or one shadow map needs of a scene: culled, joined where they can be, and in order.
#pragma once

#include "render/scene/retained.h"
#include "render/view/cpu_culling.h"

// How a draw's vertex shader gets its instances and vertices. draw/fetch.c has a row for each.
typedef enum dio_fetch {
    DIO_FETCH_STREAMS,           // both from vertex buffers
    DIO_FETCH_VISIBLE_INSTANCES, // compute lists the instances, and writes the draws' counts
    DIO_FETCH_TABLE_INSTANCES,   // the CPU copies the instances in view, or sorted ones, to the render's table
    DIO_FETCH_VISIBLE_TRIANGLES, // compute lists the triangles of all instances
    DIO_FETCH_MERGED,            // a run of small meshes, through the scene's merged indices
    DIO_FETCH_VISIBLE_MERGED,    // compute lists the triangles of such a run
    DIO_FETCH_BUFFER,            // the application's buffer of dio_particle
    DIO_FETCHES,
} dio_fetch;

// What goes in one draw. It may also hold the instances of surfaces that follow `surface` in the scene's order.
typedef struct dio_draw_batch {
    const dio_retained_surface *surface;
    dio_fetch fetch;
    dio_range instances;    // rows or slots; for TABLE_INSTANCES, items of the table
    dio_range indices;      // of a level of detail in the mesh's pool, or a run of the merged ones
    dio_range table;        // for TABLE_INSTANCES: the first texel of the items, and the size of one
    uint32_t group;         // for the VISIBLE ones: whose counts to draw
    float depth;            // for sorting
    bool is_mirrored;       // it draws the instances whose matrices mirror them
    bool is_mixed;          // its range also has those of the other kind, which a twin batch draws
    bool is_seen_from_back; // a caster with faces that the camera sees through (view/see_through.h)
    bool is_further_run;    // of clusters, for an instance that the batch before draws too
    bool has_moved;         // any of its surfaces
} dio_draw_batch;

// What compute leaves for the batches of one list.
typedef struct dio_visible_instances {
    dio_buffer slots;
    dio_buffer arguments; // for each level of each group
} dio_visible_instances;

typedef struct dio_visible_triangles {
    dio_geometry geometry; // nothing but indices, as shaders/render/fetch/visible_triangles.wgsl reads them
    dio_buffer arguments;  // for each group
} dio_visible_triangles;

// Of one indirect draw.
typedef struct dio_draw_arguments {
    uint32_t index_count, instance_count, first_index, base_vertex, first_instance;
} dio_draw_arguments;

// Starts zeroed.
typedef struct dio_draw_list {
    DIO_ARRAY(dio_draw_batch) batches;
    size_t queue_ends[DIO_QUEUES];
    uint64_t culled_surfaces;
    dio_bounds bounds; // of what is drawn, relative to the eye

    // Borrowed, for the ways to fetch that need them.
    const dio_merged_meshes *merged;
    dio_visible_instances visible_instances;
    dio_visible_triangles visible_triangles;

    dio_cull_marks marks; // kept only for its memory
} dio_draw_list;

typedef struct dio_list_request {
    const dio_viewpoint *viewpoint;
    bool casters_only;      // which needs a `camera`
    bool has_unseen;        // also the surfaces that no camera sees
    bool camera_is_outside; // all of the casters (view/see_through.h)
    bool is_rehearsal;      // each surface is listed in every way that a later render might draw it
    bool culls_triangles;   // later, so merged meshes that are partly in view need not be tested one by one
    // NULL, unless blended instances are sorted one by one. Those of a large surface are then copied to this table.
    const dio_cpu_culling *sorting;
    // Levels of detail are those that the camera needs, also in a shadow map. NULL draws every mesh whole.
    const dio_viewpoint *camera;
    uint32_t height;
    const dio_cpu_culling *cpu_culling; // NULL unless instances are to be culled here
} dio_list_request;

dio_status dio_draw_list_build(dio_draw_list *list, const dio_retained_scene *scene, const dio_list_request *request);
void dio_draw_list_free(dio_draw_list *list);

// Relative to the eye.
dio_bounds dio_bounds_of_casters(const dio_retained_scene *scene, const dio_viewpoint *view);

// The batches of the queues from `first` to `last`.
static inline dio_range dio_queue_range(const dio_draw_list *list, dio_queue first, dio_queue last) {
    size_t start = first == DIO_QUEUE_GBUFFER ? 0 : list->queue_ends[first - 1];
    return (dio_range){(uint32_t)start, (uint32_t)(list->queue_ends[last] - start)};
}

static inline bool dio_is_merged(const dio_draw_batch *batch) {
    return batch->fetch == DIO_FETCH_MERGED || batch->fetch == DIO_FETCH_VISIBLE_MERGED;
}

// The second of two batches that draw one range.
static inline bool dio_is_twin(const dio_draw_batch *batch) {
    return batch->is_mixed && batch->is_mirrored;
}
