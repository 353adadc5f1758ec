// A raycaster has two levels: one tree of instances, in the world, whose leaves lead to the trees of their meshes.
//
//     surfaces --raycaster.c--> instances --> shapes (shape.c) and their poses (pose.c)       rays --cast.c--> hits
//
// An instance's transform is in double, so only the upper tree's boxes are coarse far from the origin.
#pragma once

#include "base/platform/thread.h"
#include "base/precise.h"
#include "base/table.h"
#include "raycast/pose.h"

#include <diorama/raycast.h>

typedef struct ray_instance {
    double position[3];
    double to_local[3][3]; // columns that take an offset from `position` into the mesh's space
    const ray_triangles *triangles;
    ray_pose *pose; // which owns those triangles; NULL at rest
    dio_pick pick;
} ray_instance;

typedef struct raycaster_state {
    dio_table shapes; // by the mesh's id
    uint64_t last_serial;
    DIO_ARRAY(ray_pose *) poses;
    size_t poses_used;
    dio_mutex fitting; // held by the ray that fits a pose

    dio_dvec3 base; // to which the boxes are relative
    DIO_ARRAY(ray_instance) instances;
    DIO_ARRAY(dio_bounds) boxes; // one for each instance
    dio_bvh bvh;
    DIO_ARRAY(ray_node) nodes;
    DIO_ARRAY(uint32_t) leaves; // the instance of each
} raycaster_state;

// NULL after raising DIO_HANDLE.
raycaster_state *dio_raycaster_open(dio_raycaster handle);
