#include "display.h"

#include "support/gpu.h"
#include "window/events.h"

#include <diorama/window.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static dio_window window;
static dio_input input;
static pid_t window_manager = -1;

static void poll_window(void) {
    assert_ok(dio_window_wait(window, 0.01, &input));
}

static void open_window(dio_window_options options) {
    need_display();
    options.title = "under test";
    options.width = 160;
    options.height = 120;
    assert_ok(dio_window_create(test_gpu(), &options, &window));
    input = dio_input_defaults();
    assert_ok(dio_window_poll(window, &input));
}

static int close_window(void **state) {
    dio_window_destroy(window);
    stop_service(window_manager);
    window_manager = -1;
    return 0;
}

static void show(dio_rgba color) {
    poll_window();
    dio_frame frame = begin_frame();
    assert_ok(dio_frame_begin_clear_pass(frame, dio_window_target(window), color));
    assert_ok(dio_frame_submit(frame));
}

static void without_a_display_there_is_an_error(void **state) {
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    setenv("XDG_SESSION_TYPE", "x11", 1);
    setenv("XDG_RUNTIME_DIR", scratch_path(""), 1);
    assert_fails(dio_window_create(test_gpu(), NULL, &window), DIO_WINDOW_UNAVAILABLE, "display");
}

static void frames_reach_the_screen_and_follow_a_resize(void **state) {
    const dio_rgba color = {1, 0.2f, 0, 1};
    open_window(dio_window_defaults());
    assert_true(input.needs_redraw && input.width == 160 && input.height == 120 && input.scale == 1);
    assert_eventually(screen_pixel(159, 119) == 0xff3300, show(color));
    assert_int_equal(screen_pixel(160, 119), 0);

    xdotool("search", "--name", "under test", "windowsize", "300", "200");
    assert_eventually(input.resized, poll_window());
    assert_true(input.needs_redraw && input.width == 300 && input.height == 200);
    assert_near(dio_target_aspect(dio_window_target(window)), 1.5, 0);
    assert_eventually(screen_pixel(299, 199) == 0xff3300, show(color));

    assert_ok(dio_target_set_present_mode(dio_window_target(window), DIO_PRESENT_IMMEDIATE));
    assert_ok(dio_window_set_size(window, 64, 32));
    assert_eventually(screen_pixel(63, 31) == 0x0000ff && input.width == 64, show((dio_rgba){0, 0, 1, 1}));
    assert_ok(dio_window_set_title(window, "renamed"));
    xdotool("search", "--sync", "--name", "renamed");
}

static void a_window_can_have_depth_samples_and_srgb(void **state) {
    dio_window_options options = dio_window_defaults();
    options.depth_format = DIO_FORMAT_DEPTH24_PLUS;
    options.samples = 4;
    options.srgb = true;
    open_window(options);
    dio_target_info info = dio_target_info_defaults();
    assert_ok(dio_target_get_info(dio_window_target(window), &info));
    assert_true(info.is_window && info.samples == 4 && info.depth_format == DIO_FORMAT_DEPTH24_PLUS);
    assert_eventually(screen_pixel(80, 60) == 0x008000, show((dio_rgba){0, 0.2158605f, 0, 1})); // 128 / 255, decoded
}

// xdotool has ended before each poll, and the server has by then sent its events, so one poll has all of them.
static void a_drag_between_two_polls_is_not_lost(void **state) {
    open_window(dio_window_defaults());
    xdotool("mousemove", "10", "20");
    assert_eventually(input.pointer.x == 10 && input.pointer.y == 20, poll_window());
    xdotool("mousemove", "15", "20", "mousedown", "1", "mousemove", "45", "10", "mouseup", "1", "mousemove", "50", "50",
            "click", "4", "click", "4", "mousedown", "3", "getmouselocation");
    poll_window();
    assert_int_equal(input.keys[DIO_BUTTON_LEFT], DIO_PRESSED | DIO_RELEASED);
    assert_int_equal(input.keys[DIO_BUTTON_RIGHT], DIO_PRESSED | DIO_HELD);
    assert_true(input.drag[DIO_BUTTON_LEFT].x == 30 && input.drag[DIO_BUTTON_LEFT].y == -10);
    assert_true(input.motion.x == 40 && input.motion.y == 30 && input.wheel.y == 2 && input.hovered);

    xdotool("mousemove", "250", "50", "getmouselocation");
    poll_window();
    assert_true(dio_key_held(&input, DIO_BUTTON_RIGHT) && !dio_key_pressed(&input, DIO_BUTTON_RIGHT));
    assert_true(input.drag[DIO_BUTTON_RIGHT].x == 200 && input.drag[DIO_BUTTON_LEFT].x == 0 && input.wheel.y == 0);
    assert_false(input.hovered);
    xdotool("mouseup", "3");
}

static void keys_and_text_are_reported_once(void **state) {
    open_window(dio_window_defaults());
    xdotool("mousemove", "10", "20", "key", "w", "F3", "Left", "keydown", "Shift_L", "key", "1", "getmouselocation");
    poll_window();
    assert_true(dio_key_pressed(&input, 'W') && dio_key_pressed(&input, DIO_KEY_F1 + 2));
    assert_true(dio_key_pressed(&input, DIO_KEY_LEFT) && !dio_key_held(&input, DIO_KEY_LEFT));
    assert_string_equal(input.text, "w!");
    poll_window();
    assert_true(dio_key_held(&input, DIO_KEY_SHIFT) && !dio_key_pressed(&input, 'W') && !*input.text);
    xdotool("keyup", "Shift_L");
    assert_eventually(!dio_key_held(&input, DIO_KEY_SHIFT), poll_window());
    assert_false(dio_key_held(&input, -1) || dio_key_held(&input, DIO_KEY_COUNT) || dio_key_held(NULL, 'W'));
}

