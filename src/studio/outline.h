// Framing. A model's outline, seen along one direction, is how far it reaches sideways at each depth. That is all that
// placing the eye needs, and it takes the same memory for any number of vertices and poses.
#pragma once

#include "studio/camera.h"

enum { DIO_OUTLINE_SLICES = 512 };

// Empty while low[0] > high[0].
typedef struct dio_outline_slice {
    double low[2], high[2]; // to the right and up
} dio_outline_slice;

// Lengths are from the centre of `reach`, in units of its radius.
typedef struct dio_outline {
    dio_ball reach;                               // holds everything that will be added
    dio_outline_slice slices[DIO_OUTLINE_SLICES]; // from depth -1 to 1
} dio_outline;

void dio_outline_begin(dio_outline *outline, dio_ball reach);

// `point` is to the right, up and forward.
void dio_outline_add(dio_outline *outline, const double point[3]);

// Moves the eye to where the outline, taken along the view's axes, fills that fraction of the picture's width or
// height. The camera faces the target; with an automatic one, the outline is centred.
void dio_outline_frame(const dio_outline *outline, double fill, dio_dvec3 target, dio_shot_view *view);
