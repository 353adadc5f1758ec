// An environment from a picture. The CPU filters it exactly, in less time than compiling the GPU's shaders takes.
#pragma once

#include "render/environment/convolve.h"

// Makes out's cubes and, if the options ask, its background, at its `texture_scale`. What was made is in *out even on
// failure.
dio_status dio_filter_image(dio_gpu gpu, dio_image panorama, const dio_environment_options *options, bool finds_sun,
                            dio_environment *out);

// ---- Its steps, for a panorama that changes. The textures are rgba16float. ----

// Replaces *pyramid, which starts zeroed, with one for cubes up to that size. The caller frees it even on failure.
dio_status dio_pyramid_of_panorama(const dio_pixels *panorama, uint32_t cube_size, dio_pyramid *pyramid);
void dio_pyramid_free(dio_pyramid *pyramid);

dio_status dio_fill_cube_mip(const dio_pyramid *pyramid, const dio_cube_mip *mip);

// Fills a 2D texture with pixels of floats, times `gain`.
dio_status dio_write_halves(dio_texture texture, const dio_pixels *pixels, float gain);
