// Bloom: a share of the light is spread into a wide glow (shaders/render/bloom.wgsl).
#pragma once

#include "render/draw/image.h"

// Replaces the image's colour.
dio_status dio_bloom_pass(const dio_pass_context *context, const dio_pass_view *view, dio_hdr_image *image);
