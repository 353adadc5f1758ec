// Multiplying a map's colours by its alpha, in linear light: an image's on the CPU, and a texture's on the GPU.
#pragma once

#include <diorama/frame.h>

// Sets *out_data to a premultiplied copy of the pixels, for dio_free, or to NULL if they are all opaque and so need
// none. 8-bit colours are sRGB.
dio_status dio_premultiply_pixels(const dio_pixels *pixels, void **out_data);

// Starts zeroed, and compiles its shader when it is first used.
typedef struct dio_premultiplier {
    dio_shader shader;
    dio_draw effect;
} dio_premultiplier;

// Draws `source` into an attachment of the same size, in a pass of its own.
dio_status dio_premultiply_texture(dio_premultiplier *premultiplier, dio_frame frame, dio_texture source,
                                   dio_attachment to);

void dio_premultiplier_free(dio_premultiplier *premultiplier);
