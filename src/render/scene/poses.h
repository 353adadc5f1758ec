// Poses in the render's table: three texels for each joint, then the morph weights (shaders/render/pose.wgsl).
#pragma once

#include "base/table.h"
#include "render/scene/surface.h"

// Sets how many joints and morph weights the surface's pose has.
dio_status dio_measure_pose(dio_retained_surface *surface);

// For a surface that has neither.
void dio_rest_pose(dio_retained_surface *surface);

// Checks the surface's poses and bounds its mesh in them. They are appended unless `owners`, which starts each render
// empty, knows a surface with the very same arrays, as the primitives of one skinned mesh have.
dio_status dio_append_pose(dio_retained_surface *surface, dio_table *owners, dio_texel_table *table,
                           const dio_render_call *call);
