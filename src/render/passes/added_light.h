// Gives alpha to what additive and premultiplied surfaces have drawn over a backdrop that is not opaque.
#pragma once

#include "render/draw/image.h"

dio_status dio_added_light_pass(const dio_pass_context *context, const dio_pass_view *view, dio_hdr_image *image);
