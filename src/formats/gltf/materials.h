#pragma once

#include "formats/gltf/loader.h"

// What meshes need to know of a material, beyond what the builder has.
typedef struct gltf_material {
    uint32_t texcoords[2]; // the file's TEXCOORD_n behind each of a mesh's two sets
    bool uses_set[2];
    gltf_flaw *flaw;
} gltf_material;
