// Packing maps of many sizes into the layers of one texture array, in memory proportional to their texels.
//
// Each map is followed by one more column and row, which repeat its first, so that a linear filter wraps. A map that is
// far longer than it is wide would make the whole atlas that long. It is folded: cut into strips that lie side by side.
//
//     a            a c e     Each strip ends with a copy of the first row of the next.
//     b            b d f
//     c     ->     c e a
//     ...
//     f
#pragma once

#include "render/store/map_arrays.h"

// As `strip_bits`: one strip, as long as the longest map.
enum { DIO_NOT_FOLDED = 16 };

// Where the tracer finds one map: in a layer of the store's own array, or copied into an atlas.
typedef struct dio_map_place {
    const dio_map_layer *source;
    uint32_t ordinal; // the order in which the scene first uses it, which breaks ties
    uint32_t binding, layer, x, y;
    uint32_t mip, width, height; // what is read of the source
    uint32_t strip_bits;         // a strip is 2 to this power long
    bool is_copy;
} dio_map_place;

typedef struct dio_atlas_size {
    uint32_t width, height, layers;
} dio_atlas_size;

// Gives each of the maps, of which there is at least one, its layer, corner and strips. It reorders them. A map that
// leaves no room for its border within `max_side` is taken from its second mip.
dio_atlas_size dio_pack_atlas(dio_map_place *places, size_t count, uint32_t max_side);

dio_status dio_copy_to_atlas(const dio_map_place *place, dio_texture atlas, dio_frame frame);
