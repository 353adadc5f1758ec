// The light that fog scatters towards the eye, with the shafts that shadows cut in it. The view is divided into cells,
// and a volume holds for each the mean colour of the fog between it and the eye. Surfaces of every kind and the
// backdrop look that colour up, and find how much of it shows from the fog's formula. So the volume can be coarse.
#pragma once

#include "render/draw/surface_pass.h"

// Reads the lighting's shadows, and sets its `fog`.
dio_status dio_fog_light_pass(const dio_pass_context *context, const dio_pass_view *view, dio_lighting *lighting);
