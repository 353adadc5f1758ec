// The passes that every renderer shares at its two ends: taking over the caller's depth, and writing the caller's
// target.
#pragma once

#include "render/job.h"

// Begins a pass with the depth at the far plane, or at the caller's where the scene draws over the caller's picture.
dio_status dio_begin_scene_pass(dio_job *job, dio_target target, dio_load color_load);

// Begins a pass that clears `target` to nothing and to the far plane.
dio_status dio_begin_empty_pass(dio_job *job, dio_target target);

// A server's GPU clears a picture as slowly as it draws one. One that draws in tiles would rather clear than load.
static inline bool dio_avoids_clears(const dio_job *job) {
    return job->call.device->adapter.type == DIO_ADAPTER_DISCRETE || job->call.device->adapter.type == DIO_ADAPTER_CPU;
}

// Begins a pass in which every pixel of the first colour will be replaced.
dio_status dio_begin_covering_pass(dio_job *job, dio_target target);

// Goes on with `target` as it was left.
dio_status dio_resume_pass(dio_job *job, dio_target target);

typedef struct dio_output_sample {
    dio_texture radiance; // linear and premultiplied, over nothing
    const dio_viewpoint *view;
    uint32_t index, count;
    dio_texture glow;  // for bloom; null if there is none
    dio_texture depth; // for the last sample, if the caller's target has a depth; of one sample, at pixel centres
} dio_output_sample;

// Adds a sample to the picture, and with the last one writes the caller's target.
dio_status dio_output(dio_job *job, const dio_output_sample *sample);
