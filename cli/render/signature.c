#include "render/signature.h"

#include "failure.h"

#include <diorama/platform.h>

#include <stdlib.h>
#include <string.h>

// A tEXt chunk with its CRC, after the header chunk.
static const char png_text[] = "\0\0\0\x10tEXtSoftware\0Diorama\x53\x16\xDB\x5E";
// A comment segment, after the JFIF segment.
static const char jpeg_comment[] = "\xFF\xFE\0\x09"
                                   "Diorama";
// The standard attribute "software", as the header's first.
static const char exr_attribute[] = "software\0string\0\x07\0\0\0Diorama";
// RIFF's chunk for the software, at the end of the file. WebP's readers skip chunks that they do not know.
static const char webp_chunk[] = "ISFT\x08\0\0\0Diorama\0";
// PFM has no room for a name, so its scale is written with a telling number of zeros.
static const char pfm_zeros[] = "00000000";

#define LITERAL(array) (array), sizeof(array) - 1
enum { PNG_AT = 33, JPEG_AT = 20, EXR_AT = 8, HEAD_SIZE = 64 };

typedef struct buffer {
    uint8_t *bytes;
    size_t size;
} buffer;

// The buffer has room for it.
static void insert(buffer *file, size_t at, const void *bytes, size_t size) {
    memmove(file->bytes + at + size, file->bytes + at, file->size - at);
    memcpy(file->bytes + at, bytes, size);
    file->size += size;
}

static uint64_t get_little_endian(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    while (size--) value = value << 8 | bytes[size];
    return value;
}

static void put_little_endian(uint8_t *bytes, size_t size, uint64_t value) {
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

// The header's attributes are followed by a table of offsets into the file, which all move.
static void sign_exr(buffer *file) {
    size_t at = EXR_AT;
    while (file->bytes[at]) {
        at += strlen((const char *)file->bytes + at) + 1; // the name
        at += strlen((const char *)file->bytes + at) + 1; // the type
        at += 4 + (size_t)get_little_endian(file->bytes + at, 4);
    }
    const size_t table_end = (size_t)get_little_endian(file->bytes + ++at, 8);
    for (; at < table_end; at += 8) {
        put_little_endian(file->bytes + at, 8, get_little_endian(file->bytes + at, 8) + sizeof exr_attribute - 1);
    }
    insert(file, EXR_AT, LITERAL(exr_attribute));
}

static void sign_webp(buffer *file) {
    insert(file, file->size, LITERAL(webp_chunk));
    put_little_endian(file->bytes + 4, 4, file->size - 8);
}

// Where the scale, the header's third line, has its decimal point; NULL if this is no such header.
static const uint8_t *find_pfm_point(const uint8_t *bytes, size_t size) {
    return size > 3 && memcmp(bytes, "PF\n", 3) == 0 ? memchr(bytes, '.', size) : NULL;
}

static void sign(buffer *file, dio_image_format format) {
    switch (format) {
    case DIO_IMAGE_FORMAT_PNG: insert(file, PNG_AT, LITERAL(png_text)); break;
    case DIO_IMAGE_FORMAT_JPEG: insert(file, JPEG_AT, LITERAL(jpeg_comment)); break;
    case DIO_IMAGE_FORMAT_EXR: sign_exr(file); break;
    case DIO_IMAGE_FORMAT_WEBP: sign_webp(file); break;
    default: insert(file, (size_t)(find_pfm_point(file->bytes, file->size) + 1 - file->bytes), LITERAL(pfm_zeros));
    }
}

bool write_signed(const char *path, dio_image_format format, const void *bytes, size_t size) {
    buffer file = {must(malloc(size + HEAD_SIZE)), size};
    memcpy(file.bytes, bytes, size);
    sign(&file, format);
    bool written = ok(dio_write_file(path, file.bytes, file.size));
    free(file.bytes);
    return written;
}

static bool head_is_signed(const uint8_t head[HEAD_SIZE]) {
    const uint8_t *point = find_pfm_point(head, HEAD_SIZE / 2);
    return memcmp(head + PNG_AT, LITERAL(png_text)) == 0 || memcmp(head + JPEG_AT, LITERAL(jpeg_comment)) == 0 ||
           memcmp(head + EXR_AT, LITERAL(exr_attribute)) == 0 ||
           (point && memcmp(point + 1, LITERAL(pfm_zeros)) == 0 && memcmp(point + sizeof pfm_zeros, "0\n", 2) == 0);
}

bool is_signed(const char *path) {
    uint8_t head[HEAD_SIZE] = {0}, tail[sizeof webp_chunk - 1];
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    bool found = fread(head, 1, sizeof head, file) > 0 && head_is_signed(head);
    found = found || (fseek(file, -(long)sizeof tail, SEEK_END) == 0 && fread(tail, sizeof tail, 1, file) == 1 &&
                      memcmp(tail, LITERAL(webp_chunk)) == 0);
    fclose(file);
    return found;
}
