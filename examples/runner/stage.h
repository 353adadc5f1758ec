// For examples of the physically based renderer: the renderer, the built-in studio, and an orbiting camera.
#pragma once

#include "runner.h"

#include <diorama/renderer.h>

typedef struct example_stage {
    dio_lens lens;     // set by the example
    dio_orbit_rig rig; // set by the example
    dio_renderer renderer;
    dio_environment studio;
} example_stage;

dio_status example_stage_start(const example_context *context, example_stage *stage);

// Steers the camera, and renders the scene with it in the studio: smoothly for a picture, and quickly for a window.
dio_status example_stage_render(const example_context *context, example_stage *stage, dio_frame frame, dio_scene scene);

// A picture of 8 x 8 squares in two sRGB greys.
dio_status example_checkers(uint8_t dark, uint8_t light, dio_image *out);

// A material that is not metal, of an sRGB colour, which it also gives off `glow` times.
dio_material example_material(uint32_t srgb, float roughness, float glow);

// From 0 to 1, with no pattern to see.
float example_scatter(int index);
