// The deferred method: opaque surfaces are drawn into a G-buffer, and compute lights each pixel once. Those whose
// materials do not fit are then drawn forward into the same picture.
#pragma once

#include "render/draw/image.h"
#include "render/draw/surface_pass.h"

typedef struct dio_drawn_gbuffer {
    dio_gbuffer_textures textures;
    dio_texture shapes; // what the prepass needs besides; null unless the plan makes that from this
} dio_drawn_gbuffer;

dio_status dio_gbuffer_pass(const dio_pass_context *context, const dio_pass_view *view, dio_drawn_gbuffer *out);

dio_status dio_deferred_pass(const dio_pass_context *context, const dio_pass_view *view,
                             const dio_gbuffer_textures *gbuffer, const dio_lighting *lighting, dio_hdr_image *out);
