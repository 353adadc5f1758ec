// Uploads go through a ring of mapped buffers that the caller fills in place; wgpuQueueWriteBuffer would allocate and
// copy again. A chunk is filled, unmapped for a submit, and mapped again once the GPU has read it.
#include "gpu/backend/wgpu/driver.h"

enum {
    SMALLEST_CHUNK = 256 << 10,
    MOST_PENDING = 192 << 20, // bytes of uploads, past which they are sent without waiting for a frame
    MOST_PENDING_ON_A_CPU = 16 << 20,
    IDLE_SUBMITS = 64, // after which a chunk is released
    MOST_EXCESS = 16,  // a chunk that many times too large is passed over, so that it comes to be released
};

// ---- The ring ----

static bool is_free(const wgpu_chunk *chunk) {
    return chunk->memory.state == WGPU_MAPPED && chunk->used == 0;
}

// The smaller, but those of about one size take turns. Otherwise one that only a late frame needs would be released
// and made again and again, and making a large one takes many frames' time.
static bool is_better(const wgpu_chunk *chunk, const wgpu_chunk *other) {
    if (chunk->memory.size <= other->memory.size / 2) return true;
    return chunk->memory.size / 2 < other->memory.size && chunk->last_submit < other->last_submit;
}

static wgpu_chunk *best_free_chunk(wgpu_driver *driver, size_t size) {
    wgpu_chunk *best = NULL;
    for (wgpu_chunk *chunk = driver->chunks; chunk < driver->chunks + WGPU_MAX_CHUNKS; chunk++) {
        if (is_free(chunk) && chunk->memory.size >= size && (!best || is_better(chunk, best))) best = chunk;
    }
    return best;
}

// An empty slot, or else that of a chunk which was too small.
static wgpu_chunk *find_slot(wgpu_driver *driver) {
    for (wgpu_chunk *chunk = driver->chunks; chunk < driver->chunks + WGPU_MAX_CHUNKS; chunk++) {
        if (!chunk->memory.buffer) return chunk;
    }
    return best_free_chunk(driver, 0);
}

// Each is as large as all before it in this submit, so a submit needs few, and an eighth over for the next one's sake.
static dio_status add_chunk(wgpu_driver *driver, size_t size, wgpu_chunk **out) {
    *out = find_slot(driver);
    if (!*out) {
        wgpuDevicePoll(driver->handles.device, true, NULL);
        *out = find_slot(driver);
    }
    if (!*out) return dio_fail(DIO_OUT_OF_MEMORY, "", "the staging ring is full");
    dio_wgpu_free_mappable(driver, &(*out)->memory);
    size_t roomy = dio_round_up(DIO_MAX(size + size / 8, DIO_MIN(driver->staged, MOST_PENDING / 4)), SMALLEST_CHUNK);
    size_t limit = (size_t)DIO_MIN(driver->limits.maxBufferSize, SIZE_MAX) / 4 * 4;
    return dio_wgpu_create_mappable(driver, WGPUMapMode_Write, DIO_MIN(roomy, limit), &(*out)->memory);
}

dio_status dio_wgpu_stage(wgpu_driver *driver, size_t size, size_t alignment, wgpu_staged *out) {
    wgpu_chunk *chunk = driver->filling;
    if (!chunk || dio_round_up(chunk->used, alignment) + size > chunk->memory.size) {
        DIO_TRY(dio_wgpu_check_alive(driver));
        wgpuDevicePoll(driver->handles.device, false, NULL);
        chunk = best_free_chunk(driver, size);
        size_t usual = DIO_MAX(DIO_MAX(size, driver->staged), SMALLEST_CHUNK);
        if (!chunk || chunk->memory.size / MOST_EXCESS > usual) DIO_TRY(add_chunk(driver, size, &chunk));
        driver->filling = chunk;
    }
    char *bytes = dio_wgpu_mapped_bytes(driver, &chunk->memory);
    if (!bytes) return dio_wgpu_raise(driver, DIO_GPU_LOST, "gpu");
    size_t offset = dio_round_up(chunk->used, alignment);
    *out = (wgpu_staged){chunk->memory.buffer, offset, bytes + offset};
    chunk->used = offset + size;
    driver->staged += size;
    return DIO_OK;
}

