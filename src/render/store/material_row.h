// A material as shaders see it: the key that picks a shader variant, and a row of numbers in the store's table.
#pragma once

#include "base/compiler.h"
#include "render/store/map_arrays.h"
#include "render/store/texel_table.h"

#include <diorama/material.h>

#define DIO_USED_MAP_SLOTS (DIO_MAP_LIGHT + 1U)

// `slots` has a bit for each slot.
#define DIO_FOR_EACH_SLOT(slot, slots)                                                                      \
    for (dio_map_slot slot = 0; slot < DIO_USED_MAP_SLOTS; slot++) /* NOLINT(bugprone-macro-parentheses) */ \
        if ((slots) >> (slot) & 1)

enum {
    DIO_FACTOR_TEXELS = 12, // then two for each slot; shaders/render/material_row.wgsl reads them
    DIO_MATERIAL_TEXELS = DIO_FACTOR_TEXELS + 2 * DIO_USED_MAP_SLOTS,
};

// As in shaders/pbr/material.wgsl.
typedef enum dio_material_layer {
    DIO_LAYER_TRANSMISSION = 1,
    DIO_LAYER_DISPERSION = 2,
    DIO_LAYER_CLEARCOAT = 4,
    DIO_LAYER_SHEEN = 8,
    DIO_LAYER_IRIDESCENCE = 16,
    DIO_LAYER_ANISOTROPY = 32,
    DIO_LAYER_DIFFUSE_TRANSMISSION = 64,
} dio_material_layer;

DIO_BEGIN_HASHED
// What a material contributes to the choice of a shader variant.
typedef struct dio_material_key {
    uint32_t maps;          // a bit for each slot that matters to the picture
    uint32_t wrapping_maps; // those that the shader must wrap, because their sampler is not their own
    uint32_t padded_maps;   // those that fill only a corner of their layer
    uint8_t layers;         // dio_material_layer bits
    uint8_t alpha_mode;
    bool double_sided, unlit;
    uint8_t blending;
    uint8_t binding_of[27]; // for each slot, which of the draw's arrays holds it
} dio_material_key;
DIO_END_HASHED

// Names the field at fault, after `path`.
dio_status dio_check_material(const dio_material *material, const char *path);

// Leaves `wrapping_maps`, `padded_maps` and `binding_of` zero, for whoever binds the maps.
dio_material_key dio_material_key_of(const dio_material *material);

bool dio_slot_is_srgb(dio_map_slot slot);

// Whether the renderer's copy of a map has its colours multiplied by its alpha. Shaders divide again after filtering.
bool dio_map_is_premultiplied(const dio_material *material, dio_map_slot slot);

// Clamps each factor to its range.
void dio_pack_factors(const dio_material *material, dio_texel row[DIO_MATERIAL_TEXELS]);
// `native` has the size of the source, which its layer may not have.
void dio_pack_map(const dio_map *map, dio_map_slot slot, const dio_map_layer *layer, dio_map_desc native,
                  dio_texel row[DIO_MATERIAL_TEXELS]);
