// Which of a surface's instances a render draws, and at which levels of detail.
#pragma once

#include "render/store/mesh_pool.h"

typedef enum dio_survivor_source {
    DIO_SURVIVORS_ALL,          // at one level, from the surface's own instance stream
    DIO_SURVIVORS_IN_BUFFERS,   // compute lists their slots, and writes the draws' counts
    DIO_SURVIVORS_IN_TABLE,     // the processor copies their records to the render's table; for the camera's view only
    DIO_SURVIVORS_IN_TRIANGLES, // all, but compute lists which of their triangles; for a batch of the camera's view
} dio_survivor_source;

typedef struct dio_survivors {
    dio_survivor_source source;
    uint32_t level;                     // for when all are drawn: what the nearest of them needs
    uint32_t level_count;               // that are in use
    uint32_t first_record, record_size; // as in shaders/render/batch.wgsl
    uint32_t counts[DIO_LEVELS];        // in the table
    // In buffers:
    dio_buffer records;
    uint32_t group, first_block;
    bool has_boxes; // of its instances as they are now, at `first_block`
} dio_survivors;

// What compute leaves for the draws of one view.
typedef struct dio_survivor_list {
    dio_buffer slots;
    dio_buffer arguments; // for each level of each group
} dio_survivor_list;

// What it leaves of their triangles.
typedef struct dio_triangle_list {
    dio_geometry geometry; // nothing but indices, which are the corners of shaders/render/culling/in_triangles.wgsl
    dio_buffer arguments;  // for each group
} dio_triangle_list;

static inline uint32_t dio_vertex_bits(const dio_pooled_mesh *mesh) {
    return 32 - (uint32_t)__builtin_clz(mesh->vertices.count | 1);
}

typedef struct dio_draw_arguments {
    uint32_t index_count, instance_count, first_index, base_vertex, first_instance;
} dio_draw_arguments;
