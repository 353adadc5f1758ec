// The deferred method: opaque surfaces are drawn into a G-buffer, and compute lights each pixel once. Those whose
// materials do not fit are then drawn forward into the same picture.
#pragma once

#include "render/draw/image.h"
#include "render/draw/surface_pass.h"

dio_status dio_deferred_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_lighting *lighting,
                             dio_hdr_image *out);
