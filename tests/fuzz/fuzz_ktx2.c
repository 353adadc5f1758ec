// The KTX2 container, and Basis's ETC1S and UASTC.
#include "fuzz/pictures.h"

bool try_input(const uint8_t *bytes, size_t size) {
    return try_picture(bytes, size, DIO_LIST(dio_image_format, DIO_IMAGE_FORMAT_KTX2));
}
