// Meshes as the tracer holds them: a tree over the triangles, and the vertices. A posed mesh has a shape of its
// own, and so has each instance of one that a hook moves.
#pragma once

#include "render/scene/rays/moved.h"
#include "render/scene/rays/parts.h"
#include "render/scene/rays/storage.h"
#include "render/scene/surface.h"

#include <diorama/trace.h>

typedef struct dio_shape {
    dio_mesh mesh;
    uint64_t mesh_version, pose_hash;
    bool is_current, has_colors;
    bool is_closed; // it encloses a solid, so none of its backs can be seen from outside
    dio_usage usage;
    dio_bvh bvh;     // kept only for a pose
    dio_parts parts; // empty for a pose or a small mesh
    dio_range tree, vertices;
    uint32_t root, depth;
    uint32_t first_triangle, triangle_count, areas_texel;
    dio_bounds bounds;
    float area;
    float radius; // of a sphere, whose other fields describe one of radius 1; otherwise 0
} dio_shape;

// Starts zeroed.
typedef struct dio_shapes {
    dio_table by_source;
    dio_storage trees, vertices;
    dio_hooking hooking; // of this render
    // Working memory.
    dio_mover mover;
    DIO_ARRAY(uint32_t) indices;
    DIO_ARRAY(dio_vec3) positions;
    DIO_ARRAY(dio_bounds) boxes;
    DIO_ARRAY(dio_texel) texels;
} dio_shapes;

static inline bool dio_has_many_poses(const dio_retained_surface *surface) {
    return surface->given.pose_per_instance && dio_is_posed(surface) && !surface->given.is_sphere;
}

static inline bool dio_is_moved(const dio_shapes *shapes, const dio_retained_surface *surface) {
    return shapes->hooking.moves_vertices && dio_hook_moves_vertices(surface);
}

static inline bool dio_is_exact_sphere(const dio_shapes *shapes, const dio_retained_surface *surface) {
    return surface->given.is_sphere && !dio_is_moved(shapes, surface);
}

// One, or one for each instance.
static inline uint32_t dio_shape_count(const dio_shapes *shapes, const dio_retained_surface *surface) {
    return dio_has_many_poses(surface) || dio_is_moved(shapes, surface) ? surface->count : 1;
}

// The shape of the surface's instance, built or refitted if need be, which the statistics count.
dio_status dio_shape_for(dio_shapes *shapes, const dio_render_call *call, const dio_retained_surface *surface,
                         uint32_t instance, dio_trace_stats *stats, const dio_shape **out);

// Frees shapes whose mesh has changed, or that have not been asked for in many calls of this.
void dio_shapes_collect(dio_shapes *shapes);

// Once the shapes take much room, it also frees at once all that these surfaces do not have.
void dio_shapes_make_room(dio_shapes *shapes, const dio_render_call *call, const dio_retained_surface *const *surfaces,
                          size_t count);
void dio_shapes_free(dio_shapes *shapes);
