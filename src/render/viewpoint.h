// A camera as the passes use it. Everything that shaders see is relative to its eye.
#pragma once

#include "base/macros.h"
#include "base/vector.h"

#include <diorama/bounds.h>
#include <diorama/surface.h>

typedef struct dio_viewpoint {
    dio_dvec3 eye;
    dio_mat4 view_projection; // to depth from 0 to 1, or reversed
    dio_mat4 inverse;
    dio_frustum frustum;
    dio_vec3 forward;
    bool is_orthographic, is_reversed;
    bool is_mirrored; // it reverses the winding of what it sees
} dio_viewpoint;

dio_status dio_viewpoint_of(const dio_camera *camera, uint32_t width, uint32_t height, dio_viewpoint *out);

static inline dio_vec3 dio_relative_to_eye(const dio_viewpoint *view, dio_dvec3 origin, dio_vec3 position) {
    return (dio_vec3){(float)(origin.x - view->eye.x + position.x), (float)(origin.y - view->eye.y + position.y),
                      (float)(origin.z - view->eye.z + position.z)};
}

static inline dio_bounds dio_bounds_from_eye(const dio_viewpoint *view, dio_dvec3 origin, dio_bounds bounds) {
    return (dio_bounds){dio_relative_to_eye(view, origin, bounds.min), dio_relative_to_eye(view, origin, bounds.max)};
}

// The first three columns of a row of the view-projection matrix.
static inline dio_vec3 dio_clip_gradient(const dio_viewpoint *view, size_t row) {
    const float *m = view->view_projection.m;
    return (dio_vec3){m[row], m[4 + row], m[8 + row]};
}

// The height of a pixel in world units; in perspective, at a depth of 1.
float dio_pixel_size(const dio_viewpoint *view, uint32_t height);

// The view of sample `index` of `count`, which together cover a pixel evenly. A single sample is the centre.
dio_viewpoint dio_jitter(const dio_viewpoint *view, uint32_t index, uint32_t count, uint32_t width, uint32_t height);

// The point that a clip position comes from.
dio_vec3 dio_unproject(const dio_viewpoint *view, dio_vec3 clip);

// The direction through clip position (x, y) is rays[0] * x + rays[1] * y + rays[2], of any length.
void dio_view_rays(const dio_viewpoint *view, dio_vec4 rays[3]);

// The least and greatest distance along the view axis of a box that is relative to the eye.
dio_vec2 dio_depth_span(const dio_viewpoint *view, dio_bounds bounds);

// Negative for a matrix that mirrors.
static inline float dio_handedness(const dio_mat4 *matrix) {
    const float *m = matrix->m; // in double, since the cube of a small scale underflows
    double determinant = m[0] * ((double)m[5] * m[10] - (double)m[6] * m[9]) -
                         m[4] * ((double)m[1] * m[10] - (double)m[2] * m[9]) +
                         m[8] * ((double)m[1] * m[6] - (double)m[2] * m[5]);
    return determinant < 0 ? -1 : 1;
}

static inline float dio_largest_squared_scale(const dio_mat4 *matrix) {
    float largest = 0;
    for (size_t i = 0; i < 3; i++) {
        float squared = dio_dot3(dio_column3(matrix, i), dio_column3(matrix, i));
        largest = DIO_MAX(largest, squared);
    }
    return largest;
}
