// Shows in a viewer those outputs that the renderer has no debug view for: albedo and ids.
#pragma once

#include "studio/studio.h"

// Starts zeroed.
typedef struct dio_false_color {
    dio_target values;
    dio_draw paint;
    uint32_t output; // what those two were made for, or 0
} dio_false_color;

// Renders DIO_SHOT_ALBEDO or DIO_SHOT_ID of the scene, and paints it into `picture`.
dio_status dio_false_color_draw(dio_false_color *self, const dio_studio_state *studio, dio_scene *scene,
                                dio_shot_output output, dio_target picture);

void dio_false_color_release(dio_false_color *self);
