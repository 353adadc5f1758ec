// The light of a float image that has alpha.
#include "base/error.h"
#include "image/color.h"
#include "image/image.h"

static bool is_divided(dio_color color) {
    return color[3] > 0 && color[3] != 1;
}

static dio_status multiply_by_alpha(void *out, void *context) {
    const dio_pixels *pixels = context;
    const dio_color *from = pixels->data;
    dio_color *to = out;
    for (size_t i = 0; i < (size_t)pixels->width * pixels->height; i++) {
        to[i] = from[i] * (is_divided(from[i]) ? from[i][3] : 1);
        to[i][3] = 1;
    }
    return DIO_OK;
}

dio_status dio_image_flatten(dio_image image, dio_image *out) {
    dio_pixels pixels;
    DIO_REQUIRE(out);
    DIO_TRY(dio_image_get_pixels(image, &pixels));
    const dio_color *colors = pixels.data;
    for (size_t i = 0; pixels.type == DIO_PIXEL_FLOAT32 && i < (size_t)pixels.width * pixels.height; i++) {
        if (is_divided(colors[i])) return dio_image_make(&pixels, multiply_by_alpha, &pixels, out);
    }
    *out = (dio_image){0};
    return DIO_OK;
}
