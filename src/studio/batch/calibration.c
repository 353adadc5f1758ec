#include <diorama/calibration.h>

#include "base/error.h"
#include "base/options.h"
#include "studio/batch/lens.h"
#include "studio/batch/pose.h"
#include "studio/shot.h"

#include <string.h>

DIO_DEFINE_DEFAULTS(dio_calibration, dio_calibration, reserved, .cx = DIO_AUTOMATIC, .cy = DIO_AUTOMATIC,
                    .camera_to_world = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});

// From a camera's own Y and Z to down and forward.
static double sign_of(dio_camera_axes convention) {
    return convention == DIO_CAMERA_AXES_OPENCV ? 1 : -1;
}

static const char *flaw_of_pose(const double m[16]) {
    dio_status status;
    const char *flaw = dio_pose_flaw(m, &status);
    if (flaw) return flaw;
    const dio_affine pose = dio_affine_of_pose(m);
    double determinant = dio_affine_determinant(&pose), scale = dio_affine_largest_scale(&pose);
    if (determinant < 0) return "mirrors; check that its axes are those of its convention";
    return determinant < scale * scale * scale * (1 - 3 * DIO_POSE_TOLERANCE) ? "scales its axes unequally" : NULL;
}

static dio_status check(const dio_calibration *given, size_t index) {
    const char *field = "camera_to_world", *flaw = flaw_of_pose(given->camera_to_world);
    double sum = 0;
    for (size_t i = 0; i < DIO_COUNT_OF(given->distortion); i++) sum += fabs(given->distortion[i]);
    if (!isfinite(sum)) field = "distortion", flaw = "must be finite";
    if (isinf(given->cx) || isinf(given->cy)) field = "cx", flaw = "and cy must be finite";
    if (!(given->fx > 0 && given->fy > 0 && isfinite(given->fx + given->fy))) {
        field = "fx", flaw = "and fy must be finite and above 0";
    }
    if (!given->width || !given->height) field = "width", flaw = "and height must be at least 1";
    if ((unsigned)given->convention > DIO_CAMERA_AXES_OPENGL) field = "convention", flaw = "is no value of its enum";
    return flaw ? dio_fail(DIO_CAMERA_VALUE, DIO_PATH("cameras[%zu].%s", index, field), "%s", flaw) : DIO_OK;
}

static void calibrate(const dio_calibration *given, dio_shot_view *view) {
    const double *m = given->camera_to_world, sign = sign_of(given->convention);
    const dio_dvec2 center = {isnan(given->cx) ? given->width / 2.0 : given->cx,
                              isnan(given->cy) ? given->height / 2.0 : given->cy};
    view->eye = dio_dvec3_of(m + 12);
    dio_face(view, dio_dscale(dio_dvec3_of(m + 8), sign), dio_dscale(dio_dvec3_of(m + 4), -sign));
    dio_set_intrinsics(view, given->width, given->height, (dio_dvec2){given->fx, given->fy}, center);
    memcpy(view->distortion, given->distortion, sizeof view->distortion);
}

dio_status dio_shot_views_from_calibrations(const dio_calibration *calibrations, size_t count, size_t stride,
                                            dio_shot_view *views, size_t view_stride) {
    if (!count) return DIO_OK;
    DIO_REQUIRE(calibrations);
    DIO_REQUIRE(views);
    if (!stride) stride = calibrations->struct_size;
    if (!view_stride) view_stride = views->struct_size;
    for (size_t i = 0; i < count; i++) {
        dio_calibration given = dio_calibration_defaults();
        dio_shot_view view = dio_shot_view_defaults();
        void *out = (char *)views + i * view_stride;
        DIO_TRY(dio_read_options(&given, (const char *)calibrations + i * stride, "calibrations"));
        DIO_TRY(dio_read_options(&view, out, "views"));
        DIO_TRY(check(&given, i));
        calibrate(&given, &view);
        DIO_TRY(dio_write_result(out, &view, "views"));
    }
    return DIO_OK;
}

dio_status dio_shot_view_get_calibration(const dio_shot_view *given, dio_camera_axes convention, dio_calibration *out) {
    DIO_REQUIRE(given);
    dio_shot no_size = dio_shot_defaults();
    dio_shot_view view;
    no_size.width = no_size.height = 0;
    DIO_TRY(dio_read_shot_view(given, &no_size, &view));
    if (!view.width || !view.height || view.ortho_height > 0) {
        return dio_fail(DIO_ARGUMENT, "view", "must have a size, and be in perspective");
    }
    const dio_pixel_lens lens = dio_lens_of_view(&view);
    const dio_basis axes = dio_view_axes(&view);
    const double sign = sign_of(convention);
    const dio_axes own = {{axes.right, dio_dscale(axes.up, -sign), dio_dscale(axes.forward, sign)}};
    dio_calibration result = {sizeof result, lens.focal.x,        lens.focal.y,          lens.center.x,
                              lens.center.y, .width = view.width, .height = view.height, .convention = convention};
    memcpy(result.camera_to_world, dio_matrix_of_axes(&own, view.eye).m, sizeof result.camera_to_world);
    memcpy(result.distortion, view.distortion, sizeof result.distortion);
    return dio_write_result(out, &result, "out");
}
