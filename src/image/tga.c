// Truevision TGA, which game assets keep their textures in: grey, true colour or a palette, plain or in runs.
#include "image/bytes.h"
#include "image/codec.h"

enum {
    HEADER_SIZE = 18,
    KIND_PALETTE = 1,
    KIND_COLOR = 2,
    KIND_GREY = 3,
    HAS_RUNS = 8,
    FROM_RIGHT = 16,
    FROM_TOP = 32
};

typedef struct tga_header {
    unsigned kind, flags;
    bool has_runs;
    size_t pixel_size, palette_start, palette_count, palette_size; // the sizes are of one item, in bytes
} tga_header;

static tga_header header_of(const uint8_t *bytes) {
    return (tga_header){bytes[2] & ~(unsigned)HAS_RUNS,
                        bytes[17],
                        bytes[2] & HAS_RUNS,
                        (bytes[16] + 7U) / 8,
                        dio_le16(bytes + 3),
                        bytes[1] ? dio_le16(bytes + 5) : 0,
                        (bytes[7] + 7U) / 8};
}

static bool is_color_depth(unsigned bits) {
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

// It has no signature, but few other files have a header whose fields all fit.
static bool recognises(const dio_encoded *file) {
    if (file->size < HEADER_SIZE || file->bytes[1] > 1 || file->bytes[17] >> 6) return false;
    unsigned kind = header_of(file->bytes).kind, bits = file->bytes[16];
    if (kind == KIND_PALETTE) return file->bytes[1] && bits == 8 && is_color_depth(file->bytes[7]);
    return kind == KIND_COLOR ? is_color_depth(bits) : kind == KIND_GREY && (bits == 8 || bits == 16);
}

static dio_status probe(const dio_encoded *file, dio_image_info *out) {
    out->width = dio_le16(file->bytes + 12), out->height = dio_le16(file->bytes + 14);
    return DIO_OK;
}

static void read_color(const uint8_t *from, size_t size, bool is_grey, uint8_t out[4]) {
    for (size_t i = 0; i < 3; i++) {
        if (size == 2 && !is_grey) {
            out[i] = (uint8_t)((dio_le16(from) >> (10 - 5 * i) & 31) * 255 / 31);
        } else {
            out[i] = from[is_grey ? 0 : 2 - i];
        }
    }
    out[3] = size == (is_grey ? 2 : 4) ? from[size - 1] : 255;
}

static dio_status decode(const dio_encoded *file, const dio_image_info *info, void *pixels) {
    tga_header header = header_of(file->bytes);
    size_t palette = HEADER_SIZE + (size_t)file->bytes[0], at = palette + header.palette_count * header.palette_size;
    size_t count = (size_t)info->width * info->height, left = header.has_runs ? 0 : count;
    bool repeats = false;
    for (size_t i = 0; i < count; i++) {
        if (!left && at < file->size) repeats = file->bytes[at] >> 7, left = (file->bytes[at++] & 127U) + 1;
        if (at + header.pixel_size > file->size) return dio_cut_short(file);
        size_t x = i % info->width, y = i / info->width, entry = file->bytes[at] - header.palette_start;
        uint8_t *out = (uint8_t *)pixels + 4 * ((header.flags & FROM_TOP ? y : info->height - 1 - y) * info->width +
                                                (header.flags & FROM_RIGHT ? info->width - 1 - x : x));
        if (header.kind != KIND_PALETTE) {
            read_color(file->bytes + at, header.pixel_size, header.kind == KIND_GREY, out);
        } else if (entry < header.palette_count) {
            read_color(file->bytes + palette + entry * header.palette_size, header.palette_size, false, out);
        } else {
            return dio_damaged(file, "a pixel names a colour that its palette lacks");
        }
        if (!--left || !repeats) at += header.pixel_size;
    }
    dio_fill_unused_alpha(pixels, count);
    return DIO_OK;
}

const dio_codec dio_tga_codec = {.name = "TGA", .recognises = recognises, .probe = probe, .decode = decode};
