// Cameras as computer vision describes them: intrinsics in pixels, a pose, and a lens's distortion. Layer: studio.
#ifndef DIORAMA_CALIBRATION_H
#define DIORAMA_CALIBRATION_H

#include <diorama/studio.h>

// A camera's axes. +X is to the right in both.
typedef enum dio_camera_axes {
    DIO_CAMERA_AXES_OPENCV, // +Y down, looking along +Z
    DIO_CAMERA_AXES_OPENGL, // +Y up, looking along -Z
} dio_camera_axes;

// Each comment starts with the default.
typedef struct dio_calibration {
    size_t struct_size;
    double fx, fy; // the focal lengths in pixels, which are required
    // Automatic, the middle: where the axis meets the picture, in pixels from its top left corner. The first pixel's
    // centre is (0.5, 0.5), so add 0.5 to what OpenCV's calibration gives.
    double cx, cy;
    double camera_to_world[16]; // the identity; column-major. It turns and moves, and any uniform scale is ignored.
    double distortion[12];      // 0; as in dio_shot_view
    uint32_t width, height;     // required
    dio_camera_axes convention; // OPENCV
    uint32_t reserved;
} dio_calibration;
DIO_DEFAULTS(dio_calibration, dio_calibration);

// Sets the place, lens and size of each of `count` views from a calibration, and leaves their other fields. The views
// start from dio_shot_view_defaults(). A pose that mirrors or shears is DIO_CAMERA_VALUE; earlier views are then set.
DIO_API dio_status dio_shot_views_from_calibrations(const dio_calibration *calibrations, size_t count, size_t stride,
                                                    dio_shot_view *views, size_t view_stride);

// The reverse, for a view in perspective that has a size. `out` starts from dio_calibration_defaults().
DIO_API dio_status dio_shot_view_get_calibration(const dio_shot_view *view, dio_camera_axes convention,
                                                 dio_calibration *out);

#endif
