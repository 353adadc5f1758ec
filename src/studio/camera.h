// The geometry of a view: its axes, its planes and its matrices. All is in double, for models far from the origin.
#pragma once

#include "base/precise.h"

#include <diorama/studio.h>

typedef struct dio_basis {
    dio_dvec3 right, up, forward;
} dio_basis;

typedef struct dio_ball {
    dio_dvec3 center;
    double radius;
} dio_ball;

// from + direction * distance
static inline dio_dvec3 dio_along(dio_dvec3 from, dio_dvec3 direction, double distance) {
    return dio_dadd(from, dio_dscale(direction, distance));
}

static inline dio_basis dio_view_axes(const dio_shot_view *view) {
    return (dio_basis){dio_dcross(view->forward, view->up), view->up, view->forward};
}

// Half of the view's height at a distance of 1, in perspective.
double dio_view_slope(const dio_shot_view *view);

// The axes of a camera that looks at a model from `azimuth` round the unit vector `up`, and from `elevation` above.
dio_basis dio_orbit_axes(dio_dvec3 up, double azimuth, double elevation);
// The reverse, for a camera that faces `forward`.
void dio_orbit_angles(dio_dvec3 up, dio_dvec3 forward, double *out_azimuth, double *out_elevation);

// Points the view along `forward`, with its top towards `up`. Neither is zero, but they may be parallel.
void dio_face(dio_shot_view *view, dio_dvec3 forward, dio_dvec3 up);

// Takes the view's place and lens from one of the model's cameras. The picture shows at least what that camera sees.
void dio_look_through(dio_shot_view *view, const dio_stage_camera *camera);

// How far from the middle of an unshifted picture a point appears: 1 on its border, and infinity behind the eye.
double dio_offset_in_view(const dio_shot_view *view, dio_dvec3 point);

// Automatic planes hold the `scene`, and never cut a `subject` that lies in front of the eye.
dio_status dio_camera_of_view(const dio_shot_view *view, dio_ball scene, dio_ball subject, dio_camera *out);
