// Culling instances and choosing their levels of detail in compute.
//
//     boxes  --classify-->  blocks  --findStarts-->  arguments
//                             \-------listVisible-->  slots
//
// The boxes are the scene's. A block has a bit for each of its instances and levels, which is also how a view remembers
// what it saw. The slots take the most memory, and serve each view in turn.
#pragma once

#include "render/view/view.h"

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

// What one view keeps of its last list. It starts zeroed.
typedef struct dio_cull_memory {
    dio_buffer blocks, arguments;
} dio_cull_memory;

typedef enum dio_cull_test {
    DIO_TEST_IN_VIEW,
    DIO_TEST_SEEN_BEFORE, // in view, and on the list that this one replaces
    DIO_TEST_UNHIDDEN,    // in view, and not behind the depth pyramid
} dio_cull_test;

// Once for each view: uploads the groups, and measures the boxes of what has moved unless an earlier view has.
dio_status dio_begin_instance_culling(const dio_pass_context *context, const dio_pass_view *view);

// `from` has the view's eye. `memory` is the camera's, or NULL for a shadow map, whose list lasts until the next.
dio_status dio_cull_instances(const dio_pass_context *context, const dio_pass_view *view, const dio_viewpoint *from,
                              dio_cull_test test, dio_cull_memory *memory, dio_visible_instances *out);

// From a depth of the view's size.
dio_status dio_build_pyramid(const dio_pass_context *context, const dio_pass_view *view, dio_texture depth);

void dio_free_cull_memory(dio_cull_memory *memory);
