// How a rasteriser's shader reaches a material's maps: the WGSL that declares them, and the values that fill them.
#pragma once

#include "base/text.h"
#include "render/store/materials.h"

// Appends to the module "variant" what shaders/render/raster_maps.wgsl imports from it to sample maps: an array and a
// sampler in group 2 for each of the key's bindings, and the functions that read them. With `has_own_gradients`, no
// map is sampled by the hardware's derivatives.
void dio_write_map_bindings(dio_text *out, const dio_material_key *key, bool has_own_gradients);

// Gives a draw those of the material's arrays and samplers that its entry points use.
dio_status dio_set_map_bindings(dio_draw draw, const dio_retained_material *material);
