#include "studio/camera.h"

#include "base/error.h"
#include "studio/shot.h"

// With the eye inside the scene. Reversed depth would bear a nearer plane, but OpenGL gains nothing from reversal.
static const double least_near_to_far = 1e-5;

double dio_view_slope(const dio_shot_view *view) {
    return tan(view->fov * (DIO_PI / 180) / 2);
}

// ---- Direction ----

// A model's front is +Z, or -Y where Z is up.
static dio_dvec3 front_of(dio_dvec3 up) {
    dio_dvec3 front = fabs(up.z) < 0.9 ? (dio_dvec3){0, 0, 1} : (dio_dvec3){0, -up.z, 0};
    return dio_dnormalize(dio_along(front, up, -dio_ddot(front, up)));
}

dio_basis dio_orbit_axes(dio_dvec3 up, double azimuth, double elevation) {
    dio_dvec3 level = dio_drotate(front_of(up), up, azimuth);
    dio_dvec3 right = dio_dcross(up, level);
    dio_dvec3 forward = dio_along(dio_dscale(level, -cos(elevation)), up, -sin(elevation));
    return (dio_basis){right, dio_dcross(right, forward), forward};
}

void dio_orbit_angles(dio_dvec3 up, dio_dvec3 forward, double *out_azimuth, double *out_elevation) {
    double ahead = -dio_ddot(forward, front_of(up)), aside = -dio_ddot(forward, dio_dcross(up, front_of(up)));
    double level = hypot(ahead, aside);
    *out_azimuth = level > 1e-12 * dio_dlength(forward) ? atan2(aside, ahead) : 0;
    *out_elevation = atan2(-dio_ddot(forward, up), level);
}

void dio_face(dio_shot_view *view, dio_dvec3 forward, dio_dvec3 up) {
    up = dio_dnormalize(up);
    view->forward = dio_dnormalize(forward);
    dio_dvec3 right = dio_dcross(view->forward, up);
    if (dio_dlength(right) <= 1e-12) right = dio_orbit_axes(up, 0, 0).right; // straight up or down: as from the front
    view->up = dio_dnormalize(dio_dcross(right, view->forward));
}

void dio_look_through(dio_shot_view *view, const dio_stage_camera *camera) {
    double widening = fmax(camera->aspect / dio_view_aspect(view), 1);
    view->eye = camera->position;
    dio_face(view, dio_widen3(camera->forward), dio_widen3(camera->up));
    view->ortho_height = camera->height * widening;
    if (camera->fov > 0) view->fov = camera->fov;
    if (camera->fov > 0 && widening > 1) view->fov = 2 * atan(dio_view_slope(view) * widening) * (180 / DIO_PI);
    if (isnan(view->near_plane)) view->near_plane = camera->near_plane;
    if (isnan(view->far_plane) && isfinite(camera->far_plane)) view->far_plane = camera->far_plane;
}

double dio_offset_in_view(const dio_shot_view *view, dio_dvec3 point) {
    dio_basis axes = dio_view_axes(view);
    dio_dvec3 ray = dio_dsub(point, view->eye);
    double half_height = view->ortho_height / 2;
    if (half_height == 0) half_height = dio_ddot(ray, axes.forward) * dio_view_slope(view);
    double offset = fmax(fabs(dio_ddot(ray, axes.right)) / dio_view_aspect(view), fabs(dio_ddot(ray, axes.up)));
    return half_height > 0 ? offset / half_height : INFINITY;
}

// ---- Matrices ----

static double depth_of(const dio_shot_view *view, dio_dvec3 point) {
    return dio_ddot(dio_dsub(point, view->eye), view->forward);
}

static dio_lens fit_planes(const dio_shot_view *view, dio_ball scene, dio_ball subject) {
    double middle = depth_of(view, scene.center), slack = scene.radius * 1.01 + fabs(middle) * 1e-4;
    dio_lens lens = {view->fov, view->near_plane, view->far_plane};
    if (isnan(lens.far_plane)) lens.far_plane = fmax(middle + slack, fmax(2 * lens.near_plane, scene.radius));
    if (!isnan(lens.near_plane)) return lens;
    // A speck far away must not push the near plane into the subject.
    double subject_far = fabs(depth_of(view, subject.center)) + subject.radius;
    double least = view->ortho_height > 0 ? 0 : fmin(lens.far_plane * least_near_to_far, subject_far * 0.01);
    lens.near_plane = fmax(fmin(middle - slack, lens.far_plane / 2), least);
    return lens;
}

static dio_mat4 view_matrix(dio_basis axes) {
    dio_vec3 r = dio_narrow3(axes.right), u = dio_narrow3(axes.up), f = dio_narrow3(axes.forward);
    return (dio_mat4){{r.x, u.x, -f.x, 0, r.y, u.y, -f.y, 0, r.z, u.z, -f.z, 0, 0, 0, 0, 1}};
}

static dio_status project(const dio_shot_view *view, const dio_lens *lens, dio_mat4 *out) {
    double aspect = dio_view_aspect(view) / view->pixel_aspect, top = view->ortho_height / 2;
    if (top == 0) return dio_perspective_in_range(lens, aspect, DIO_DEPTH_REVERSED, out);
    // A view box starts at the eye or beyond it, so it is made there and then slid into place.
    dio_view_box box = {-top * aspect, top * aspect, -top, top, 0, lens->far_plane - lens->near_plane};
    DIO_TRY(dio_orthographic_in_range(&box, DIO_DEPTH_REVERSED, out));
    out->m[14] += (float)(out->m[10] * lens->near_plane);
    return DIO_OK;
}

dio_status dio_camera_of_view(const dio_shot_view *view, dio_ball scene, dio_ball subject, dio_camera *out) {
    dio_lens lens = fit_planes(view, scene, subject);
    *out = dio_camera_defaults();
    out->origin = view->eye;
    out->view = view_matrix(dio_view_axes(view));
    out->depth_range = DIO_DEPTH_REVERSED;
    DIO_TRY(project(view, &lens, &out->projection));
    float *m = out->projection.m;
    const float shift[2] = {(float)view->shift_x, (float)view->shift_y};
    for (int axis = 0; axis < 2; axis++) {
        m[8 + axis] += shift[axis] * m[11];
        m[12 + axis] += shift[axis] * m[15];
    }
    return DIO_OK;
}
