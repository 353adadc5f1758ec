// A viewer's camera, which circles a pivot.
#pragma once

#include "studio/camera.h"

typedef struct dio_orbit_camera {
    dio_shot_view view;
    double distance; // of the pivot, straight ahead
} dio_orbit_camera;

// Keeps the view, and puts the pivot at the depth of `point`, or else `fallback` ahead.
void dio_orbit_about(dio_orbit_camera *camera, dio_dvec3 point, double fallback);

dio_dvec3 dio_orbit_pivot(const dio_orbit_camera *camera);

// As dio_viewer_steer says. The subject's radius limits the zoom.
void dio_orbit_steer(dio_orbit_camera *camera, dio_dvec3 up, double radius, dio_vec2 turn, dio_vec2 slide, double zoom);
