// Maps on the device. Each is one layer of a texture array, and maps of equal size and format share an array, so that
// materials with different maps can be drawn together.
#pragma once

#include "base/compiler.h"
#include "base/memory.h"
#include "base/table.h"
#include "render/core/call.h"
#include "render/store/premultiply.h"

#include <diorama/renderer.h>

DIO_BEGIN_HASHED
// What the layers of one array have in common.
typedef struct dio_map_desc {
    uint32_t width, height;
    dio_format format;
} dio_map_desc;
DIO_END_HASHED

// What a layer is a copy of. One image can have several copies, if materials read it in different ways.
typedef struct dio_map_source {
    dio_image image; // or else
    dio_texture texture;
    bool is_srgb;            // of an 8-bit image
    bool is_premultiplied;   // the copy's colours are multiplied by its alpha
    bool is_padded;          // see map_padding.h
    dio_wrap wrap_u, wrap_v; // of the padding; zero without it
} dio_map_source;

typedef struct dio_map_array {
    struct dio_map_array *next; // with the same description; there are several only once one has been full
    struct dio_map_arrays *owner;
    dio_map_desc desc;
    DIO_ARRAY(struct dio_map_layer *) layers; // NULL where free
    size_t first_free;                        // no layer before this one is free
    dio_texture texture;                      // made, or replaced by a larger one, when a layer is filled
    uint32_t texture_layers;
    bool is_staged;      // the texture cannot be rendered to, so a layer is drawn in `staging` and then copied
    dio_texture staging; // one layer with its mips; null until it is needed
} dio_map_array;

typedef struct dio_map_layer {
    dio_map_source source;
    dio_usage usage;
    dio_map_array *array;
    uint32_t index;
    dio_frame_work fill;
    uint64_t filled_version; // of the source, if it is a texture
} dio_map_layer;

// Starts zeroed.
typedef struct dio_map_arrays {
    dio_table layers; // by source and description
    dio_table arrays; // by description: the first of a list
    dio_premultiplier premultiplier;
    dio_map_compression compression;
} dio_map_arrays;

static inline bool dio_same_map_desc(dio_map_desc a, dio_map_desc b) {
    return a.width == b.width && a.height == b.height && a.format == b.format;
}

static inline uint64_t dio_map_bytes(dio_map_desc desc) {
    uint32_t side = dio_format_block_side(desc.format);
    return (uint64_t)(desc.width / side) * (desc.height / side) * dio_format_size(desc.format);
}

// What a compressed map becomes when it must be resampled or copied.
static inline dio_format dio_uncompressed_format(dio_format format) {
    if (format == DIO_FORMAT_BC7_SRGB || format == DIO_FORMAT_ASTC_4X4_SRGB) return DIO_FORMAT_RGBA8_SRGB;
    return dio_format_block_side(format) > 1 ? DIO_FORMAT_RGBA8_UNORM : format;
}

// The size and format that lose nothing of the source, within the device's limits. Checks the source's handle, and
// names `path` in errors.
dio_status dio_map_native_desc(const dio_map_arrays *maps, dio_map_source source, const dio_render_call *call,
                               const char *path, dio_map_desc *out);

// Finds or reserves the layer for a source, and adds one user to it. The layer is filled later, so that an array's
// texture is made only once the number of its layers is known.
dio_status dio_maps_acquire(dio_map_arrays *maps, const dio_render_call *call, dio_map_source source, dio_map_desc desc,
                            dio_map_layer **out);

// Copies the source in and makes its mips, unless the layer is up to date. Call it between passes.
dio_status dio_map_fill(dio_map_layer *layer, const dio_render_call *call);

// Frees the unused layers whose source is gone or that have long been idle. With `eagerly`, frees all unused layers.
void dio_maps_collect(dio_map_arrays *maps, bool eagerly);

// Call it once no layer has a user.
void dio_maps_free(dio_map_arrays *maps);
