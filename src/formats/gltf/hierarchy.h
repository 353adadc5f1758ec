// What the picture needs of the nodes. It is known before they are read, since it decides which flaws are forgiven.
#pragma once

#include "formats/gltf/loader.h"

typedef struct gltf_node_use {
    uint32_t parent; // or DIO_NO_INDEX
    bool is_shown;   // some scene has it
    bool is_needed;  // it places a mesh, a light or a joint that is shown, or is above a node that does
} gltf_node_use;
