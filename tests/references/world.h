// One scene under construction, with everything that it owns, and the parts that the scenes are put together from.
#pragma once

#include "support/gpu.h"

#include <diorama/hook.h>
#include <diorama/renderer.h>
#include <diorama/scene.h>

enum { PICTURE_WIDTH = 96, PICTURE_HEIGHT = 64, WORLD_ITEMS = 32 };

typedef struct test_world {
    dio_gpu gpu;
    dio_renderer renderer;
    dio_target target;
    dio_texture shown; // what is compared: the target's colour, unless the scene names another texture
    dio_scene scene;
    dio_camera camera;
    dio_environment environment;
    dio_trace_options trace;
    dio_surface surfaces[WORLD_ITEMS];
    dio_material materials[WORLD_ITEMS]; // of the surface with the same index
    dio_mat4 matrices[WORLD_ITEMS];      // likewise
    dio_light lights[WORLD_ITEMS];
    dio_mesh meshes[WORLD_ITEMS];
    size_t mesh_count;
    dio_image checker;
    dio_instances collection;
    dio_hook hook;
    dio_render_stats stats;
} test_world;

// An empty scene on a device of its own, so that what it costs does not depend on the scenes before it.
void open_world(test_world *world);
void close_world(test_world *world);

// Renders the scene in a frame of its own.
void render_world(test_world *world);

void look_from(test_world *world, dio_vec3 eye);
dio_mat4 placed(float x, float y, float z, float scale);

// The world destroys these.
dio_mesh keep_mesh(test_world *world, dio_mesh mesh);
dio_mesh named_mesh(test_world *world, const char *name);

// Appends a surface of rough plastic, and returns its material.
dio_material *add_surface(test_world *world, dio_mesh mesh, dio_mat4 matrix, dio_rgba color);
dio_surface *last_surface(test_world *world);

// A light at `position` that points at the origin.
dio_light *add_light(test_world *world, dio_light_type type, dio_vec3 position, float intensity);
void add_environment(test_world *world, float intensity);
void add_floor(test_world *world);

// A plastic ball, a golden ring and a box.
void add_props(test_world *world);

// The props on a chequered floor, under a sun and a dim environment.
void add_still_life(test_world *world);

// A square grid of small instances on the floor, as the world's collection.
void fill_collection(test_world *world, uint32_t side, float spacing);
dio_material *add_instanced(test_world *world, dio_mesh mesh, dio_rgba color);
