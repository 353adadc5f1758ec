// In a browser it is the page that writes pictures. Refusing here keeps the codecs out of a program that only could
// save.
#include "base/error.h"
#include "base/options.h"

#include <diorama/image.h>

DIO_DEFINE_DEFAULTS(dio_image_encode_options, dio_image_encode, reserved, .quality = 92);

static dio_status refuse(void) {
    return dio_fail_with_fix(DIO_UNSUPPORTED, "", "Hand the pixels to the page.", "a browser build writes no pictures");
}

// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)
#pragma GCC diagnostic ignored "-Wunused-parameter"

dio_status dio_pixels_encode(const dio_pixels *pixels, const dio_image_encode_options *options, void **out_bytes,
                             size_t *out_size) {
    return refuse();
}

dio_status dio_image_encode(dio_image image, const dio_image_encode_options *options, void **out_bytes,
                            size_t *out_size) {
    return refuse();
}

dio_status dio_pixels_save(const dio_pixels *pixels, const char *path, const dio_image_encode_options *options) {
    return refuse();
}

dio_status dio_image_save(dio_image image, const char *path, const dio_image_encode_options *options) {
    return refuse();
}

dio_status dio_gray_pixels_encode(const dio_gray_pixels *gray, void **out_bytes, size_t *out_size) {
    return refuse();
}
// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
