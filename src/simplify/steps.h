// What whole levels and clusters have in common.
#pragma once

#include "base/vector.h"
#include "simplify/decimate.h"

static inline dio_vertex_traits dio_traits_of(const dio_mesh_data *mesh, uint32_t vertex) {
    dio_vertex_traits traits = {0};
    if (mesh->normals) traits.normal = dio_normalize3(mesh->normals[vertex]);
    if (mesh->colors) traits.color = mesh->colors[vertex];
    if (mesh->uv0) traits.uv = mesh->uv0[vertex];
    return traits;
}

// It has come at least half of the way to what was asked.
static inline bool dio_is_worth_keeping(const dio_mesh_level *level, uint32_t finer_index_count, float ratio) {
    bool has_shrunk = (float)level->index_count < (float)finer_index_count * (1 + ratio) / 2;
    return level->index_count && has_shrunk && isfinite(level->error);
}
