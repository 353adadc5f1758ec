// What the files of this pass share.
#pragma once

#include "render/passes/prepass.h"
#include "render/passes/trace/ray_scene.h"

// As Step in shaders/indirect/step.wgsl, which explains the fields.
typedef struct dio_indirect_step {
    uint32_t first_sample, end_sample, most_samples, block_bits;
    uint32_t samples_sky;
    uint32_t round, path_count, path_vertices;
    float cache_keeps;
    float longest_history, history_scale;
    uint32_t spacing;
} dio_indirect_step;

// One view whose light is being found.
typedef struct dio_indirect_job {
    const dio_pass_context *context;
    const dio_pass_view *view;
    const dio_prepass *prepass;
    const dio_ray_scene *rays;
    const dio_sky_table *sky;
    bool samples_sky;
    dio_view_uniform uniform; // with `indirect` filled in
} dio_indirect_job;

// A kernel of shaders/indirect/ that follows rays, with the scene and the view set on it.
dio_status dio_indirect_ray_kernel(const dio_indirect_job *job, const char *shader, dio_compute *out);

// Any other, with the view set on it.
dio_status dio_indirect_kernel(const dio_indirect_job *job, const char *shader, const char *entry, dio_compute *out);

dio_status dio_indirect_dispatch(const dio_indirect_job *job, dio_compute kernel, const dio_indirect_step *step,
                                 uint32_t groups_x, uint32_t groups_y);
