// The tracer's storage buffers.
#pragma once

#include "render/store/texel_table.h"

// An array of texels that grows. Writes are queue-ordered, so they outlive a cancelled frame. Starts zeroed.
typedef struct dio_storage {
    dio_buffer buffer;
    dio_ranges ranges;
    uint64_t renewed; // the serial of the last render that gave it a new buffer
} dio_storage;

// The texels that one buffer can hold.
uint32_t dio_storage_limit(const dio_render_call *call);

// Fails with DIO_LIMIT, naming `what`, if one buffer of this device cannot hold that many texels.
dio_status dio_check_storage(const dio_render_call *call, uint64_t texels, const char *what);

// Makes *range, which may be empty, one of `count` texels.
dio_status dio_storage_take(dio_storage *storage, const dio_render_call *call, uint64_t count, const char *what,
                            dio_range *range);
dio_status dio_storage_write(dio_storage *storage, const dio_render_call *call, dio_range range,
                             const dio_texel *texels);
void dio_storage_free(dio_storage *storage);

// Makes *buffer, which may be null, one of `size` bytes. The contents are lost unless it was.
dio_status dio_fit_buffer(dio_buffer *buffer, dio_gpu gpu, size_t size);
