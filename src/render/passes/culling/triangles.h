// Leaving out, in compute, the triangles that face away, cover no pixel's centre or are hidden.
#pragma once

#include "render/draw/fetch.h"
#include "render/view/view.h"

// As Group in shaders/render/culling/triangle_cells.wgsl.
typedef struct dio_triangle_group {
    dio_batch_uniform batch;
    uint32_t first_block, cell_count, first_index, triangle_count, vertex_words, influence_word;
    float back;
    uint32_t is_solid, is_merged, padding[3];
} dio_triangle_group;

// Makes those of the list's opaque batches that can, draw only their visible triangles. It ends the open pass.
dio_status dio_cull_triangles(const dio_pass_context *context, const dio_pass_view *view, dio_draw_list *list);
