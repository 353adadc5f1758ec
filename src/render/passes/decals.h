// Decals, which are lit where they land and blended over the opaque surfaces.
#pragma once

#include "render/draw/image.h"
#include "render/draw/surface_pass.h"

// `lit` has the opaque surfaces' depth.
dio_status dio_decal_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_surface_pass *lit,
                          const dio_hdr_image *image);
