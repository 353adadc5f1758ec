#include "base/error.h"
#include "base/options.h"
#include "window/events.h"
#include "window/options.h"

#include <math.h>
#include <stdlib.h>

static const double minimized_wait = 0.05, longest_wait = 86400; // seconds

typedef struct window_state {
    GLFWwindow *native;
    dio_gpu gpu;
    dio_target target;
    dio_events events;
    dio_native_window handles;
    bool was_minimized;
    int x, y, width, height; // to go back to from the full screen
} window_state;

static dio_status fail_in_glfw(const char *action) {
    const char *reason = NULL;
    glfwGetError(&reason);
    return dio_fail(DIO_WINDOW_UNAVAILABLE, "", "cannot %s: %s", action, reason ? reason : "no reason was given");
}

static dio_status open_native(window_state *state, const dio_window_options *options) {
    // GLFW then stays up: the application may use it too, and drivers hold its display until their device goes.
    if (!glfwInit()) return fail_in_glfw("reach a display");
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHint(GLFW_RESIZABLE, options->resizable);
    state->native = glfwCreateWindow((int)options->width, (int)options->height, options->title, NULL, NULL);
    glfwDefaultWindowHints();
    if (!state->native) return fail_in_glfw("open a window");
    dio_events_listen(&state->events, state->native);
    state->events.gathered.focused = glfwGetWindowAttrib(state->native, GLFW_FOCUSED);
    return DIO_OK;
}

static dio_status create_target(window_state *state, const dio_window_options *options) {
    dio_swapchain_options swapchain = dio_swapchain_for_window(options);
    DIO_TRY(dio_window_describe(state->native, &swapchain));
    state->handles = (dio_native_window){swapchain.display, swapchain.window, swapchain.window_id,
                                         state->native,     swapchain.system, 0};
    int width = 0, height = 0;
    glfwGetFramebufferSize(state->native, &width, &height);
    return dio_target_from_window(state->gpu, (uint32_t)DIO_MAX(width, 1), (uint32_t)DIO_MAX(height, 1), &swapchain,
                                  &state->target);
}

static dio_status open_window(window_state *state, const dio_window_options *options) {
    DIO_TRY(open_native(state, options));
    return create_target(state, options);
}

// Drivers that are built without Wayland still reach its desktops through Xwayland.
static dio_status open_on_best_system(window_state *state, const dio_window_options *options) {
    bool glfw_is_running = glfwGetPlatform(); // then it may have windows, which starting it again would close
    if (glfw_is_running || !getenv("DISPLAY") || !glfwPlatformSupported(GLFW_PLATFORM_X11)) {
        return open_window(state, options);
    }
    dio_mute_errors();
    dio_status status = open_window(state, options);
    dio_unmute_errors();
    if (!status) return DIO_OK;
    glfwTerminate();
    state->native = NULL;
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    status = open_window(state, options);
    glfwInitHint(GLFW_PLATFORM, GLFW_ANY_PLATFORM);
    return status;
}

static void release(window_state *state) {
    if (state->target.id) {
        // The swapchain must be gone before its window. A device that is dead or lost has nothing left to wait for.
        dio_saved_error earlier;
        dio_save_error(&earlier);
        dio_mute_errors();
        dio_target_destroy(state->target);
        (void)dio_gpu_wait(state->gpu);
        dio_unmute_errors();
        (void)dio_restore_error(&earlier);
    }
    if (state->native) glfwDestroyWindow(state->native);
    dio_events_free(&state->events);
    dio_free(state);
}

dio_status dio_window_create(dio_gpu gpu, const dio_window_options *given, dio_window *out) {
    DIO_REQUIRE(out);
    dio_window_options options;
    DIO_TRY(dio_read_window_options(given, &options));
    dio_gpu_info info = dio_gpu_info_defaults();
    DIO_TRY(dio_gpu_get_info(gpu, &info));
    window_state *state = dio_allocate(1, sizeof *state);
    if (!state) return DIO_OUT_OF_MEMORY;
    state->gpu = gpu;
    dio_status status = open_on_best_system(state, &options);
    if (!status) status = dio_handle_create(&dio_window_kind, state, &out->id);
    if (status) release(state);
    return status;
}

void dio_window_destroy(dio_window window) {
    window_state *state = dio_handle_destroy(&dio_window_kind, window.id);
    if (state) release(state);
}

dio_target dio_window_target(dio_window window) {
    const window_state *state = dio_handle_find(&dio_window_kind, window.id);
    return state ? state->target : (dio_target){0};
}

dio_status dio_window_set_title(dio_window window, const char *title) {
    const window_state *state = dio_handle_get(&dio_window_kind, window.id, "window");
    if (!state) return DIO_HANDLE;
    DIO_REQUIRE(title);
    glfwSetWindowTitle(state->native, title);
    return DIO_OK;
}

// Pixels for each of GLFW's screen coordinates: the screen's scale on Wayland and macOS, and 1 on X11 and Windows.
static float pixel_ratio(GLFWwindow *native, int pixel_width) {
    int width = 0;
    glfwGetWindowSize(native, &width, NULL);
    return width > 0 && pixel_width > 0 ? (float)pixel_width / (float)width : 1;
}

