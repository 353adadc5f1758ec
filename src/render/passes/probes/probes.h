// Indirect light with no rays and no compute, from a few probes that place themselves (view/probe_plan.h).
//
//     capture    one probe at most in each render: a small cube of the scene, lit, and reduced to 216 surfels
//     gather     every few pixels, the surfels of a probe that sees the point are summed as lamps
//     resolve    each pixel takes that light from its neighbours, and a mirror follows its ray through the view's
//                depth, or else through a probe's
//
// Glass and blended surfaces are not in the prepass, and read the nearest probe's picture as they are shaded.
#pragma once

#include "render/draw/image.h"
#include "render/draw/surface_pass.h"
#include "render/passes/prepass.h"

// Fills in the lighting's `probe_pictures` and `probe_light`. That takes in its `occlusion`, which becomes null.
dio_status dio_probes_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_prepass *prepass,
                           dio_lighting *lighting);

// Keeps the image, which has no backdrop yet, for the reflections of the view's next render.
dio_status dio_keep_reflected_picture(const dio_pass_context *context, const dio_pass_view *view,
                                      const dio_hdr_image *image);
