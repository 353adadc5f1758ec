// Single transforms and matrices.
#include <diorama/transform.h>

#include "base/error.h"
#include "base/precise.h"
#include "scene/checks.h"

dio_quat dio_quat_from_euler(dio_vec3 rotation) {
    dio_dvec3 half = dio_dscale(dio_widen3(rotation), 0.5);
    double sx = sin(half.x), cx = cos(half.x), sy = sin(half.y), cy = cos(half.y), sz = sin(half.z), cz = cos(half.z);
    dio_dquat xy = {sx * cy, cx * sy, sx * sy, cx * cy}; // about X, times about Y; then times about Z
    return (dio_quat){(float)(xy.x * cz + xy.y * sz), (float)(xy.y * cz - xy.x * sz), (float)(xy.z * cz + xy.w * sz),
                      (float)(xy.w * cz - xy.z * sz)};
}

dio_quat dio_quat_facing(dio_vec3 direction, dio_vec3 up) {
    if (dio_dis_zero(dio_widen3(direction))) return (dio_quat){0, 0, 0, 1};
    dio_axes axes = dio_axes_facing(dio_widen3(direction), dio_widen3(up));
    return dio_quaternion_of_axes(&axes);
}

double dio_deg_to_rad(double degrees) {
    return degrees * DIO_PI / 180;
}

dio_status dio_transform_set(dio_transform *transform, const dio_transform_values *values) {
    DIO_REQUIRE(transform);
    DIO_REQUIRE(values);
    dio_transform staged = *transform;
    if (values->position) {
        DIO_TRY(dio_check_finite(DIO_SCENE_VALUE, "position", values->position, 3));
        staged.position = *values->position;
    }
    if (values->quaternion) {
        DIO_TRY(dio_check_quaternion(DIO_SCENE_VALUE, "quaternion", values->quaternion));
        staged.quaternion = dio_unit_quaternion(*values->quaternion);
    } else if (values->rotation) {
        DIO_TRY(dio_check_finite(DIO_SCENE_VALUE, "rotation", values->rotation, 3));
        staged.quaternion = dio_quat_from_euler(*values->rotation);
    }
    if (values->scale) {
        DIO_TRY(dio_check_finite(DIO_SCENE_VALUE, "scale", values->scale, 3));
        staged.scale = *values->scale;
    }
    *transform = staged;
    return DIO_OK;
}

dio_status dio_compose_matrix(const dio_transform *transform, dio_mat4 *out) {
    DIO_REQUIRE(transform);
    DIO_REQUIRE(out);
    DIO_TRY(dio_check_finite(DIO_SCENE_VALUE, "transform.position", &transform->position, 3));
    DIO_TRY(dio_check_quaternion(DIO_SCENE_VALUE, "transform.quaternion", &transform->quaternion));
    DIO_TRY(dio_check_finite(DIO_SCENE_VALUE, "transform.scale", &transform->scale, 3));
    *out = dio_compose_precisely(transform);
    return DIO_OK;
}

static dio_status store_product(const dio_dmat4 *a, const dio_mat4 *b, dio_mat4 *out) {
    dio_dmat4 right = dio_widen_matrix(b), product = dio_dmultiply(a, &right);
    return dio_store_matrix(DIO_SCENE_VALUE, "out", &product, out);
}

dio_status dio_multiply_matrices(const dio_mat4 *a, const dio_mat4 *b, dio_mat4 *out) {
    DIO_REQUIRE(a);
    DIO_REQUIRE(b);
    DIO_REQUIRE(out);
    DIO_TRY(dio_check_finite(DIO_SCENE_VALUE, "a", a, 16));
    DIO_TRY(dio_check_finite(DIO_SCENE_VALUE, "b", b, 16));
    dio_dmat4 left = dio_widen_matrix(a);
    return store_product(&left, b, out);
}

dio_status dio_invert_affine(const dio_mat4 *matrix, dio_mat4 *out) {
    DIO_REQUIRE(matrix);
    DIO_REQUIRE(out);
    DIO_TRY(dio_check_affine(DIO_SCENE_VALUE, "matrix", matrix));
    dio_dmat4 inverse;
    DIO_TRY(dio_dinvert_affine("matrix", matrix, &inverse));
    return dio_store_matrix(DIO_SPATIAL_SINGULAR, "matrix", &inverse, out);
}

