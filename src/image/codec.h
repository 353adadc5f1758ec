// What each file format implements. Limits, allocation and pixel conversion happen once, above this table.
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <diorama/image.h>

// A file in memory.
typedef struct dio_encoded {
    const uint8_t *bytes;
    size_t size;
    const char *label;       // the path of errors
    const char *format_name; // for messages
    uint64_t max_work_bytes; // for a buffer whose size the file states apart from the picture's
} dio_encoded;

// How a format stores what is written to it.
typedef struct dio_encoder {
    dio_pixel_type type;
    bool has_alpha;
    uint32_t max_dimension;
    // The pixels are of that type, and opaque unless the format has alpha. A failed append is left in `out`.
    dio_status (*write)(const dio_pixels *pixels, const dio_image_encode_options *options, dio_text *out);
} dio_encoder;

typedef struct dio_codec {
    const char *name;
    bool (*recognises)(const dio_encoded *file);
    // Sets the width, the height and the type.
    dio_status (*probe)(const dio_encoded *file, dio_image_info *out);
    // Writes every pixel of the picture that `probe` described.
    dio_status (*decode)(const dio_encoded *file, const dio_image_info *info, void *pixels);
    dio_encoder encoder; // zero for a format that is only read
} dio_codec;

extern const dio_codec dio_png_codec, dio_jpeg_codec, dio_webp_codec, dio_exr_codec, dio_pfm_codec, dio_hdr_codec,
    dio_ktx2_codec, dio_avif_codec, dio_bmp_codec, dio_tga_codec;

bool dio_is_avif(const dio_encoded *file);

// NULL for DIO_IMAGE_FORMAT_AUTO and for a value that is no format.
const dio_codec *dio_find_codec(dio_image_format format);

// Whether the file has these bytes at `offset`.
bool dio_encoded_has(const dio_encoded *file, size_t offset, const char *bytes, size_t count);

// Makes 8-bit pixels opaque if their alpha is 0 throughout, as programs leave it that have no use for it.
static inline void dio_fill_unused_alpha(uint8_t *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (pixels[i * 4 + 3]) return;
    }
    for (size_t i = 0; i < count; i++) pixels[i * 4 + 3] = 255;
}

// `return dio_damaged(file, "row %u is too long", y)` raises "the PNG is damaged: row 3 is too long".
#define dio_damaged(file, ...) \
    dio_fail(DIO_IMAGE_INVALID, (file)->label, "the %s is damaged: %s", (file)->format_name, DIO_PATH(__VA_ARGS__))
#define dio_cut_short(file) \
    dio_fail(DIO_IMAGE_INVALID, (file)->label, "the %s is cut short at %zu bytes", (file)->format_name, (file)->size)
// The arguments name the feature.
#define dio_unsupported_feature(file, ...)                                                            \
    dio_fail_with_fix(DIO_UNSUPPORTED, (file)->label, "Save the picture again without that feature.", \
                      "the %s has %s, which cannot be read", (file)->format_name, DIO_PATH(__VA_ARGS__))
