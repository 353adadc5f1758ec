// Temporal anti-aliasing: each frame samples another point of the pixel, and is blended into a history that follows the
// surfaces as they move. shaders/render/temporal_antialiasing.wgsl explains the method.
#pragma once

#include "render/draw/image.h"

// Replaces the image's colour and its share of unlit surfaces. It applies the `gain` of passes/exposure.h on the way.
// `view` is of the full size, which the image then has too.
dio_status dio_temporal_antialiasing_pass(const dio_pass_context *context, const dio_pass_view *view,
                                          dio_texture velocity, dio_texture gain, dio_hdr_image *image);
