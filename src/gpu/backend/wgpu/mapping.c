// Buffers that the CPU maps, and the two things that come back through them: readbacks and timers.
#include "gpu/backend/wgpu/driver.h"

#include <string.h>

dio_status dio_wgpu_create_mappable(wgpu_driver *driver, WGPUMapMode mode, size_t size, wgpu_mappable *out) {
    bool is_written = mode == WGPUMapMode_Write;
    WGPUBufferDescriptor descriptor = {.usage = is_written ? WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc
                                                           : WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                       .size = size,
                                       .mappedAtCreation = is_written};
    void *buffer = NULL;
    dio_wgpu_guard(driver);
    DIO_TRY(
        dio_wgpu_created(driver, GPU_BUFFER, wgpuDeviceCreateBuffer(driver->handles.device, &descriptor), "", &buffer));
    *out = (wgpu_mappable){buffer, size, is_written ? WGPU_MAPPED : WGPU_UNMAPPED, NULL};
    return DIO_OK;
}

static void note_mapping(WGPUMapAsyncStatus status, WGPUStringView message, void *user, void *unused) {
    (void)message, (void)unused;
    ((wgpu_mappable *)user)->state = status == WGPUMapAsyncStatus_Success ? WGPU_MAPPED : WGPU_MAP_FAILED;
}

void dio_wgpu_begin_mapping(wgpu_driver *driver, wgpu_mappable *memory, WGPUMapMode mode) {
    memory->state = WGPU_MAPPING;
    dio_wgpu_guard(driver);
    wgpuBufferMapAsync(
        memory->buffer, mode, 0, memory->size,
        (WGPUBufferMapCallbackInfo){NULL, WGPUCallbackMode_AllowSpontaneous, note_mapping, memory, NULL});
    dio_wgpu_unguard(driver);
}

// A lost device has freed its buffers' memory.
char *dio_wgpu_mapped_bytes(const wgpu_driver *driver, wgpu_mappable *memory) {
    if (memory->state != WGPU_MAPPED || driver->is_lost) return NULL;
    if (!memory->bytes) memory->bytes = wgpuBufferGetMappedRange(memory->buffer, 0, memory->size);
    return memory->bytes;
}

// This also calls back a mapping that is under way, so that nothing refers to the struct afterwards.
void dio_wgpu_unmap(wgpu_driver *driver, wgpu_mappable *memory) {
    if (memory->state == WGPU_MAPPING || memory->state == WGPU_MAPPED) {
        dio_wgpu_guard(driver);
        wgpuBufferUnmap(memory->buffer);
        dio_wgpu_unguard(driver);
    }
    memory->state = WGPU_UNMAPPED;
    memory->bytes = NULL;
}

void dio_wgpu_free_mappable(wgpu_driver *driver, wgpu_mappable *memory) {
    if (!memory->buffer) return;
    dio_wgpu_unmap(driver, memory);
    wgpuBufferRelease(memory->buffer);
    *memory = (wgpu_mappable){0};
}

// ---- Readbacks ----

enum { LARGEST_SPARE_READBACK = 64 << 20 };

typedef struct read_source {
    WGPUBuffer buffer;
    size_t offset;
    const gpu_texels *texels;
    uint32_t row_pitch;
} read_source;

void dio_wgpu_free_readback(wgpu_driver *driver, wgpu_mappable *readback) {
    if (readback->state == WGPU_MAPPED && readback->size <= LARGEST_SPARE_READBACK) {
        dio_wgpu_free_mappable(driver, &driver->spare_readback);
        dio_wgpu_unmap(driver, readback);
        driver->spare_readback = *readback;
    } else {
        dio_wgpu_free_mappable(driver, readback);
    }
    dio_free(readback);
}

static dio_status take_readback(wgpu_driver *driver, size_t size, wgpu_mappable *out) {
    if (driver->spare_readback.size != size) return dio_wgpu_create_mappable(driver, WGPUMapMode_Read, size, out);
    *out = driver->spare_readback;
    driver->spare_readback = (wgpu_mappable){0};
    return DIO_OK;
}

static dio_status copy_and_map(wgpu_driver *driver, const read_source *source, size_t size, wgpu_mappable *readback) {
    DIO_TRY(take_readback(driver, size, readback));
    dio_wgpu_guard(driver);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(driver->handles.device, NULL);
    if (source->texels) {
        WGPUTexelCopyTextureInfo from = dio_wgpu_corner(source->texels);
        WGPUExtent3D extent = dio_wgpu_extent(source->texels);
        WGPUTexelCopyBufferInfo to = {{0, source->row_pitch, extent.height}, readback->buffer};
        wgpuCommandEncoderCopyTextureToBuffer(encoder, &from, &to, &extent);
    } else {
        wgpuCommandEncoderCopyBufferToBuffer(encoder, source->buffer, source->offset, readback->buffer, 0, size);
    }
    DIO_TRY(dio_wgpu_finish_and_flush(driver, encoder, "readback"));
    dio_wgpu_begin_mapping(driver, readback, WGPUMapMode_Read);
    return DIO_OK;
}