// No tool drops files or types beyond the keyboard's layout, so this calls what GLFW would.
static void dropped_files_and_wide_characters_last_until_the_next_poll(void **state) {
    open_window(dio_window_defaults());
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    GLFWwindow *native = glfwCreateWindow(8, 8, "", NULL, NULL);
    dio_events events = {0};
    dio_events_listen(&events, native);
    GLFWdropfun drop = glfwSetDropCallback(native, NULL);
    GLFWcharfun type = glfwSetCharCallback(native, NULL);
    char path[] = "/a b.glb";
    drop(native, 2, (const char *[]){path, "/c.hdr"});
    path[1] = 'x';
    for (const unsigned *code = (const unsigned[]){'a', 0xe9, 0x20ac, 0x1f600, 0}; *code; code++) type(native, *code);
    dio_input taken = dio_events_take(&events);
    drop(native, 1, (const char *[]){"/later"});
    for (int i = 0; i < 1000; i++) type(native, 0x20ac);
    assert_int_equal(taken.dropped_file_count, 2);
    assert_string_equal(taken.dropped_files[0], "/a b.glb");
    assert_string_equal(taken.text, "aé€😀");
    taken = dio_events_take(&events);
    assert_true(taken.dropped_file_count == 1 && strlen(taken.text) == 255);
    glfwDestroyWindow(native);
    dio_events_free(&events);
}

static void a_desktop_can_minimize_restore_and_close_it(void **state) {
    const dio_rgba white = {1, 1, 1, 1};
    need_display();
    window_manager = start_service(COMMAND("openbox", "--sm-disable", "--startup", "echo managing"));
    assert_eventually(log_has("openbox", "managing"), nap());
    open_window(dio_window_defaults()); // in the middle of the screen
    assert_eventually(screen_pixel(320, 240) == 0xffffff && input.focused, show(white));
    assert_ok(dio_window_set_minimized(window, true));
    assert_eventually(input.minimized && screen_pixel(320, 240) != 0xffffff, show(white));
    assert_true(input.width == 160 && !input.resized);
    assert_ok(dio_window_set_minimized(window, false));
    assert_eventually(screen_pixel(320, 240) == 0xffffff && input.focused, show(white));
    assert_false(input.minimized || input.close_requested);
    xdotool("key", "alt+F4");
    assert_eventually(input.close_requested, poll_window());
}

static void mistakes_are_errors(void **state) {
    open_window(dio_window_defaults());
    dio_window other = {0};
    dio_window_options options = dio_window_defaults();
    options.width = 0;
    assert_fails(dio_window_create(test_gpu(), &options, &other), DIO_ARGUMENT, "size");
    options.width = 64;
    options.samples = 3;
    assert_fails(dio_window_create(test_gpu(), &options, &other), DIO_ARGUMENT, "samples");
    assert_fails(dio_window_create(test_gpu(), &(dio_window_options){0}, &other), DIO_OPTIONS, "zeroed");
    assert_fails(dio_window_create((dio_gpu){0}, NULL, &other), DIO_GPU_FOREIGN, "");
    assert_fails(dio_window_wait(window, NAN, &input), DIO_ARGUMENT, "seconds");
    assert_fails(dio_window_poll(window, &(dio_input){0}), DIO_OPTIONS, "zeroed");
    assert_fails(dio_window_set_title(window, NULL), DIO_ARGUMENT, "title");
    assert_fails(dio_window_poll(other, &input), DIO_HANDLE, "window");
    assert_int_equal(dio_window_target(other).id, 0);
}

static void a_window_may_close_under_a_frame(void **state) {
    open_window(dio_window_defaults());
    show((dio_rgba){1, 0, 0, 1});
    dio_frame frame = begin_frame();
    assert_ok(dio_frame_begin_pass(frame, dio_window_target(window), NULL));
    dio_window_destroy(window);
    assert_ok(dio_frame_submit(frame));
    open_window(dio_window_defaults());
    assert_eventually(screen_pixel(0, 0) == 0xffffff, show((dio_rgba){1, 1, 1, 1}));
}

static void a_window_may_outlive_its_device(void **state) {
    need_display();
    dio_gpu gpu = {0};
    dio_gpu_options options = test_gpu_options();
    assert_ok(dio_gpu_create(&options, &gpu));
    assert_ok(dio_window_create(gpu, NULL, &window));
    dio_gpu_destroy(gpu);
    input = dio_input_defaults();
    assert_fails(dio_window_poll(window, &input), DIO_HANDLE, "target");
}

#define WINDOW_TEST(function) cmocka_unit_test_teardown(function, close_window)
GPU_TEST_MAIN(WINDOW_TEST(without_a_display_there_is_an_error),
              WINDOW_TEST(frames_reach_the_screen_and_follow_a_resize),
              WINDOW_TEST(a_window_can_have_depth_samples_and_srgb), WINDOW_TEST(a_drag_between_two_polls_is_not_lost),
              WINDOW_TEST(keys_and_text_are_reported_once), WINDOW_TEST(mistakes_are_errors),
              WINDOW_TEST(a_window_may_close_under_a_frame), WINDOW_TEST(a_window_may_outlive_its_device),
              WINDOW_TEST(dropped_files_and_wide_characters_last_until_the_next_poll),
              WINDOW_TEST(a_desktop_can_minimize_restore_and_close_it))
