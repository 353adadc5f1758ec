// The forward method: each opaque surface is lit as it is drawn.
#pragma once

#include "render/draw/image.h"
#include "render/draw/surface_pass.h"

// With MSAA, dio_resolve_edges_pass must follow before anything else reads the image.
dio_status dio_forward_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_lighting *lighting,
                            dio_hdr_image *out);
