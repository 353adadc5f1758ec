// The words over the picture, and their layout.
#pragma once

#include <diorama/canvas.h>

enum { OVERLAY_MOST_ROWS = 24, OVERLAY_VALUE_SIZE = 64, OVERLAY_LINE_SIZE = 512 };

typedef struct overlay_row {
    const char *key, *action;
    char value[OVERLAY_VALUE_SIZE];
} overlay_row;

// Zero all of it first, since it is compared byte for byte.
typedef struct overlay {
    char title[OVERLAY_LINE_SIZE], subtitle[OVERLAY_LINE_SIZE], notice[OVERLAY_LINE_SIZE];
    overlay_row rows[OVERLAY_MOST_ROWS];
    size_t row_count;
    uint32_t width, height; // pixels
    float scale;
    bool notice_is_error;
    bool is_empty; // no model: the title is then an invitation in the middle
} overlay;

// Replaces what is on the canvas.
dio_status paint_overlay(const overlay *words, dio_canvas canvas);
