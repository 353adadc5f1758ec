// What a renderer keeps on the device for all of its scenes.
#pragma once

#include "render/store/map_arrays.h"
#include "render/store/mesh_pool.h"

typedef struct dio_store {
    dio_texel_table table; // materials and morph targets
    dio_meshes meshes;
    dio_map_arrays maps;
    dio_mesh decal_cube, particle_square; // null until a scene needs them
    uint32_t max_anisotropy;
} dio_store;
