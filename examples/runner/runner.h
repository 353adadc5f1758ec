// What the examples share: a window or a picture, a frame loop, and an orbiting camera. An example is a few callbacks,
// so the same source can run where a program may not block.
#pragma once

#include <diorama/bridge.h>
#include <diorama/loop.h>
#include <diorama/scene.h>
#include <diorama/window.h>

// Returns from a callback if the call fails. The runner prints the error.
#define TRY(call)                   \
    do {                            \
        dio_status tried_ = (call); \
        if (tried_) return tried_;  \
    } while (0)

typedef struct example_context {
    dio_gpu gpu;
    dio_window window;      // null without one
    dio_target target;      // the window, or the picture that is saved
    const dio_input *input; // without a window: its size, and a still pointer
    dio_clock clock;
    const char *variant;
    bool headless;
    bool is_still; // the picture can take its time
} example_context;

typedef struct example {
    const char *name;
    const char *description;     // for --help
    const char *const *variants; // what --variant takes, the default first, ending with NULL; or NULL
    uint32_t width, height;      // 960 x 540 if 0
    // Of the target.
    dio_format depth_format;
    bool msaa;
    bool srgb; // it encodes the linear light that shaders write

    dio_status (*start)(const example_context *context);
    dio_status (*frame)(const example_context *context, dio_frame frame); // the runner submits it
    bool (*is_loading)(void); // may be NULL. Frames that begin while it says so are not counted or timed
    void (*finish)(void);     // may be NULL. What is on the GPU goes with the device
} example;

// Reads the command line, runs the example, and returns the exit status.
int example_run(const example *program, int argc, char **argv);

// Compiles a file of examples/shaders: the copy in the program, or with --shaders the file, reloaded as it changes.
dio_status example_shader(const example_context *context, const char *name, dio_shader *out);

// The text of such a file, or NULL.
const char *example_source(const char *name);

// The left button orbits, the right or middle one pans, and the wheel dollies.
dio_status example_steer(const example_context *context, const dio_lens *lens, dio_orbit_rig *rig);

// The rig's view, and its product with the lens's projection for the target's shape.
dio_status example_view(const example_context *context, const dio_lens *lens, const dio_orbit_rig *rig,
                        dio_camera_matrices *out);

// A recipe with its default options, such as "box", on the device.
dio_status example_geometry(const example_context *context, const char *recipe, dio_geometry *out);

// An effect that tone-maps a float target.
dio_status example_present_effect(const example_context *context, dio_target scene, dio_draw *out);
