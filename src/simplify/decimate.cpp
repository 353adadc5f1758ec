// meshoptimizer throws when memory runs out, which only C++ can catch.
#include "simplify/decimate.h"

#include <meshoptimizer.h>

#include <array>
#include <cfloat>
#include <new>

extern "C" {
#include "base/error.h"
}

template <typename Work> static dio_status guarded(const Work &work) {
    try {
        work();
    } catch (const std::bad_alloc &) {
        dio_raise(DIO_OUT_OF_MEMORY, "mesh", nullptr, "there is not enough memory to simplify it");
        return DIO_OUT_OF_MEMORY;
    }
    return DIO_OK;
}

// Garland and Heckbert, "Surface Simplification Using Quadric Error Metrics", SIGGRAPH 1997, with the attributes of
// Hoppe, "New Quadric Metric for Simplifying Meshes with Appearance Attributes", IEEE Visualization 1999.
dio_status dio_decimate(const dio_decimation *job, uint32_t *out_indices, uint32_t *index_count, float *out_error) {
    std::array<float, sizeof(dio_vertex_traits) / sizeof(float)> weights{};
    weights.fill(job->trait_weight);
    const dio_mesh_data *mesh = job->mesh;
    // Permissive lets it cross creases and seams, at their price. Prune lets it drop small separate pieces, which in a
    // part of a mesh may be joined to the rest.
    const unsigned prune = job->locks != nullptr ? 0U : unsigned{meshopt_SimplifyPrune};
    const unsigned options = meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive | prune;
    return guarded([&] {
        *index_count = static_cast<uint32_t>(meshopt_simplifyWithAttributes(
            out_indices, job->from->indices, job->from->index_count, &mesh->positions->x, mesh->vertex_count,
            sizeof(dio_vec3), &job->traits->normal.x, sizeof(dio_vertex_traits), weights.data(), weights.size(),
            job->locks, *index_count, FLT_MAX, options, out_error));
        meshopt_optimizeVertexCache(out_indices, out_indices, *index_count, mesh->vertex_count);
    });
}

dio_status dio_find_equal_positions(const dio_mesh_data *mesh, uint32_t *out_firsts) {
    return guarded(
        [&] { meshopt_generatePositionRemap(out_firsts, &mesh->positions->x, mesh->vertex_count, sizeof(dio_vec3)); });
}

dio_status dio_order_points(const dio_vec3 *points, size_t count, size_t run, uint32_t *out_order) {
    return guarded([&] { meshopt_spatialClusterPoints(out_order, &points->x, count, sizeof *points, run); });
}

dio_status dio_group_clusters(const dio_mesh_data *mesh, const dio_cluster_borders *borders, size_t size,
                              uint32_t *out_groups, size_t *out_group_count) {
    return guarded([&] {
        *out_group_count = meshopt_partitionClusters(out_groups, borders->vertices, borders->vertex_count,
                                                     borders->counts, borders->cluster_count, &mesh->positions->x,
                                                     mesh->vertex_count, sizeof(dio_vec3), size);
    });
}
