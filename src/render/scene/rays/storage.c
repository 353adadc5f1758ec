#include "render/scene/rays/storage.h"

#include "base/error.h"
#include "render/scene/rays/bvh.h"

uint32_t dio_storage_limit(const dio_render_call *call) {
    uint64_t bytes = DIO_MIN(call->device->max_storage_size, call->device->max_buffer_size);
    return (uint32_t)DIO_MIN(bytes / sizeof(dio_texel), (1U << DIO_BVH_ADDRESS_BITS) - 1);
}

static dio_status too_large(const dio_render_call *call, uint64_t texels, const char *what) {
    enum { TEXELS_PER_MIB = (1 << 20) / sizeof(dio_texel) };
    return dio_fail_with_fix(DIO_LIMIT, "scene", "Use a smaller scene or picture, or a rasterising method.",
                             "its %s need %llu MiB in one buffer to be path-traced, and this device allows %u", what,
                             (unsigned long long)(texels / TEXELS_PER_MIB + 1),
                             dio_storage_limit(call) / TEXELS_PER_MIB);
}

dio_status dio_check_storage(const dio_render_call *call, uint64_t texels, const char *what) {
    return texels <= dio_storage_limit(call) ? DIO_OK : too_large(call, texels, what);
}

dio_status dio_storage_take(dio_storage *storage, const dio_render_call *call, uint64_t count, const char *what,
                            dio_range *range) {
    if (range->count == count) return DIO_OK;
    dio_ranges_give_back(&storage->ranges, range);
    if (!dio_ranges_have_room(&storage->ranges, count, dio_storage_limit(call))) {
        return too_large(call, storage->ranges.end + count, what);
    }
    return dio_ranges_take(&storage->ranges, (uint32_t)count, range);
}

static dio_status renew(dio_storage *storage, const dio_render_call *call, size_t size) {
    dio_buffer buffer;
    size_t kept = dio_buffer_size(storage->buffer);
    DIO_TRY(dio_buffer_create(call->gpu, DIO_BUFFER_STORAGE, NULL, size, &buffer));
    dio_status status = kept ? dio_buffer_copy(storage->buffer, 0, buffer, 0, kept) : DIO_OK;
    dio_buffer_destroy(status ? buffer : storage->buffer);
    if (status) return status;
    storage->buffer = buffer;
    storage->renewed = call->serial;
    return DIO_OK;
}

dio_status dio_storage_write(dio_storage *storage, const dio_render_call *call, dio_range range,
                             const dio_texel *texels) {
    size_t held = dio_buffer_size(storage->buffer) / sizeof *texels, end = (size_t)range.first + range.count;
    if (end > held) {
        DIO_TRY(renew(storage, call, DIO_MIN(DIO_MAX(end, held * 2), dio_storage_limit(call)) * sizeof *texels));
    } else if (call->earlier_is_open && storage->renewed != call->serial) {
        // A render that has not been submitted keeps the old buffer, which this write would otherwise get ahead of.
        DIO_TRY(renew(storage, call, held * sizeof *texels));
    }
    return dio_buffer_write(storage->buffer, range.first * sizeof *texels, texels, range.count * sizeof *texels);
}

void dio_storage_free(dio_storage *storage) {
    dio_buffer_destroy(storage->buffer);
    dio_ranges_free(&storage->ranges);
}

dio_status dio_fit_buffer(dio_buffer *buffer, dio_gpu gpu, size_t size) {
    if (dio_buffer_size(*buffer) == size) return DIO_OK;
    dio_buffer_destroy(*buffer);
    *buffer = (dio_buffer){0};
    return dio_buffer_create(gpu, DIO_BUFFER_STORAGE, NULL, size, buffer);
}
