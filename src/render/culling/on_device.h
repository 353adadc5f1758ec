// Culling instances and choosing their levels in compute (shaders/render/culling/).
#pragma once

#include "render/culling/kernels.h"
#include "render/culling/levels.h"

// As Group in shaders/render/culling/layout.wgsl.
typedef struct dio_cull_group {
    dio_vec3 offset;
    uint32_t first_block, count, level_count;
    struct {
        uint32_t first_index, index_count;
        float distance;
    } levels[DIO_LEVELS];
    uint32_t padding[2];
} dio_cull_group;

typedef enum dio_cull_audience { DIO_FOR_CAMERA, DIO_FOR_SHADOWS, DIO_AUDIENCES } dio_cull_audience;

// One scene's. It starts zeroed.
typedef struct dio_device_culling {
    DIO_ARRAY(dio_retained_surface *) surfaces; // these three are of the current render
    DIO_ARRAY(dio_cull_group) groups;
    uint32_t block_count;
    dio_buffer group_buffer, boxes, pyramid;
    dio_frame_work boxes_work;
    dio_buffer blocks[DIO_AUDIENCES]; // the camera's also say what the last render drew
    dio_survivor_list lists[DIO_AUDIENCES];
} dio_device_culling;

typedef struct dio_cull_context {
    dio_device_culling *culling;
    dio_cull_kernels *kernels;
    const dio_render_call *call;
    const dio_viewpoint *camera;
    uint32_t width, height;
} dio_cull_context;

void dio_device_culling_restart(dio_device_culling *culling);

// Takes the surface, unless the device's limits leave no room for it.
dio_status dio_device_culling_add(const dio_cull_context *context, dio_retained_surface *surface,
                                  const dio_level_rule *rule);

// After the last surface: uploads the groups, and measures the boxes of what has moved.
dio_status dio_device_culling_send(const dio_cull_context *context);

typedef enum dio_cull_test {
    DIO_TEST_IN_VIEW,
    DIO_TEST_SEEN_BEFORE, // in view, and on the list that this one replaces
    DIO_TEST_UNHIDDEN,    // in view, and not behind the pyramid
} dio_cull_test;

// Fills the audience's list. `view` has the camera's eye.
dio_status dio_cull_on_device(const dio_cull_context *context, dio_cull_audience audience, const dio_viewpoint *view,
                              dio_cull_test test);

// From a depth of the picture's size.
dio_status dio_build_pyramid(const dio_cull_context *context, dio_texture depth);

void dio_device_culling_free(dio_device_culling *culling);
