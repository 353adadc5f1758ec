// The tracer's storage buffers.
#pragma once

#include "base/text.h"
#include "render/store/texel_table.h"

// Enough for every address at WebGPU's least size of a buffer, which is also lavapipe's.
enum { DIO_MOST_BANKS = 32 };

// One of the buffers that an array is cut into.
typedef struct dio_bank {
    dio_buffer buffer;
    uint64_t renewed; // the serial of the last render that gave it a new buffer
} dio_bank;

// An array of texels that grows. Writes are queue-ordered, so they outlive a cancelled frame. Starts zeroed.
typedef struct dio_storage {
    dio_bank banks[DIO_MOST_BANKS];
    dio_ranges ranges;
} dio_storage;

// The texels that one buffer can hold.
uint32_t dio_bank_texels(const dio_render_call *call);

// How many bindings a kernel has for banks beyond the first of each array.
uint32_t dio_spare_banks(const dio_render_call *call);

// Those that its ranges reach, and at least 1.
uint32_t dio_bank_count(const dio_storage *storage, const dio_render_call *call);

// Fails with DIO_LIMIT, naming `what`, if that many banks of this device cannot hold the texels.
dio_status dio_check_storage(const dio_render_call *call, uint64_t texels, uint32_t banks, const char *what);

// Makes *range, which may be empty, one of `count` texels.
dio_status dio_storage_take(dio_storage *storage, const dio_render_call *call, uint64_t count, const char *what,
                            dio_range *range);
dio_status dio_storage_write(dio_storage *storage, const dio_render_call *call, dio_range range,
                             const dio_texel *texels);
void dio_storage_free(dio_storage *storage);

// Writes WGSL that declares the banks as NAME0, NAME1 and so on, from that binding of group 0, and exports
// `fn NAMETexel(address: u32) -> vec4u`.
void dio_write_bank_reader(dio_text *out, const char *name, uint32_t first_binding, uint32_t banks,
                           uint32_t bank_texels);

// Makes *buffer, which may be null, one of `size` bytes. The contents are lost unless it was.
dio_status dio_fit_buffer(dio_buffer *buffer, dio_gpu gpu, size_t size);
