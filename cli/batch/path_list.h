// The paths on standard input, which may still be arriving while the first of them are rendered. They are one on each
// line, or between NULs as `find -print0` writes them.
#pragma once

#include <stdbool.h>

// Waits until there are new paths or the list has ended, and calls `found` for each. With `waits_for_end`, that is for
// all of them.
bool take_listed_paths(bool waits_for_end, void (*found)(const char *path, void *context), void *context,
                       bool *out_has_ended);
