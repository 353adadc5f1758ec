// Decals, which are lit where they land and blended over the opaque surfaces.
#pragma once

#include "render/draw/image.h"
#include "render/draw/surface_pass.h"

// Draws the depth of the surfaces that take no decals, if there are both, which ends the open pass.
dio_status dio_bind_refusing_depth(const dio_pass_context *context, const dio_pass_view *view, dio_surface_pass *pass);

// `lit` has the opaque surfaces' depth.
dio_status dio_decal_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_surface_pass *lit,
                          const dio_hdr_image *image);