static void unmap_used_chunks(wgpu_driver *driver) {
    for (wgpu_chunk *chunk = driver->chunks; chunk < driver->chunks + WGPU_MAX_CHUNKS; chunk++) {
        if (chunk->used) dio_wgpu_unmap(driver, &chunk->memory);
    }
    driver->filling = NULL;
    driver->staged = 0;
}

static void recycle_chunks(wgpu_driver *driver) {
    for (wgpu_chunk *chunk = driver->chunks; chunk < driver->chunks + WGPU_MAX_CHUNKS; chunk++) {
        if (chunk->used) {
            chunk->used = 0;
            chunk->last_submit = driver->submits;
            dio_wgpu_begin_mapping(driver, &chunk->memory, WGPUMapMode_Write);
        } else if (driver->submits > chunk->last_submit + IDLE_SUBMITS) {
            dio_wgpu_free_mappable(driver, &chunk->memory);
        }
    }
}

void dio_wgpu_free_staging(wgpu_driver *driver) {
    if (driver->uploads) wgpuCommandEncoderRelease(driver->uploads);
    for (size_t i = 0; i < WGPU_MAX_CHUNKS; i++) dio_wgpu_free_mappable(driver, &driver->chunks[i].memory);
}

// ---- Submitting ----

// Pops the error scope, and gives NULL unless the commands are valid.
static dio_status finish(wgpu_driver *driver, WGPUCommandEncoder encoder, const char *path, WGPUCommandBuffer *out) {
    *out = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuCommandEncoderRelease(encoder);
    dio_status status = dio_wgpu_check(driver, path);
    if (status) {
        wgpuCommandBufferRelease(*out);
        *out = NULL;
    }
    return status;
}

static void submit_and_pace(wgpu_driver *driver, const WGPUCommandBuffer *commands, size_t count) {
    WGPUSubmissionIndex *slot = &driver->in_flight[driver->submits++ % driver->frames_in_flight];
    if (driver->submits > driver->frames_in_flight) wgpuDevicePoll(driver->handles.device, true, slot);
    driver->is_submitting = true;
    *slot = wgpuQueueSubmitForIndex(driver->handles.queue, count, commands);
    driver->is_submitting = false;
}

dio_status dio_wgpu_flush(wgpu_driver *driver, WGPUCommandBuffer commands) {
    WGPUCommandBuffer buffers[2] = {0};
    dio_status status = DIO_OK;
    unmap_used_chunks(driver);
    if (driver->uploads) {
        dio_wgpu_push_scope(driver);
        status = finish(driver, driver->uploads, "uploads", &buffers[0]);
        driver->uploads = NULL;
    }
    size_t count = buffers[0] ? 1 : 0;
    if (commands) buffers[count++] = commands;
    if (!status) status = dio_wgpu_check_alive(driver);
    if (!status && count) submit_and_pace(driver, buffers, count);
    for (size_t i = 0; i < count; i++) wgpuCommandBufferRelease(buffers[i]);
    recycle_chunks(driver);
    return status;
}

dio_status dio_wgpu_finish_and_flush(wgpu_driver *driver, WGPUCommandEncoder encoder, const char *path) {
    WGPUCommandBuffer commands = NULL;
    dio_status status = finish(driver, encoder, path, &commands);
    if (status == DIO_GPU_LOST) return status;
    dio_status sent = dio_wgpu_flush(driver, commands);
    return sent ? sent : status;
}

dio_status dio_wgpu_finish_and_drop(wgpu_driver *driver, WGPUCommandEncoder encoder, const char *path) {
    WGPUCommandBuffer commands = NULL;
    DIO_TRY(finish(driver, encoder, path, &commands));
    wgpuCommandBufferRelease(commands);
    return DIO_OK;
}

