// Loading one model's file as the flags say.
#pragma once

#include "options/settings.h"
#include "text.h"

dio_model_options model_options_from_flags(const settings *given);

// `root` is the folder within which the model may name files, or NULL for its own.
bool load_model(const settings *given, const char *path, const char *root, dio_model *out);

// Appends to two JSON arrays the paths that were read, as the bytes that they are, and the warnings. Each warning
// starts with `name` unless that is NULL.
void note_model(dio_model model, const char *name, json_t *files, json_t *warnings);
