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

// `path` names the camera's owner, for messages.
dio_status dio_viewpoint_of(const dio_camera *camera, const char *path, uint32_t width, uint32_t height,
                            dio_viewpoint *out);

static inline dio_vec3 dio_relative_to_eye(const dio_viewpoint *view, dio_dvec3 origin, dio_vec3 position) {
    return (dio_vec3){(float)(origin.x - view->eye.x + position.x), (float)(origin.y - view->eye.y + position.y),
                      (float)(origin.z - view->eye.z + position.z)};
}

static inline dio_bounds dio_bounds_from_eye(const dio_viewpoint *view, dio_dvec3 origin, dio_bounds bounds) {
    return (dio_bounds){dio_relative_to_eye(view, origin, bounds.min), dio_relative_to_eye(view, origin, bounds.max)};
}

// For a box that is relative to the eye.
static inline bool dio_holds_the_eye(dio_bounds box) {
    return box.min.x <= 0 && box.min.y <= 0 && box.min.z <= 0 && box.max.x >= 0 && box.max.y >= 0 && box.max.z >= 0;
}

// Whether a box that is relative to the eye lies wholly in the frustum.
bool dio_sees_all_of(const dio_viewpoint *view, dio_bounds box);

// The first three columns of a row of the view-projection matrix.
static inline dio_vec3 dio_clip_gradient(const dio_viewpoint *view, size_t row) {
    const float *m = view->view_projection.m;
    return (dio_vec3){m[row], m[4 + row], m[8 + row]};
}

// The height of a pixel in world units; in perspective, at a depth of 1.
float dio_pixel_size(const dio_viewpoint *view, uint32_t height);

// The distance to the far plane along the view axis; 1e30 if there is none.
float dio_far_distance(const dio_viewpoint *view);

// The viewpoint whose picture is moved by `jitter` pixels, to the right and up.
dio_viewpoint dio_shift_viewpoint(const dio_viewpoint *view, dio_vec2 jitter, uint32_t width, uint32_t height);

// The jitter of sample `index` of `count`, which together cover a pixel evenly. A single sample is the centre.
dio_vec2 dio_sample_jitter(uint32_t index, uint32_t count);

// The jitter of one frame of an endless series, of which any few in a row cover a pixel evenly.
dio_vec2 dio_temporal_jitter(uint32_t frame);

// The point that a clip position comes from.
dio_vec3 dio_unproject(const dio_viewpoint *view, dio_vec3 clip);

// The direction through clip position (x, y) is rays[0] * x + rays[1] * y + rays[2], of any length.
void dio_view_rays(const dio_viewpoint *view, dio_vec4 rays[3]);

// The least and greatest distance along the view axis of a box that is relative to the eye.
dio_vec2 dio_depth_span(const dio_viewpoint *view, dio_bounds bounds);
