#include "display.h"

#include "support/gpu.h"
#include "window/events.h"

#include <diorama/gamepad.h>

#include <math.h>
#include <stdio.h>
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

static void open_on_a_desktop(void) {
    need_display();
    window_manager = start_service(COMMAND("openbox", "--sm-disable", "--startup", "echo managing"));
    assert_eventually(log_has("openbox", "managing"), nap());
    open_window(dio_window_defaults()); // in the middle of the screen
    assert_eventually(screen_pixel(320, 240) == 0xffffff && input.focused, show((dio_rgba){1, 1, 1, 1}));
}

static void a_desktop_can_minimize_restore_and_close_it(void **state) {
    const dio_rgba white = {1, 1, 1, 1};
    open_on_a_desktop();
    assert_ok(dio_window_set_minimized(window, true));
    assert_eventually(input.minimized && screen_pixel(320, 240) != 0xffffff, show(white));
    assert_true(input.width == 160 && !input.resized);
    assert_ok(dio_window_set_minimized(window, false));
    assert_eventually(screen_pixel(320, 240) == 0xffffff && input.focused, show(white));
    assert_false(input.minimized || input.close_requested);
    xdotool("key", "alt+F4");
    assert_eventually(input.close_requested, poll_window());
}

// GLFW asks what the desktop can do only when it starts, so this must open the first window.
static void a_window_fills_the_screen_and_comes_back(void **state) {
    const dio_rgba white = {1, 1, 1, 1};
    open_on_a_desktop();
    assert_ok(dio_window_set_fullscreen(window, true));
    assert_eventually(screen_pixel(0, 0) == 0xffffff && screen_pixel(639, 479) == 0xffffff, show(white));
    assert_true(input.fullscreen && input.width == 640 && input.height == 480);
    assert_ok(dio_window_set_fullscreen(window, false));
    assert_eventually(input.width == 160 && input.height == 120 && !input.fullscreen, show(white));
}

// It goes three times as far as the screen is wide.
static void a_locked_pointer_moves_without_end(void **state) {
    open_on_a_desktop();
    xdotool("mousemove", "320", "240");
    assert_eventually(input.hovered && input.pointer.x > 0, poll_window());
    dio_vec2 before = input.pointer, moved = {0, 0};
    assert_ok(dio_window_set_pointer_locked(window, true));
    poll_window();
    for (int i = 0; i < 10; i++) {
        xdotool("mousemove_relative", "--", "200", "-3", "getmouselocation");
        poll_window();
        moved = (dio_vec2){moved.x + input.motion.x, moved.y + input.motion.y};
    }
    assert_true(input.pointer_locked && input.pointer.x == before.x && input.pointer.y == before.y);
    assert_near(moved.x, 2000, 0);
    assert_near(moved.y, -30, 0);
    assert_ok(dio_window_set_pointer_locked(window, false));
    poll_window();
    xdotool("mousemove_relative", "5", "0", "getmouselocation");
    poll_window();
    assert_false(input.pointer_locked);
    assert_near(input.pointer.x, before.x + 5, 0);
    assert_near(input.motion.x, 5, 0);
}

static void the_native_handle_is_the_servers_window(void **state) {
    open_window(dio_window_defaults());
    dio_native_window native;
    assert_ok(dio_window_get_native(window, &native));
    assert_true(native.system == DIO_SYSTEM_XLIB && native.display);
    assert_string_equal(glfwGetWindowTitle(native.glfw_window), "under test");
    char id[32];
    (void)snprintf(id, sizeof id, "%llu", (unsigned long long)native.window_id);
    xdotool("getwindowname", id);
    assert_true(log_has("xdotool", "under test"));
}

// No tool plugs in a gamepad, so this takes the place of GLFW's function.
static GLFWgamepadstate plugged;
static int plugged_slot = -1;

int glfwGetGamepadState(int jid, GLFWgamepadstate *state) {
    *state = plugged;
    return jid == plugged_slot;
}

static void a_gamepad_has_a_dead_zone_and_tells_presses(void **state) {
    open_window(dio_window_defaults());
    dio_gamepad pad = dio_gamepad_defaults();
    pad.dead_zone = 0.2f;
    plugged =
        (GLFWgamepadstate){.buttons[GLFW_GAMEPAD_BUTTON_DPAD_LEFT] = 1, .axes = {0.36f, -0.48f, 0.1f, 0.1f, -1, 0.5f}};
    plugged_slot = 2;
    assert_ok(dio_gamepad_poll(window, 0, &pad));
    assert_false(pad.connected || pad.left_stick.x != 0);
    assert_ok(dio_gamepad_poll(window, DIO_ANY_GAMEPAD, &pad));
    assert_near(pad.left_stick.x, 0.3, 1e-6); // 0.6 from the centre is half way from the dead zone to the rim
    assert_near(pad.left_stick.y, 0.4, 1e-6);
    assert_true(pad.connected && pad.right_stick.x == 0 && pad.left_trigger == 0 && pad.right_trigger == 0.75f);
    uint8_t expected[DIO_GAMEPAD_BUTTONS] = {0};
    const uint8_t states[] = {DIO_HELD | DIO_PRESSED, DIO_HELD, DIO_RELEASED, 0};
    for (size_t i = 0; i < sizeof states; i++) {
        expected[DIO_GAMEPAD_LEFT] = expected[DIO_GAMEPAD_RIGHT_TRIGGER] = states[i];
        assert_memory_equal(pad.buttons, expected, sizeof expected);
        if (i == 1) plugged_slot = -1;
        assert_ok(dio_gamepad_poll(window, 2, &pad));
    }
    assert_fails(dio_gamepad_poll(window, DIO_MAX_GAMEPADS, &pad), DIO_ARGUMENT, "slot");
    pad.dead_zone = 1;
    assert_fails(dio_gamepad_poll(window, 0, &pad), DIO_ARGUMENT, "dead_zone");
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
GPU_TEST_MAIN(WINDOW_TEST(without_a_display_there_is_an_error), WINDOW_TEST(a_window_fills_the_screen_and_comes_back),
              WINDOW_TEST(frames_reach_the_screen_and_follow_a_resize),
              WINDOW_TEST(a_window_can_have_depth_samples_and_srgb), WINDOW_TEST(a_drag_between_two_polls_is_not_lost),
              WINDOW_TEST(keys_and_text_are_reported_once), WINDOW_TEST(mistakes_are_errors),
              WINDOW_TEST(a_window_may_close_under_a_frame), WINDOW_TEST(a_window_may_outlive_its_device),
              WINDOW_TEST(dropped_files_and_wide_characters_last_until_the_next_poll),
              WINDOW_TEST(the_native_handle_is_the_servers_window),
              WINDOW_TEST(a_gamepad_has_a_dead_zone_and_tells_presses), WINDOW_TEST(a_locked_pointer_moves_without_end),
              WINDOW_TEST(a_desktop_can_minimize_restore_and_close_it))
