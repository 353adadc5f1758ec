// The distance fields of the glyphs in use, packed in rows into one texture.
#pragma once

#include "base/arena.h"
#include "base/memory.h"
#include "base/table.h"
#include "canvas/font.h"

#include <diorama/texture.h>

// In texels.
typedef struct atlas_glyph {
    uint32_t x, y, width, height;
    int32_t left, top; // from the pen
} atlas_glyph;

// A row of glyphs of about one height.
typedef struct atlas_shelf {
    uint32_t x, y, height; // x is where the next one goes
} atlas_shelf;

// Starts zeroed, but for `most_height`.
typedef struct glyph_atlas {
    uint32_t most_height;
    dio_table glyphs; // by font, glyph and size
    dio_arena arena;
    DIO_ARRAY(atlas_shelf) shelves;
    DIO_ARRAY(uint8_t) texels;
    uint32_t used_height;
    uint32_t first_unsent, end_unsent; // rows
    dio_texture texture;
    uint32_t texture_height;
} glyph_atlas;

// Renders the glyph the first time. *out lasts until the atlas is tidied.
dio_status dio_atlas_find(glyph_atlas *atlas, font_face *face, uint32_t glyph, uint32_t em, const atlas_glyph **out);

// Brings the texture up to date.
dio_status dio_atlas_upload(glyph_atlas *atlas, dio_gpu gpu);

// Forgets every glyph if it is nearly full. Call it when nothing refers to one.
void dio_atlas_tidy(glyph_atlas *atlas);
void dio_atlas_free(glyph_atlas *atlas);
