// What is made once on a device and serves every picture.
#pragma once

#include "base/memory.h"
#include "studio/environments.h"
#include "studio/shot.h"

typedef struct dio_studio_state {
    dio_studio handle;
    dio_gpu gpu;
    dio_gpu_info info;
    dio_cleanup cleanup;
    dio_renderer renderer;
    dio_environments environments;
    // Captures share these, since each readback begins as soon as its frame is submitted.
    dio_target targets[DIO_SHOT_OUTPUT_COUNT], meter_target;
    dio_buffer cast_pixels; // batches share it in the same way
} dio_studio_state;

// NULL after raising DIO_HANDLE.
dio_studio_state *dio_studio_get(dio_studio studio);

// The widest float format that the device can draw to.
dio_format dio_studio_float_format(const dio_studio_state *studio);

// Gives *target, which may be null, this size and format. Fails with DIO_LIMIT if it could not be drawn and read.
dio_status dio_studio_fit_target(const dio_studio_state *studio, uint32_t width, uint32_t height, dio_format format,
                                 dio_target *target);

// Renders in a frame of its own. `out_stats` may be NULL.
dio_status dio_studio_submit(const dio_studio_state *studio, dio_target target, const dio_scene *scene,
                             dio_render_stats *out_stats);

// The same for the last samples of a still. If it is traced and denoised, Open Image Denoise then has its turn.
dio_status dio_studio_submit_still(const dio_studio_state *studio, dio_target target, const dio_scene *scene,
                                   dio_render_stats *stats);

// A readback that is ready once the GPU has finished all that has been submitted to the target.
dio_status dio_begin_fence(dio_target target, dio_readback *out);
