#include "render/store/mesh_clusters.h"

#include "base/memory.h"
#include "base/vector.h"

static dio_bounds bounds_of(const dio_vec3 *positions, const uint32_t *indices, uint32_t count, uint32_t first_vertex) {
    dio_bounds bounds = dio_bounds_empty();
    for (uint32_t i = 0; i < count; i++) {
        dio_vec3 position = positions[indices[i] - first_vertex];
        bounds = (dio_bounds){dio_min3(bounds.min, position), dio_max3(bounds.max, position)};
    }
    return bounds;
}

static void include(dio_group_error *group, dio_group_error other) {
    group->bounds = dio_bounds_union(group->bounds, other.bounds);
    group->error = fmaxf(group->error, other.error);
}

// Finer clusters come first, so a group is complete before any that is made from it.
dio_status dio_measure_clusters(const dio_mesh_data *data, const uint32_t *indices, uint32_t first_index,
                                uint32_t first_vertex, dio_mesh_clusters *out) {
    out->items = dio_allocate(data->cluster_count, sizeof *out->items);
    out->groups = dio_allocate(data->cluster_count, sizeof *out->groups);
    if (!out->items || !out->groups) return DIO_OUT_OF_MEMORY;
    out->count = data->cluster_count;
    for (size_t i = 0; i < out->count; i++) out->groups[i].bounds = dio_bounds_empty();
    for (uint32_t i = 0, at = 0; i < out->count; at += 3 * data->clusters[i++].triangle_count) {
        const dio_mesh_cluster *given = &data->clusters[i];
        dio_range range = {first_index + at, 3 * given->triangle_count};
        dio_bounds bounds = bounds_of(data->positions, indices + at, range.count, first_vertex);
        out->items[i] = (dio_pooled_cluster){range, given->made_from, given->part_of, bounds};
        if (given->part_of == DIO_NO_GROUP) continue;
        include(&out->groups[given->part_of], (dio_group_error){bounds, given->group_error});
        if (given->made_from != DIO_NO_GROUP) include(&out->groups[given->part_of], out->groups[given->made_from]);
    }
    return DIO_OK;
}

void dio_free_mesh_clusters(dio_mesh_clusters *clusters) {
    dio_free(clusters->items);
    dio_free(clusters->groups);
}
