// What readers share in making materials: plain ones for files that have none, and pictures that files name loosely.
#pragma once

#include "formats/files.h"
#include "formats/parts/polygons.h"

// Matte grey, which shows a shape on a light or a dark background. Both sides are drawn, as the programs that write
// these formats do, so many files have faces that point inwards.
model_material dio_matte_material(void);

// No maps, and a white factor.
loose_maps dio_no_loose_maps(void);

// Starts zeroed. Each is one more than the material's index, once it has been added.
typedef struct plain_materials {
    uint32_t grey, white, unlit;
} plain_materials;

// The material for a part that has none: grey, or white under vertex colours. Coloured points and lines are unlit.
dio_status dio_plain_material_for(model_builder *builder, plain_materials *known, const polygon_part *part,
                                  uint32_t *out);

// A picture, and how it lies on a surface.
typedef struct texture_use {
    uint32_t image;  // or DIO_NO_INDEX
    uint32_t uv_set; // 0 or 1
    dio_wrap wrap_u, wrap_v;
    double transform[6]; // as dio_map's, but with v pointing up
} texture_use;

// No image, and coordinates as they are.
texture_use dio_no_texture(void);

// Adds the image that a file names, once however often it does. `folder` is that file's, relative to the model's.
// The picture is `embedded` if that has bytes, which must last until the builder is complete.
dio_status dio_add_named_image(model_files *files, const char *folder, const char *name, model_bytes embedded,
                               uint32_t *out);

// Whether a picture of that name is to be found.
dio_status dio_has_named_image(model_files *files, const char *folder, const char *name, bool *out);

// Does nothing if the texture has no image.
void dio_set_map(model_material *material, dio_map_slot slot, const texture_use *texture);
// The same for one of a material's `loose_maps`, which is packed into that slot. The channel suits a grey picture.
void dio_set_loose_map(model_material *material, dio_map_slot slot, const texture_use *texture, model_channel_map *out);

// These keep a number from a file in range, NaN too.
static inline float unit_interval(double value) {
    return value > 0 ? (float)fmin(value, 1) : 0;
}

static inline float not_negative(double value) {
    return value > 0 ? (float)fmin(value, 1e30) : 0;
}
