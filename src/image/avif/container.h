// The boxes of an AVIF file (ISO/IEC 23008-12, "Image File Format", and AOMedia's "AV1 Image File Format", 1.1).
#pragma once

#include "image/codec.h"

typedef struct avif_range {
    const uint8_t *bytes;
    size_t size;
} avif_range;

// A still picture: one AV1 frame for its colour, and maybe one for its alpha.
typedef struct avif_picture {
    avif_range color, alpha; // the second may be empty
    uint32_t width, height;
    bool has_matrix; // the container overrides the frame's own account of the next two
    bool is_full_range;
    uint32_t matrix; // as ITU-T H.273 numbers them
    bool is_premultiplied;
} avif_picture;

dio_status dio_avif_read_boxes(const dio_encoded *file, avif_picture *out);
