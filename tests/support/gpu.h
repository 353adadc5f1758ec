// What every test program that draws includes. Link test_gpu_support.
//
// DIORAMA_TEST_BACKEND chooses the device: unset is lavapipe, "gl" is OpenGL, "webgpu" a browser's, and "hardware" the
// best real Vulkan GPU. It is held to WebGPU's default limits.
#pragma once

#include "support/test.h"

#include <diorama/frame.h>
#include <diorama/readback.h>

// TEST_MAIN with the device open. Without OpenGL a "gl" run is skipped, unless the variable CI is set.
#define GPU_TEST_MAIN(...)                                        \
    int main(int argc, char **argv) {                             \
        const struct CMUnitTest tests[] = {__VA_ARGS__};          \
        begin_tests(argc, argv);                                  \
        open_test_gpu();                                          \
        int failures = cmocka_run_group_tests(tests, NULL, NULL); \
        close_test_gpu();                                         \
        return end_tests(failures);                               \
    }

// Exits unless the device is the one that was asked for. Closing it destroys whatever the tests made from it.
void open_test_gpu(void);
void close_test_gpu(void);

dio_gpu test_gpu(void);
const dio_gpu_info *test_gpu_info(void);
bool testing_on_gl(void);
// The options that the device was opened with, for a test that needs another.
dio_gpu_options test_gpu_options(void);
dio_gpu_counters test_gpu_counters(void);

// A target of one colour, with a depth unless that is DIO_FORMAT_NONE.
dio_target make_target(uint32_t width, uint32_t height, dio_format format, dio_format depth_format);
dio_shader make_shader(const char *source);
dio_frame begin_frame(void);

// Every texel of a layer of a mip, as dio_readback_get_colors gives them. They last until the next of these calls.
const dio_rgba *read_layer(dio_texture texture, uint32_t mip, uint32_t layer);
// The same for a target's first colour.
const dio_rgba *read_pixels(dio_target target);
// One pixel of it.
dio_rgba read_pixel(dio_target target, uint32_t x, uint32_t y);

// `expected` is four numbers: assert_color(read_pixel(target, 0, 0), 1e-3, 1, 0, 0, 1).
#define assert_color(actual, tolerance, ...) \
    check_color(actual, (dio_rgba){__VA_ARGS__}, tolerance, #actual, __FILE__, __LINE__)
void check_color(dio_rgba actual, dio_rgba expected, double tolerance, const char *what, const char *file, int line);
