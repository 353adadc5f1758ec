// Vignette: the picture is darkened towards its corners (shaders/render/vignette.wgsl).
#pragma once

#include "render/draw/image.h"

// Replaces the image's colour.
dio_status dio_vignette_pass(const dio_pass_context *context, const dio_pass_view *view, dio_hdr_image *image);
