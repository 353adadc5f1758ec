// Writes PNG in 8-bit RGBA, or in grey. One filter and a low effort: trying harder takes several times as long for a
// little less size.
#include "base/memory.h"
#include "image/png.h"

#include <libdeflate.h>
#include <string.h>

enum { EFFORT = 1, MAX_CHUNK_SIZE = 1 << 20 };

// Samples as the file stores them.
typedef struct png_rows {
    uint32_t width, height;
    uint8_t bit_depth, color_type;
    size_t row_size;
    const uint8_t *bytes;
} png_rows;

static void put_be32(uint8_t *out, uint32_t value) {
    for (int i = 0; i < 4; i++) out[i] = (uint8_t)(value >> (24 - 8 * i));
}

static void append_chunk(dio_text *out, const char *type, const void *data, size_t size) {
    uint8_t length[4], crc[4];
    put_be32(length, (uint32_t)size);
    put_be32(crc, libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
    dio_text_append(out, length, sizeof length);
    dio_text_append(out, type, 4);
    dio_text_append(out, data, size);
    dio_text_append(out, crc, sizeof crc);
}

static void append_file(dio_text *out, const png_rows *pixels, const uint8_t *compressed, size_t size) {
    uint8_t header[13] = {[8] = pixels->bit_depth, [9] = pixels->color_type};
    put_be32(header, pixels->width);
    put_be32(header + 4, pixels->height);
    dio_text_append(out, "\x89PNG\r\n\x1a\n", DIO_PNG_SIGNATURE_SIZE);
    append_chunk(out, "IHDR", header, sizeof header);
    for (size_t at = 0; at < size; at += MAX_CHUNK_SIZE) {
        append_chunk(out, "IDAT", compressed + at, DIO_MIN(size - at, MAX_CHUNK_SIZE));
    }
    append_chunk(out, "IEND", "", 0);
}

static void subtract(const uint8_t *row, const uint8_t *above, size_t size, uint8_t *out) {
    typedef uint8_t bytes __attribute__((vector_size(16), aligned(1), may_alias));
    size_t i = 0;
    for (; i + sizeof(bytes) <= size; i += sizeof(bytes)) {
        *(bytes *)(out + i) = *(const bytes *)(row + i) - *(const bytes *)(above + i);
    }
    for (; i < size; i++) out[i] = (uint8_t)(row[i] - above[i]);
}

static void filter_rows(const png_rows *pixels, uint8_t *line) {
    size_t row_size = pixels->row_size;
    const uint8_t *row = pixels->bytes;
    line[0] = DIO_PNG_NONE;
    memcpy(line + 1, row, row_size);
    for (size_t y = 1; y < pixels->height; y++) {
        line += 1 + row_size;
        line[0] = DIO_PNG_UP;
        subtract(row + y * row_size, row + (y - 1) * row_size, row_size, line + 1);
    }
}

static dio_status write_rows(const png_rows *pixels, dio_text *out) {
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(EFFORT);
    if (!deflater) return dio_fail(DIO_OUT_OF_MEMORY, "", "cannot start the PNG encoder");
    size_t size = (1 + pixels->row_size) * pixels->height, room = libdeflate_zlib_compress_bound(deflater, size);
    uint8_t *lines = dio_allocate_raw(size + room, 1);
    if (lines) {
        filter_rows(pixels, lines);
        append_file(out, pixels, lines + size, libdeflate_zlib_compress(deflater, lines, size, lines + size, room));
    }
    dio_status status = lines ? DIO_OK : DIO_OUT_OF_MEMORY;
    dio_free(lines);
    libdeflate_free_compressor(deflater);
    return status;
}

dio_status dio_write_png(const dio_pixels *pixels, const dio_image_encode_options *options, dio_text *out) {
    (void)options;
    const png_rows rows = {pixels->width, pixels->height, 8, DIO_PNG_COLOR_RGBA, (size_t)pixels->width * 4,
                           pixels->data};
    return write_rows(&rows, out);
}

dio_status dio_write_png_gray(const dio_gray_pixels *gray, dio_text *out) {
    png_rows rows = {gray->width, gray->height, 8, DIO_PNG_COLOR_GREY, gray->width, gray->data};
    if (gray->type == DIO_GRAY_UINT8) return write_rows(&rows, out);
    const size_t count = (size_t)gray->width * gray->height;
    const uint16_t *samples = gray->data;
    uint8_t *big_endian = dio_allocate_raw(count, 2);
    if (!big_endian) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++) {
        big_endian[2 * i] = (uint8_t)(samples[i] >> 8);
        big_endian[2 * i + 1] = (uint8_t)samples[i];
    }
    rows.bit_depth = 16;
    rows.row_size *= 2;
    rows.bytes = big_endian;
    dio_status status = write_rows(&rows, out);
    dio_free(big_endian);
    return status;
}
