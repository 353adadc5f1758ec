// The object behind a dio_image, for the code that fills one.
#pragma once

#include <diorama/image.h>

static inline size_t dio_pixel_size(dio_pixel_type type) {
    return type == DIO_PIXEL_UINT8 ? 4 : 4 * sizeof(float);
}

// Checks a caller's view: not NULL, not empty, of a known type, and of a size that memory can hold.
dio_status dio_check_pixels(const dio_pixels *pixels);

// Writes every pixel of a new image.
typedef dio_status (*dio_fill_fn)(void *data, void *context);

// Makes an image of the size and type of `shape`, whose data is not read.
dio_status dio_image_make(const dio_pixels *shape, dio_fill_fn fill, void *context, dio_image *out);

// The blocks of Basis Universal that an image was decoded from: see ktx2/basis.h. All zero for any other image.
typedef struct dio_basis {
    uint8_t *blocks; // one mip after another
    uint32_t mips;
    bool is_etc1s; // or else UASTC
} dio_basis;

// For a dio_fill_fn that will succeed: hands the blocks over to the image whose `data` it fills.
void dio_keep_basis(void *data, dio_basis basis);

// NULL unless the image is a live one.
const dio_basis *dio_image_basis(dio_image image);
