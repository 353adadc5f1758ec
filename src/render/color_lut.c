// Adobe's Cube LUT Specification 1.0, with the one keyword that DaVinci Resolve adds.
#include <diorama/color_lut.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/platform/locale.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_SIZE = 65, LARGEST_FILE = 64 << 20 };

typedef struct reader {
    size_t line;
    uint32_t size, count; // of the table, and of the entries so far
    dio_rgba *texels;
} reader;

#define fail_at(self, status, ...) dio_fail(status, DIO_PATH("line %zu", (self)->line), __VA_ARGS__)

// The rest of the line is exactly that many finite numbers.
static dio_status read_numbers(const reader *self, const char *text, float *out, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        out[i] = strtof(text, &end);
        if (end == text || !isfinite(out[i]))
            return fail_at(self, DIO_IMAGE_INVALID, "needs %zu finite numbers", count);
        text = end;
    }
    return text[strspn(text, " \t")] ? fail_at(self, DIO_IMAGE_INVALID, "has more than %zu numbers", count) : DIO_OK;
}

static dio_status read_size(reader *self, const char *text) {
    float size = 0;
    DIO_TRY(read_numbers(self, text, &size, 1));
    if (self->size || size < 2 || size != floorf(size))
        return fail_at(self, DIO_IMAGE_INVALID, "LUT_3D_SIZE must come once, with a whole number from 2");
    if (size > (float)LARGEST_SIZE)
        return fail_at(self, DIO_LIMIT, "the size is %g; the limit is %d", size, LARGEST_SIZE);
    self->size = (uint32_t)size;
    self->texels = dio_allocate((size_t)self->size * self->size * self->size, sizeof *self->texels);
    return self->texels ? DIO_OK : DIO_OUT_OF_MEMORY;
}

static dio_status read_domain(const reader *self, const char *text, const float *usual, size_t count) {
    float given[3];
    DIO_TRY(read_numbers(self, text, given, count));
    for (size_t i = 0; i < count; i++) {
        if (given[i] != usual[i]) return fail_at(self, DIO_UNSUPPORTED, "the table's inputs are not from 0 to 1");
    }
    return DIO_OK;
}

// Red changes fastest, and then green.
static dio_status read_entry(reader *self, const char *text) {
    uint32_t n = self->size;
    float color[3];
    if (!n) return fail_at(self, DIO_IMAGE_INVALID, "there is no LUT_3D_SIZE before the table; is it a .cube file?");
    DIO_TRY(read_numbers(self, text, color, 3));
    if (self->count == n * n * n) return fail_at(self, DIO_IMAGE_INVALID, "there are more than %u entries", n * n * n);
    uint32_t red = self->count % n, green = self->count / n % n, blue = self->count / (n * n);
    self->texels[(green * n + blue) * n + red] = (dio_rgba){color[0], color[1], color[2], 1};
    self->count++;
    return DIO_OK;
}

// What follows the keyword, or NULL if the line starts otherwise.
static const char *after(const char *line, const char *keyword) {
    return strncmp(line, keyword, strlen(keyword)) == 0 ? line + strlen(keyword) : NULL;
}

static dio_status read_line(reader *self, char *line) {
    line[strcspn(line, "#")] = 0;
    line += strspn(line, " \t");
    if (!*line || after(line, "TITLE")) return DIO_OK;
    if (after(line, "LUT_1D_")) return fail_at(self, DIO_UNSUPPORTED, "it has a 1D table, and only 3D ones are read");
    if (after(line, "LUT_3D_SIZE")) return read_size(self, after(line, "LUT_3D_SIZE"));
    if (after(line, "DOMAIN_MIN")) return read_domain(self, after(line, "DOMAIN_MIN"), (float[]){0, 0, 0}, 3);
    if (after(line, "DOMAIN_MAX")) return read_domain(self, after(line, "DOMAIN_MAX"), (float[]){1, 1, 1}, 3);
    const char *range = after(line, "LUT_3D_INPUT_RANGE");
    return range ? read_domain(self, range, (float[]){0, 1}, 2) : read_entry(self, line);
}

static dio_status read_table(reader *self, char *text) {
    if (after(text, "\xef\xbb\xbf")) text += 3;
    while (*text) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        text = end + (after(end, "\r\n") ? 2 : *end != 0);
        *end = 0;
        self->line++;
        DIO_TRY(read_line(self, line));
    }
    if (self->size && self->count == self->size * self->size * self->size) return DIO_OK;
    return fail_at(self, DIO_IMAGE_INVALID, "the table ends too soon, after %u entries", self->count);
}

static dio_status upload(dio_gpu gpu, const reader *self, dio_texture *out) {
    dio_image strip;
    DIO_TRY(
        dio_image_create(&(dio_pixels){self->size * self->size, self->size, DIO_PIXEL_FLOAT32, self->texels}, &strip));
    dio_texture_options options = dio_texture_defaults();
    options.label = "colour table", options.format = DIO_FORMAT_RGBA16_FLOAT;
    dio_status status = dio_texture_from_images(gpu, &strip, 1, &options, out);
    dio_image_destroy(strip);
    return status;
}

dio_status dio_color_lut_from_cube(dio_gpu gpu, const char *text, size_t size, dio_texture *out) {
    DIO_REQUIRE(text);
    DIO_REQUIRE(out);
    if (size > LARGEST_FILE) return dio_fail(DIO_LIMIT, "size", "is %zu bytes; the limit is %d", size, LARGEST_FILE);
    dio_text copy = {0};
    dio_text_append(&copy, text, size);
    dio_text_append(&copy, "\n", 1);
    reader self = {0};
    dio_saved_locale locale = dio_enter_c_locale();
    dio_status status = copy.status ? copy.status : read_table(&self, copy.chars);
    dio_leave_c_locale(locale);
    if (!status) status = upload(gpu, &self, out);
    dio_free(self.texels);
    dio_free(copy.chars);
    return status;
}
