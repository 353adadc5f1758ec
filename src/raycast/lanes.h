// Four floats at once, in the compiler's own vector types: a node's four boxes, or a leaf's four triangles.
#pragma once

#include "base/compiler.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

enum { LANES = 4 };

typedef float lanes DIO_VECTOR(16);
typedef int32_t lane_mask DIO_VECTOR(16); // a comparison gives -1 where it holds

static inline lanes in_all_lanes(float value) {
    return (lanes){value, value, value, value};
}

// The first two give `b` where `a` is NaN. The third has a bit for each lane where the comparison held.
#ifdef __SSE2__

static inline lanes least(lanes a, lanes b) {
    return _mm_min_ps(a, b);
}

static inline lanes most(lanes a, lanes b) {
    return _mm_max_ps(a, b);
}

static inline uint32_t bits_of(lane_mask mask) {
    return (uint32_t)_mm_movemask_ps((lanes)mask);
}

#else

static inline lanes least(lanes a, lanes b) {
    return (lanes)(((lane_mask)a & (a < b)) | ((lane_mask)b & ~(a < b)));
}

static inline lanes most(lanes a, lanes b) {
    return (lanes)(((lane_mask)a & (a > b)) | ((lane_mask)b & ~(a > b)));
}

static inline uint32_t bits_of(lane_mask mask) {
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}

#endif
