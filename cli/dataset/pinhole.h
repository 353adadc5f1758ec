// A view that has been drawn, in the terms of computer vision.
#pragma once

#include "text.h"

#include <diorama/studio.h>

// In pixels from the picture's top left corner, so the first pixel's centre is (0.5, 0.5).
typedef struct intrinsics {
    double fx, fy, cx, cy;
} intrinsics;

intrinsics intrinsics_of(const dio_shot_view *view);

// The first three rows of an affine matrix.
typedef struct affine {
    double m[3][4];
} affine;

// With OpenGL's axes: +Y is up, and the camera looks along -Z.
affine camera_to_world(const dio_shot_view *view);
affine world_to_camera(const dio_shot_view *view);

// Turns a matrix that leads into OpenGL's camera axes into one that leads into OpenCV's: +Y down, looking along +Z.
affine to_opencv(affine to_camera);

dio_dvec3 transform_point(const affine *matrix, dio_dvec3 point);

affine affine_of_columns(const double columns[16]);

// All four rows.
json_t *json_rows(affine matrix);
json_t *json_numbers(const double *numbers, size_t count);
// Of x, y, width and height.
json_t *json_box(const int32_t box[4]);
