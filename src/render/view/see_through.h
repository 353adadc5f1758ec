// A single-sided face that the camera sees through must not darken what is seen behind it, as in a dollhouse. A shadow
// map cannot ask whether the camera sees a face. So it opens those that are turned away on two kinds of surface:
//
// - a mesh that faces inwards, while the camera is outside it;
// - a flat one, such as a single wall, while the camera is outside all of the scene's casters.
//
// Only light from the camera's side of a face passes. That leaves the shadow of a solid whole, even if each of its
// sides is a flat mesh, since the light has come through another side to get there.
#pragma once

#include "render/scene/surface.h"
#include "render/view/viewpoint.h"

// Whether some camera could open it.
bool dio_may_open(const dio_retained_surface *surface);

// The camera is outside a mesh that faces inwards, so which of its faces are open changes with every step.
bool dio_is_open_room(const dio_retained_surface *surface, const dio_viewpoint *camera);

// For a camera outside all casters: a bit for each instance of a flat surface that it is behind. A surface of more than
// 64, such as leaves, has none.
uint64_t dio_open_walls(const dio_retained_surface *surface, const dio_viewpoint *camera);
