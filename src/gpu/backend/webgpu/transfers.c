// Queue-ordered uploads and copies, readbacks, and the timers that are read back.
#include "gpu/backend/webgpu/driver.h"

void dio_webgpu_run(webgpu_driver *driver, js_ref encoder) {
    js_ref commands = dio_call_as_said(driver, encoder, "finish");
    dio_call(driver, driver->queue, "submit", "['#%d']", commands);
    dio_js_drop(commands);
    dio_js_drop(encoder);
}

// ---- To the GPU ----

void dio_webgpu_send_upload(webgpu_driver *driver) {
    browser_upload *upload = &driver->upload;
    size_t size = upload->bytes.count;
    if (!size) return;
    upload->bytes.count = 0;
    if (upload->buffer) {
        dio_js_write_buffer(driver->queue, dio_ref(upload->buffer), upload->offset, upload->bytes.items, size);
        return;
    }
    const gpu_texels *to = &upload->texels.to;
    dio_say_texels(driver, to);
    dio_say(driver, "'#heap',{'offset':%zu,'bytesPerRow':%u,'rowsPerImage':%u},", (size_t)upload->bytes.items,
            upload->texels.row_pitch, to->rows);
    dio_say_extent(driver, to);
    dio_call_as_said(driver, driver->queue, "writeTexture");
}

dio_status dio_webgpu_upload_buffer(gpu_driver *self, void *buffer, size_t offset, size_t size, void **out_bytes) {
    webgpu_driver *driver = self;
    dio_webgpu_send_upload(driver);
    DIO_TRY(dio_calls_end(driver));
    return dio_stage_buffer(&driver->upload, buffer, offset, size, out_bytes);
}

dio_status dio_webgpu_upload_texture(gpu_driver *self, const gpu_texels *to, uint32_t row_pitch, void **out_bytes) {
    webgpu_driver *driver = self;
    dio_webgpu_send_upload(driver);
    DIO_TRY(dio_calls_end(driver));
    return dio_stage_texels(&driver->upload, to, row_pitch, out_bytes);
}

void dio_webgpu_encode_copy(webgpu_driver *driver, js_ref encoder, js_ref from, const gpu_buffer_copy *copy) {
    dio_call(driver, encoder, "copyBufferToBuffer", "'#%d',%zu,'#%d',%zu,%zu", from, (size_t)copy->from_offset,
             dio_ref(copy->to), (size_t)copy->to_offset, (size_t)copy->size);
}

static js_ref begin_after_uploads(webgpu_driver *driver) {
    dio_webgpu_send_upload(driver);
    return dio_call_as_said(driver, driver->device, "createCommandEncoder");
}

static void copy_now(webgpu_driver *driver, js_ref from, const gpu_buffer_copy *copy) {
    js_ref encoder = begin_after_uploads(driver);
    dio_webgpu_encode_copy(driver, encoder, from, copy);
    dio_webgpu_run(driver, encoder);
}

dio_status dio_webgpu_copy_buffer(gpu_driver *driver, const gpu_buffer_copy *copy) {
    copy_now(driver, dio_ref(copy->from), copy);
    return dio_calls_end(driver);
}

// ---- Back from it ----

static void start_mapping(webgpu_driver *driver, webgpu_readback *readback) {
    readback->mapping = dio_call(driver, readback->buffer, "mapAsync", "%d", WEBGPU_MAP_READ);
}

static void read_range(webgpu_driver *driver, webgpu_readback *readback, js_ref buffer, size_t offset, size_t size) {
    readback->buffer = dio_webgpu_new_buffer(driver, WEBGPU_MAP_READ | WEBGPU_COPY_DST, size);
    copy_now(driver, buffer,
             &(gpu_buffer_copy){.to = (void *)(intptr_t)readback->buffer, .from_offset = offset, .size = size});
    start_mapping(driver, readback);
}

// The bytes are in the same block.
static webgpu_readback *new_readback(size_t size) {
    webgpu_readback *readback = dio_allocate_raw(1, sizeof *readback + size);
    if (readback) *readback = (webgpu_readback){.bytes = readback + 1};
    return readback;
}

void dio_webgpu_end_readback(webgpu_readback *readback) {
    dio_js_drop(readback->mapping);
    dio_webgpu_destroy(readback->buffer);
    readback->mapping = readback->buffer = 0;
}

static dio_status hand_over(webgpu_driver *driver, webgpu_readback *readback, void **out) {
    dio_status status = dio_calls_end(driver);
    if (status) {
        dio_webgpu_end_readback(readback);
        dio_free(readback);
    } else {
        *out = readback;
    }
    return status;
}

