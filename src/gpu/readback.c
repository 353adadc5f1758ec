#include <diorama/readback.h>

#include "base/tasks.h"
#include "gpu/buffer.h"
#include "gpu/frame.h"

#include <string.h>

enum { TEXELS_PER_TASK = 1 << 16 };

// A buffer is read as one row.
typedef struct gpu_readback {
    gpu_child child;
    gpu_object *object; // NULL if there is nothing to read
    dio_format format;  // NONE for a buffer
    uint32_t width;
    size_t rows, row_size, row_pitch;
    size_t skipped; // bytes at the start of the back end's result
} gpu_readback;

static void release_readback(gpu_child *child) {
    dio_release(((gpu_readback *)child)->object);
}

static const gpu_kind readback_child = {{"readback"}, release_readback};

// ---- Beginning ----

static dio_status read_buffer(gpu_readback *readback, const gpu_buffer *buffer, size_t offset, size_t size) {
    gpu_device *device = readback->child.device;
    if (size == 0) return DIO_OK;
    readback->rows = 1;
    readback->row_size = size;
    void *native = NULL;
    DIO_TRY(
        device->backend->read_buffer(device->driver, buffer->storage->native, offset, dio_round_up(size, 4), &native));
    return dio_object_create(device, GPU_READBACK, native, NULL, 0, &readback->object);
}

dio_status dio_readback_from_buffer(dio_buffer handle, size_t offset, size_t size, dio_readback *out) {
    DIO_REQUIRE(out);
    const gpu_buffer *buffer = dio_child_get(NULL, &dio_buffer_child, handle.id, "buffer");
    if (!buffer) return dio_last_status();
    DIO_TRY(dio_check_buffer_range(buffer, offset, size, "offset"));
    gpu_readback *readback = dio_child_create(buffer->child.device, &readback_child, sizeof *readback);
    if (!readback) return dio_last_status();
    return dio_child_finish(&readback->child, read_buffer(readback, buffer, offset, size), &out->id);
}

static dio_status copy_box(gpu_readback *readback, const gpu_box *box) {
    gpu_device *device = readback->child.device;
    DIO_TRY(dio_check_texture_usage(box->whole, GPU_COPIED_FROM, "texture"));
    gpu_texels texels = dio_texels_of(box);
    // On OpenGL, wgpu reads the right slices of a 3D texture only if they begin with the first.
    if (box->whole->desc.kind == DIO_TEXTURE_3D && device->info.adapter.backend == DIO_BACKEND_GL) {
        readback->skipped = (size_t)texels.region.layer * texels.rows * readback->row_pitch;
        texels.region.layers += texels.region.layer;
        texels.region.layer = 0;
    }
    void *native = NULL;
    DIO_TRY(device->backend->read_texture(device->driver, &texels, dio_row_pitch(box), &native));
    return dio_object_create(device, GPU_READBACK, native, NULL, 0, &readback->object);
}

static dio_status blit_and_copy(gpu_readback *readback, const gpu_box *box, dio_texture between) {
    gpu_box copy;
    DIO_TRY(dio_box_get(NULL, between, NULL, 0, "texture", &copy));
    dio_frame frame = {0};
    DIO_TRY(dio_frame_begin(readback->child.device->handle, &frame));
    dio_frame_blit(frame, (dio_texture){box->whole->child.id}, &box->region, between, NULL);
    DIO_TRY(dio_frame_submit(frame));
    return copy_box(readback, &copy);
}

static dio_status read_texture(gpu_readback *readback, const gpu_box *box) {
    dio_format format = box->whole->desc.format;
    readback->format = dio_format_of(format)->type == GPU_DEPTH ? DIO_FORMAT_R32_FLOAT : format;
    if (dio_box_is_empty(box)) return DIO_OK;
    readback->width = box->region.width;
    readback->rows = (size_t)box->region.height * box->region.layers;
    readback->row_size = dio_row_size(box);
    readback->row_pitch = dio_row_pitch(box);
    uint64_t size = (uint64_t)readback->rows * readback->row_pitch,
             limit = readback->child.device->info.max_buffer_size;
    if (size > limit) {
        return dio_fail(DIO_LIMIT, "region", "%llu bytes are more than the %llu that can be read at once",
                        (unsigned long long)size, (unsigned long long)limit);
    }
    if (!dio_needs_blit_to_read(box->whole)) return copy_box(readback, box);
    dio_texture_options options = dio_texture_defaults();
    options.format = readback->format;
    options.kind = box->region.layers > 1 ? DIO_TEXTURE_ARRAY : DIO_TEXTURE_2D;
    options.layers = box->region.layers;
    dio_texture between = {0};
    DIO_TRY(
        dio_texture_create(readback->child.device->handle, box->region.width, box->region.height, &options, &between));
    dio_status status = blit_and_copy(readback, box, between);
    dio_texture_destroy(between);
    return status;
}

