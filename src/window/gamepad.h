// What gamepad.c needs of the system: glfw_gamepad.c, or the browser's glue.
#pragma once

#include <diorama/gamepad.h>

enum { RAW_GAMEPAD_BUTTONS = DIO_GAMEPAD_HOME + 1 };

// As the W3C's standard gamepad has it.
typedef struct dio_raw_gamepad {
    float axes[4];                      // x and y of the left stick and of the right one, with y towards the player
    float buttons[RAW_GAMEPAD_BUTTONS]; // from 0 to 1
} dio_raw_gamepad;

// False if the slot has no gamepad.
bool dio_read_raw_gamepad(uint32_t slot, dio_raw_gamepad *out);