dio_status dio_webgpu_read_buffer(gpu_driver *driver, void *buffer, size_t offset, size_t size, void **out) {
    webgpu_readback *readback = new_readback(size);
    if (!readback) return DIO_OUT_OF_MEMORY;
    read_range(driver, readback, dio_ref(buffer), offset, size);
    return hand_over(driver, readback, out);
}

dio_status dio_webgpu_read_texture(gpu_driver *self, const gpu_texels *from, uint32_t row_pitch, void **out) {
    webgpu_driver *driver = self;
    size_t size = dio_texels_size(from, row_pitch);
    webgpu_readback *readback = new_readback(size);
    if (!readback) return DIO_OUT_OF_MEMORY;
    readback->buffer = dio_webgpu_new_buffer(driver, WEBGPU_MAP_READ | WEBGPU_COPY_DST, size);
    js_ref encoder = begin_after_uploads(driver);
    dio_say_texels(driver, from);
    dio_say(driver, "{'buffer':'#%d','bytesPerRow':%u,'rowsPerImage':%u},", readback->buffer, row_pitch,
            from->region.height);
    dio_say_extent(driver, from);
    dio_call_as_said(driver, encoder, "copyTextureToBuffer");
    dio_webgpu_run(driver, encoder);
    start_mapping(driver, readback);
    return hand_over(driver, readback, out);
}

static js_outcome collect(webgpu_readback *readback) {
    js_outcome outcome = readback->mapping ? dio_js_outcome(readback->mapping) : JS_FULFILLED;
    if (readback->mapping && outcome == JS_FULFILLED) {
        dio_js_read_mapped(readback->buffer, readback->bytes);
        dio_webgpu_end_readback(readback);
    }
    return outcome;
}

dio_status dio_webgpu_readback_bytes(gpu_driver *driver, void *object, const void **out_bytes) {
    (void)driver;
    webgpu_readback *readback = object;
    js_outcome outcome = collect(readback);
    *out_bytes = outcome == JS_FULFILLED ? readback->bytes : NULL;
    return outcome == JS_REJECTED ? dio_fail(DIO_GPU_LOST, "readback", "%s", dio_js_message()) : DIO_OK;
}

// ---- Timers ----

void dio_webgpu_free_timer(webgpu_timer *timer) {
    dio_webgpu_end_readback(&timer->reading);
    dio_webgpu_destroy(timer->resolved);
    dio_webgpu_destroy(timer->queries);
    dio_free(timer);
}

dio_status dio_webgpu_create_timer(gpu_driver *self, uint32_t intervals, void **out) {
    webgpu_driver *driver = self;
    size_t size = (intervals + 1) * sizeof(uint64_t);
    webgpu_timer *timer = dio_allocate(1, sizeof *timer + intervals * sizeof(double) + size);
    if (!timer) return DIO_OUT_OF_MEMORY;
    timer->reading.bytes = timer->intervals + intervals;
    timer->queries =
        dio_call(driver, driver->device, "createQuerySet", "{'type':'timestamp','count':%u}", intervals + 1);
    timer->resolved = dio_webgpu_new_buffer(driver, WEBGPU_QUERY_RESOLVE | WEBGPU_COPY_SRC, size);
    dio_status status = dio_calls_end(driver);
    if (status) dio_webgpu_free_timer(timer);
    *out = status ? NULL : timer;
    return status;
}

const double *dio_webgpu_timer_intervals(gpu_driver *driver, void *object) {
    (void)driver;
    webgpu_timer *timer = object;
    if (timer->reading.mapping && collect(&timer->reading) == JS_FULFILLED) {
        const uint64_t *moments = timer->reading.bytes; // in nanoseconds
        for (uint32_t i = 0; i < timer->interval_count; i++) {
            timer->intervals[i] = moments[i + 1] > moments[i] ? (double)(moments[i + 1] - moments[i]) * 1e-9 : 0;
        }
        timer->has_result = true;
    }
    return timer->has_result ? timer->intervals : NULL;
}

// While one reading is on its way, later frames go unmeasured.
void dio_webgpu_read_timer(webgpu_driver *driver, const gpu_timestamp *last) {
    webgpu_timer *timer = last->timer;
    dio_webgpu_timer_intervals(driver, timer);
    if (timer->reading.buffer) return;
    timer->interval_count = last->index;
    read_range(driver, &timer->reading, timer->resolved, 0, (last->index + 1) * sizeof(uint64_t));
}
