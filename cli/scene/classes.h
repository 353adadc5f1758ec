// The classes of a scene's objects, and their numbers.
#pragma once

#include "scene/scene.h"

// `listed` is the file's "classes", or NULL. `objects` has the keys of each object that the scene has.
bool read_classes(json_t *listed, const json_t *objects, composed_scene *scene);
