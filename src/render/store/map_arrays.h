// Maps on the device, as layers of texture arrays grouped by size and format.
#pragma once

#include "base/memory.h"
#include "base/table.h"
#include "render/core/call.h"

#include <diorama/material.h>

typedef struct dio_map_form {
    uint32_t width, height;
    dio_format format;
} dio_map_form;

typedef struct dio_map_array {
    struct dio_map_array *next;
    dio_map_form form;
    DIO_ARRAY(struct dio_map_layer *) layers; // NULL where free
    dio_texture texture;                      // made, or replaced by a larger one, when a layer is filled
    uint32_t texture_layers;
} dio_map_array;

typedef struct dio_map_layer {
    dio_image image; // or else
    dio_texture texture;
    bool is_srgb; // of an 8-bit image
    dio_usage usage;
    dio_map_array *array;
    uint32_t index;
    dio_frame_work fill;
    uint64_t filled_version; // of the texture
} dio_map_layer;

// Starts zeroed.
typedef struct dio_map_arrays {
    dio_table layers;
    dio_map_array *arrays;
} dio_map_arrays;

// The form that loses nothing of the map, within the device's limits. Checks its handle, and names `path` in errors.
dio_status dio_map_natural_form(const dio_map *map, bool is_srgb, const dio_render_call *call, const char *path,
                                dio_map_form *out);

// A layer of that form for the map, with one more user. It is not filled yet, so that an array is made only once the
// number of its layers is known.
dio_status dio_maps_acquire(dio_map_arrays *maps, const dio_render_call *call, const dio_map *map, bool is_srgb,
                            dio_map_form form, dio_map_layer **out);

// Copies the picture in and makes its mips, unless the layer is up to date. Between passes.
dio_status dio_map_fill(dio_map_layer *layer, const dio_render_call *call);

// Frees unused layers whose source is gone or that are long idle, or with `eagerly` all of them.
void dio_maps_collect(dio_map_arrays *maps, bool eagerly);

// Once no layer has a user.
void dio_maps_free(dio_map_arrays *maps);
