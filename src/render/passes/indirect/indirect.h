// Indirect light, reflections and the sky's shadows, by rays through the tracer's trees.
//
//     paths from the camera --> cache of light in world space
//                                 |                  |
//     prepass --> points --> gather --> accumulate --> denoise --> the surfaces' shaders
//                                        ^       |
//                                        history of the view
//
// A frame takes one sample at a quarter of the pixels, and builds on the frames before it. A still takes many at every
// pixel, and keeps nothing. docs/lighting.md gives the reasons.
#pragma once

#include "render/draw/surface_pass.h"
#include "render/passes/prepass.h"

// Sets `rays` of *lighting, unless there is nothing to light.
dio_status dio_indirect_light_pass(const dio_pass_context *context, const dio_pass_view *view,
                                   const dio_prepass *prepass, dio_lighting *lighting);
