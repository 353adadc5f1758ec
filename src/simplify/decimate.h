// The calls to meshoptimizer: one step of simplification, and what clusters need.
#pragma once

#include <diorama/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

// What should change little, beside the shape. It is nothing but floats.
typedef struct dio_vertex_traits {
    dio_vec3 normal;
    dio_rgba color;
    dio_vec2 uv;
} dio_vertex_traits;

typedef struct dio_decimation {
    const dio_mesh_data *mesh;
    const dio_vertex_traits *traits;
    float trait_weight;
    const dio_mesh_level *from;
    const uint8_t *locks; // NULL for a whole mesh. For a part of one, 1 for each vertex that must stay.
} dio_decimation;

// Aims at *index_count, and sets it to what was reached. `out_indices` has room for all of the level that it starts
// from. The error is in the mesh's units.
dio_status dio_decimate(const dio_decimation *job, uint32_t *out_indices, uint32_t *index_count, float *out_error);

// Gives each vertex the first one that has its position.
dio_status dio_find_equal_positions(const dio_mesh_data *mesh, uint32_t *out_firsts);

// Orders the points so that each run of `run` lies close together.
dio_status dio_order_points(const dio_vec3 *points, size_t count, size_t run, uint32_t *out_order);

typedef struct dio_cluster_borders {
    const uint32_t *vertices; // of one cluster after another
    size_t vertex_count;
    const uint32_t *counts; // for each cluster
    size_t cluster_count;
} dio_cluster_borders;

// Numbers groups of about `size` clusters, and prefers to join those with a long border between them.
dio_status dio_group_clusters(const dio_mesh_data *mesh, const dio_cluster_borders *borders, size_t size,
                              uint32_t *out_groups, size_t *out_group_count);

#ifdef __cplusplus
}
#endif
