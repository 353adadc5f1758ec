// Depth of field and motion blur. Each measures how far every pixel spreads, finds the furthest spread near each tile,
// and then gathers.
#pragma once

#include "render/draw/image.h"

// `depth` has one sample.
dio_status dio_depth_of_field_pass(const dio_pass_context *context, const dio_pass_view *view, dio_texture depth,
                                   dio_hdr_image *image);

dio_status dio_motion_blur_pass(const dio_pass_context *context, const dio_pass_view *view, dio_texture velocity,
                                dio_hdr_image *image);
