// One bounce of light between the opaque surfaces in view (shaders/render/bounce.wgsl).
#pragma once

#include "render/passes/prepass.h"

// `picture` has those surfaces lit without it. *out has the colour of what blocks each pixel's sky, premultiplied by
// the share of the blocked sky that it stands for.
dio_status dio_bounce_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_prepass *prepass,
                           dio_texture occlusion, dio_texture picture, dio_texture *out);
