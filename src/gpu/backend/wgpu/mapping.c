// Buffers that the CPU maps, and readbacks.
#include "gpu/backend/wgpu/driver.h"

dio_status dio_wgpu_create_mappable(wgpu_driver *driver, WGPUMapMode mode, size_t size, wgpu_mappable *out) {
    bool is_written = mode == WGPUMapMode_Write;
    WGPUBufferDescriptor descriptor = {.usage = is_written ? WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc
                                                           : WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                       .size = size,
                                       .mappedAtCreation = is_written};
    void *buffer = NULL;
    DIO_TRY(dio_wgpu_check_room(driver, size));
    dio_wgpu_push_scope(driver);
    DIO_TRY(
        dio_wgpu_created(driver, GPU_BUFFER, wgpuDeviceCreateBuffer(driver->handles.device, &descriptor), "", &buffer));
    *out = (wgpu_mappable){buffer, size, .state = is_written ? WGPU_MAPPED : WGPU_UNMAPPED};
    return DIO_OK;
}

static void note_mapping(WGPUMapAsyncStatus status, WGPUStringView message, void *user, void *unused) {
    (void)message, (void)unused;
    ((wgpu_mappable *)user)->state = status == WGPUMapAsyncStatus_Success ? WGPU_MAPPED : WGPU_MAP_FAILED;
}

void dio_wgpu_begin_mapping(wgpu_driver *driver, wgpu_mappable *memory, WGPUMapMode mode) {
    memory->state = WGPU_MAPPING;
    dio_wgpu_push_scope(driver);
    wgpuBufferMapAsync(
        memory->buffer, mode, 0, memory->size,
        (WGPUBufferMapCallbackInfo){NULL, WGPUCallbackMode_AllowSpontaneous, note_mapping, memory, NULL});
    dio_wgpu_pop_scope(driver);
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
        dio_wgpu_push_scope(driver);
        wgpuBufferUnmap(memory->buffer);
        dio_wgpu_pop_scope(driver);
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

enum { MOST_SPARE_BYTES = 96 << 20 };

typedef struct read_source {
    WGPUBuffer buffer;
    size_t offset;
    const gpu_texels *texels;
    uint32_t row_pitch;
} read_source;

static wgpu_mappable remove_spare(wgpu_driver *driver, size_t index) {
    const wgpu_mappable spare = driver->spares[index];
    driver->spare_count--;
    for (size_t i = index; i < driver->spare_count; i++) driver->spares[i] = driver->spares[i + 1];
    return spare;
}

static bool has_room_for_spare(const wgpu_driver *driver, size_t size) {
    for (size_t i = 0; i < driver->spare_count; i++) size += driver->spares[i].size;
    return driver->spare_count < WGPU_MAX_SPARES && size <= MOST_SPARE_BYTES;
}

void dio_wgpu_free_readback(wgpu_driver *driver, wgpu_mappable *readback) {
    if (readback->state == WGPU_MAPPED && readback->size <= MOST_SPARE_BYTES) {
        while (!has_room_for_spare(driver, readback->size)) {
            wgpu_mappable oldest = remove_spare(driver, 0);
            dio_wgpu_free_mappable(driver, &oldest);
        }
        dio_wgpu_unmap(driver, readback);
        driver->spares[driver->spare_count++] = *readback;
    } else {
        dio_wgpu_free_mappable(driver, readback);
    }
    dio_free(readback);
}

static dio_status take_readback(wgpu_driver *driver, size_t size, wgpu_mappable *out) {
    for (size_t i = 0; i < driver->spare_count; i++) {
        if (driver->spares[i].size != size) continue;
        *out = remove_spare(driver, i);
        return DIO_OK;
    }
    return dio_wgpu_create_mappable(driver, WGPUMapMode_Read, size, out);
}

static dio_status copy_and_map(wgpu_driver *driver, const read_source *source, size_t size, wgpu_mappable *readback) {
    DIO_TRY(take_readback(driver, size, readback));
    dio_wgpu_push_scope(driver);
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
    readback->filling = driver->in_flight[(driver->submits - 1) % driver->frames_in_flight];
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
    size_t size = dio_texels_size(from, row_pitch);
    return begin_read(context, &(read_source){.texels = from, .row_pitch = row_pitch}, size, out);
}

void dio_wgpu_wait_for_readback(gpu_driver *context, void *readback) {
    const wgpu_driver *driver = context;
    wgpuDevicePoll(driver->handles.device, true, &((wgpu_mappable *)readback)->filling);
}

dio_status dio_wgpu_readback_bytes(gpu_driver *context, void *readback, const void **out_bytes) {
    wgpu_mappable *memory = readback;
    if (memory->state == WGPU_MAP_FAILED)
        return dio_fail(DIO_GPU_LOST, "readback", "the driver could not map the result");
    *out_bytes = dio_wgpu_mapped_bytes(context, memory);
    return DIO_OK;
}
