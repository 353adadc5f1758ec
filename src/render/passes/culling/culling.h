// Culling in compute: leaving out the instances and triangles that a view cannot see (shaders/render/culling/).
#pragma once

#include "render/view/view.h"

// Completes the view's draw list, before anything draws from it. Unless `stats` is NULL, it adds what the view leaves
// out of the totals that those already have.
dio_status dio_culling_pass(const dio_pass_context *context, const dio_pass_view *view, dio_render_stats *stats);

// The instances that one shadow map needs, where the scene has any for compute to cull. It ends the open pass.
dio_status dio_cull_casters(const dio_pass_context *context, const dio_pass_view *view, const dio_viewpoint *light,
                            dio_visible_instances *out);
