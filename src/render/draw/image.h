// The HDR image: the picture in linear light, which each method makes and the later passes hand on to each other.
#pragma once

#include "render/view/view.h"

typedef struct dio_hdr_image {
    dio_texture color; // premultiplied by alpha, and multiplied by the view's light scale
    dio_format format;
    // In R, how much of each pixel is an unlit surface that keeps its colour. Null unless the view `marks_unlit`.
    dio_texture unlit;
    dio_texture depth; // multisampled with MSAA
    // For drawing more surfaces: the colour, the unlit share and the depth. A pass that replaces `color` nulls it.
    dio_target target;
    bool has_backdrop;
    dio_texture fog; // the volume of light that its surfaces were drawn with, for the backdrop; may be null
} dio_hdr_image;

// What light is clamped to in an image of that format.
static inline float dio_brightest_in(dio_format format) {
    return format == DIO_FORMAT_RGBA32_FLOAT ? 1e30F : 65000;
}

static inline void dio_replace_color(dio_hdr_image *image, dio_texture color) {
    image->color = color;
    image->target = (dio_target){0};
}

// An image from the pool, with the plan's number of MSAA samples. It has not been cleared.
static inline dio_status dio_pool_image(const dio_pass_context *context, const dio_pass_view *view, dio_format format,
                                        dio_hdr_image *out) {
    dio_target_desc desc = dio_target_desc_of(view, format, DIO_FORMAT_DEPTH32_FLOAT);
    if (view->marks_unlit) desc.formats[1] = DIO_FORMAT_R8_UNORM;
    if (view->plan->msaa) desc.samples = 4;
    dio_target target = {0};
    dio_status status = dio_pool_target(context->pool, &desc, &target);
    *out = (dio_hdr_image){
        dio_target_color(target, 0), format, dio_target_color(target, 1), dio_target_depth(target), target, false, {0}};
    return status;
}