dio_status dio_readback_from_texture(dio_texture texture, const dio_region *region, dio_readback *out) {
    DIO_REQUIRE(out);
    gpu_box box;
    DIO_TRY(dio_box_get(NULL, texture, region, 0, "texture", &box));
    gpu_readback *readback = dio_child_create(box.whole->child.device, &readback_child, sizeof *readback);
    if (!readback) return dio_last_status();
    return dio_child_finish(&readback->child, read_texture(readback, &box), &out->id);
}

void dio_readback_destroy(dio_readback readback) {
    dio_child_destroy(&readback_child, readback.id);
}

// ---- Waiting ----

// The bytes are NULL until they have arrived.
static dio_status look(dio_readback handle, const gpu_readback **out, const char **out_bytes) {
    *out = dio_child_get(NULL, &readback_child, handle.id, "readback");
    if (!*out) return dio_last_status();
    gpu_device *device = (*out)->child.device;
    DIO_TRY(dio_gpu_poll(device->handle, NULL));
    const void *bytes = "";
    if ((*out)->object) DIO_TRY(device->backend->readback_bytes(device->driver, (*out)->object->native, &bytes));
    *out_bytes = bytes ? (const char *)bytes + (*out)->skipped : NULL;
    return DIO_OK;
}

dio_status dio_readback_poll(dio_readback handle, bool *out_ready) {
    DIO_REQUIRE(out_ready);
    const gpu_readback *readback = NULL;
    const char *bytes = NULL;
    DIO_TRY(look(handle, &readback, &bytes));
    *out_ready = bytes != NULL;
    return DIO_OK;
}

dio_status dio_readback_wait(dio_readback handle) {
    const gpu_readback *readback = NULL;
    const char *bytes = NULL;
    DIO_TRY(look(handle, &readback, &bytes));
    if (bytes) return DIO_OK;
    gpu_device *device = readback->child.device;
    if (!device->backend->wait_for_readback) return dio_gpu_wait(device->handle);
    device->backend->wait_for_readback(device->driver, readback->object->native);
    return dio_gpu_poll(device->handle, NULL);
}

// ---- Taking the result ----

static dio_status take(dio_readback handle, const gpu_readback **out, const char **out_bytes) {
    DIO_TRY(look(handle, out, out_bytes));
    if (*out_bytes) return DIO_OK;
    return dio_fail_with_fix(DIO_STATE, "readback", "Poll until it is ready, or wait for it.", "it is not ready");
}

dio_status dio_readback_get_bytes(dio_readback handle, void *out, size_t size) {
    const gpu_readback *readback = NULL;
    const char *bytes = NULL;
    DIO_TRY(take(handle, &readback, &bytes));
    if (size != readback->rows * readback->row_size) {
        return dio_fail(DIO_ARGUMENT, "size", "is %zu, and %zu bytes were read", size,
                        readback->rows * readback->row_size);
    }
    if (size) DIO_REQUIRE(out);
    dio_copy_rows((gpu_row_copy){out, bytes, readback->row_size, readback->row_pitch, readback->row_size},
                  readback->rows);
    return DIO_OK;
}

dio_status dio_readback_get_range(dio_readback handle, size_t offset, void *out, size_t size) {
    enum { PIECE = 1 << 16 }; // copied as rows, so that threads share the work
    const gpu_readback *readback = NULL;
    const char *bytes = NULL;
    DIO_TRY(take(handle, &readback, &bytes));
    if (readback->format) return dio_fail(DIO_ARGUMENT, "readback", "it is of a texture, not a buffer");
    if (offset > readback->row_size || size > readback->row_size - offset) {
        return dio_fail(DIO_ARGUMENT, "size", "%zu bytes from %zu on are past the %zu that were read", size, offset,
                        readback->row_size);
    }
    if (!size) return DIO_OK;
    DIO_REQUIRE(out);
    size_t whole = size / PIECE * PIECE;
    dio_copy_rows((gpu_row_copy){out, bytes + offset, PIECE, PIECE, PIECE}, size / PIECE);
    memcpy((char *)out + whole, bytes + offset + whole, size - whole);
    return DIO_OK;
}

typedef struct conversion {
    const gpu_readback *readback;
    const char *from;
    void *to;
} conversion;

