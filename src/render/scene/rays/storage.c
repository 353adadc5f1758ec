#include "render/scene/rays/storage.h"

#include "base/error.h"
#include "render/core/storage.h"
#include "render/scene/rays/bvh.h"

enum {
    MOST_TEXELS = (1 << DIO_BVH_ADDRESS_BITS) - DIO_NODE_TEXELS,
    KERNEL_BUFFERS = 8, // that a kernel has with one bank of each array
    TABLES = 2,
    TEXELS_PER_MIB = (1 << 20) / sizeof(dio_texel),
};

uint32_t dio_bank_texels(const dio_render_call *call) {
    uint64_t bytes = DIO_MIN(call->device->max_storage_size, call->device->max_buffer_size);
    return (uint32_t)DIO_MIN(bytes / sizeof(dio_texel), MOST_TEXELS) / DIO_NODE_TEXELS * DIO_NODE_TEXELS;
}

uint32_t dio_spare_banks(const dio_render_call *call) {
    uint32_t taken = KERNEL_BUFFERS + (dio_has_buffers_to_spare(call->device) ? TABLES : 0);
    return DIO_MAX(call->device->max_storage_buffers, taken) - taken;
}

uint32_t dio_bank_count(const dio_storage *storage, const dio_render_call *call) {
    return DIO_MAX(dio_divide_up(storage->ranges.end, dio_bank_texels(call)), 1);
}

static uint32_t texels_in(const dio_render_call *call, uint32_t banks) {
    return (uint32_t)DIO_MIN((uint64_t)dio_bank_texels(call) * DIO_MIN(banks, DIO_MOST_BANKS), MOST_TEXELS);
}

dio_status dio_check_storage(const dio_render_call *call, uint64_t texels, uint32_t banks, const char *what) {
    if (texels <= texels_in(call, banks)) return DIO_OK;
    return dio_fail_with_fix(DIO_LIMIT, "scene", "Use a smaller scene, or a rasterising method.",
                             "its %s need %llu MiB to be path-traced, and a shader of this device can read %u", what,
                             (unsigned long long)(texels / TEXELS_PER_MIB + 1),
                             texels_in(call, banks) / TEXELS_PER_MIB);
}

dio_status dio_storage_take(dio_storage *storage, const dio_render_call *call, uint64_t count, const char *what,
                            dio_range *range) {
    if (range->count == count) return DIO_OK;
    dio_ranges_give_back(&storage->ranges, range);
    uint32_t banks = 1 + dio_spare_banks(call);
    if (!dio_ranges_have_room(&storage->ranges, count, texels_in(call, banks))) {
        return dio_check_storage(call, storage->ranges.end + count, banks, what);
    }
    return dio_ranges_take(&storage->ranges, (uint32_t)count, range);
}

static dio_status renew(dio_bank *bank, const dio_render_call *call, size_t size) {
    dio_buffer buffer;
    size_t kept = dio_buffer_size(bank->buffer);
    DIO_TRY(dio_buffer_create(call->gpu, DIO_BUFFER_STORAGE, NULL, size, &buffer));
    dio_status status = kept ? dio_buffer_copy(bank->buffer, 0, buffer, 0, kept) : DIO_OK;
    dio_buffer_destroy(status ? buffer : bank->buffer);
    if (status) return status;
    *bank = (dio_bank){buffer, call->serial};
    return DIO_OK;
}

static dio_status write_to_bank(dio_bank *bank, const dio_render_call *call, dio_range range, const dio_texel *texels) {
    size_t held = dio_buffer_size(bank->buffer) / sizeof *texels, end = (size_t)range.first + range.count;
    if (end > held) {
        DIO_TRY(renew(bank, call, DIO_MIN(DIO_MAX(end, held * 2), dio_bank_texels(call)) * sizeof *texels));
    } else if (call->scene_is_open && bank->renewed != call->serial) {
        // A render that has not been submitted keeps the old buffer, which this write would otherwise get ahead of.
        DIO_TRY(renew(bank, call, held * sizeof *texels));
    }
    return dio_buffer_write(bank->buffer, range.first * sizeof *texels, texels, range.count * sizeof *texels);
}

dio_status dio_storage_write(dio_storage *storage, const dio_render_call *call, dio_range range,
                             const dio_texel *texels) {
    uint32_t size = dio_bank_texels(call);
    for (uint32_t done = 0; done < range.count;) {
        uint32_t address = range.first + done;
        dio_range part = {address % size, DIO_MIN(range.count - done, size - address % size)};
        DIO_TRY(write_to_bank(&storage->banks[address / size], call, part, texels + done));
        done += part.count;
    }
    return DIO_OK;
}

void dio_storage_free(dio_storage *storage) {
    for (size_t i = 0; i < DIO_MOST_BANKS; i++) dio_buffer_destroy(storage->banks[i].buffer);
    dio_ranges_free(&storage->ranges);
}

void dio_write_bank_reader(dio_text *out, const char *name, uint32_t first_binding, uint32_t banks,
                           uint32_t bank_texels) {
    for (uint32_t i = 0; i < banks; i++) {
        dio_text_print(out, "@group(0) @binding(%u) var<storage> %s%u: array<vec4u>;\n", first_binding + i, name, i);
    }
    dio_text_print(out, "export fn %sTexel(address: u32) -> vec4u {\n", name);
    if (banks == 1) {
        dio_text_print(out, "    return %s0[address];\n}\n", name);
        return;
    }
    dio_text_print(out, "    let i = address %% %uu;\n    switch address / %uu {\n", bank_texels, bank_texels);
    for (uint32_t i = 1; i < banks; i++) dio_text_print(out, "        case %uu: { return %s%u[i]; }\n", i, name, i);
    dio_text_print(out, "        default: { return %s0[i]; }\n    }\n}\n", name);
}

dio_status dio_fit_buffer(dio_buffer *buffer, dio_gpu gpu, size_t size) {
    if (dio_buffer_size(*buffer) == size) return DIO_OK;
    dio_buffer_destroy(*buffer);
    *buffer = (dio_buffer){0};
    return dio_buffer_create(gpu, DIO_BUFFER_STORAGE, NULL, size, buffer);
}
