// An environment from a texture, which a browser could not read back without waiting.
#pragma once

#include "render/environment/taps.h"

#include <diorama/draw.h>

// Starts zeroed but for `gpu`.
typedef struct dio_gpu_filter {
    dio_gpu gpu;
    dio_draw project, resample, reduce, gather; // of shaders/environment/generate.wgsl; made when first needed
    dio_tap taps[DIO_MAX_TAPS];
} dio_gpu_filter;

// Makes out's cubes in a frame of its own. What was made is in *out even on failure.
dio_status dio_filter_texture(dio_gpu_filter *filter, dio_texture panorama, const dio_environment_options *options,
                              dio_environment *out);

void dio_gpu_filter_release(dio_gpu_filter *filter);
