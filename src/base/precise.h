// The library's maths in double precision, unvalidated. It serves positions too far from the origin for float, and
// single calls whose inputs may be extreme: no product of a few floats overflows or vanishes in double, which is why a
// scale of 1e-20 inverts and a quaternion of length 1e-30 normalises.
#pragma once

#include <diorama/types.h>

#include <float.h>
#include <math.h>

typedef struct dio_dquat {
    double x, y, z, w;
} dio_dquat;

typedef struct dio_dmat4 {
    double m[16];
} dio_dmat4;

// The X, Y and Z axes of a space.
typedef struct dio_axes {
    dio_dvec3 axis[3];
} dio_axes;

// ---- Vectors ----

static inline dio_dvec3 dio_widen3(dio_vec3 v) {
    return (dio_dvec3){v.x, v.y, v.z};
}

static inline dio_vec3 dio_narrow3(dio_dvec3 v) {
    return (dio_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline dio_dvec3 dio_dadd(dio_dvec3 a, dio_dvec3 b) {
    return (dio_dvec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline dio_dvec3 dio_dsub(dio_dvec3 a, dio_dvec3 b) {
    return (dio_dvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline dio_dvec3 dio_dscale(dio_dvec3 v, double factor) {
    return (dio_dvec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline double dio_ddot(dio_dvec3 a, dio_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dio_dvec3 dio_dcross(dio_dvec3 a, dio_dvec3 b) {
    return (dio_dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double dio_dlength(dio_dvec3 v) {
    return sqrt(dio_ddot(v, v));
}

static inline bool dio_dis_zero(dio_dvec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

// Zero stays zero.
static inline dio_dvec3 dio_dnormalize(dio_dvec3 v) {
    double length = dio_dlength(v);
    return length > 0 ? (dio_dvec3){v.x / length, v.y / length, v.z / length} : v;
}

// Rodrigues' formula, about an axis of unit length.
static inline dio_dvec3 dio_drotate(dio_dvec3 v, dio_dvec3 axis, double angle) {
    dio_dvec3 turned = dio_dadd(dio_dscale(v, cos(angle)), dio_dscale(dio_dcross(axis, v), sin(angle)));
    return dio_dadd(turned, dio_dscale(axis, dio_ddot(axis, v) * (1 - cos(angle))));
}

// ---- Matrices and rotations ----

static inline dio_dvec3 dio_dcolumn(const dio_dmat4 *matrix, size_t column) {
    return (dio_dvec3){matrix->m[column * 4], matrix->m[column * 4 + 1], matrix->m[column * 4 + 2]};
}

dio_dmat4 dio_widen_matrix(const dio_mat4 *matrix);

// Rounds a result to `out`, or raises `status` and leaves `out` alone if it is too large for float.
dio_status dio_store_matrix(dio_status status, const char *path, const dio_dmat4 *matrix, dio_mat4 *out);
dio_status dio_store_vector(dio_status status, const char *path, dio_dvec3 vector, dio_vec3 *out);

dio_dmat4 dio_dmultiply(const dio_dmat4 *a, const dio_dmat4 *b);

// The first three rows of matrix * (v, w).
dio_dvec3 dio_dapply(const dio_dmat4 *matrix, dio_dvec3 v, double w);

// Raise DIO_SPATIAL_SINGULAR if there is no inverse, or none that fits in float.
dio_status dio_dinvert_affine(const char *path, const dio_mat4 *matrix, dio_dmat4 *out);
dio_status dio_dinvert(const char *path, const dio_mat4 *matrix, dio_dmat4 *out);

dio_dmat4 dio_matrix_of_axes(const dio_axes *axes, dio_dvec3 translation);

// Finite for any finite transform whose quaternion is not zero.
dio_mat4 dio_compose_precisely(const dio_transform *transform);

// The quaternion is not zero.
dio_quat dio_unit_quaternion(dio_quat quaternion);
dio_axes dio_axes_of_quaternion(dio_quat quaternion);

// The axes are orthonormal and right-handed.
dio_quat dio_quaternion_of_axes(const dio_axes *axes);

// Orthonormal axes with Z along `back`, which is not zero, and Y as near to `up` as it can be.
dio_axes dio_axes_facing(dio_dvec3 back, dio_dvec3 up);

// ---- Affine transforms ----

// Four columns of three rows; the last is the translation.
typedef struct dio_affine {
    double c[4][3];
} dio_affine;

static const dio_affine dio_affine_identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};

static const double dio_zero3[3] = {0, 0, 0};

static inline double dio_norm3(const double v[3]) {
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

// The quaternion may have any length; one of zero does not rotate.
static inline dio_affine dio_affine_compose(const double position[3], const double quaternion[4],
                                            const double scale[3]) {
    double x = quaternion[0], y = quaternion[1], z = quaternion[2], w = quaternion[3];
    double norm = x * x + y * y + z * z + w * w, k = norm > 1e-300 ? 2 / norm : 0;
    return (dio_affine){{
        {(1 - k * (y * y + z * z)) * scale[0], k * (x * y + z * w) * scale[0], k * (x * z - y * w) * scale[0]},
        {k * (x * y - z * w) * scale[1], (1 - k * (x * x + z * z)) * scale[1], k * (y * z + x * w) * scale[1]},
        {k * (x * z + y * w) * scale[2], k * (y * z - x * w) * scale[2], (1 - k * (x * x + y * y)) * scale[2]},
        {position[0], position[1], position[2]},
    }};
}

static inline dio_affine dio_affine_multiply(const dio_affine *a, const dio_affine *b) {
    dio_affine product;
    for (int column = 0; column < 4; column++) {
        const double *v = b->c[column];
        for (int row = 0; row < 3; row++) {
            product.c[column][row] = a->c[0][row] * v[0] + a->c[1][row] * v[1] + a->c[2][row] * v[2];
        }
    }
    for (int row = 0; row < 3; row++) product.c[3][row] += a->c[3][row];
    return product;
}

static inline dio_affine dio_affine_of_matrix(const dio_mat4 *matrix) {
    const float *m = matrix->m;
    return (dio_affine){{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}}};
}

// The float matrix that is relative to `origin`.
static inline dio_mat4 dio_affine_to_matrix(const dio_affine *a, const double origin[3]) {
    const double *x = a->c[0], *y = a->c[1], *z = a->c[2], *p = a->c[3];
    return (dio_mat4){{(float)x[0], (float)x[1], (float)x[2], 0, (float)y[0], (float)y[1], (float)y[2], 0, (float)z[0],
                       (float)z[1], (float)z[2], 0, (float)(p[0] - origin[0]), (float)(p[1] - origin[1]),
                       (float)(p[2] - origin[2]), 1}};
}

static inline double dio_affine_determinant(const dio_affine *a) {
    const double *x = a->c[0], *y = a->c[1], *z = a->c[2];
    return x[0] * (y[1] * z[2] - y[2] * z[1]) - x[1] * (y[0] * z[2] - y[2] * z[0]) + x[2] * (y[0] * z[1] - y[1] * z[0]);
}

// Cramer's rule. False if there is no inverse.
static inline bool dio_affine_invert(const dio_affine *a, dio_affine *out) {
    double determinant = dio_affine_determinant(a);
    if (!isfinite(1 / determinant)) return false;
    for (int row = 0; row < 3; row++) {
        const double *u = a->c[(row + 1) % 3], *v = a->c[(row + 2) % 3];
        dio_dvec3 cofactors = dio_dcross((dio_dvec3){u[0], u[1], u[2]}, (dio_dvec3){v[0], v[1], v[2]});
        dio_dvec3 r = dio_dscale(cofactors, 1 / determinant);
        out->c[0][row] = r.x, out->c[1][row] = r.y, out->c[2][row] = r.z;
        out->c[3][row] = -dio_ddot(r, (dio_dvec3){a->c[3][0], a->c[3][1], a->c[3][2]});
    }
    return true;
}

static inline double dio_affine_largest_scale(const dio_affine *a) {
    return fmax(dio_norm3(a->c[0]), fmax(dio_norm3(a->c[1]), dio_norm3(a->c[2])));
}

static inline dio_dvec3 dio_dvec3_of(const double v[3]) {
    return (dio_dvec3){v[0], v[1], v[2]};
}

// Rounds to float, but never to infinity.
static inline float dio_saturate(double value) {
    return (float)(value > FLT_MAX ? FLT_MAX : value < -FLT_MAX ? -FLT_MAX : value);
}

static inline dio_vec3 dio_saturate3(const double v[3]) {
    return (dio_vec3){dio_saturate(v[0]), dio_saturate(v[1]), dio_saturate(v[2])};
}

// One with no length, or too much, does not rotate.
static inline dio_quat dio_quaternion_of(const double q[4]) {
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (!(length > 1e-150 && length < INFINITY)) return (dio_quat){0, 0, 0, 1};
    double k = 1 / length;
    return (dio_quat){(float)(q[0] * k), (float)(q[1] * k), (float)(q[2] * k), (float)(q[3] * k)};
}

static inline bool dio_affine_fits_float(const dio_affine *a) {
    double sum = 0;
    for (int column = 0; column < 4; column++)
        sum += fabs(a->c[column][0]) + fabs(a->c[column][1]) + fabs(a->c[column][2]);
    return sum < FLT_MAX / 4; // which leaves room to subtract an origin
}
