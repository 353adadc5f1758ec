// Copying a map's source into its layer.
#pragma once

#include "render/store/map_arrays.h"

static inline dio_format dio_eight_bit_format(bool is_srgb) {
    return is_srgb ? DIO_FORMAT_RGBA8_SRGB : DIO_FORMAT_RGBA8_UNORM;
}

// Fills the layer and its mips, premultiplying, resampling or padding as it needs. Call it between passes.
dio_status dio_upload_map(const dio_map_layer *layer, const dio_render_call *call);
