// A variant is the handwritten WGSL, specialised by generated modules for one kind of surface in one kind of pass.
#pragma once

#include "render/draw/surface_pass.h"

// It has no padding, since it is hashed.
typedef struct dio_variant_key {
    dio_surface_key surface;
    dio_pass_key pass;
    uint8_t fetch;     // a dio_fetch
    bool is_clockwise; // its fronts are
} dio_variant_key;
