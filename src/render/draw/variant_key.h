// A variant is the handwritten WGSL, specialised by generated modules for one kind of surface in one kind of pass.
#pragma once

#include "base/compiler.h"
#include "render/draw/surface_pass.h"

DIO_BEGIN_HASHED
typedef struct dio_variant_key {
    dio_surface_key surface;
    dio_pass_key pass;
    uint8_t fetch;     // a dio_fetch
    bool is_clockwise; // its fronts are
    uint8_t unused[7];
} dio_variant_key;
DIO_END_HASHED
