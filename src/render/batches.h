// Encoding a run of a draw list into the open pass.
#pragma once

#include "render/draw_list.h"
#include "render/variants.h"

// As Batch in shaders/render/batch.wgsl.
typedef struct dio_batch_uniform {
    dio_vec3 offset;
    float only_handedness;
    dio_vec4 hook_values;
    uint32_t material_texel, surface_index, pose_texel, pose_stride;
    uint32_t morph_texel, morph_count, morph_channels, joint_count;
    uint32_t first_vertex, vertex_count, receives_shadows, first_record;
    uint32_t record_size, vertex_bits, padding[2];
} dio_batch_uniform;

dio_batch_uniform dio_uniform_of_batch(const dio_batch *batch, const dio_viewpoint *view);

// Adds the number of draws to *draw_count.
dio_status dio_encode_batches(dio_variants *variants, const dio_render_call *call, const dio_pass_inputs *inputs,
                              const dio_draw_list *list, dio_range range, uint64_t *draw_count);
