// GLFW knows most makes of gamepad from SDL's database of layouts.
#include "base/macros.h"
#include "window/gamepad.h"
#include "window/glfw.h"

bool dio_read_raw_gamepad(uint32_t slot, dio_raw_gamepad *out) {
    static const dio_gamepad_button ours[] = {
        [GLFW_GAMEPAD_BUTTON_A] = DIO_GAMEPAD_SOUTH,
        [GLFW_GAMEPAD_BUTTON_B] = DIO_GAMEPAD_EAST,
        [GLFW_GAMEPAD_BUTTON_X] = DIO_GAMEPAD_WEST,
        [GLFW_GAMEPAD_BUTTON_Y] = DIO_GAMEPAD_NORTH,
        [GLFW_GAMEPAD_BUTTON_LEFT_BUMPER] = DIO_GAMEPAD_LEFT_BUMPER,
        [GLFW_GAMEPAD_BUTTON_RIGHT_BUMPER] = DIO_GAMEPAD_RIGHT_BUMPER,
        [GLFW_GAMEPAD_BUTTON_BACK] = DIO_GAMEPAD_BACK,
        [GLFW_GAMEPAD_BUTTON_START] = DIO_GAMEPAD_START,
        [GLFW_GAMEPAD_BUTTON_GUIDE] = DIO_GAMEPAD_HOME,
        [GLFW_GAMEPAD_BUTTON_LEFT_THUMB] = DIO_GAMEPAD_LEFT_STICK,
        [GLFW_GAMEPAD_BUTTON_RIGHT_THUMB] = DIO_GAMEPAD_RIGHT_STICK,
        [GLFW_GAMEPAD_BUTTON_DPAD_UP] = DIO_GAMEPAD_UP,
        [GLFW_GAMEPAD_BUTTON_DPAD_RIGHT] = DIO_GAMEPAD_RIGHT,
        [GLFW_GAMEPAD_BUTTON_DPAD_DOWN] = DIO_GAMEPAD_DOWN,
        [GLFW_GAMEPAD_BUTTON_DPAD_LEFT] = DIO_GAMEPAD_LEFT,
    };
    GLFWgamepadstate state;
    if (!glfwGetGamepadState(GLFW_JOYSTICK_1 + (int)slot, &state)) return false;
    for (size_t i = 0; i < DIO_COUNT_OF(ours); i++) out->buttons[ours[i]] = state.buttons[i] == GLFW_PRESS ? 1 : 0;
    for (size_t i = 0; i < DIO_COUNT_OF(out->axes); i++) out->axes[i] = state.axes[GLFW_GAMEPAD_AXIS_LEFT_X + i];
    out->buttons[DIO_GAMEPAD_LEFT_TRIGGER] = (state.axes[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER] + 1) / 2;
    out->buttons[DIO_GAMEPAD_RIGHT_TRIGGER] = (state.axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] + 1) / 2;
    return true;
}
