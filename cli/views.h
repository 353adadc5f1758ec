// The cameras of --views.
#pragma once

#include "viewpoint.h"

typedef struct listed_view {
    viewpoint view;
    extent size;
    double time;
    uint32_t animation;          // DIO_NO_INDEX: the one that the flags choose
    double environment_rotation; // in degrees
} listed_view;

// If there is a --views, fills given->listed_views, and first given->views_text unless it is set. The caller frees
// both. A failure names the line.
bool read_views(settings *given);

// Reads one view from an object whose keys have been through normalize_view_keys. The flags give the defaults.
bool read_view(const settings *given, const json_t *keys, listed_view *out);
