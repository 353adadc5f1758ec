// Drawing one probe: the scene's opaque surfaces into a small G-buffer for each face of a cube, then their direct
// light, and then the light that they pass to each other.
#pragma once

#include "render/draw/surface_pass.h"

// Draws the plan's `to_draw` into its textures, and makes those if it has none.
dio_status dio_capture_probe(const dio_pass_context *context, const dio_pass_view *view, const dio_lighting *lighting);

// The textures of all probes, as shaders/probes/layout.wgsl and surfels.wgsl read them.
void dio_bind_probes(dio_surface_pass *pass, const dio_probe_plan *plan);
