#include "support/gpu.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static dio_gpu gpu;
static dio_gpu_info info;
static dio_gpu_options options;
static dio_rgba *pixels;

static _Noreturn void give_up(int status, const char *reason) {
    fprintf(stderr, "%s: %s\n", status == 77 ? "skipped" : "no device to test on", reason);
    exit(status);
}

// Lavapipe is the fastest Vulkan adapter only where there is no GPU.
static int32_t row_of_lavapipe(void) {
    dio_adapter adapters[64];
    size_t count = 0;
    dio_list_adapters(adapters, 64, &count);
    for (size_t i = 0; i < count && i < 64; i++) {
        if (adapters[i].backend == DIO_BACKEND_VULKAN && adapters[i].type == DIO_ADAPTER_CPU) return (int32_t)i;
    }
    give_up(1, "lavapipe was not found");
}

static void create_device(void) {
    if (dio_gpu_create(&options, &gpu)) {
        give_up(options.backend == DIO_BACKEND_GL && !getenv("CI") ? 77 : 1, dio_last_error()->message);
    }
    info = dio_gpu_info_defaults();
    dio_gpu_get_info(gpu, &info);
}

void open_test_gpu(void) {
    const char *wanted = getenv("DIORAMA_TEST_BACKEND");
    if (!wanted) wanted = "";
    bool is_gl = strcmp(wanted, "gl") == 0, is_hardware = strcmp(wanted, "hardware") == 0;
    bool is_webgpu = strcmp(wanted, "webgpu") == 0, is_d3d12 = strcmp(wanted, "d3d12") == 0;
    bool is_metal = strcmp(wanted, "metal") == 0;
    bool is_lavapipe = !*wanted; // opening a device may set a variable, which on Windows frees `wanted`
    if (!is_lavapipe && !is_gl && !is_hardware && !is_webgpu && !is_d3d12 && !is_metal)
        give_up(1, "DIORAMA_TEST_BACKEND is not gl, webgpu, d3d12, metal or hardware");
    options = dio_gpu_defaults();
    options.backend = is_gl ? DIO_BACKEND_GL : is_webgpu ? DIO_BACKEND_WEBGPU : DIO_BACKEND_VULKAN;
    if (is_d3d12) options.backend = DIO_BACKEND_D3D12;
    if (is_metal) options.backend = DIO_BACKEND_METAL;
    options.default_limits = !getenv("DIORAMA_TEST_ALL_LIMITS");
    create_device();
    if (is_lavapipe && info.adapter.type != DIO_ADAPTER_CPU) {
        dio_gpu_destroy(gpu);
        options.adapter = row_of_lavapipe();
        create_device();
    }
    if (info.adapter.backend != options.backend) give_up(1, "another back end ran");
    if (is_hardware && info.adapter.type == DIO_ADAPTER_CPU) give_up(1, "there is no real GPU");
    if (is_lavapipe && !strstr(info.adapter.name, "llvmpipe")) give_up(1, "the adapter is not lavapipe");
    printf("on %s: %s, %s\n", dio_backend_name(info.adapter.backend), info.adapter.name, info.adapter.driver);
}

void close_test_gpu(void) {
    dio_gpu_destroy(gpu);
    free(pixels);
    pixels = NULL;
}

dio_gpu test_gpu(void) {
    return gpu;
}

const dio_gpu_info *test_gpu_info(void) {
    return &info;
}

bool testing_on_gl(void) {
    return info.adapter.backend == DIO_BACKEND_GL;
}

dio_gpu_options test_gpu_options(void) {
    return options;
}

dio_gpu_counters test_gpu_counters(void) {
    dio_gpu_counters counters = dio_gpu_counters_defaults();
    assert_ok(dio_gpu_get_counters(gpu, &counters));
    return counters;
}

dio_target make_target(uint32_t width, uint32_t height, dio_format format, dio_format depth_format) {
    dio_target_options target_options = dio_target_defaults();
    target_options.formats[0] = format;
    target_options.depth_format = depth_format;
    dio_target target = {0};
    assert_ok(dio_target_create(gpu, width, height, &target_options, &target));
    return target;
}

dio_shader make_shader(const char *source) {
    dio_shader shader = {0};
    assert_ok(dio_shader_create(gpu, source, NULL, &shader));
    return shader;
}

dio_frame begin_frame(void) {
    dio_frame frame = {0};
    assert_ok(dio_frame_begin(gpu, &frame));
    return frame;
}

const dio_rgba *read_layer(dio_texture texture, uint32_t mip, uint32_t layer) {
    dio_texture_info about = dio_texture_info_defaults();
    assert_ok(dio_texture_get_info(texture, &about));
    size_t width = about.width >> mip, height = about.height >> mip;
    size_t count = (width ? width : 1) * (height ? height : 1);
    free(pixels);
    pixels = malloc(count * sizeof *pixels);
    dio_region region = dio_region_of(mip, layer);
    assert_ok(dio_texture_read_colors(texture, &region, pixels, count));
    return pixels;
}

const dio_rgba *read_pixels(dio_target target) {
    return read_layer(dio_target_color(target, 0), 0, 0);
}

dio_rgba read_pixel(dio_target target, uint32_t x, uint32_t y) {
    dio_rgba color = {0};
    assert_ok(dio_texture_read_colors(dio_target_color(target, 0), &(dio_region){0, x, y, 0, 1, 1, 1}, &color, 1));
    return color;
}

static bool is_near(float actual, float expected, double tolerance) {
    return fabs((double)actual - expected) <= tolerance;
}

void check_color(dio_rgba actual, dio_rgba expected, double tolerance, const char *what, const char *file, int line) {
    if (is_near(actual.r, expected.r, tolerance) && is_near(actual.g, expected.g, tolerance) &&
        is_near(actual.b, expected.b, tolerance) && is_near(actual.a, expected.a, tolerance)) {
        return;
    }
    print_error("%s is %g %g %g %g; expected %g %g %g %g within %g\n", what, actual.r, actual.g, actual.b, actual.a,
                expected.r, expected.g, expected.b, expected.a, tolerance);
    _fail(file, line);
}
