// Gamepads, in one layout whatever their make. Link diorama::window. Layer: window.
//
//     dio_gamepad pad = dio_gamepad_defaults();
//     while (!dio_window_poll(window, &input) && !dio_gamepad_poll(window, DIO_ANY_GAMEPAD, &pad)) {
//         walk(pad.left_stick);
//         if (pad.buttons[DIO_GAMEPAD_SOUTH] & DIO_PRESSED) jump();
//     }
#ifndef DIORAMA_GAMEPAD_H
#define DIORAMA_GAMEPAD_H

#include <diorama/window.h>

#define DIO_MAX_GAMEPADS 16
// In place of a slot: the first that has a gamepad.
#define DIO_ANY_GAMEPAD UINT32_MAX

// In the order of the W3C's standard gamepad. The first four go by their places: SOUTH is A on an Xbox's, and the cross
// on a PlayStation's.
typedef enum dio_gamepad_button {
    DIO_GAMEPAD_SOUTH,
    DIO_GAMEPAD_EAST,
    DIO_GAMEPAD_WEST,
    DIO_GAMEPAD_NORTH,
    DIO_GAMEPAD_LEFT_BUMPER,
    DIO_GAMEPAD_RIGHT_BUMPER,
    DIO_GAMEPAD_LEFT_TRIGGER, // a trigger is held while it is more than half way down
    DIO_GAMEPAD_RIGHT_TRIGGER,
    DIO_GAMEPAD_BACK,
    DIO_GAMEPAD_START,
    DIO_GAMEPAD_LEFT_STICK,
    DIO_GAMEPAD_RIGHT_STICK,
    DIO_GAMEPAD_UP,
    DIO_GAMEPAD_DOWN,
    DIO_GAMEPAD_LEFT,
    DIO_GAMEPAD_RIGHT,
    DIO_GAMEPAD_HOME,
    DIO_GAMEPAD_BUTTONS = 27, // the length of dio_gamepad.buttons; the rest are reserved
} dio_gamepad_button;

// Keep one for each player from frame to frame: a poll compares with what it holds to tell presses and releases.
typedef struct dio_gamepad {
    size_t struct_size;
    // 0.15; yours to set, from 0 to below 1. A stick this near its centre reads as 0, and rises smoothly from there.
    float dead_zone;
    dio_vec2 left_stick, right_stick;     // of length up to 1; x is positive to the right, and y away from the player
    float left_trigger, right_trigger;    // from 0 to 1
    uint8_t buttons[DIO_GAMEPAD_BUTTONS]; // dio_key_state flags
    bool connected;                       // if not, it is at rest
} dio_gamepad;
DIO_DEFAULTS(dio_gamepad, dio_gamepad);

// Updates `pad`, after the window's own poll. A gamepad keeps its slot, which is below DIO_MAX_GAMEPADS, for as long as
// it is connected. One whose layout the system does not know is left out, and a browser shows one only after the user
// has pressed a button on it.
DIO_API dio_status dio_gamepad_poll(dio_window window, uint32_t slot, dio_gamepad *pad);

#endif
