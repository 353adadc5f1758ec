// Finding the models in a folder and in the folders below it.
#pragma once

#include "text.h"

// Calls `found` for each model, and for each folder that cannot be listed, so that its failure goes on record. Counts
// the other files in `skipped`, by their ending. Hidden entries are left out, such as the "._" twins that macOS makes.
void search_for_models(const char *folder, void (*found)(const char *path, void *context), void *context,
                       json_t *skipped);

// Such as ", 3 skipped (2 .fbx, 1 .txt)", or empty. The caller frees it.
char *describe_skipped(json_t *skipped);
