// Our own readers of common PNGs, TGA and BMP, and the code round the libraries for PNG, JPEG, WebP, EXR and AVIF.
#include "fuzz/pictures.h"
#include "image/bytes.h"
#include "image/png.h"

#include <libdeflate.h>

bool try_input(const uint8_t *bytes, size_t size) {
    return try_picture(bytes, size,
                       DIO_LIST(dio_image_format, DIO_IMAGE_FORMAT_PNG, DIO_IMAGE_FORMAT_JPEG, DIO_IMAGE_FORMAT_WEBP,
                                DIO_IMAGE_FORMAT_EXR, DIO_IMAGE_FORMAT_AVIF, DIO_IMAGE_FORMAT_TGA,
                                DIO_IMAGE_FORMAT_BMP));
}

static void put_be32(uint8_t *bytes, uint32_t value) {
    for (size_t i = 0; i < 4; i++) bytes[i] = (uint8_t)(value >> (24 - 8 * i));
}

// A zlib stream of one stored block (RFC 1950 and 1951), whose rows can then be mutated in place.
static void mend_stored_stream(uint8_t *stream, size_t size) {
    enum { HEADER = 7, CHECKSUM = 4 };
    if (size < HEADER + CHECKSUM || stream[2] != 1) return;
    size_t length = size - HEADER - CHECKSUM;
    for (size_t i = 0; i < 2; i++) stream[5 + i] = (uint8_t)~(stream[3 + i] = (uint8_t)(length >> 8 * i));
    put_be32(stream + HEADER + length, libdeflate_adler32(1, stream + HEADER, length));
}

// Without this nearly every mutant would stop at a checksum.
static void mend_png(uint8_t *bytes, size_t size) {
    for (size_t at = DIO_PNG_SIGNATURE_SIZE, length = 0; at + DIO_PNG_CHUNK_OVERHEAD <= size;
         at += DIO_PNG_CHUNK_OVERHEAD + length) {
        uint8_t *type = bytes + at + 4, *data = type + 4;
        length = dio_be32(bytes + at);
        if (length > size - at - DIO_PNG_CHUNK_OVERHEAD) return;
        if (memcmp(type, "IDAT", 4) == 0) mend_stored_stream(data, length);
        put_be32(data + length, libdeflate_crc32(0, type, length + 4));
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed) {
    size = LLVMFuzzerMutate(bytes, size, max_size);
    if (seed % 16 && size > 4 && memcmp(bytes, "\x89PNG", 4) == 0) mend_png(bytes, size);
    return size;
}
