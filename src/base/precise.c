#include "base/precise.h"

#include "base/error.h"

// The least double that rounds to an infinite float.
static const double FLOAT_OVERFLOW = 0x1.ffffffp127;

static bool fits_float(const double *numbers, size_t count) {
    bool fits = true;
    for (size_t i = 0; i < count; i++) fits &= fabs(numbers[i]) < FLOAT_OVERFLOW;
    return fits;
}

static dio_status check_fit(dio_status status, const char *path, const double *numbers, size_t count) {
    if (fits_float(numbers, count)) return DIO_OK;
    return dio_fail_with_fix(status, path, "Use less extreme positions, scales or planes.",
                             "the result is too large for float");
}

static dio_mat4 narrow_matrix(const dio_dmat4 *matrix) {
    dio_mat4 narrow;
    for (size_t i = 0; i < 16; i++) narrow.m[i] = (float)matrix->m[i];
    return narrow;
}

dio_dmat4 dio_widen_matrix(const dio_mat4 *matrix) {
    dio_dmat4 wide;
    for (size_t i = 0; i < 16; i++) wide.m[i] = matrix->m[i];
    return wide;
}

dio_status dio_store_matrix(dio_status status, const char *path, const dio_dmat4 *matrix, dio_mat4 *out) {
    DIO_TRY(check_fit(status, path, matrix->m, 16));
    *out = narrow_matrix(matrix);
    return DIO_OK;
}

dio_status dio_store_vector(dio_status status, const char *path, dio_dvec3 vector, dio_vec3 *out) {
    DIO_TRY(check_fit(status, path, (const double[]){vector.x, vector.y, vector.z}, 3));
    *out = dio_narrow3(vector);
    return DIO_OK;
}

dio_dmat4 dio_dmultiply(const dio_dmat4 *a, const dio_dmat4 *b) {
    dio_dmat4 product;
    for (size_t column = 0; column < 16; column += 4) {
        const double *v = &b->m[column];
        for (size_t row = 0; row < 4; row++) {
            const double *m = &a->m[row];
            product.m[column + row] = m[0] * v[0] + m[4] * v[1] + m[8] * v[2] + m[12] * v[3];
        }
    }
    return product;
}

dio_dvec3 dio_dapply(const dio_dmat4 *matrix, dio_dvec3 v, double w) {
    dio_dvec3 sum = dio_dadd(dio_dscale(dio_dcolumn(matrix, 0), v.x), dio_dscale(dio_dcolumn(matrix, 1), v.y));
    sum = dio_dadd(sum, dio_dscale(dio_dcolumn(matrix, 2), v.z));
    return dio_dadd(sum, dio_dscale(dio_dcolumn(matrix, 3), w));
}

static dio_status check_inverse(const char *path, double determinant, const dio_dmat4 *inverse) {
    if (determinant == 0) return dio_fail(DIO_SPATIAL_SINGULAR, path, "has no inverse: its determinant is zero");
    if (!fits_float(inverse->m, 16)) return dio_fail(DIO_SPATIAL_SINGULAR, path, "its inverse is too large for float");
    return DIO_OK;
}

// The rows of a 3x3 inverse are the cross products of the columns, over the determinant.
dio_status dio_dinvert_affine(const char *path, const dio_mat4 *matrix, dio_dmat4 *out) {
    dio_dmat4 wide = dio_widen_matrix(matrix);
    dio_dvec3 a = dio_dcolumn(&wide, 0), b = dio_dcolumn(&wide, 1), c = dio_dcolumn(&wide, 2);
    dio_dvec3 rows[3] = {dio_dcross(b, c), dio_dcross(c, a), dio_dcross(a, b)};
    double determinant = dio_ddot(a, rows[0]);
    *out = (dio_dmat4){.m[15] = 1};
    for (size_t i = 0; i < 3 && determinant != 0; i++) {
        dio_dvec3 row = dio_dscale(rows[i], 1 / determinant);
        out->m[i] = row.x;
        out->m[4 + i] = row.y;
        out->m[8 + i] = row.z;
        out->m[12 + i] = -dio_ddot(row, dio_dcolumn(&wide, 3));
    }
    return check_inverse(path, determinant, out);
}

