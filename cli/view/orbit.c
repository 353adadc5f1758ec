#include "view/orbit.h"

static const double zoom_a_notch = 0.88, nearest = 1e-4, farthest = 1e4; // in radii of the model

void orbit_around(orbit *camera, dio_dvec3 point, double fallback) {
    double depth = dot(minus(point, camera->view.eye), camera->view.axes.forward);
    camera->distance = depth > fallback * 0.01 ? depth : fallback;
}

dio_dvec3 orbit_pivot(const orbit *camera) {
    return plus(camera->view.eye, camera->view.axes.forward, camera->distance);
}

// A drag over the window's height is half a turn.
static void turn(orbit *camera, dio_dvec3 up, dio_vec2 drag, double height) {
    double azimuth, elevation, limit = radians(89.9);
    orbit_angles(up, camera->view.axes.forward, &azimuth, &elevation);
    elevation = fmin(fmax(elevation + M_PI * drag.y / height, -limit), limit);
    camera->view.axes = orbit_axes(up, azimuth - M_PI * drag.x / height, elevation);
}

static void zoom(orbit *camera, double notches, double model_radius) {
    double factor = pow(zoom_a_notch, notches),
           *size = camera->view.height > 0 ? &camera->view.height : &camera->distance;
    double next = *size * factor;
    if (factor < 1 ? next > nearest * model_radius : next < farthest * model_radius) *size = next;
}

bool orbit_steer(orbit *camera, const dio_input *input, dio_dvec3 up, double model_radius) {
    dio_vec2 none = {0, 0}, left = input->drag[DIO_BUTTON_LEFT];
    bool shifted = dio_key_is(input, DIO_KEY_SHIFT, DIO_HELD | DIO_RELEASED);
    dio_vec2 turning = shifted ? none : left, sliding = shifted ? left : none;
    sliding.x += input->drag[DIO_BUTTON_RIGHT].x + input->drag[DIO_BUTTON_MIDDLE].x;
    sliding.y += input->drag[DIO_BUTTON_RIGHT].y + input->drag[DIO_BUTTON_MIDDLE].y;
    if (turning.x == 0 && turning.y == 0 && sliding.x == 0 && sliding.y == 0 && input->wheel.y == 0) return false;

    viewpoint *view = &camera->view;
    double seen = view->height > 0 ? view->height : 2 * camera->distance * tan(radians(view->fov) / 2);
    dio_dvec3 pivot = plus(orbit_pivot(camera), view->axes.right, -sliding.x * seen / input->height);
    pivot = plus(pivot, view->axes.up, sliding.y * seen / input->height);
    if (turning.x != 0 || turning.y != 0) turn(camera, up, turning, input->height);
    zoom(camera, input->wheel.y, model_radius);
    view->eye = plus(pivot, view->axes.forward, -camera->distance);
    return true;
}
