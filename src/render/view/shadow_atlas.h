// The texture that holds a scene's shadow maps, and lasts from one render to the next. A map that is aimed as one of
// the last view's was keeps that one's place, and need not be drawn again unless its casters have changed.
//
// The atlas is a grid of square pages. Its smallest cells are numbered page by page, and within a page in Morton order.
// A map whose side is a power of two is then any aligned run of cells, and placing maps is a problem in one dimension.
#pragma once

#include "render/core/call.h"
#include "render/view/changes.h"
#include "render/view/shadow_map.h"

typedef DIO_ARRAY(dio_shadow_map) dio_shadow_maps;

typedef struct dio_shadow_tile {
    uint64_t key; // of its map
    uint32_t first_cell, cell_count;
    uint32_t map; // which of this view's has it
    bool is_drawn;
    dio_dvec3 eye; // for which its casters' levels were chosen
    uint32_t lag;  // in renders, since the first change that it does not show
} dio_shadow_tile;

// Starts zeroed.
typedef struct dio_shadow_atlas {
    dio_target target; // null while it has no maps
    uint32_t page_size, columns, rows;
    DIO_ARRAY(dio_shadow_tile) tiles;
    dio_frame_work work; // of drawing them
    bool is_blank;       // nothing in it is kept, so the pass may clear it
} dio_shadow_atlas;

typedef struct dio_atlas_request {
    uint32_t page_size; // no map is larger
    // NULL starts afresh, so that not a bit of the picture depends on earlier renders.
    const dio_changes *changes;
} dio_atlas_request;

// Gives each of the maps, which are aimed, its place and `must_draw`. The caller then draws those in this frame.
dio_status dio_place_shadow_maps(dio_shadow_atlas *atlas, dio_shadow_maps *maps, dio_atlas_request request,
                                 const dio_render_call *call);

void dio_release_shadow_atlas(dio_shadow_atlas *atlas);
