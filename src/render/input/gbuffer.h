// The textures of a G-buffer, as include/diorama/gbuffer.h lists them.
#pragma once

#include <diorama/gbuffer.h>

enum { DIO_GBUFFER_SURFACE_TEXTURES = 3 };

typedef struct dio_gbuffer_textures {
    dio_attachment surface[DIO_GBUFFER_SURFACE_TEXTURES]; // normalRoughness, baseMetallic and emissiveOcclusion
    dio_texture color, depth;
    dio_texture velocity; // may be null
} dio_gbuffer_textures;

dio_status dio_gbuffer_textures_of(dio_gbuffer gbuffer, dio_gbuffer_textures *out);
