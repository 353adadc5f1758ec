// Choosing the clusters of one instance of a large mesh: those in view, each from the coarsest level that will do.
#pragma once

#include "render/scene/surface.h"
#include "render/view/viewpoint.h"

// All in the mesh's own space.
typedef struct dio_mesh_cut {
    const dio_mesh_clusters *clusters;
    size_t next;
    dio_frustum frustum;
    dio_vec3 eye;
    float allowed_error; // at a distance of 1
    bool ignores_distance;
} dio_mesh_cut;

// Otherwise its instances are drawn at whole levels. A pose would move the clusters out of their bounds.
static inline bool dio_is_cut_by_cluster(const dio_retained_surface *surface) {
    enum { MOST_INSTANCES = 16 };
    return surface->mesh->clusters.count && surface->count <= MOST_INSTANCES && !dio_is_posed(surface) &&
           dio_follows_its_matrices(surface) && surface->queue != DIO_QUEUE_BLENDED;
}

// `view` culls, and `camera`, whose picture is `height` pixels high, chooses the levels.
dio_mesh_cut dio_begin_cut(const dio_retained_surface *surface, uint32_t instance, const dio_viewpoint *view,
                           const dio_viewpoint *camera, uint32_t height);

// The indices of the next run of chosen clusters; empty after the last.
dio_range dio_next_run(dio_mesh_cut *cut);
