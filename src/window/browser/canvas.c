// window.h on the canvas that the page gave the program. The page's style decides the canvas's size.
#include "base/error.h"
#include "base/options.h"
#include "window/options.h"

#include <math.h>

// The numbers of a poll, in the order that glue.js writes them. Positions are in CSS pixels.
typedef struct canvas_report {
    float width, height, scale, is_focused, is_hovered, is_hidden, is_locked, is_fullscreen;
    dio_vec2 pointer, motion, drag[3], wheel;
} canvas_report;

bool dio_js_open_canvas(void); // false if there is none
void dio_js_close_canvas(void);
void dio_js_label_canvas(const char *title);
void dio_js_suggest_size(uint32_t width, uint32_t height);
void dio_js_measure_canvas(canvas_report *out); // the first eight numbers
void dio_js_take_input(dio_vec2 *positions, uint8_t *keys, char *text, size_t text_capacity);
// game.js
void dio_js_set_fullscreen(bool fullscreen);
void dio_js_lock_pointer(bool locked);
void dio_js_set_typing(bool typing);

typedef struct canvas_window {
    bool is_open, is_resizable, has_reported, was_hidden;
    uint32_t wanted_width, wanted_height, max_size;
    dio_target target;
    char text[256];
} canvas_window;

static canvas_window the_window;

// In the screen's pixels, or as near as the device's textures go.
static void choose_size(const canvas_window *window, const canvas_report *report, uint32_t out[2]) {
    float width = window->is_resizable ? report->width : (float)window->wanted_width;
    float height = window->is_resizable ? report->height : (float)window->wanted_height;
    float scale = fminf(report->scale, (float)window->max_size / fmaxf(fmaxf(width, height), 1));
    out[0] = (uint32_t)fmaxf(roundf(width * scale), 1);
    out[1] = (uint32_t)fmaxf(roundf(height * scale), 1);
}

static void release(canvas_window *window) {
    dio_target_destroy(window->target);
    dio_js_close_canvas();
    *window = (canvas_window){0};
}

static dio_status create_target(canvas_window *window, dio_gpu gpu, const dio_window_options *options) {
    dio_js_label_canvas(options->title);
    dio_js_suggest_size(options->width, options->height);
    canvas_report report = {0};
    dio_js_measure_canvas(&report);
    uint32_t size[2];
    choose_size(window, &report, size);
    dio_swapchain_options swapchain = dio_swapchain_for_window(options);
    swapchain.system = DIO_SYSTEM_CANVAS;
    swapchain.transparent = options->clear_color.a < 1;
    return dio_target_from_window(gpu, size[0], size[1], &swapchain, &window->target);
}

dio_status dio_window_create(dio_gpu gpu, const dio_window_options *given, dio_window *out) {
    DIO_REQUIRE(out);
    dio_window_options options;
    DIO_TRY(dio_read_window_options(given, &options));
    dio_gpu_info info = dio_gpu_info_defaults();
    DIO_TRY(dio_gpu_get_info(gpu, &info));
    if (the_window.is_open || !dio_js_open_canvas()) {
        return dio_fail_with_fix(DIO_WINDOW_UNAVAILABLE, "", "Give each window a canvas, and a run() of its own.", "%s",
                                 the_window.is_open ? "the canvas is in use" : "the page gave the program no canvas");
    }
    the_window = (canvas_window){.is_open = true,
                                 .is_resizable = options.resizable,
                                 .wanted_width = options.width,
                                 .wanted_height = options.height,
                                 .max_size = info.max_texture_size};
    dio_status status = create_target(&the_window, gpu, &options);
    if (!status) status = dio_handle_create(&dio_window_kind, &the_window, &out->id);
    if (status) release(&the_window);
    return status;
}

void dio_window_destroy(dio_window window) {
    if (dio_handle_destroy(&dio_window_kind, window.id)) release(&the_window);
}

dio_target dio_window_target(dio_window window) {
    return dio_handle_find(&dio_window_kind, window.id) ? the_window.target : (dio_target){0};
}

dio_status dio_window_set_title(dio_window window, const char *title) {
    if (!dio_handle_get(&dio_window_kind, window.id, "window")) return DIO_HANDLE;
    DIO_REQUIRE(title);
    dio_js_label_canvas(title);
    return DIO_OK;
}

