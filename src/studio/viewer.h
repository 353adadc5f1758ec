// What the files of the viewer share.
#pragma once

#include "studio/orbit.h"
#include "studio/painter.h"

#include <diorama/viewer.h>

typedef struct dio_live_viewer {
    dio_studio studio;
    dio_subject subject;
    dio_shot shot; // the caller's, checked
    dio_orbit_camera camera;
    uint32_t followed_camera; // of the model, or DIO_NO_INDEX
    double time, last_update;
    bool playing;
    dio_painter painter;
    dio_raycaster raycaster; // null until the first cast
    double raycaster_time;   // of the pose that it holds; NAN if that is out of date
} dio_live_viewer;

// Fails with DIO_STATE until a model is shown.
dio_status dio_viewer_open(dio_viewer viewer, dio_live_viewer **out, dio_subject_state **out_subject);

// Moves with the model's camera, if one is followed.
dio_status dio_follow_camera(dio_live_viewer *self, dio_subject_state *subject);

// To where the shot says.
dio_status dio_put_camera_home(dio_live_viewer *self, dio_subject_state *subject);

// Call when the camera is moved by hand. It stops following the model's, and a new picture is due.
void dio_free_camera(dio_live_viewer *self);
