// What a view needs to know of all of a surface's instances together.
#pragma once

#include "render/scene/surface.h"

// Sets the surface's `summary` from its matrices and its `posed_bounds`, on several threads if they are many.
dio_status dio_summarise_placements(dio_retained_surface *surface);
