// A mesh's triangles in a tree, at rest or in one pose.
#pragma once

#include "raycast/tree.h"

#include <diorama/mesh.h>

// A leaf with fewer than four triangles repeats its last.
typedef struct ray_leaf {
    lanes corners[3][3]; // by corner, and then by axis
    uint32_t triangles[LANES];
} ray_leaf;

typedef struct ray_triangles {
    ray_node *nodes;
    ray_leaf *leaves;
} ray_triangles;

// What all instances of one version of a mesh share. With no triangles, it has no nodes.
typedef struct ray_shape {
    uint64_t serial; // which no other shape of its raycaster has had
    uint64_t mesh_version;
    bool is_named; // by the update in progress
    ray_triangles at_rest;
    uint32_t node_count, leaf_count;
    dio_bounds bounds;

    // Only for a mesh that can be posed. A pose is evaluated late, so it needs a copy that the caller cannot change.
    dio_mesh source;
    dio_mesh_data source_data;
    uint32_t joint_count;    // one more than the highest that has weight
    dio_bounds *joint_boxes; // round the vertices that each joint moves
    dio_bounds *morph_boxes; // round each target's displacements
    bool has_convex_weights; // none is negative, and each vertex's sum to 1
} ray_shape;

// `shape` starts zeroed. Free it also after a failure.
dio_status dio_ray_shape_build(ray_shape *shape, dio_mesh mesh);
void dio_ray_shape_free(ray_shape *shape);

// Moves the corners of linked triangles to `positions`, and fits their tree.
void dio_ray_shape_fit(const ray_shape *shape, const dio_mesh_data *mesh, const dio_vec3 *positions,
                       ray_triangles *triangles);