static void rows_to_colors(size_t begin, size_t end, void *context) {
    const conversion *job = context;
    const gpu_readback *readback = job->readback;
    for (size_t row = begin; row < end; row++) {
        dio_texels_to_colors(readback->format, job->from + row * readback->row_pitch, readback->width,
                             (dio_rgba *)job->to + row * readback->width);
    }
}

static void rows_to_rgba8(size_t begin, size_t end, void *context) {
    const conversion *job = context;
    const gpu_readback *readback = job->readback;
    for (size_t row = begin; row < end; row++) {
        dio_texels_to_rgba8(readback->format, job->from + row * readback->row_pitch, readback->width,
                            (uint8_t *)job->to + row * readback->width * 4);
    }
}

static void convert(conversion job, dio_range_fn rows) {
    dio_parallel_for(job.readback->rows, TEXELS_PER_TASK / DIO_MAX(job.readback->width, 1), rows, &job);
}

static dio_status take_texels(dio_readback handle, conversion *out) {
    DIO_TRY(take(handle, &out->readback, &out->from));
    return out->readback->format ? DIO_OK : dio_fail(DIO_ARGUMENT, "readback", "it is of a buffer, not a texture");
}

dio_status dio_readback_get_colors(dio_readback handle, dio_rgba *out, size_t count) {
    conversion job = {.to = out};
    DIO_TRY(take_texels(handle, &job));
    size_t texels = job.readback->rows * job.readback->width;
    if (count != texels) return dio_fail(DIO_ARGUMENT, "count", "is %zu, and %zu texels were read", count, texels);
    if (count) DIO_REQUIRE(out);
    convert(job, rows_to_colors);
    return DIO_OK;
}

dio_status dio_readback_get_image(dio_readback handle, dio_image *out) {
    conversion job = {0};
    DIO_TRY(take_texels(handle, &job));
    const gpu_readback *readback = job.readback;
    bool is_bytes = dio_format_of(readback->format)->type == GPU_UNORM && readback->format != DIO_FORMAT_RGB10A2_UNORM;
    job.to = dio_allocate_raw(readback->rows * readback->width, is_bytes ? 4 : sizeof(dio_rgba));
    if (!job.to) return DIO_OUT_OF_MEMORY;
    convert(job, is_bytes ? rows_to_rgba8 : rows_to_colors);
    dio_pixels pixels = {readback->width, (uint32_t)readback->rows, is_bytes ? DIO_PIXEL_UINT8 : DIO_PIXEL_FLOAT32,
                         job.to};
    dio_status status = dio_image_create(&pixels, out);
    dio_free(job.to);
    return status;
}

// ---- Blocking ----

static dio_status finish_with_bytes(dio_readback readback, void *out, size_t size) {
    dio_status status = dio_readback_wait(readback);
    if (!status) status = dio_readback_get_bytes(readback, out, size);
    dio_readback_destroy(readback);
    return status;
}

dio_status dio_buffer_read(dio_buffer buffer, size_t offset, void *out, size_t size) {
    dio_readback readback = {0};
    DIO_TRY(dio_readback_from_buffer(buffer, offset, size, &readback));
    return finish_with_bytes(readback, out, size);
}

dio_status dio_texture_read(dio_texture texture, const dio_region *region, void *out, size_t size) {
    dio_readback readback = {0};
    DIO_TRY(dio_readback_from_texture(texture, region, &readback));
    return finish_with_bytes(readback, out, size);
}

dio_status dio_texture_read_colors(dio_texture texture, const dio_region *region, dio_rgba *out, size_t count) {
    dio_readback readback = {0};
    DIO_TRY(dio_readback_from_texture(texture, region, &readback));
    dio_status status = dio_readback_wait(readback);
    if (!status) status = dio_readback_get_colors(readback, out, count);
    dio_readback_destroy(readback);
    return status;
}

dio_status dio_target_read_image(dio_target handle, dio_image *out) {
    const gpu_target *target = dio_child_get(NULL, &dio_target_child, handle.id, "target");
    if (!target) return dio_last_status();
    dio_attachment attachment = {0};
    DIO_TRY(dio_target_main_attachment(target, "target", &attachment));
    dio_region region = dio_region_of(attachment.mip, attachment.layer);
    dio_readback readback = {0};
    DIO_TRY(dio_readback_from_texture(attachment.texture, &region, &readback));
    dio_status status = dio_readback_wait(readback);
    if (!status) status = dio_readback_get_image(readback, out);
    dio_readback_destroy(readback);
    return status;
}
