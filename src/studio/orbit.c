#include "studio/orbit.h"

#include "base/macros.h"

static const double zoom_a_notch = 0.88;
static const double nearest = 1e-4, farthest = 1e4; // in radii of the subject
static const double steepest = 89.9 * (DIO_PI / 180);

void dio_orbit_about(dio_orbit_camera *camera, dio_dvec3 point, double fallback) {
    double depth = dio_ddot(dio_dsub(point, camera->view.eye), camera->view.forward);
    camera->distance = depth > fallback * 0.01 ? depth : fallback;
}

dio_dvec3 dio_orbit_pivot(const dio_orbit_camera *camera) {
    return dio_along(camera->view.eye, camera->view.forward, camera->distance);
}

// A drag over the picture's height is half a turn.
static void turn_by(dio_shot_view *view, dio_dvec3 up, dio_vec2 drag) {
    double azimuth, elevation;
    dio_orbit_angles(up, view->forward, &azimuth, &elevation);
    elevation = fmin(fmax(elevation + DIO_PI * drag.y / view->height, -steepest), steepest);
    dio_basis axes = dio_orbit_axes(up, azimuth - DIO_PI * drag.x / view->height, elevation);
    view->forward = axes.forward;
    view->up = axes.up;
}

static void zoom_by(dio_orbit_camera *camera, double notches, double radius) {
    double *size = camera->view.ortho_height > 0 ? &camera->view.ortho_height : &camera->distance;
    double next = *size * pow(zoom_a_notch, notches);
    if (notches > 0 ? next > nearest * radius : next < farthest * radius) *size = next;
}

void dio_orbit_steer(dio_orbit_camera *camera, dio_dvec3 up, double radius, dio_vec2 turn, dio_vec2 slide,
                     double zoom) {
    dio_shot_view *view = &camera->view;
    dio_basis axes = dio_view_axes(view);
    double seen = view->ortho_height > 0 ? view->ortho_height : 2 * camera->distance * dio_view_slope(view);
    dio_dvec3 pivot = dio_along(dio_orbit_pivot(camera), axes.right, -slide.x * seen / view->height);
    pivot = dio_along(pivot, axes.up, slide.y * seen / view->height);
    if (turn.x != 0 || turn.y != 0) turn_by(view, up, turn);
    zoom_by(camera, zoom, radius);
    view->eye = dio_along(pivot, view->forward, -camera->distance);
}
