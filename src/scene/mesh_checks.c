#include "scene/mesh_checks.h"

#include "base/error.h"

#include <math.h>

enum { MAX_MORPH_TARGETS = 65536 };

static dio_status check_shape(const dio_mesh_data *data) {
    if ((unsigned)data->topology > DIO_POINT_LIST) {
        return dio_fail(DIO_ARGUMENT, "data.topology", "%d is no topology", (int)data->topology);
    }
    if (data->vertex_count && !data->positions) return dio_fail(DIO_ARGUMENT, "data.positions", "is NULL");
    if (data->influences != 0 && data->influences != 4 && data->influences != 8) {
        return dio_fail(DIO_ARGUMENT, "data.influences", "is %u, but must be 0, 4 or 8", data->influences);
    }
    bool is_skinned = data->influences != 0;
    if (data->vertex_count && (is_skinned != (data->joints != NULL) || is_skinned != (data->weights != NULL))) {
        return dio_fail(DIO_ARGUMENT, "data.influences", "joints, weights and influences come together or not at all");
    }
    if (data->morph_target_count > MAX_MORPH_TARGETS) {
        return dio_fail(DIO_LIMIT, "data.morph_target_count", "is %zu; the most is %d", data->morph_target_count,
                        MAX_MORPH_TARGETS);
    }
    if (data->morph_target_count && !data->morph_targets)
        return dio_fail(DIO_ARGUMENT, "data.morph_targets", "is NULL");
    return DIO_OK;
}

static dio_status check_indices(const char *path, const uint32_t *indices, uint32_t count, uint32_t vertex_count) {
    for (uint32_t i = 0; i < count; i++) {
        if (indices[i] >= vertex_count) {
            return dio_fail(DIO_MESH_INVALID, DIO_PATH("%s.indices[%u]", path, i), "is %u, but there are %u vertices",
                            indices[i], vertex_count);
        }
    }
    return DIO_OK;
}

static dio_status check_level(const dio_mesh_data *data, size_t index) {
    const dio_mesh_level *level = &data->levels[index];
    const dio_path_text named = dio_format_path("data.levels[%zu]", index);
    const char *path = named.text;
    if (level->index_count % 3 || (level->index_count && !level->indices)) {
        return dio_fail(DIO_MESH_INVALID, path, "must have three indices for each triangle");
    }
    if (!isfinite(level->error) || level->error < (index ? level[-1].error : 0)) {
        return dio_fail(DIO_MESH_INVALID, path, "its error must be finite, and no less than that of the one before");
    }
    return check_indices(path, level->indices, level->index_count, data->vertex_count);
}

static dio_status check_levels(const dio_mesh_data *data) {
    if (data->level_count == 0) return DIO_OK;
    if (data->level_count > DIO_MAX_MESH_LEVELS) {
        return dio_fail(DIO_LIMIT, "data.level_count", "is %zu; the most is %d", data->level_count,
                        DIO_MAX_MESH_LEVELS);
    }
    if (!data->levels) return dio_fail(DIO_ARGUMENT, "data.levels", "is NULL");
    if (data->topology != DIO_TRIANGLE_LIST) return dio_fail(DIO_ARGUMENT, "data.levels", "are for a triangle list");
    for (size_t i = 0; i < data->level_count; i++) DIO_TRY(check_level(data, i));
    return DIO_OK;
}

static bool is_group(const dio_mesh_data *data, uint32_t group) {
    return group == DIO_NO_GROUP || group < data->cluster_count;
}

static dio_status check_clusters(const dio_mesh_data *data) {
    if (data->cluster_count == 0) return DIO_OK;
    if (!data->clusters) return dio_fail(DIO_ARGUMENT, "data.clusters", "is NULL");
    if (!data->triangle_order) return dio_fail(DIO_ARGUMENT, "data.triangle_order", "is NULL");
    uint64_t own = dio_own_triangles(data), all = own, held = 0;
    for (size_t i = 0; i < data->level_count; i++) all += data->levels[i].index_count / 3;
    for (size_t i = 0; i < data->cluster_count; i++) {
        const dio_mesh_cluster *cluster = &data->clusters[i];
        if (!is_group(data, cluster->made_from) || !is_group(data, cluster->part_of) ||
            !(cluster->group_error >= 0 && isfinite(cluster->group_error))) {
            return dio_fail(DIO_MESH_INVALID, DIO_PATH("data.clusters[%zu]", i), "has a group or error out of range");
        }
        held += cluster->triangle_count;
    }
    if (held != all) {
        return dio_fail_with_fix(DIO_MESH_INVALID, "data.clusters", "Set level_count to 0, and simplify it again.",
                                 "hold %llu triangles, but the mesh and its levels have %llu", (unsigned long long)held,
                                 (unsigned long long)all);
    }
    for (size_t i = 0; i < own; i++) {
        if (data->triangle_order[i] < own) continue;
        return dio_fail(DIO_MESH_INVALID, DIO_PATH("data.triangle_order[%zu]", i), "is no triangle of the mesh");
    }
    return DIO_OK;
}

dio_status dio_check_mesh(const dio_mesh_data *data) {
    DIO_TRY(check_shape(data));
    DIO_TRY(check_indices("data", data->indices, data->index_count, data->vertex_count));
    DIO_TRY(check_levels(data));
    return check_clusters(data);
}
