// Storage buffers that grow as they are needed, and what a device must have for shaders to fetch geometry from them.
#pragma once

#include "base/macros.h"
#include "render/core/call.h"

// Compute can choose what is drawn, and vertex shaders can read storage buffers.
static inline bool dio_is_gpu_driven(const dio_gpu_info *device) {
    return device->has_compute && device->has_indirect && device->has_indirect_first_instance;
}

// WebGPU promises 8 storage buffers, and some kernels use them all. With more, both tables are always buffers.
static inline bool dio_has_buffers_to_spare(const dio_gpu_info *device) {
    return dio_is_gpu_driven(device) && device->max_storage_buffers >= 16;
}

static inline uint64_t dio_largest_storage(const dio_gpu_info *device) {
    return device->max_storage_size / 16 * 16;
}

static inline uint32_t dio_divide_up(uint32_t whole, uint32_t part) {
    return (whole + part - 1) / part;
}

// Replaces a buffer that is too small, or null, and its contents are then lost.
static inline dio_status dio_fit_storage(const dio_render_call *call, dio_buffer *buffer, size_t size,
                                         uint32_t other_usage) {
    if (size <= dio_buffer_size(*buffer)) return DIO_OK;
    size_t roomy = (size_t)DIO_MIN((uint64_t)dio_buffer_size(*buffer) / 4 * 6, dio_largest_storage(call->device));
    dio_buffer_destroy(*buffer);
    return dio_buffer_create(call->gpu, DIO_BUFFER_STORAGE | other_usage, NULL, DIO_MAX(size, roomy), buffer);
}
