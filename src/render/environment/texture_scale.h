// Panoramas in real units, and those with an unclipped sun, hold light that half floats cannot. Their textures store it
// divided by a power of two.
#pragma once

#include <diorama/image.h>

// 1 wherever that will do.
dio_status dio_choose_texture_scale(dio_image panorama, float *out);