static double cofactor(const dio_mat4 *matrix, size_t column, size_t row) {
    dio_dvec3 kept[3];
    for (size_t i = 0; i < 3; i++) {
        const float *v = &matrix->m[4 * (i + (i >= column))];
        kept[i] = (dio_dvec3){v[row < 1 ? 1 : 0], v[row < 2 ? 2 : 1], v[row < 3 ? 3 : 2]};
    }
    double minor = dio_ddot(kept[0], dio_dcross(kept[1], kept[2]));
    return (column + row) % 2 ? -minor : minor;
}

// Cramer's rule.
dio_status dio_dinvert(const char *path, const dio_mat4 *matrix, dio_dmat4 *out) {
    for (size_t i = 0; i < 16; i++) out->m[i] = cofactor(matrix, i % 4, i / 4);
    double determinant = 0;
    for (size_t row = 0; row < 4; row++) determinant += matrix->m[row] * out->m[row * 4];
    for (size_t i = 0; i < 16 && determinant != 0; i++) out->m[i] /= determinant;
    return check_inverse(path, determinant, out);
}

dio_dmat4 dio_matrix_of_axes(const dio_axes *axes, dio_dvec3 translation) {
    dio_dvec3 x = axes->axis[0], y = axes->axis[1], z = axes->axis[2], t = translation;
    return (dio_dmat4){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, t.x, t.y, t.z, 1}};
}

dio_mat4 dio_compose_precisely(const dio_transform *transform) {
    dio_axes axes = dio_axes_of_quaternion(transform->quaternion);
    axes.axis[0] = dio_dscale(axes.axis[0], transform->scale.x);
    axes.axis[1] = dio_dscale(axes.axis[1], transform->scale.y);
    axes.axis[2] = dio_dscale(axes.axis[2], transform->scale.z);
    dio_dmat4 matrix = dio_matrix_of_axes(&axes, dio_widen3(transform->position));
    return narrow_matrix(&matrix);
}

static dio_quat normalize_and_narrow(dio_dquat q) {
    double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (dio_quat){(float)(q.x / length), (float)(q.y / length), (float)(q.z / length), (float)(q.w / length)};
}

dio_quat dio_unit_quaternion(dio_quat quaternion) {
    return normalize_and_narrow((dio_dquat){quaternion.x, quaternion.y, quaternion.z, quaternion.w});
}

// Shoemake, "Animating rotation with quaternion curves" (1985). Dividing by the squared length normalises.
dio_axes dio_axes_of_quaternion(dio_quat quaternion) {
    double x = quaternion.x, y = quaternion.y, z = quaternion.z, w = quaternion.w;
    double s = 2 / (x * x + y * y + z * z + w * w);
    return (dio_axes){{{1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)},
                       {s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)},
                       {s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)}}};
}

// Shepperd, "Quaternion from rotation matrix" (1978). Each candidate is the quaternion times four of one of its own
// components, so the one made from the largest component loses least to rounding.
dio_quat dio_quaternion_of_axes(const dio_axes *axes) {
    dio_dvec3 x = axes->axis[0], y = axes->axis[1], z = axes->axis[2];
    dio_dquat candidates[4] = {
        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
        {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
    };
    double sizes[4] = {candidates[0].w, candidates[1].x, candidates[2].y, candidates[3].z};
    size_t best = 0;
    for (size_t i = 1; i < 4; i++) best = sizes[i] > sizes[best] ? i : best;
    return normalize_and_narrow(candidates[best]);
}

dio_axes dio_axes_facing(dio_dvec3 back, dio_dvec3 up) {
    // Crossing before normalising keeps an `up` that is exactly along the line of sight from leaving rounding noise.
    dio_dvec3 right = dio_dcross(up, back);
    if (dio_dis_zero(right)) right = dio_dcross((dio_dvec3){0, 1, 0}, back);
    if (dio_dis_zero(right)) right = (dio_dvec3){1, 0, 0};
    dio_dvec3 z = dio_dnormalize(back);
    dio_dvec3 y = dio_dnormalize(dio_dcross(z, dio_dnormalize(right)));
    return (dio_axes){{dio_dcross(y, z), y, z}};
}
