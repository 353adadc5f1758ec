// A scene's file, in JSON. docs/training-data.md has its keys.
#pragma once

#include "options/settings.h"
#include "scene/scene.h"

enum { LARGEST_SCENE = 1 << 28 }; // bytes

// False for glTF, which is JSON too. `text` ends with a NUL.
bool is_scene_text(const char *text);

// Loads the models, whose names start from `folder`. Appends to `files` and `warnings` as note_model does. Call
// scene_free whether or not this succeeds.
bool read_scene(const settings *given, const char *text, size_t size, const char *folder, composed_scene *out,
                json_t *files, json_t *warnings);