// ---- Queue-ordered writes ----

// A CPU gains nothing by letting copies queue, so it makes them at once, and the same few chunks serve again.
static dio_status limit_pending_uploads(wgpu_driver *driver) {
    bool is_cpu = driver->adapter.type == DIO_ADAPTER_CPU;
    if (driver->staged <= (is_cpu ? MOST_PENDING_ON_A_CPU : MOST_PENDING)) return DIO_OK;
    DIO_TRY(dio_wgpu_flush(driver, NULL));
    if (is_cpu) wgpuDevicePoll(driver->handles.device, true, NULL);
    return DIO_OK;
}

// The copies have been checked above the table, and an encoder keeps what is wrong until it is finished. So they need
// no error scope of their own, which would double the cost of a small one.
static dio_status open_uploads(wgpu_driver *driver) {
    DIO_TRY(limit_pending_uploads(driver));
    if (driver->uploads) return DIO_OK;
    dio_wgpu_push_scope(driver);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(driver->handles.device, NULL);
    dio_status status = dio_wgpu_check(driver, "uploads");
    if (status) {
        wgpuCommandEncoderRelease(encoder);
    } else {
        driver->uploads = encoder;
    }
    return status;
}

dio_status dio_wgpu_upload_buffer(gpu_driver *context, void *buffer, size_t offset, size_t size, void **out_bytes) {
    wgpu_driver *driver = context;
    wgpu_staged staged = {0};
    DIO_TRY(open_uploads(driver));
    DIO_TRY(dio_wgpu_stage(driver, size, 16, &staged));
    wgpuCommandEncoderCopyBufferToBuffer(driver->uploads, staged.buffer, staged.offset, buffer, offset, size);
    *out_bytes = staged.bytes;
    return DIO_OK;
}

dio_status dio_wgpu_copy_buffer(gpu_driver *context, const gpu_buffer_copy *copy) {
    wgpu_driver *driver = context;
    DIO_TRY(open_uploads(driver));
    wgpuCommandEncoderCopyBufferToBuffer(driver->uploads, copy->from, copy->from_offset, copy->to, copy->to_offset,
                                         copy->size);
    return DIO_OK;
}

WGPUTexelCopyTextureInfo dio_wgpu_corner(const gpu_texels *texels) {
    const dio_region *region = &texels->region;
    return (WGPUTexelCopyTextureInfo){
        texels->texture, region->mip, {region->x, region->y, region->layer}, WGPUTextureAspect_All};
}

WGPUExtent3D dio_wgpu_extent(const gpu_texels *texels) {
    return (WGPUExtent3D){texels->region.width, texels->region.height, texels->region.layers};
}

void dio_wgpu_encode_texture_write(WGPUCommandEncoder encoder, const gpu_texels *to, WGPUBuffer from, uint64_t offset,
                                   uint32_t row_pitch) {
    WGPUTexelCopyTextureInfo corner = dio_wgpu_corner(to);
    WGPUExtent3D extent = dio_wgpu_extent(to);
    WGPUTexelCopyBufferInfo source = {{offset, row_pitch, to->rows}, from};
    wgpuCommandEncoderCopyBufferToTexture(encoder, &source, &corner, &extent);
}

dio_status dio_wgpu_upload_texture(gpu_driver *context, const gpu_texels *to, uint32_t row_pitch, void **out_bytes) {
    wgpu_driver *driver = context;
    wgpu_staged staged = {0};
    DIO_TRY(open_uploads(driver));
    size_t size = dio_texels_size(to, row_pitch);
    DIO_TRY(dio_wgpu_stage(driver, size, GPU_DATA_ALIGNMENT, &staged));
    dio_wgpu_encode_texture_write(driver->uploads, to, staged.buffer, staged.offset, row_pitch);
    *out_bytes = staged.bytes;
    return DIO_OK;
}
