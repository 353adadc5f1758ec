// The cameras of --views.
#pragma once

#include "options/settings.h"
#include "text.h"

// If there is a --views, fills given->listed_views, and first given->views_text unless it is set. The caller frees
// both. A failure names the line.
bool read_views(settings *given);

// Reads one view from an object whose keys have been through normalize_view_keys. The flags give the defaults.
bool read_view(const settings *given, const json_t *keys, dio_shot_view *out);
