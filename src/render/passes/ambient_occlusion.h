// Ambient occlusion: how much of the environment each pixel's surface sees (shaders/render/occlusion.wgsl).
#pragma once

#include "render/draw/surface_pass.h"
#include "render/passes/prepass.h"

// Sets `occlusion` of *lighting, unless there is nothing to occlude.
dio_status dio_ambient_occlusion_pass(const dio_pass_context *context, const dio_pass_view *view,
                                      const dio_prepass *prepass, dio_lighting *lighting);
