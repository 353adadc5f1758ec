// The parts of PNG that bypass libpng for speed: it inflates a row at a time with zlib, where libdeflate takes all at
// once.
#pragma once

#include "image/codec.h"

// The kinds of PNG that nearly all textures are: 8-bit RGB or RGBA, not interlaced, with no transparent colour.
// Sets *out_decoded to false for any other kind, and for a file with a fault, which libpng then names or forgives.
dio_status dio_decode_common_png(const dio_encoded *file, const dio_image_info *info, uint8_t *pixels,
                                 bool *out_decoded);

dio_status dio_write_png(const dio_pixels *pixels, const dio_image_encode_options *options, dio_text *out);
dio_status dio_write_png_gray(const dio_gray_pixels *gray, dio_text *out);

enum {
    DIO_PNG_SIGNATURE_SIZE = 8,
    DIO_PNG_CHUNK_OVERHEAD = 12, // length, type and CRC
    DIO_PNG_COLOR_GREY = 0,
    DIO_PNG_COLOR_RGB = 2,
    DIO_PNG_COLOR_RGBA = 6,
};

typedef enum dio_png_filter { DIO_PNG_NONE, DIO_PNG_SUB, DIO_PNG_UP, DIO_PNG_AVERAGE, DIO_PNG_PAETH } dio_png_filter;
