// A model on a stage, and the vertices that it draws, worked out from the public surfaces alone.
#pragma once

#include "support/test.h"

#include <diorama/model.h>

typedef struct staged {
    dio_model model;
    dio_stage stage;
    dio_stage_content content;
} staged;

staged stage_model(dio_model model);
staged stage_file(const char *path);
void unstage(staged *scene);

void refresh(staged *scene);
// Poses placement 0 without looping, and refreshes.
void play_at(staged *scene, uint32_t animation, double time);

dio_mesh_data mesh_of(const dio_surface *surface);
dio_mat4 world_of(const dio_surface *surface, size_t instance);
// Morphed, skinned and placed, as glTF 2.0 defines it, in double.
dio_dvec3 vertex_in_world(const dio_surface *surface, size_t instance, size_t vertex);
dio_dvec3 node_position(const staged *scene, uint32_t placement, uint32_t node);

// The stage's bounds are those of all its vertices, to a fraction of their size.
void assert_exact_bounds(const staged *scene);

#define assert_point(point, ex, ey, ez, tolerance) \
    do {                                           \
        __typeof__(point) actual_ = (point);       \
        assert_near(actual_.x, ex, tolerance);     \
        assert_near(actual_.y, ey, tolerance);     \
        assert_near(actual_.z, ez, tolerance);     \
    } while (0)
