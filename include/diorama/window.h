// A native window that shows a target, and its pointer and keys. Link diorama::window. Layer: window.
//
// Windows belong to the program's main thread. An application that has a window of its own (SDL, Qt) needs none of
// this: see dio_target_from_window.
#ifndef DIORAMA_WINDOW_H
#define DIORAMA_WINDOW_H

#include <diorama/target.h>

DIO_HANDLE_TYPE(dio_window);

typedef struct dio_window_options {
    size_t struct_size;
    const char *title;             // UTF-8; "Diorama"
    uint32_t width, height;        // 1280 x 720, up to 16384. A dense screen multiplies them by its scale
    dio_present_mode present_mode; // VSYNC; dio_target_set_present_mode changes it
    dio_format depth_format;       // NONE
    uint32_t samples;              // 1 or 4
    dio_rgba clear_color;          // opaque black
    bool srgb;                     // false: colours are shown as written. True encodes what shaders write
    bool resizable;                // true
    bool reserved[2];
} dio_window_options;
DIO_DEFAULTS(dio_window_options, dio_window);

// Opens a window on X11, Wayland, Windows or macOS; docs/platforms.md says how each was checked. The device is ready.
// Fails with DIO_WINDOW_UNAVAILABLE if there is no display, and with DIO_UNSUPPORTED if the adapter cannot present on
// it.
DIO_API dio_status dio_window_create(dio_gpu gpu, const dio_window_options *options, dio_window *out);

// Submitting a frame that draws to it shows that frame. Each poll gives it the window's size in pixels. Null for a
// handle that is not live; raises no error.
DIO_API dio_target dio_window_target(dio_window window);

// The title is copied.
DIO_API dio_status dio_window_set_title(dio_window window, const char *title);

// Asks for a size, in the units of the options. The desktop may refuse, and a later poll tells.
DIO_API dio_status dio_window_set_size(dio_window window, uint32_t width, uint32_t height);

// Minimises or restores it, as far as the desktop allows.
DIO_API dio_status dio_window_set_minimized(dio_window window, bool minimized);

// Fills the screen that it is on, at that screen's own resolution, or goes back to the size that it had. A browser
// grants it just after a key or a click, or else at the next click. dio_input says when it has happened.
DIO_API dio_status dio_window_set_fullscreen(dio_window window, bool fullscreen);

// Hides the pointer and keeps it in the window, so that `motion` has no edge: for looking round with the mouse. The
// lock lapses while the window lacks the focus. In a browser, Escape also ends it, and the next click takes it again.
DIO_API dio_status dio_window_set_pointer_locked(dio_window window, bool locked);

// Says whether the user is in a text field of yours. A browser then adds input methods, pasting and any keyboard on the
// screen to dio_input's `text`. A native window has its input method at all times.
DIO_API dio_status dio_window_set_typing(dio_window window, bool typing);

// For other libraries. The first three are as in dio_swapchain_options, and in a browser all are 0 but `system`. The
// layout is frozen.
typedef struct dio_native_window {
    void *display, *window;
    uint64_t window_id;
    void *glfw_window; // a GLFWwindow, whose user pointer and callbacks are Diorama's
    dio_window_system system;
    uint32_t reserved;
} dio_native_window;

// The handles last as long as the window.
DIO_API dio_status dio_window_get_native(dio_window window, dio_native_window *out);

// Closes the window and destroys its target. An open frame that drew to it still runs, unshown.
DIO_API void dio_window_destroy(dio_window window);

// ---- Input ----

// Keys go by their places on a US keyboard. One that prints is its character, with letters in capitals: 'W', '1', ' '.
// The pointer's buttons count as keys.
typedef enum dio_key {
    DIO_BUTTON_LEFT,
    DIO_BUTTON_RIGHT,
    DIO_BUTTON_MIDDLE,
    DIO_KEY_SHIFT = 8, // these four stand for the key on either side
    DIO_KEY_CONTROL,
    DIO_KEY_ALT,
    DIO_KEY_SUPER,
    DIO_KEY_ESCAPE = 128,
    DIO_KEY_ENTER,
    DIO_KEY_TAB,
    DIO_KEY_BACKSPACE,
    DIO_KEY_INSERT,
    DIO_KEY_DELETE,
    DIO_KEY_RIGHT,
    DIO_KEY_LEFT,
    DIO_KEY_DOWN,
    DIO_KEY_UP,
    DIO_KEY_PAGE_UP,
    DIO_KEY_PAGE_DOWN,
    DIO_KEY_HOME,
    DIO_KEY_END,
    DIO_KEY_F1 = 160, // up to DIO_KEY_F1 + 24
    DIO_KEY_COUNT = 256,
} dio_key;

// Flags. A tap between two polls is both PRESSED and RELEASED.
typedef enum dio_key_state {
    DIO_HELD = 1,
    DIO_PRESSED = 2,
    DIO_RELEASED = 4,
    DIO_REPEATED = 8, // the keyboard's auto-repeat fired
} dio_key_state;

// The window's state, and what has happened since the poll before. Positions are in the target's pixels, from its top
// left. Pointers last until the window's next poll.
typedef struct dio_input {
    size_t struct_size;
    const char *text;                 // what was typed, in UTF-8 and the user's own layout; never NULL
    const char *const *dropped_files; // the paths that were dropped on the window
    size_t dropped_file_count;
    uint32_t width, height; // of the target
    float scale;            // of the screen: 1, or more where pixels are dense
    dio_vec2 pointer;       // it may leave the window during a drag, and stands still while it is locked
    dio_vec2 motion;
    dio_vec2 drag[3];     // the motion while each button was held: drag[DIO_BUTTON_LEFT]
    dio_vec2 wheel;       // notches; y is positive away from the user
    bool close_requested; // it stays open until it is destroyed
    bool resized;
    bool needs_redraw; // it is new, resized or uncovered: for programs that draw only on change
    bool minimized;    // frames still run, but are not shown
    bool focused;
    bool hovered;
    bool pointer_locked;
    bool fullscreen;
    bool reserved[4];
    uint8_t keys[DIO_KEY_COUNT]; // dio_key_state flags
} dio_input;
DIO_DEFAULTS(dio_input, dio_input);

// Takes the window's events, and fills `out`, which starts from dio_input_defaults(). Call it once a frame, before
// drawing to the target. While the window is minimised it waits up to 50 ms, so that a loop does not spin.
DIO_API dio_status dio_window_poll(dio_window window, dio_input *out);

// The same, but first sleeps until there is an event or `seconds` have passed, which may be INFINITY.
DIO_API dio_status dio_window_wait(dio_window window, double seconds, dio_input *out);

// Whether a key has any of these dio_key_state flags. False for NULL, or a number that is no key.
static inline bool dio_key_is(const dio_input *input, int key, uint32_t states) {
    return input && key >= 0 && key < DIO_KEY_COUNT && (input->keys[key] & states) != 0;
}

// Whether it is down now.
static inline bool dio_key_held(const dio_input *input, int key) {
    return dio_key_is(input, key, DIO_HELD);
}

// Whether it has gone down since the poll before.
static inline bool dio_key_pressed(const dio_input *input, int key) {
    return dio_key_is(input, key, DIO_PRESSED);
}

#endif
