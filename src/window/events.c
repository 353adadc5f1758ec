#include "window/events.h"

#include "base/error.h"

#include <string.h>

static dio_events *events_of(GLFWwindow *window) {
    return glfwGetWindowUserPointer(window);
}

// ---- Keys ----

static void note_key(GLFWwindow *window, int key, int action) {
    uint8_t *state = &events_of(window)->gathered.keys[key];
    if (action == GLFW_REPEAT) *state |= DIO_REPEATED;
    if (action == GLFW_PRESS) *state |= DIO_HELD | DIO_PRESSED;
    if (action == GLFW_RELEASE) *state = (uint8_t)((*state & ~DIO_HELD) | DIO_RELEASED);
}

// -1 for a key that has no number of ours.
static int translate_key(int key) {
    if (key >= GLFW_KEY_SPACE && key <= GLFW_KEY_GRAVE_ACCENT) return key;
    if (key >= GLFW_KEY_ESCAPE && key <= GLFW_KEY_END) return DIO_KEY_ESCAPE + (key - GLFW_KEY_ESCAPE);
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F25) return DIO_KEY_F1 + (key - GLFW_KEY_F1);
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9) return '0' + (key - GLFW_KEY_KP_0);
    return key == GLFW_KEY_KP_ENTER ? DIO_KEY_ENTER : -1;
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    if (key >= GLFW_KEY_LEFT_SHIFT && key <= GLFW_KEY_RIGHT_SUPER) {
        int side = GLFW_KEY_RIGHT_SHIFT - GLFW_KEY_LEFT_SHIFT, modifier = (key - GLFW_KEY_LEFT_SHIFT) % side;
        int twin = key < GLFW_KEY_RIGHT_SHIFT ? key + side : key - side;
        if (glfwGetKey(window, twin) != GLFW_PRESS) note_key(window, DIO_KEY_SHIFT + modifier, action);
    } else if (translate_key(key) >= 0) {
        note_key(window, translate_key(key), action);
    }
}

// Appends the character as UTF-8. More than the buffer holds in one frame is not typing, and is dropped.
static void on_character(GLFWwindow *window, unsigned int code) {
    dio_event_strings *strings = &events_of(window)->gathering;
    size_t used = strlen(strings->text), more = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    if (used + more + 1 >= sizeof strings->text) return;
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    char *out = strings->text + used;
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more--) *out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    *out = 0;
}

// ---- The pointer ----

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    (void)modifiers;
    if (button <= GLFW_MOUSE_BUTTON_MIDDLE) note_key(window, DIO_BUTTON_LEFT + button, action);
}

static void add_to(dio_vec2 *sum, dio_vec2 step) {
    *sum = (dio_vec2){sum->x + step.x, sum->y + step.y};
}

static void on_motion(GLFWwindow *window, double x, double y) {
    dio_events *events = events_of(window);
    dio_input *input = &events->gathered;
    dio_vec2 step = {(float)(x - events->x), (float)(y - events->y)};
    events->x = x, events->y = y;
    if (!events->is_locked) input->pointer = (dio_vec2){(float)x, (float)y};
    if (events->knows_pointer) {
        add_to(&input->motion, step);
        for (int button = DIO_BUTTON_LEFT; button <= DIO_BUTTON_MIDDLE; button++) {
            if (dio_key_held(input, button)) add_to(&input->drag[button], step);
        }
    }
    events->knows_pointer = true;
}

// Raw motion is free of the desktop's acceleration, so the same move of the hand always turns the view as far.
void dio_events_lock_pointer(dio_events *events, GLFWwindow *window, bool locked) {
    if (locked == events->is_locked) return;
    events->is_locked = locked;
    glfwSetInputMode(window, GLFW_CURSOR, locked ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    if (glfwRawMouseMotionSupported()) glfwSetInputMode(window, GLFW_RAW_MOUSE_MOTION, locked);
    glfwGetCursorPos(window, &events->x, &events->y);
    events->knows_pointer = true;
}

static void on_enter(GLFWwindow *window, int entered) {
    dio_events *events = events_of(window);
    const uint8_t *keys = events->gathered.keys;
    events->gathered.hovered = entered;
    // Coming back at another edge is no motion.
    bool is_dragging = (keys[DIO_BUTTON_LEFT] | keys[DIO_BUTTON_RIGHT] | keys[DIO_BUTTON_MIDDLE]) & DIO_HELD;
    if (!entered && !is_dragging && !events->is_locked) events->knows_pointer = false;
}

static void on_wheel(GLFWwindow *window, double x, double y) {
    add_to(&events_of(window)->gathered.wheel, (dio_vec2){(float)x, (float)y});
}

// ---- The window ----

static void on_drop(GLFWwindow *window, int count, const char **paths) {
    dio_event_strings *strings = &events_of(window)->gathering;
    for (int i = 0; i < count; i++) {
        const char *path = dio_arena_string(&strings->arena, paths[i], strlen(paths[i]));
        dio_status status = path ? dio_array_push(&strings->files, path) : DIO_OUT_OF_MEMORY;
        if (status) return; // the message callback has heard why
    }
}

static void on_close(GLFWwindow *window) {
    events_of(window)->gathered.close_requested = true;
}

static void on_refresh(GLFWwindow *window) {
    events_of(window)->gathered.needs_redraw = true;
}

static void on_focus(GLFWwindow *window, int focused) {
    events_of(window)->gathered.focused = focused;
}

static void on_minimize(GLFWwindow *window, int minimized) {
    events_of(window)->gathered.minimized = minimized;
}

void dio_events_listen(dio_events *events, GLFWwindow *window) {
    events->gathered = dio_input_defaults();
    events->gathered.needs_redraw = true;
    glfwSetWindowUserPointer(window, events);
    glfwSetKeyCallback(window, on_key);
    glfwSetCharCallback(window, on_character);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetCursorPosCallback(window, on_motion);
    glfwSetCursorEnterCallback(window, on_enter);
    glfwSetScrollCallback(window, on_wheel);
    glfwSetDropCallback(window, on_drop);
    glfwSetWindowCloseCallback(window, on_close);
    glfwSetWindowRefreshCallback(window, on_refresh);
    glfwSetWindowFocusCallback(window, on_focus);
    glfwSetWindowIconifyCallback(window, on_minimize);
}

static void free_strings(dio_event_strings *strings) {
    dio_free((void *)strings->files.items);
    dio_arena_free(&strings->arena);
}

dio_input dio_events_take(dio_events *events) {
    free_strings(&events->reported);
    events->reported = events->gathering;
    events->gathering = (dio_event_strings){0};
    dio_input taken = events->gathered, *next = &events->gathered;
    taken.pointer_locked = events->is_locked && taken.focused;
    taken.text = events->reported.text;
    taken.dropped_files = events->reported.files.items;
    taken.dropped_file_count = events->reported.files.count;

    *next = dio_input_defaults();
    next->pointer = taken.pointer;
    next->minimized = taken.minimized;
    next->focused = taken.focused;
    next->hovered = taken.hovered;
    for (size_t key = 0; key < DIO_KEY_COUNT; key++) next->keys[key] = taken.keys[key] & DIO_HELD;
    return taken;
}

void dio_events_free(dio_events *events) {
    free_strings(&events->gathering);
    free_strings(&events->reported);
}
