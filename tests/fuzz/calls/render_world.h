// The scene that the renderer's calls edit.
#pragma once

#include "fuzz/calls/sequence.h"

enum { SURFACES = 4, PLACES = 6, JOINTS = 3, LIGHTS = 4, VIEWS = 3, PASSES = 3, PARTS = 40 };

typedef struct render_world {
    dio_scene scene;
    dio_camera camera;
    dio_trace_options trace;
    dio_environment environment;
    dio_light lights[LIGHTS];
    dio_line line;
    dio_user_pass passes[PASSES];
    dio_surface surfaces[SURFACES + PARTS];
    dio_material materials[SURFACES];
    dio_mat4 places[SURFACES][PLACES], joints[SURFACES][PLACES * JOINTS];
    float weights[SURFACES][PLACES];
} render_world;

extern render_world world;

// Makes a target, and replaces the scene with a valid one that uses a random choice of features.
// It keeps the user passes' functions.
void compose_valid_scene(void);
