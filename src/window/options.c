#include "window/options.h"

#include "base/error.h"
#include "base/options.h"

enum { MAX_SIZE = 16384 };

const dio_kind dio_window_kind = {"window"};

DIO_DEFINE_DEFAULTS(dio_input, dio_input, keys, .text = "", .scale = 1);
DIO_DEFINE_DEFAULTS(dio_window_options, dio_window, reserved, .title = "Diorama", .width = 1280, .height = 720,
                    .samples = 1, .clear_color = {0, 0, 0, 1}, .resizable = true);

dio_status dio_check_window_size(uint32_t width, uint32_t height) {
    if (width >= 1 && width <= MAX_SIZE && height >= 1 && height <= MAX_SIZE) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, "size", "%u x %u is not from 1 to %d each way", width, height, MAX_SIZE);
}

dio_status dio_read_window_options(const dio_window_options *given, dio_window_options *out) {
    dio_window_options options = dio_window_defaults();
    DIO_TRY(dio_read_options(&options, given, "options"));
    DIO_REQUIRE(options.title);
    *out = options;
    return dio_check_window_size(options.width, options.height);
}

dio_swapchain_options dio_swapchain_for_window(const dio_window_options *options) {
    dio_swapchain_options swapchain = dio_swapchain_defaults();
    swapchain.present_mode = options->present_mode;
    swapchain.depth_format = options->depth_format;
    swapchain.samples = options->samples;
    swapchain.clear_color = options->clear_color;
    swapchain.srgb = options->srgb;
    return swapchain;
}

dio_status dio_check_poll(double seconds, const dio_input *out) {
    if (!(seconds >= 0)) return dio_fail(DIO_ARGUMENT, "seconds", "is %g, not 0 or more", seconds);
    DIO_REQUIRE(out);
    dio_input checked = dio_input_defaults(); // before any event is taken, so that a wrong `out` loses none
    return dio_read_options(&checked, out, "out");
}
