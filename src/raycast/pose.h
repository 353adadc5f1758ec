// A shape in one pose.
//
// Most characters meet no ray in most frames. So an update only copies the pose and finds a box that must hold it. The
// vertices are skinned, and the shape's tree is fitted to them, when a ray first enters that box.
#pragma once

#include "raycast/shape.h"

// Starts zeroed, and keeps its memory from one update to the next.
typedef struct ray_pose {
    const ray_shape *shape;
    uint64_t shape_serial;
    DIO_ARRAY(dio_mat4) joints;
    DIO_ARRAY(float) weights;
    dio_bounds bounds;
    _Atomic bool is_fitted;
    ray_triangles triangles;
    dio_vec3 *positions;
} ray_pose;

// The pose has no more joints and weights than the shape uses, and they are finite.
dio_status dio_ray_pose_set(ray_pose *pose, const ray_shape *shape, const dio_deformation *given);

// Brings `triangles` up to date. One thread at a time may call it.
void dio_ray_pose_fit(ray_pose *pose);

void dio_ray_pose_free(ray_pose *pose);
