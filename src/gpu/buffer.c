#include "gpu/buffer.h"

#include "base/tasks.h"

#include <string.h>

enum { BYTES_PER_TASK = 1 << 20, ALL_USAGES = 31 };

static void release_buffer(gpu_child *child) {
    dio_retire(((gpu_buffer *)child)->storage);
}

const gpu_kind dio_buffer_child = {{"buffer"}, release_buffer};

typedef struct byte_copy {
    char *to;
    const char *from;
} byte_copy;

static void copy_range(size_t begin, size_t end, void *context) {
    const byte_copy *copy = context;
    memcpy(copy->to + begin, copy->from + begin, end - begin);
}

void dio_copy_padded(void *to, const void *from, size_t size) {
    byte_copy copy = {to, from};
    if (size < 2 * BYTES_PER_TASK) {
        copy_range(0, size, &copy);
    } else {
        dio_parallel_for(size, BYTES_PER_TASK, copy_range, &copy);
    }
    memset(copy.to + size, 0, dio_round_up(size, 4) - size);
}

dio_status dio_upload(gpu_object *storage, size_t offset, const void *data, size_t size) {
    gpu_device *device = storage->device;
    void *staged = NULL;
    DIO_TRY(device->backend->upload_buffer(device->driver, storage->native, offset, dio_round_up(size, 4), &staged));
    dio_copy_padded(staged, data, size);
    return DIO_OK;
}

dio_status dio_create_storage(gpu_device *device, uint32_t usage, size_t size, gpu_object **out) {
    if (size > device->info.max_buffer_size) {
        return dio_fail(DIO_LIMIT, "size", "a buffer of %zu bytes is over the device's limit of %zu", size,
                        (size_t)device->info.max_buffer_size);
    }
    // Bindings may not be empty, and OpenGL binds uniforms in steps of 16 bytes.
    size = dio_round_up(DIO_MAX(size, 1), 16);
    void *native = NULL;
    DIO_TRY(device->backend->create_buffer(device->driver, usage, size, &native));
    DIO_TRY(dio_object_create(device, GPU_BUFFER, native, NULL, 0, out));
    (*out)->size = size;
    device->counters.buffer_bytes += size;
    return DIO_OK;
}

gpu_buffer *dio_buffer_get(const gpu_device *device, dio_buffer handle, uint32_t usage, dio_status status,
                           const char *path) {
    static const char *const names[] = {"VERTEX", "INDEX", "UNIFORM", "STORAGE", "INDIRECT"};
    gpu_buffer *buffer = dio_child_get(device, &dio_buffer_child, handle.id, path);
    if (!buffer || (buffer->usage & usage) == usage) return buffer;
    dio_raise(status, path, "Create the buffer with that usage.", "the buffer lacks the usage DIO_BUFFER_%s",
              names[dio_lowest_bit(usage)]);
    return NULL;
}

dio_status dio_check_buffer_range(const gpu_buffer *buffer, size_t offset, size_t size, const char *path) {
    if (offset > buffer->size || size > buffer->size - offset) {
        return dio_fail(DIO_ARGUMENT, path, "%zu bytes at offset %zu do not fit in a buffer of %zu", size, offset,
                        buffer->size);
    }
    if (offset % 4 || (size % 4 && offset + size != buffer->size)) {
        return dio_fail(DIO_ARGUMENT, path, "the offset %zu and the size %zu must be multiples of 4", offset, size);
    }
    return DIO_OK;
}

dio_status dio_check_buffer_copy(const gpu_buffer *from, size_t from_offset, const gpu_buffer *to, size_t to_offset,
                                 size_t size) {
    if (from == to) return dio_fail(DIO_ARGUMENT, "to", "a buffer cannot be copied to itself");
    DIO_TRY(dio_check_buffer_range(from, from_offset, size, "from"));
    return dio_check_buffer_range(to, to_offset, size, "to");
}

