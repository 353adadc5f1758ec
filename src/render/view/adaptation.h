// The CPU's part in an exposure that adapts. The GPU meters each picture and keeps the true exposure
// (passes/exposure.h). The CPU hears of it a few renders later, and never waits. What it has heard is the view's
// exposure, which sets the light scale, and the GPU multiplies the picture by the small gain that is left over.
#pragma once

#include "render/view/history.h"

#include <diorama/readback.h>
#include <diorama/renderer.h>

// Starts zeroed. Stops are powers of two, by which the scene's own exposure is multiplied.
typedef struct dio_adaptation {
    float stops;
    float stops_of_slots[2];       // at the renders that wrote the history's slots
    float least_stops, most_stops; // the scene's limits, and one so that a place with no light stays dark
    bool is_known;                 // the GPU has been heard from
    dio_readback readback;         // of a gain
    float stops_of_readback;
} dio_adaptation;

// The view's own. `brightest` is a rough radiance of what its lights could show, or 0. NULL after raising an error.
dio_adaptation *dio_advance_adaptation(dio_view_history *history, const dio_scene *scene, float brightest, bool is_cut);

// Begins to read the gain of the view's last render, unless one is still being read.
dio_status dio_read_gain_back(dio_adaptation *adaptation, const dio_view_history *history, dio_texture gain);
