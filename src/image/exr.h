// What the EXR reader and writer share.
#pragma once

#include "image/codec.h"

#include <openexr.h>

// Settings under which OpenEXRCore prints nothing, and keeps its complaint for dio_exr_message.
exr_context_initializer_t dio_exr_settings(void *user_data);

// The calling thread's first complaint since the last call, or the usual text for `result`.
dio_path_text dio_exr_message(exr_result_t result);

// Returns from the calling function if an OpenEXRCore call fails.
#define DIO_EXR_TRY(call)                               \
    do {                                                \
        exr_result_t result_ = (call);                  \
        if (result_ != EXR_ERR_SUCCESS) return result_; \
    } while (0)

// Has a channel read or write one float of each pixel, in rows of `width` pixels.
void dio_exr_use_float_rgba(exr_coding_channel_info_t *channel, int32_t width);

dio_status dio_write_exr(const dio_pixels *pixels, const dio_image_encode_options *options, dio_text *out);
dio_status dio_write_exr_gray(const dio_gray_pixels *gray, dio_text *out);
