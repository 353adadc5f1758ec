#include "pictures.h"

#include "base/error.h"

#include <diorama/platform.h>

#include <stdio.h>
#include <stdlib.h>

dio_pixels pixels_of(dio_image image) {
    dio_pixels pixels = {0};
    assert_ok(dio_image_get_pixels(image, &pixels));
    return pixels;
}

double channel_at(const dio_pixels *pixels, size_t index) {
    if (pixels->type == DIO_PIXEL_UINT8) return ((const uint8_t *)pixels->data)[index];
    return ((const float *)pixels->data)[index];
}

dio_text read_whole(const char *path) {
    dio_text file = {0};
    assert_ok(dio_read_file(path, 1 << 26, &file.chars, &file.length));
    file.capacity = file.length + 1;
    return file;
}

dio_text read_fixture(const char *name) {
    return read_whole(DIO_PATH(FIXTURES "%s", name));
}

dio_image decode_ok(const void *bytes, size_t size) {
    dio_image image = {0};
    assert_ok(dio_image_decode(bytes, size, NULL, &image));
    return image;
}

void check_and_destroy(dio_image image, const dio_pixels *expected, double tolerance, const char *what) {
    dio_pixels actual = pixels_of(image);
    assert_int_equal(actual.width, expected->width);
    assert_int_equal(actual.height, expected->height);
    assert_int_equal(actual.type, expected->type);
    for (size_t i = 0; i < (size_t)actual.width * actual.height * 4; i++) {
        double got = channel_at(&actual, i), wanted = channel_at(expected, i);
        if (got == wanted || fabs(got - wanted) <= tolerance) continue;
        fail_msg("%s: channel %zu of pixel %zu, %zu is %g, not %g", what, i % 4, i / 4 % actual.width,
                 i / 4 / actual.width, got, wanted);
    }
    dio_image_destroy(image);
}

void for_each_fixture(void (*visit)(const fixture *each)) {
    dio_text table = read_fixture("cases.tsv");
    char *rest = NULL;
    size_t count = 0;
    strtok_r(table.chars, "\n", &rest); // the titles
    for (char *name; (name = strtok_r(NULL, "\t", &rest)); count++) {
        fixture each = {.file = read_fixture(name)};
        snprintf(each.name, sizeof each.name, "%s", name);
        each.expected.width = (uint32_t)strtoul(strtok_r(NULL, "\t", &rest), NULL, 10);
        each.expected.height = (uint32_t)strtoul(strtok_r(NULL, "\t", &rest), NULL, 10);
        const char *expected_name = strtok_r(NULL, "\t", &rest);
        each.tolerance = strtod(strtok_r(NULL, "\n", &rest), NULL);
        dio_text expected = read_fixture(DIO_PATH("expected/%s", expected_name));
        each.expected.type = strstr(expected_name, ".f32") ? DIO_PIXEL_FLOAT32 : DIO_PIXEL_UINT8;
        each.expected.data = expected.chars;
        visit(&each);
        dio_free(expected.chars);
        dio_free(each.file.chars);
    }
    dio_free(table.chars);
    assert_true(count > 0);
}

double srgb_to_linear(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double value) {
    return value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
}
