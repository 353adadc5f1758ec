// Poses that callers give as 16 doubles, column-major.
#pragma once

#include "base/precise.h"

#include <diorama/model.h>

// A rotation that was written with three decimals is this far from one.
#define DIO_POSE_TOLERANCE 2e-3

static inline dio_affine dio_affine_of_pose(const double m[16]) {
    return (dio_affine){{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}}};
}

static inline void dio_pose_of_affine(const dio_affine *affine, double out[16]) {
    for (size_t i = 0; i < 16; i++) out[i] = i % 4 < 3 ? affine->c[i / 4][i % 4] : i == 15;
}

// What is wrong with a pose, as a message; NULL if it only moves, turns, scales and mirrors.
const char *dio_pose_flaw(const double m[16], dio_status *out_status);

// Of a pose that has no flaw.
dio_dtransform dio_transform_of_pose(const double m[16]);
