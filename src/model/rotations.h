// Quaternions in double precision, as arrays of x, y, z and w, which is how animations hold them.
#pragma once

#include "base/precise.h"

typedef struct model_rotation {
    double q[4];
} model_rotation;

static inline model_rotation rotation_of(dio_quat q) {
    return (model_rotation){{q.x, q.y, q.z, q.w}};
}

static inline model_rotation rotation_about(dio_dvec3 unit_axis, double angle) {
    dio_dvec3 v = dio_dscale(unit_axis, sin(angle / 2));
    return (model_rotation){{v.x, v.y, v.z, cos(angle / 2)}};
}

// First `b`, and then `a`.
static inline model_rotation rotation_product(const double a[4], const double b[4]) {
    dio_dvec3 u = dio_dvec3_of(a), v = dio_dvec3_of(b);
    dio_dvec3 axis = dio_dadd(dio_dadd(dio_dscale(v, a[3]), dio_dscale(u, b[3])), dio_dcross(u, v));
    return (model_rotation){{axis.x, axis.y, axis.z, a[3] * b[3] - dio_ddot(u, v)}};
}

static inline model_rotation rotation_inverse(const double q[4]) {
    return (model_rotation){{-q[0], -q[1], -q[2], q[3]}};
}

static inline dio_dvec3 apply_affine(const dio_affine *a, dio_dvec3 v, double w) {
    dio_dvec3 sum = dio_dadd(dio_dscale(dio_dvec3_of(a->c[0]), v.x), dio_dscale(dio_dvec3_of(a->c[1]), v.y));
    return dio_dadd(dio_dadd(sum, dio_dscale(dio_dvec3_of(a->c[2]), v.z)), dio_dscale(dio_dvec3_of(a->c[3]), w));
}

// The rotation `q` of the space that `to_inner` starts from, as the space that it leads to sees it. Its axis goes
// through the matrix, and a mirror makes it turn the other way.
static inline model_rotation rotation_in_space(const double q[4], const dio_affine *to_inner) {
    dio_dvec3 axis = dio_dnormalize(apply_affine(to_inner, dio_dvec3_of(q), 0));
    axis = dio_dscale(axis, copysign(dio_norm3(q), dio_affine_determinant(to_inner)));
    return (model_rotation){{axis.x, axis.y, axis.z, q[3]}};
}
