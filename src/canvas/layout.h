// Setting text in lines, from left to right, with one glyph for each character.
#pragma once

#include "base/memory.h"
#include "canvas/font.h"

#include <diorama/types.h>

// Lengths are in ems.
typedef struct set_glyph {
    font_face *face;
    uint32_t glyph;
    float x, advance; // from the start of its line
    bool is_space;
    bool may_end_line;
} set_glyph;

typedef struct set_line {
    size_t first, end; // among the glyphs
    float width;       // without spaces at which it was broken
} set_line;

// Starts zeroed, and keeps its memory from one text to the next.
typedef struct text_layout {
    DIO_ARRAY(set_glyph) glyphs;
    DIO_ARRAY(set_line) lines;
    float width;
} text_layout;

typedef struct layout_rules {
    font_face *face, *fallback;
    float max_width;
    uint32_t max_lines; // at least 1
} layout_rules;

// Even an empty text has one line.
dio_status dio_lay_out_text(text_layout *layout, const char *text, const layout_rules *rules);
