// What culling and sorting need to know of a surface's instances.
#pragma once

#include "render/retained.h"

// Fills the surface's `summary`. It has at least one instance.
dio_status dio_summarise_placements(dio_retained_surface *surface);
