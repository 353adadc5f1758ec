// The samplers that passes share, and textures to bind where a shader needs one and the scene has none.
#pragma once

#include <diorama/texture.h>

// Starts zeroed. Each texture is one texel of zeros.
typedef struct dio_fallbacks {
    dio_texture texture, array, cube, depth;
    dio_sampler linear;
    dio_sampler panorama; // linear, and repeats from left to right
    dio_sampler shadow;   // compares with reversed depth
} dio_fallbacks;

// Makes those that are missing.
dio_status dio_fallbacks_create(dio_fallbacks *fallbacks, dio_gpu gpu);
void dio_fallbacks_destroy(dio_fallbacks *fallbacks);
