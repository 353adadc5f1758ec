// The steps that work on the grid of points (shaders/indirect/point.wgsl). Each buffer has an item for every point.
#pragma once

#include "render/passes/indirect/step.h"

enum { DIO_POINT_BYTES = 32, DIO_POINT_LIGHT_BYTES = 32, DIO_POINT_SAMPLES_BYTES = 48 };

// The points of one render, and their light before it is denoised.
typedef struct dio_lit_points {
    dio_buffer points, light;
} dio_lit_points;

dio_status dio_choose_points(const dio_indirect_job *job, dio_buffer points);

// Takes the step's samples at each point, and then more at the enclosed points of a still.
dio_status dio_gather_samples(const dio_indirect_job *job, dio_buffer points, dio_buffer cache, dio_indirect_step step,
                              dio_buffer samples);

// Fills the light of `now` from the samples, and from `before` if the step has a history.
dio_status dio_accumulate_light(const dio_indirect_job *job, dio_buffer samples, dio_lit_points before,
                                const dio_indirect_step *step, dio_lit_points now);

// Filters from `noisy` through the two spare buffers in turn, and hands back the one that it ends in.
dio_status dio_denoise_light(const dio_indirect_job *job, dio_lit_points noisy, const dio_buffer spare[2],
                             uint32_t passes, dio_buffer *out);
