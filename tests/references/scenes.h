// The scenes whose pictures are stored in pictures/.
#pragma once

#include "world.h"

typedef struct reference_scene {
    const char *name;
    void (*build)(test_world *world); // may render earlier frames; the caller renders the last
    dio_method method;
} reference_scene;

enum { REFERENCE_SCENE_COUNT = 38 };
extern const reference_scene reference_scenes[REFERENCE_SCENE_COUNT];