dio_status dio_window_set_size(dio_window window, uint32_t width, uint32_t height) {
    if (!dio_handle_get(&dio_window_kind, window.id, "window")) return DIO_HANDLE;
    DIO_TRY(dio_check_window_size(width, height));
    the_window.wanted_width = width;
    the_window.wanted_height = height;
    dio_js_suggest_size(width, height);
    return DIO_OK;
}

// A page never allows it.
dio_status dio_window_set_minimized(dio_window window, bool minimized) {
    (void)minimized;
    return dio_handle_get(&dio_window_kind, window.id, "window") ? DIO_OK : DIO_HANDLE;
}

dio_status dio_window_set_fullscreen(dio_window window, bool fullscreen) {
    if (!dio_handle_get(&dio_window_kind, window.id, "window")) return DIO_HANDLE;
    dio_js_set_fullscreen(fullscreen);
    return DIO_OK;
}

dio_status dio_window_set_pointer_locked(dio_window window, bool locked) {
    if (!dio_handle_get(&dio_window_kind, window.id, "window")) return DIO_HANDLE;
    dio_js_lock_pointer(locked);
    return DIO_OK;
}

dio_status dio_window_set_typing(dio_window window, bool typing) {
    if (!dio_handle_get(&dio_window_kind, window.id, "window")) return DIO_HANDLE;
    dio_js_set_typing(typing);
    return DIO_OK;
}

dio_status dio_window_get_native(dio_window window, dio_native_window *out) {
    if (!dio_handle_get(&dio_window_kind, window.id, "window")) return DIO_HANDLE;
    DIO_REQUIRE(out);
    *out = (dio_native_window){.system = DIO_SYSTEM_CANVAS};
    return DIO_OK;
}

// ---- Polling ----

static dio_status follow_size(canvas_window *window, const canvas_report *report, dio_input *input) {
    dio_target_info before = dio_target_info_defaults();
    DIO_TRY(dio_target_get_info(window->target, &before));
    uint32_t size[] = {before.width, before.height};
    input->minimized = report->is_hidden != 0;
    if (!input->minimized) choose_size(window, report, size);
    input->width = size[0];
    input->height = size[1];
    input->resized = size[0] != before.width || size[1] != before.height;
    input->needs_redraw = input->resized || !window->has_reported || (window->was_hidden && !input->minimized);
    return input->resized ? dio_target_resize(window->target, size[0], size[1]) : DIO_OK;
}

static void take_input(canvas_window *window, canvas_report *report, dio_input *input) {
    dio_js_take_input(&report->pointer, input->keys, window->text, sizeof window->text);
    float across = (float)input->width / fmaxf(report->width, 1),
          down = (float)input->height / fmaxf(report->height, 1);
    input->pointer = (dio_vec2){report->pointer.x * across, report->pointer.y * down};
    input->motion = (dio_vec2){report->motion.x * across, report->motion.y * down};
    for (size_t i = 0; i < 3; i++) input->drag[i] = (dio_vec2){report->drag[i].x * across, report->drag[i].y * down};
    input->wheel = report->wheel;
    input->text = window->text;
    input->scale = report->scale;
    input->focused = report->is_focused != 0;
    input->hovered = report->is_hovered != 0;
    input->pointer_locked = report->is_locked != 0;
    input->fullscreen = report->is_fullscreen != 0;
}

// The frame loop does the waiting.
dio_status dio_window_wait(dio_window window, double seconds, dio_input *out) {
    if (!dio_handle_get(&dio_window_kind, window.id, "window")) return DIO_HANDLE;
    DIO_TRY(dio_check_poll(seconds, out));
    canvas_report report = {0};
    dio_js_measure_canvas(&report);
    dio_input input = dio_input_defaults();
    DIO_TRY(follow_size(&the_window, &report, &input));
    take_input(&the_window, &report, &input);
    the_window.has_reported = true;
    the_window.was_hidden = input.minimized;
    return dio_write_result(out, &input, "out");
}

dio_status dio_window_poll(dio_window window, dio_input *out) {
    return dio_window_wait(window, 0, out);
}
