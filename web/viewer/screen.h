// The page's canvas: putting the viewer's picture on it, and steering the viewer by its input.
#pragma once

#include <diorama/draw.h>
#include <diorama/viewer.h>
#include <diorama/window.h>

typedef struct screen {
    dio_gpu gpu;
    dio_window window;
    dio_draw present;
} screen;

// The picture has straight alpha, as it is saved, and may be smaller than the canvas.
dio_status screen_open(dio_gpu gpu, dio_target picture, screen *out);

dio_status screen_present(const screen *self);

dio_status steer_by_input(dio_viewer viewer, const dio_input *input);
