// Root motion: how far a clip has carried its placement, and the pose that is left when that is taken out.
#pragma once

#include "model/clips/clip.h"

// A turn about the placement's +Y, and then a move. Zeroed, it stays put.
typedef struct root_step {
    dio_dvec3 move;
    double turn;
} root_step;

// Finds the root's tracks and its space. Fails with DIO_SPATIAL_SINGULAR if an ancestor has no size.
dio_status dio_root_prepare(clip_data *clip, const model_data *model);

// Takes the motion out of a value that one of the root's two tracks has given.
void dio_root_hold_in_place(const clip_root *root, const clip_track *track, double value[4]);

// The step from one time to another, in the placement's space at the first. A clip that loops goes on from where it
// has ended.
root_step dio_root_step(const clip_data *clip, double from, double to, bool loops);
