// Simplifying one group of clusters, and cutting triangles into clusters.
#pragma once

#include <diorama/simplify.h>

// All but the last of the clusters that so many triangles are cut into have this many.
uint32_t dio_cluster_size(uint32_t triangle_count);

// Orders the triangles by cluster. Within one they stay in their order, which may suit the vertex cache.
dio_status dio_cut_into_clusters(const dio_vec3 *positions, const uint32_t *indices, uint32_t triangle_count,
                                 uint32_t *out_order);

// `locks` has a 1 for each of the mesh's vertices that another group uses too. Replaces the start of `indices` with
// fewer triangles, ordered by cluster, and sets *index_count.
dio_status dio_simplify_group(const dio_mesh_data *mesh, const uint8_t *locks, const dio_simplify_options *options,
                              uint32_t *indices, uint32_t *index_count, float *out_error);
