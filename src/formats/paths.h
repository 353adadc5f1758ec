// Paths as text. Nothing here asks the file system.
#pragma once

#include "base/platform/paths.h"

#include <stdbool.h>

typedef struct model_path {
    char text[4096];
} model_path;

// Joins with '/', unless `name` is absolute, and resolves "." and "..". The current folder is "". False if the result
// is too long. `out` is neither of the others.
bool dio_join_path(const char *folder, const char *name, model_path *out);

// Whether the path ends so, in any letter case.
bool dio_has_ending(const char *path, const char *ending);

// Whether `path` lies below `folder`. Both come from dio_join_path.
bool dio_is_inside_folder(const char *path, const char *folder);
