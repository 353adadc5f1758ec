// The window, and what it shows: the picture over a backdrop, the words, and an animation's progress. The picture is
// the viewer's own target, so changing the words costs no rendering.
#pragma once

#include "options/settings.h"
#include "view/overlay.h"

#include <diorama/frame.h>
#include <diorama/window.h>

typedef struct screen {
    dio_gpu gpu;
    dio_window window;
    dio_draw compose;
    dio_canvas canvas;
    overlay words; // as they are on the canvas
} screen;

// The picture is premultiplied, and of any size. Call screen_close whether or not this succeeds, and before the device
// is destroyed.
bool screen_open(dio_gpu gpu, extent size, dio_target picture, screen *out);
void screen_close(screen *display);

// Presents a frame if `must`, or if the words have changed. `progress` is from 0 to 1, or negative for no bar.
bool screen_show(screen *display, const overlay *words, double progress, bool must);