static dio_status write_range(gpu_buffer *buffer, size_t offset, const void *data, size_t size) {
    if (size == 0) return DIO_OK;
    DIO_REQUIRE(data);
    DIO_TRY(dio_upload(buffer->storage, offset, data, size));
    buffer->child.device->counters.writes++;
    buffer->child.device->counters.bytes_uploaded += size;
    return DIO_OK;
}

static dio_status check_usage(const gpu_device *device, uint32_t usage) {
    if (usage > ALL_USAGES) return dio_fail(DIO_ARGUMENT, "usage", "%#x is not a set of dio_buffer_usage flags", usage);
    if (usage & DIO_BUFFER_STORAGE && !device->info.has_storage) {
        return dio_fail(DIO_UNSUPPORTED, "usage", "the device has no storage buffers");
    }
    if (usage & DIO_BUFFER_INDIRECT && !device->info.has_indirect) {
        return dio_fail(DIO_UNSUPPORTED, "usage", "the device has no indirect draws");
    }
    return DIO_OK;
}

dio_status dio_buffer_create(dio_gpu gpu, uint32_t usage, const void *data, size_t size, dio_buffer *out) {
    DIO_REQUIRE(out);
    gpu_device *device = NULL;
    DIO_TRY(dio_device_use(gpu, &device));
    DIO_TRY(check_usage(device, usage));
    gpu_buffer *buffer = dio_child_create(device, &dio_buffer_child, sizeof *buffer);
    if (!buffer) return dio_last_status();
    buffer->size = size;
    buffer->usage = usage;
    dio_status status = dio_create_storage(device, usage, size, &buffer->storage);
    if (!status && data) status = write_range(buffer, 0, data, size);
    return dio_child_finish(&buffer->child, status, &out->id);
}

dio_status dio_buffer_write(dio_buffer handle, size_t offset, const void *data, size_t size) {
    gpu_buffer *buffer = dio_child_get(NULL, &dio_buffer_child, handle.id, "buffer");
    if (!buffer) return dio_last_status();
    DIO_TRY(dio_check_buffer_range(buffer, offset, size, "offset"));
    return write_range(buffer, offset, data, size);
}

static dio_status copy_storage(gpu_object *from, size_t from_offset, gpu_object *to, size_t to_offset, size_t size) {
    gpu_buffer_copy copy = {from->native, to->native, from_offset, to_offset, dio_round_up(size, 4)};
    return size ? to->device->backend->copy_buffer(to->device->driver, &copy) : DIO_OK;
}

dio_status dio_buffer_copy(dio_buffer from, size_t from_offset, dio_buffer to, size_t to_offset, size_t size) {
    gpu_buffer *source = dio_child_get(NULL, &dio_buffer_child, from.id, "from");
    gpu_buffer *destination = source ? dio_child_get(source->child.device, &dio_buffer_child, to.id, "to") : NULL;
    if (!destination) return dio_last_status();
    DIO_TRY(dio_check_buffer_copy(source, from_offset, destination, to_offset, size));
    return copy_storage(source->storage, from_offset, destination->storage, to_offset, size);
}

dio_status dio_buffer_resize(dio_buffer handle, size_t size) {
    gpu_buffer *buffer = dio_child_get(NULL, &dio_buffer_child, handle.id, "buffer");
    if (!buffer) return dio_last_status();
    if (size == buffer->size) return DIO_OK;
    gpu_object *storage = NULL;
    DIO_TRY(dio_create_storage(buffer->child.device, buffer->usage, size, &storage));
    dio_status status = copy_storage(buffer->storage, 0, storage, 0, DIO_MIN(size, buffer->size));
    if (status) {
        dio_release(storage);
        return status;
    }
    dio_retire(buffer->storage);
    buffer->storage = storage;
    buffer->size = size;
    return DIO_OK;
}

size_t dio_buffer_size(dio_buffer handle) {
    const gpu_buffer *buffer = dio_child_find(&dio_buffer_child, handle.id);
    return buffer ? buffer->size : 0;
}

void dio_buffer_destroy(dio_buffer buffer) {
    dio_child_destroy(&dio_buffer_child, buffer.id);
}
