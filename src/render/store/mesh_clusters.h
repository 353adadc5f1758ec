// A large mesh's clusters, with the bounds by which a view chooses among them (view/mesh_cut.h).
#pragma once

#include "render/store/ranges.h"

#include <diorama/bounds.h>
#include <diorama/mesh.h>

// Of a group. Its bounds and its error are no less than those of any group that it was made from. So wherever its
// simpler form will do, so would theirs, and no part of the mesh is drawn twice or left out.
typedef struct dio_group_error {
    dio_bounds bounds;
    float error;
} dio_group_error;

typedef struct dio_pooled_cluster {
    dio_range indices;
    uint32_t made_from, part_of; // as in dio_mesh_cluster
    dio_bounds bounds;
} dio_pooled_cluster;

// Starts zeroed. Both arrays have `count` items.
typedef struct dio_mesh_clusters {
    dio_pooled_cluster *items;
    dio_group_error *groups;
    size_t count;
} dio_mesh_clusters;

// `indices` are those of all levels as the pool holds them: from `first_index` on, with `first_vertex` added to each.
dio_status dio_measure_clusters(const dio_mesh_data *data, const uint32_t *indices, uint32_t first_index,
                                uint32_t first_vertex, dio_mesh_clusters *out);

void dio_free_mesh_clusters(dio_mesh_clusters *clusters);
