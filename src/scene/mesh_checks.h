// Checking a mesh's counts and indices, before anything reads through them.
#pragma once

#include <diorama/mesh.h>

// Of a triangle list, without its levels.
static inline uint32_t dio_own_triangles(const dio_mesh_data *data) {
    return (data->indices ? data->index_count : data->vertex_count) / 3;
}

dio_status dio_check_mesh(const dio_mesh_data *data);
