// Joint palettes and morph weights, which go to the device afresh with each render.
#pragma once

#include "render/retained.h"

// Decides how many joints and morph targets the given surface uses.
dio_status dio_measure_pose(dio_retained_surface *surface);

// Appends each pose (three rows for each joint, then the weights) and updates the bounds of the posed mesh.
dio_status dio_append_pose(dio_retained_surface *surface, dio_texel_table *table, const dio_render_call *call);

// The same for a surface that has no joints or weights.
void dio_rest_pose(dio_retained_surface *surface);