static dio_status begin_read(wgpu_driver *driver, const read_source *source, size_t size, void **out) {
    wgpu_mappable *readback = dio_allocate(1, sizeof *readback);
    if (!readback) return DIO_OUT_OF_MEMORY;
    dio_status status = copy_and_map(driver, source, size, readback);
    if (status) {
        dio_wgpu_release(driver, GPU_READBACK, readback);
    } else {
        *out = readback;
    }
    return status;
}

dio_status dio_wgpu_read_buffer(gpu_driver *context, void *buffer, size_t offset, size_t size, void **out) {
    return begin_read(context, &(read_source){.buffer = buffer, .offset = offset}, size, out);
}

dio_status dio_wgpu_read_texture(gpu_driver *context, const gpu_texels *from, uint32_t row_pitch, void **out) {
    size_t size = (size_t)row_pitch * from->region.height * from->region.layers;
    return begin_read(context, &(read_source){.texels = from, .row_pitch = row_pitch}, size, out);
}

dio_status dio_wgpu_readback_bytes(gpu_driver *context, void *readback, const void **out_bytes) {
    wgpu_mappable *memory = readback;
    if (memory->state == WGPU_MAP_FAILED)
        return dio_fail(DIO_GPU_LOST, "readback", "the driver could not map the result");
    *out_bytes = dio_wgpu_mapped_bytes(context, memory);
    return DIO_OK;
}

// ---- Timers ----

enum { TIMESTAMPS_SIZE = 2 * sizeof(uint64_t) };

dio_status dio_wgpu_create_timer(gpu_driver *context, void **out) {
    wgpu_driver *driver = context;
    wgpu_timer *timer = dio_allocate(1, sizeof *timer);
    if (!timer) return DIO_OUT_OF_MEMORY;
    timer->seconds = -1;
    dio_status status = dio_wgpu_create_mappable(driver, WGPUMapMode_Read, TIMESTAMPS_SIZE, &timer->result);
    if (status) {
        dio_free(timer);
        return status;
    }
    WGPUBufferDescriptor resolved = {.usage = WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc,
                                     .size = TIMESTAMPS_SIZE};
    WGPUQuerySetDescriptor queries = {.type = WGPUQueryType_Timestamp, .count = 2};
    dio_wgpu_guard(driver);
    timer->resolved = wgpuDeviceCreateBuffer(driver->handles.device, &resolved);
    timer->queries = wgpuDeviceCreateQuerySet(driver->handles.device, &queries);
    return dio_wgpu_created(driver, GPU_TIMER, timer, "timer", out);
}

double dio_wgpu_timer_seconds(gpu_driver *context, void *object) {
    wgpu_driver *driver = context;
    wgpu_timer *timer = object;
    const char *bytes = dio_wgpu_mapped_bytes(driver, &timer->result);
    if (bytes) {
        uint64_t ticks[2];
        memcpy(ticks, bytes, sizeof ticks);
        double nanoseconds_a_tick = wgpuQueueGetTimestampPeriod(driver->handles.queue);
        timer->seconds = ticks[1] > ticks[0] ? (double)(ticks[1] - ticks[0]) * nanoseconds_a_tick * 1e-9 : 0;
    }
    if (timer->result.state != WGPU_MAPPING) dio_wgpu_unmap(driver, &timer->result);
    return timer->seconds;
}

// WebGPU writes timestamps only at the ends of passes, so each mark is an empty pass.
void dio_wgpu_encode_timer(wgpu_driver *driver, WGPUCommandEncoder encoder, wgpu_timer *timer, bool starts) {
    if (starts) {
        dio_wgpu_timer_seconds(driver, timer);
        timer->is_measuring = timer->result.state == WGPU_UNMAPPED;
    }
    if (!timer->is_measuring) return;
    WGPUComputePassTimestampWrites writes = {timer->queries, starts ? 0 : WGPU_QUERY_SET_INDEX_UNDEFINED,
                                             starts ? WGPU_QUERY_SET_INDEX_UNDEFINED : 1};
    WGPUComputePassEncoder pass =
        wgpuCommandEncoderBeginComputePass(encoder, &(WGPUComputePassDescriptor){.timestampWrites = &writes});
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    if (starts) return;
    wgpuCommandEncoderResolveQuerySet(encoder, timer->queries, 0, 2, timer->resolved, 0);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, timer->resolved, 0, timer->result.buffer, 0, TIMESTAMPS_SIZE);
}

void dio_wgpu_free_timer(wgpu_driver *driver, wgpu_timer *timer) {
    dio_wgpu_free_mappable(driver, &timer->result);
    wgpuBufferRelease(timer->resolved);
    wgpuQuerySetRelease(timer->queries);
    dio_free(timer);
}
