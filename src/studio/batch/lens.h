// A view's lens in pixels, with OpenCV's distortion. shaders/cast/lens.wgsl does the same on the GPU.
#pragma once

#include "base/macros.h"
#include "studio/camera.h"

typedef struct dio_dvec2 {
    double x, y;
} dio_dvec2;

typedef struct dio_pixel_lens {
    dio_dvec2 focal, center;
    const double *distortion; // the view's; NULL if it has none
    double widest_slope;      // from the axis. Past it the distortion folds back, and the lens shows nothing.
    bool is_orthographic;
} dio_pixel_lens;

// These views are as dio_read_shot_view leaves them.
dio_pixel_lens dio_lens_of_view(const dio_shot_view *view);

// Gives a perspective view that size and those intrinsics.
void dio_set_intrinsics(dio_shot_view *view, uint32_t width, uint32_t height, dio_dvec2 focal, dio_dvec2 center);

// The pixel at which a point shows, which is given along the camera's right, down and forward. NaN if it does not.
dio_dvec2 dio_project(const dio_pixel_lens *lens, dio_dvec3 point);

// x / z and y / z of what shows at a pixel. NaN where the lens shows nothing.
dio_dvec2 dio_unproject_pixel(const dio_pixel_lens *lens, dio_dvec2 pixel);

// A direction in the world, along the view's right, down and forward.
static inline dio_dvec3 dio_to_camera_axes(const dio_basis *axes, dio_dvec3 v) {
    return (dio_dvec3){dio_ddot(v, axes->right), -dio_ddot(v, axes->up), dio_ddot(v, axes->forward)};
}
