// The table with which the kernel chooses directions towards the environment's light (shaders/trace/sky.wgsl).
#pragma once

#include "render/passes/trace/kernels.h"

typedef enum dio_sky_kind { DIO_SKY_NONE, DIO_SKY_PANORAMA, DIO_SKY_CUBE } dio_sky_kind;

// Starts zeroed.
typedef struct dio_sky_table {
    dio_sky_kind kind;
    dio_texture panorama, cube; // blanks where it has none
    uint64_t source[2];         // a texture and its version
    dio_buffer table;
    dio_frame_work filling;
    uint64_t filled; // the serial of the last render that did
} dio_sky_table;

// From the panorama if there is one, or else from the cube. Both may be null.
// The table is filled only if it `is_sampled`.
dio_status dio_update_sky_table(const dio_tracing *tracing, bool is_sampled, dio_texture panorama, dio_texture cube,
                                dio_sky_table *sky);
