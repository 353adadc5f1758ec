// View and projection matrices.
#include "base/precise.h"
#include "scene/camera_checks.h"
#include "scene/checks.h"

// The inverse of a rotation followed by a translation.
static dio_dmat4 view_of(const dio_axes *axes, dio_dvec3 eye) {
    dio_dvec3 x = axes->axis[0], y = axes->axis[1], z = axes->axis[2];
    dio_axes transposed = {{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}};
    return dio_matrix_of_axes(&transposed, (dio_dvec3){-dio_ddot(x, eye), -dio_ddot(y, eye), -dio_ddot(z, eye)});
}

dio_status dio_view_matrices(const dio_pose *pose, const dio_mat4 *projection, dio_camera_matrices *out) {
    DIO_REQUIRE(pose);
    DIO_REQUIRE(projection);
    DIO_REQUIRE(out);
    DIO_TRY(dio_check_finite(DIO_CAMERA_VALUE, "pose.position", &pose->position, 3));
    DIO_TRY(dio_check_quaternion(DIO_CAMERA_VALUE, "pose.quaternion", &pose->quaternion));
    DIO_TRY(dio_check_finite(DIO_CAMERA_VALUE, "projection", projection, 16));
    dio_axes axes = dio_axes_of_quaternion(pose->quaternion);
    dio_dmat4 view = view_of(&axes, dio_widen3(pose->position));
    dio_camera_matrices staged;
    DIO_TRY(dio_store_matrix(DIO_CAMERA_VALUE, "out.view", &view, &staged.view));
    // From the rounded view, so that the two results agree as dio_multiply_matrices would have them.
    dio_dmat4 left = dio_widen_matrix(projection), right = dio_widen_matrix(&staged.view);
    dio_dmat4 product = dio_dmultiply(&left, &right);
    DIO_TRY(dio_store_matrix(DIO_CAMERA_VALUE, "out.view_projection", &product, &staged.view_projection));
    *out = staged;
    return DIO_OK;
}

dio_status dio_look_at(dio_vec3 eye, dio_vec3 target, dio_vec3 up, dio_mat4 *out) {
    DIO_REQUIRE(out);
    DIO_TRY(dio_check_finite(DIO_CAMERA_VALUE, "eye", &eye, 3));
    DIO_TRY(dio_check_finite(DIO_CAMERA_VALUE, "target", &target, 3));
    DIO_TRY(dio_check_finite(DIO_CAMERA_VALUE, "up", &up, 3));
    dio_dvec3 back = dio_dsub(dio_widen3(eye), dio_widen3(target));
    if (dio_dis_zero(back)) {
        return dio_fail_with_fix(DIO_CAMERA_VALUE, "target", "Move the eye or the target.", "is where the eye is");
    }
    dio_axes axes = dio_axes_facing(back, dio_widen3(up));
    dio_dmat4 view = view_of(&axes, dio_widen3(eye));
    return dio_store_matrix(DIO_CAMERA_VALUE, "out", &view, out);
}

static dio_status store_perspective(const dio_lens *lens, double aspect, dio_depth_range range, dio_mat4 *out) {
    DIO_REQUIRE(out);
    DIO_TRY(dio_camera_positive("aspect", aspect));
    dio_depth_ends depth;
    DIO_TRY(dio_read_depth_range("range", range, &depth));
    // Depth is at_far + gain * (1 / distance - 1 / far), which needs no special case for an infinite far plane.
    double gain = (depth.at_near - depth.at_far) * lens->near_plane / (1 - lens->near_plane / lens->far_plane);
    double focal_length = 1 / dio_lens_slope(lens);
    dio_dmat4 matrix = {{[0] = focal_length / aspect,
                         [5] = focal_length,
                         [10] = gain / lens->far_plane - depth.at_far,
                         [11] = -1,
                         [14] = gain}};
    return dio_store_matrix(DIO_CAMERA_VALUE, "out", &matrix, out);
}

dio_status dio_perspective(const dio_lens *lens, double aspect, dio_mat4 *out) {
    DIO_TRY(dio_check_lens(lens, false));
    return store_perspective(lens, aspect, DIO_DEPTH_ZERO_TO_ONE, out);
}

dio_status dio_perspective_in_range(const dio_lens *lens, double aspect, dio_depth_range range, dio_mat4 *out) {
    DIO_TRY(dio_check_lens(lens, true));
    return store_perspective(lens, aspect, range, out);
}

static dio_status check_view_box(const dio_view_box *box) {
    DIO_REQUIRE(box);
    DIO_TRY(dio_camera_finite("box.left", box->left));
    DIO_TRY(dio_camera_between("box.right", box->right, box->left, INFINITY));
    DIO_TRY(dio_camera_finite("box.bottom", box->bottom));
    DIO_TRY(dio_camera_between("box.top", box->top, box->bottom, INFINITY));
    DIO_TRY(dio_camera_not_negative("box.near_plane", box->near_plane));
    return dio_camera_between("box.far_plane", box->far_plane, box->near_plane, INFINITY);
}

dio_status dio_orthographic_in_range(const dio_view_box *box, dio_depth_range range, dio_mat4 *out) {
    DIO_TRY(check_view_box(box));
    DIO_REQUIRE(out);
    dio_depth_ends depth;
    DIO_TRY(dio_read_depth_range("range", range, &depth));
    double width = box->right - box->left, height = box->top - box->bottom;
    double gain = (depth.at_far - depth.at_near) / (box->far_plane - box->near_plane);
    dio_dmat4 matrix = {{[0] = 2 / width,
                         [5] = 2 / height,
                         [10] = -gain,
                         [12] = -(box->left + box->right) / width,
                         [13] = -(box->bottom + box->top) / height,
                         [14] = depth.at_near - gain * box->near_plane,
                         [15] = 1}};
    return dio_store_matrix(DIO_CAMERA_VALUE, "out", &matrix, out);
}

dio_status dio_orthographic(const dio_view_box *box, dio_mat4 *out) {
    return dio_orthographic_in_range(box, DIO_DEPTH_ZERO_TO_ONE, out);
}

dio_status dio_convert_projection(const dio_mat4 *projection, dio_depth_range from, dio_depth_range to, dio_mat4 *out) {
    DIO_REQUIRE(projection);
    DIO_REQUIRE(out);
    DIO_TRY(dio_check_finite(DIO_CAMERA_VALUE, "projection", projection, 16));
    dio_depth_ends before, after;
    DIO_TRY(dio_read_depth_range("from", from, &before));
    DIO_TRY(dio_read_depth_range("to", to, &after));
    double gain = (after.at_far - after.at_near) / (before.at_far - before.at_near);
    double offset = after.at_near - gain * before.at_near;
    dio_dmat4 matrix = dio_widen_matrix(projection);
    for (size_t z = 2; z < 16; z += 4) matrix.m[z] = gain * matrix.m[z] + offset * matrix.m[z + 1];
    return dio_store_matrix(DIO_CAMERA_VALUE, "out", &matrix, out);
}

dio_status dio_world_per_pixel(double distance, const dio_lens *lens, double height_pixels, double *out) {
    DIO_REQUIRE(out);
    DIO_TRY(dio_camera_positive("distance", distance));
    DIO_TRY(dio_check_lens(lens, false));
    DIO_TRY(dio_camera_positive("height_pixels", height_pixels));
    double size = 2 * distance * dio_lens_slope(lens) / height_pixels;
    DIO_TRY(dio_camera_positive("result", size));
    *out = size;
    return DIO_OK;
}
