#include "options/formats.h"

#include "text.h"

static const struct {
    const char *ending;
    dio_image_format image_format;
    bool holds_floats, holds_alpha;
} formats[] = {
    [FORMAT_PNG] = {"png", DIO_IMAGE_FORMAT_PNG, false, true},
    [FORMAT_JPEG] = {"jpg", DIO_IMAGE_FORMAT_JPEG, false, false},
    [FORMAT_WEBP] = {"webp", DIO_IMAGE_FORMAT_WEBP, false, true},
    [FORMAT_EXR] = {"exr", DIO_IMAGE_FORMAT_EXR, true, true},
    [FORMAT_PFM] = {"pfm", DIO_IMAGE_FORMAT_PFM, true, false},
    [FORMAT_NPY] = {"npy", DIO_IMAGE_FORMAT_AUTO, true, true},
    [FORMAT_MP4] = {.ending = "mp4"},
    [FORMAT_PNG16] = {.ending = "png"},
    [FORMAT_SIDECAR] = {.ending = "json"},
    [FORMAT_JSON] = {.ending = "json"},
    [FORMAT_TEXT] = {.ending = "txt"},
};

bool find_format(const char *ending, file_format *out) {
    if (same_ignoring_case(ending, "jpeg")) ending = "jpg";
    for (file_format format = 0; format < FORMAT_PNG16; format++) {
        if (!same_ignoring_case(ending, formats[format].ending)) continue;
        *out = format;
        return true;
    }
    return false;
}

const char *ending_of(file_format format) {
    return formats[format].ending;
}

dio_image_format image_format_of(file_format format) {
    return formats[format].image_format;
}

bool holds_floats(file_format format) {
    return formats[format].holds_floats;
}

bool holds_alpha(file_format format) {
    return formats[format].holds_alpha;
}
