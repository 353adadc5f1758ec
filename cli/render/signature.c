#include "render/signature.h"

#include "paths.h"
#include "render/npy.h"
#include "text.h"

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
// A box of free space, at the end of the file.
static const char mp4_box[] = "\0\0\0\x0F"
                              "freeDiorama";
// BOP's JSON has no room for a name, so a dataset's ends with telling white space. A program that changes the file
// drops that, which makes the file its own.
static const char json_space[] = "\n\t \t\n";
// The last line of a text file of COLMAP's, which is a comment.
static const char text_comment[] = "# Written by Diorama\n";

#define LITERAL(array) (array), sizeof(array) - 1
enum { PNG_AT = 33, JPEG_AT = 20, EXR_AT = 8, HEAD_SIZE = NPY_HEADER_SIZE, PFM_HEAD_SIZE = 32, TAIL_SIZE = 32 };

// The file has room for it.
static void insert(encoded_file *file, size_t at, const void *bytes, size_t size) {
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
static void sign_exr(encoded_file *file) {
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

static void sign_webp(encoded_file *file) {
    insert(file, file->size, LITERAL(webp_chunk));
    put_little_endian(file->bytes + 4, 4, file->size - 8);
}

// Where the scale, the header's third line, has its decimal point; NULL if this is no such header.
static const uint8_t *find_pfm_point(const uint8_t *bytes, size_t size) {
    return size > 3 && memcmp(bytes, "PF\n", 3) == 0 ? memchr(bytes, '.', size) : NULL;
}

static void sign_pfm(encoded_file *file) {
    insert(file, (size_t)(find_pfm_point(file->bytes, file->size) + 1 - file->bytes), LITERAL(pfm_zeros));
}

encoded_file signed_copy(file_format format, const void *bytes, size_t size) {
    encoded_file file = {must(malloc(size + HEAD_SIZE)), size};
    memcpy(file.bytes, bytes, size);
    switch (format) {
    case FORMAT_PNG:
    case FORMAT_PNG16: insert(&file, PNG_AT, LITERAL(png_text)); break;
    case FORMAT_JPEG: insert(&file, JPEG_AT, LITERAL(jpeg_comment)); break;
    case FORMAT_EXR: sign_exr(&file); break;
    case FORMAT_WEBP: sign_webp(&file); break;
    case FORMAT_PFM: sign_pfm(&file); break;
    case FORMAT_MP4: insert(&file, size, LITERAL(mp4_box)); break;
    case FORMAT_JSON: insert(&file, size, LITERAL(json_space)); break;
    case FORMAT_TEXT: insert(&file, size, LITERAL(text_comment)); break;
    case FORMAT_NPY:
    case FORMAT_SIDECAR: break;
    }
    return file;
}

static bool head_is_signed(const uint8_t head[HEAD_SIZE]) {
    const uint8_t *point = find_pfm_point(head, PFM_HEAD_SIZE);
    return memcmp(head + PNG_AT, LITERAL(png_text)) == 0 || memcmp(head + JPEG_AT, LITERAL(jpeg_comment)) == 0 ||
           memcmp(head + EXR_AT, LITERAL(exr_attribute)) == 0 ||
           (point && memcmp(point + 1, LITERAL(pfm_zeros)) == 0 && memcmp(point + sizeof pfm_zeros, "0\n", 2) == 0);
}

static bool ends_with(const char *path, const void *signature, size_t size) {
    char tail[TAIL_SIZE];
    uint64_t whole = file_info(path).size;
    size_t got = 0;
    return whole >= size && !dio_read_file_part(path, whole - size, tail, size, &got) && got == size &&
           memcmp(tail, signature, size) == 0;
}

bool is_signed(const char *path) {
    uint8_t head[HEAD_SIZE] = {0};
    size_t got = 0;
    if (dio_read_file_part(path, 0, head, sizeof head, &got) || !got) return false;
    return head_is_signed(head) || is_own_npy_header(head) || ends_with(path, LITERAL(webp_chunk)) ||
           ends_with(path, LITERAL(mp4_box)) || ends_with(path, LITERAL(json_space)) ||
           ends_with(path, LITERAL(text_comment));
}
