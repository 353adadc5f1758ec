// The kinds of file that the command writes.
#pragma once

#include <diorama/image.h>

typedef enum file_format {
    FORMAT_PNG,
    FORMAT_JPEG,
    FORMAT_WEBP,
    FORMAT_EXR,
    FORMAT_PFM,
    FORMAT_NPY,
    FORMAT_MP4,
    FORMAT_PNG16, // depth, in whole numbers
    // Those that hold no picture.
    FORMAT_SIDECAR,
    FORMAT_JSON,
    FORMAT_TEXT,
} file_format;

#define FORMAT_NAMES "png|jpg|webp|exr|pfm|npy|mp4"
#define FORMAT_ENDINGS ".png, .jpg, .webp, .exr, .pfm, .npy or .mp4"

// `ending` has no dot, and may be in any letter case. False if it is that of no picture.
bool find_format(const char *ending, file_format *out);

// Without a dot.
const char *ending_of(file_format format);

// The library's name for it; AUTO if dio_image_encode does not write it.
dio_image_format image_format_of(file_format format);

bool holds_floats(file_format format);
bool holds_alpha(file_format format);
