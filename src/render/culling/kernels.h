// The compute shaders of shaders/render/culling/, and the buffers that they work in.
#pragma once

#include "render/core/call.h"

#include <diorama/compute.h>

enum { DIO_CULL_BLOCK_SIZE = 256 }; // as in layout.wgsl

typedef enum dio_cull_step {
    DIO_MEASURE_BOXES,
    DIO_BUILD_PYRAMID,
    DIO_CLASSIFY,
    DIO_FIND_STARTS,
    DIO_LIST_SURVIVORS,
    DIO_MARK_NEAREST,
    DIO_CLASSIFY_TRIANGLES,
    DIO_FIND_TRIANGLE_STARTS,
    DIO_LIST_TRIANGLES,
    DIO_CULL_STEPS,
} dio_cull_step;

// A renderer's. They start zeroed.
typedef struct dio_cull_kernels {
    dio_compute by_step[DIO_CULL_STEPS];
} dio_cull_kernels;

static inline bool dio_device_can_cull(const dio_gpu_info *device) {
    return device->has_compute && device->has_indirect && device->has_indirect_first_instance;
}

static inline uint64_t dio_largest_storage(const dio_gpu_info *device) {
    return device->max_storage_size / 16 * 16;
}

static inline uint32_t dio_count_of_parts(uint32_t whole, uint32_t part) {
    return (whole + part - 1) / part;
}

// Dispatches x by y workgroups.
dio_status dio_run_cull_step(dio_cull_kernels *kernels, const dio_render_call *call, dio_cull_step step, uint32_t x,
                             uint32_t y, const dio_value *values, size_t value_count);

// A storage buffer that is too small is replaced, and its contents are lost.
dio_status dio_fit_storage(const dio_render_call *call, dio_buffer *buffer, size_t size, uint32_t other_usage);

void dio_cull_kernels_free(dio_cull_kernels *kernels);
