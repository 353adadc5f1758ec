// What lets the picture behind it show: decals, the ground, glass and blended surfaces.
#pragma once

#include "render/draw/image.h"
#include "render/draw/surface_pass.h"

// Draws them over the opaque surfaces of `image`.
dio_status dio_transparency_pass(const dio_pass_context *context, const dio_pass_view *view,
                                 const dio_lighting *lighting, const dio_hdr_image *image);