dio_status dio_window_set_size(dio_window window, uint32_t width, uint32_t height) {
    window_state *state = dio_handle_get(&dio_window_kind, window.id, "window");
    if (!state) return DIO_HANDLE;
    DIO_TRY(dio_check_window_size(width, height));
    int pixel_width = 0;
    float scale = 1;
    glfwGetFramebufferSize(state->native, &pixel_width, NULL);
    glfwGetWindowContentScale(state->native, &scale, NULL);
    scale /= pixel_ratio(state->native, pixel_width);
    state->width = (int)fmaxf(roundf((float)width * scale), 1);
    state->height = (int)fmaxf(roundf((float)height * scale), 1);
    // On the full screen, GLFW would change the video mode.
    if (!glfwGetWindowMonitor(state->native)) glfwSetWindowSize(state->native, state->width, state->height);
    return DIO_OK;
}

dio_status dio_window_set_minimized(dio_window window, bool minimized) {
    const window_state *state = dio_handle_get(&dio_window_kind, window.id, "window");
    if (!state) return DIO_HANDLE;
    (minimized ? glfwIconifyWindow : glfwRestoreWindow)(state->native);
    return DIO_OK;
}

// The one that has the window's centre. Wayland tells no positions, and gets the primary one.
static GLFWmonitor *monitor_of(const window_state *state) {
    int count = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count && glfwGetPlatform() != GLFW_PLATFORM_WAYLAND; i++) {
        int left = 0, top = 0;
        glfwGetMonitorPos(monitors[i], &left, &top);
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        int x = state->x + state->width / 2 - left, y = state->y + state->height / 2 - top;
        if (mode && x >= 0 && x < mode->width && y >= 0 && y < mode->height) return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

dio_status dio_window_set_fullscreen(dio_window window, bool fullscreen) {
    window_state *state = dio_handle_get(&dio_window_kind, window.id, "window");
    if (!state) return DIO_HANDLE;
    if (fullscreen == (glfwGetWindowMonitor(state->native) != NULL)) return DIO_OK;
    if (!fullscreen) {
        glfwSetWindowMonitor(state->native, NULL, state->x, state->y, state->width, state->height, GLFW_DONT_CARE);
        return DIO_OK;
    }
    glfwGetWindowPos(state->native, &state->x, &state->y);
    glfwGetWindowSize(state->native, &state->width, &state->height);
    GLFWmonitor *monitor = monitor_of(state);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (!mode) return fail_in_glfw("find a screen");
    glfwSetWindowMonitor(state->native, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    return DIO_OK;
}

dio_status dio_window_set_pointer_locked(dio_window window, bool locked) {
    window_state *state = dio_handle_get(&dio_window_kind, window.id, "window");
    if (!state) return DIO_HANDLE;
    dio_events_lock_pointer(&state->events, state->native, locked);
    return DIO_OK;
}

// GLFW keeps the system's input method on.
dio_status dio_window_set_typing(dio_window window, bool typing) {
    (void)typing;
    return dio_handle_get(&dio_window_kind, window.id, "window") ? DIO_OK : DIO_HANDLE;
}

dio_status dio_window_get_native(dio_window window, dio_native_window *out) {
    const window_state *state = dio_handle_get(&dio_window_kind, window.id, "window");
    if (!state) return DIO_HANDLE;
    DIO_REQUIRE(out);
    *out = state->handles;
    return DIO_OK;
}

// ---- Polling ----

static void scale_positions(dio_input *input, float ratio) {
    dio_vec2 *positions[] = {&input->pointer, &input->motion, &input->drag[0], &input->drag[1], &input->drag[2]};
    for (size_t i = 0; i < DIO_COUNT_OF(positions); i++) {
        *positions[i] = (dio_vec2){positions[i]->x * ratio, positions[i]->y * ratio};
    }
}

static dio_status report(window_state *state, dio_input *out) {
    int width = 0, height = 0;
    glfwGetFramebufferSize(state->native, &width, &height);
    bool minimized = state->events.gathered.minimized || width <= 0 || height <= 0;
    dio_target_info before = dio_target_info_defaults();
    DIO_TRY(dio_target_get_info(state->target, &before));
    bool resized = !minimized && (before.width != (uint32_t)width || before.height != (uint32_t)height);
    if (resized || minimized != state->was_minimized) {
        DIO_TRY(dio_target_resize(state->target, minimized ? 0 : (uint32_t)width, minimized ? 0 : (uint32_t)height));
    }
    dio_input input = dio_events_take(&state->events);
    input.width = resized ? (uint32_t)width : before.width;
    input.height = resized ? (uint32_t)height : before.height;
    input.resized = resized;
    input.needs_redraw |= resized || (state->was_minimized && !minimized);
    input.minimized = state->was_minimized = minimized;
    input.fullscreen = glfwGetWindowMonitor(state->native);
    glfwGetWindowContentScale(state->native, &input.scale, NULL);
    scale_positions(&input, pixel_ratio(state->native, width));
    return dio_write_result(out, &input, "out");
}

dio_status dio_window_wait(dio_window window, double seconds, dio_input *out) {
    window_state *state = dio_handle_get(&dio_window_kind, window.id, "window");
    if (!state) return DIO_HANDLE;
    DIO_TRY(dio_check_poll(seconds, out));
    if (state->was_minimized) seconds = fmax(seconds, minimized_wait);
    if (seconds > 0 && !state->events.gathered.needs_redraw) {
        glfwWaitEventsTimeout(fmin(seconds, longest_wait));
    } else {
        glfwPollEvents();
    }
    return report(state, out);
}

dio_status dio_window_poll(dio_window window, dio_input *out) {
    return dio_window_wait(window, 0, out);
}
