// Keeping the scene that rays see within what a device can hold, and what a frame can afford.
#pragma once

#include "render/core/call.h"
#include "render/scene/surface.h"

// An estimate, on the safe side, of whether the trees of these surfaces fit one buffer each.
dio_status dio_rays_can_hold(const dio_surface_list *surfaces, const dio_render_call *call, bool *out);

// Each character with a pose of its own has a tree, which the CPU fits anew whenever the pose changes. Returns the
// distance from the eye within which they have about `triangles` together; infinity if all of them have fewer.
double dio_reach_of_poses(const dio_surface_list *surfaces, dio_dvec3 eye, uint64_t triangles);

double dio_distance_to_instance(const dio_retained_surface *surface, uint32_t instance, dio_dvec3 eye);
