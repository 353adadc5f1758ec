// The cameras of --views.
#pragma once

#include "options/settings.h"
#include "text.h"

enum { MOST_VIEWS = 1000000 };

// If there is a --views, fills given->listed_views, and first given->views_text unless it is set. A failure
// names the line. What the user should know is appended to `warnings`, a JSON array.
bool read_views(settings *given, json_t *warnings);

// The same, and prints the warnings unless --quiet is given. Returns the exit status, having printed any failure.
int read_views_aloud(settings *given);

// Reads one view from an object whose keys have been through normalize_view_keys. The flags give the defaults.
bool read_view(const settings *given, const json_t *keys, listed_view *out);
