// What the renderer needs to know of a world matrix.
#pragma once

#include "base/macros.h"
#include "base/vector.h"

// -1 for a matrix that mirrors, otherwise 1.
static inline float dio_handedness(const dio_mat4 *matrix) {
    const float *m = matrix->m; // in double, since the cube of a small scale underflows
    double determinant = m[0] * ((double)m[5] * m[10] - (double)m[6] * m[9]) -
                         m[4] * ((double)m[1] * m[10] - (double)m[2] * m[9]) +
                         m[8] * ((double)m[1] * m[6] - (double)m[2] * m[5]);
    return determinant < 0 ? -1 : 1;
}

static inline float dio_largest_squared_scale(const dio_mat4 *matrix) {
    float largest = 0;
    for (size_t i = 0; i < 3; i++) {
        float squared = dio_dot3(dio_column3(matrix, i), dio_column3(matrix, i));
        largest = DIO_MAX(largest, squared);
    }
    return largest;
}

static inline bool dio_is_finite_affine(const dio_mat4 *matrix) {
    const float *m = matrix->m;
    return dio_all_finite(m, 16) && m[3] == 0 && m[7] == 0 && m[11] == 0 && m[15] == 1;
}
