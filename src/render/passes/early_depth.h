// Laying down the depth of opaque surfaces before they are shaded, so that a pixel is shaded once however many cover
// it. The picture stays the same.
#pragma once

#include "render/draw/surface_pass.h"

// As dio_begin_scene_pass, for a pass that draws the queues up to `last`. Their depth may then be in the target
// already.
dio_status dio_begin_opaque_pass(const dio_pass_context *context, const dio_pass_view *view, dio_target target,
                                 dio_load color_load, dio_queue last);
