#include "window/gamepad.h"

#include "base/error.h"
#include "base/options.h"
#include "window/options.h"

#include <math.h>

DIO_DEFINE_DEFAULTS(dio_gamepad, dio_gamepad, connected, .dead_zone = 0.15F);

// The dead zone is round, so that a stick does not cling to its axes.
static dio_vec2 read_stick(const float axes[2], float dead_zone) {
    float length = hypotf(axes[0], axes[1]);
    if (!(length > dead_zone)) return (dio_vec2){0, 0};
    float scale = (fminf(length, 1) - dead_zone) / (1 - dead_zone) / length;
    return (dio_vec2){axes[0] * scale, -axes[1] * scale};
}

dio_status dio_gamepad_poll(dio_window window, uint32_t slot, dio_gamepad *pad) {
    if (!dio_handle_get(&dio_window_kind, window.id, "window")) return DIO_HANDLE;
    DIO_REQUIRE(pad);
    dio_gamepad now = dio_gamepad_defaults();
    DIO_TRY(dio_read_options(&now, pad, "pad"));
    if (!(now.dead_zone >= 0 && now.dead_zone < 1))
        return dio_fail(DIO_ARGUMENT, "pad.dead_zone", "must be from 0 to below 1");
    if (slot >= DIO_MAX_GAMEPADS && slot != DIO_ANY_GAMEPAD)
        return dio_fail(DIO_ARGUMENT, "slot", "is %u, and there are %d", slot, DIO_MAX_GAMEPADS);
    dio_raw_gamepad raw = {0};
    now.connected = false;
    for (uint32_t i = 0; i < DIO_MAX_GAMEPADS && !now.connected; i++)
        now.connected = (slot == i || slot == DIO_ANY_GAMEPAD) && dio_read_raw_gamepad(i, &raw);
    now.left_stick = read_stick(raw.axes, now.dead_zone);
    now.right_stick = read_stick(raw.axes + 2, now.dead_zone);
    now.left_trigger = raw.buttons[DIO_GAMEPAD_LEFT_TRIGGER];
    now.right_trigger = raw.buttons[DIO_GAMEPAD_RIGHT_TRIGGER];
    for (size_t i = 0; i < RAW_GAMEPAD_BUTTONS; i++) {
        bool was_held = now.buttons[i] & DIO_HELD, is_held = raw.buttons[i] > 0.5F;
        now.buttons[i] = is_held ? DIO_HELD : 0;
        if (is_held != was_held) now.buttons[i] |= is_held ? DIO_PRESSED : DIO_RELEASED;
    }
    return dio_write_result(pad, &now, "pad");
}
