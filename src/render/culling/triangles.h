// Leaving out, in compute, the triangles that face away, cover no pixel's centre or are hidden
// (shaders/render/culling/).
#pragma once

#include "render/batches.h"
#include "render/culling/kernels.h"

// As Group in triangle_cells.wgsl.
typedef struct dio_triangle_group {
    dio_batch_uniform batch;
    uint32_t first_block, cell_count, first_index, triangle_count, vertex_words, influence_word;
    float back;
    uint32_t is_solid;
} dio_triangle_group;

// One scene's. It starts zeroed.
typedef struct dio_triangle_culling {
    DIO_ARRAY(dio_triangle_group) groups; // these three are of the current render
    DIO_ARRAY(dio_batch *) batches;
    uint32_t block_count;
    dio_buffer group_buffer, blocks, corners, nearest;
    dio_triangle_list list;
} dio_triangle_culling;

typedef struct dio_triangle_context {
    dio_triangle_culling *culling;
    dio_cull_kernels *kernels;
    const dio_render_call *call;
    const dio_pass_inputs *inputs;
    uint32_t width, height;
    bool tests_depth;
} dio_triangle_context;

// Makes those of the list's opaque batches that can, draw only their surviving triangles. It ends the open pass.
dio_status dio_cull_triangles(const dio_triangle_context *context, dio_draw_list *list);

void dio_triangle_culling_free(dio_triangle_culling *culling);
