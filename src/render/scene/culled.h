// The surfaces whose instances compute culls. Each has a group, and whole blocks of a buffer of bounding boxes. No
// camera comes into this, so the boxes are measured once for all views (passes/culling/instances.h).
#pragma once

#include "render/core/storage.h"
#include "render/scene/surface.h"

enum { DIO_CULL_BLOCK_SIZE = 256, DIO_CULL_BOX_BYTES = 32 }; // as in shaders/render/culling/layout.wgsl

// Starts zeroed.
typedef struct dio_culled_surfaces {
    dio_surface_list asking; // all that have `cull_instances`
    dio_surface_list groups; // those of them that compute takes in this render
    uint32_t block_count;
} dio_culled_surfaces;

// Whether the instances of a surface that asks for it can be tested one by one, in compute or on the CPU.
bool dio_can_cull_instances(const dio_retained_surface *surface, const dio_scene *scene);

// After the scene has been sorted.
dio_status dio_find_culled(dio_culled_surfaces *culled, const dio_surface_list *listed);

// After its surfaces have been placed: sets their `boxes`. Those for which the device has no room are drawn whole.
dio_status dio_list_culled(dio_culled_surfaces *culled, const dio_scene *scene, const dio_gpu_info *device,
                           bool is_wanted);

void dio_free_culled(dio_culled_surfaces *culled);