dio_status dio_invert_matrix(const dio_mat4 *matrix, dio_mat4 *out) {
    DIO_REQUIRE(matrix);
    DIO_REQUIRE(out);
    DIO_TRY(dio_check_finite(DIO_SCENE_VALUE, "matrix", matrix, 16));
    dio_dmat4 inverse;
    DIO_TRY(dio_dinvert("matrix", matrix, &inverse));
    return dio_store_matrix(DIO_SPATIAL_SINGULAR, "matrix", &inverse, out);
}

dio_status dio_local_from_world(const dio_mat4 *parent_world, const dio_mat4 *world, dio_mat4 *out) {
    DIO_REQUIRE(parent_world);
    DIO_REQUIRE(world);
    DIO_REQUIRE(out);
    DIO_TRY(dio_check_affine(DIO_SCENE_VALUE, "parent_world", parent_world));
    DIO_TRY(dio_check_affine(DIO_SCENE_VALUE, "world", world));
    dio_dmat4 inverse;
    DIO_TRY(dio_dinvert_affine("parent_world", parent_world, &inverse));
    return store_product(&inverse, world, out);
}

// Well above the rounding that a long chain of float products leaves, and well below what can be seen.
static const double MOST_SHEAR = 1e-4;

static dio_status check_no_shear(const dio_axes *unit) {
    for (size_t i = 0; i < 3; i++) {
        double cosine = dio_ddot(unit->axis[i], unit->axis[(i + 1) % 3]);
        if (fabs(cosine) > MOST_SHEAR) {
            return dio_fail(DIO_SPATIAL_SHEAR, "matrix", "is sheared: axes %zu and %zu meet at a cosine of %.3g", i,
                            (i + 1) % 3, cosine);
        }
    }
    return DIO_OK;
}

// The rotation whose axes are the given unit vectors, where any of them may be zero and so free to choose.
static dio_quat rotation_along(const dio_axes *unit) {
    size_t first = 0;
    while (first < 3 && dio_dis_zero(unit->axis[first])) first++;
    if (first == 3) return (dio_quat){0, 0, 0, 1};
    size_t second = (first + 1) % 3, third = (first + 2) % 3;
    dio_dvec3 up = unit->axis[third];
    if (dio_dis_zero(up)) up = dio_dcross(unit->axis[first], unit->axis[second]);
    dio_axes facing = dio_axes_facing(unit->axis[first], up), axes;
    axes.axis[first] = facing.axis[2];
    axes.axis[second] = facing.axis[0];
    axes.axis[third] = facing.axis[1];
    return dio_quaternion_of_axes(&axes);
}

dio_status dio_decompose_matrix(const dio_mat4 *matrix, dio_transform *out) {
    DIO_REQUIRE(matrix);
    DIO_REQUIRE(out);
    DIO_TRY(dio_check_affine(DIO_SCENE_VALUE, "matrix", matrix));
    dio_dmat4 wide = dio_widen_matrix(matrix);
    dio_dvec3 x = dio_dcolumn(&wide, 0), y = dio_dcolumn(&wide, 1), z = dio_dcolumn(&wide, 2);
    double mirror = dio_ddot(x, dio_dcross(y, z)) < 0 ? -1 : 1;
    dio_axes unit = {{dio_dscale(dio_dnormalize(x), mirror), dio_dnormalize(y), dio_dnormalize(z)}};
    DIO_TRY(check_no_shear(&unit));
    dio_transform parts = {.position = dio_narrow3(dio_dcolumn(&wide, 3)), .quaternion = rotation_along(&unit)};
    dio_dvec3 scale = {dio_dlength(x) * mirror, dio_dlength(y), dio_dlength(z)};
    DIO_TRY(dio_store_vector(DIO_SCENE_VALUE, "out.scale", scale, &parts.scale));
    *out = parts;
    return DIO_OK;
}
