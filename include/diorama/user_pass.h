// User passes: the application's own draws and dispatches, run among the renderer's passes. Layer: render.
//
// A scene lists them. The renderer calls each one at its point, once for each view and for each sample, with a pass
// open on the picture so far. That picture holds linear light, premultiplied by alpha and multiplied by `light_scale`.
// So whatever a user pass draws is anti-aliased, bloomed, exposed and tone-mapped with the rest.
//
// A shader gets the view and the textures by importing them, and is created with `imported_bindings`:
//
//     import { passView, sceneColor, sceneDepth, sceneNormals, sceneVelocity, sceneSampler } from
//     "diorama/render/pass";
//
// They are in group 3. docs/renderers.md has an example, and the fields of `passView`.
#ifndef DIORAMA_USER_PASS_H
#define DIORAMA_USER_PASS_H

#include <diorama/frame.h>

typedef enum dio_pass_point {
    // Before glass and blended surfaces, which then show what the pass drew. The path tracer draws all surfaces first.
    DIO_PASS_AFTER_OPAQUE,
    // The backdrop is not there yet, so alpha is 0 where nothing has been drawn.
    DIO_PASS_AFTER_TRANSPARENT,
    // After the backdrop, temporal anti-aliasing, blurs, bloom and the vignette. The target has one sample, no depth.
    DIO_PASS_BEFORE_TONE_MAP,
} dio_pass_point;

// Flags for the textures that a pass reads. The first two cost a copy, and the others a prepass that all passes share.
typedef enum dio_pass_needs {
    DIO_NEEDS_COLOR = 1,    // the picture as it was before this pass
    DIO_NEEDS_DEPTH = 2,    // in R, from 0 to 1 or reversed as the camera's is
    DIO_NEEDS_NORMALS = 4,  // of the opaque surfaces in world space, zero where there is none; roughness in A
    DIO_NEEDS_VELOCITY = 8, // in R and G, as DIO_OUTPUT_VELOCITY
} dio_pass_needs;

// What a user pass is given. It lasts for the call, and so do the textures' contents.
typedef struct dio_pass_input {
    size_t struct_size;
    dio_frame frame;
    dio_target target; // of the open pass. After a pass or dispatch of your own, begin it again with DIO_LOAD_KEEP.
    dio_texture color, depth, normals, velocity; // null unless the pass needs them
    const dio_value *values;                     // all that "diorama/render/pass" declares, by name
    size_t value_count;
    uint32_t width, height;
    uint32_t view_index;       // among those of dio_renderer_render_views
    uint32_t sample_index;     // among the scene's `samples`
    dio_compare depth_compare; // the test that hides a draw behind the scene's surfaces
    float light_scale;         // a power of two that keeps the light within half floats; usually 1
} dio_pass_input;

// A status other than DIO_OK ends the render, which returns it. The function must leave the scene's meshes, collections
// and hooks as they are. Rendering with the same renderer from inside it fails with DIO_STATE.
typedef dio_status (*dio_user_pass_fn)(const dio_pass_input *input, void *user);

// Each comment starts with the default.
typedef struct dio_user_pass {
    size_t struct_size;
    const char *name;        // "user pass": its label, under which dio_gpu_set_label_timing times it
    dio_user_pass_fn encode; // required
    void *user;
    dio_pass_point point; // AFTER_OPAQUE. Passes at one point run in the order of the array.
    uint32_t needs;       // 0; dio_pass_needs flags
} dio_user_pass;
DIO_DEFAULTS(dio_user_pass, dio_user_pass);

// Sets those of the input's values that the draw uses, and draws it in the open pass as dio_frame_draw does.
DIO_API dio_status dio_user_pass_draw(const dio_pass_input *input, dio_draw draw, uint32_t instances);

// The same for a dispatch of x by y by z workgroups, which ends the open pass.
DIO_API dio_status dio_user_pass_dispatch(const dio_pass_input *input, dio_compute compute, uint32_t x, uint32_t y,
                                          uint32_t z);

#endif
