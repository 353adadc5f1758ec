// The "name" of a view, which takes the place of its number in the names of files.
#pragma once

#include "options/settings.h"
#include "text.h"

// The name with '_' for each character that could lead to another folder or another output's file. NULL unless the
// value is a number, or text that is not empty. The caller frees it.
char *name_for_file(const json_t *value);

// Leaves all the listed views with a name, or none. One without gets its number. If two are alike, all lose theirs,
// with a warning in `warnings`.
void settle_view_names(settings *given, json_t *warnings);
