// The pose of an object, and a light, as a scene's file gives them. The keys are in lower case.
#pragma once

#include "text.h"

#include <diorama/surface.h>

// Column-major.
bool read_object_pose(const json_t *keys, double out[16]);

bool read_scene_light(const json_t *keys, dio_light *out);
