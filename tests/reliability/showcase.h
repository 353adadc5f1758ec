// Small programs that between them take each main path of the library, as lists of steps. A step that has failed can be
// taken again.
#pragma once

#include "base/error.h"
#include "support/test.h"

#include <diorama/diorama.h>

enum { SHOWCASE_SIZE = 16, SHOWCASE_SURFACES = 6, SHOWCASE_CRATES = 40, SHOWCASE_PARTS = 34 };

// Starts zeroed, but for the device and the method.
typedef struct showcase {
    dio_gpu gpu;
    dio_method method;
    dio_renderer renderer;
    dio_target target;
    dio_image picture; // what the last step read back

    dio_instances crates;
    dio_instance crate_ids[SHOWCASE_CRATES];
    dio_mesh ball, limb;
    dio_image checks, stripes;

    dio_shader shader;
    dio_geometry geometry;
    dio_bridge bridge;
    dio_draw draw;
    dio_bundle bundle;

    dio_instances tinted;
    dio_mesh parts[SHOWCASE_PARTS];
    dio_texture painted, ids, velocity;
    dio_environment_generator generator;
    dio_environment environment;
    dio_hook hook;
    dio_shader pass_shader;
    dio_model model;
    dio_stage stage;

    dio_scene scene;
    dio_camera camera;
    dio_trace_options trace;
    dio_user_pass passes[3];
    dio_surface surfaces[SHOWCASE_SURFACES + SHOWCASE_PARTS];
    dio_material materials[SHOWCASE_SURFACES];
    dio_mat4 places[SHOWCASE_SURFACES];
    dio_light lights[3];
} showcase;

typedef dio_status (*step)(showcase *show);

// Each ends in NULL, after a step that draws the last frame and one that reads it.
extern const step own_shader_steps[], renderer_steps[], view_steps[], ray_steps[], model_steps[];

// Takes every step, each of which must succeed.
void perform(showcase *show, const step *steps);
// Destroys all but the device, the renderer, the hook and the user passes' shader, which would be compiled again.
void clear_showcase(showcase *show);
// Destroys the rest too.
void close_showcase(showcase *show);

// ---- For the steps ----

#define ONCE(handle, call)               \
    do {                                 \
        if (!(handle).id) DIO_TRY(call); \
    } while (0)

dio_status make_target_and_crates(showcase *show);
// Doubles the collection, and moves its first crate.
dio_status add_crates(showcase *show);
dio_status read_picture(showcase *show);
dio_mat4 moved_by(float x, float y, float z);
