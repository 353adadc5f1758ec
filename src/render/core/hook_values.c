// A hook names no device, so it keeps its values, and sets them on each of its draws before that is encoded.
#include "render/core/hook.h"

#include "base/error.h"
#include "base/table.h"
#include "base/text.h"
#include "base/vector.h"

#include <diorama/compute.h>
#include <diorama/draw.h>

#include <stdio.h>
#include <string.h>

enum {
    SCOPE_LENGTH = 2, // "3:"
    MOST_VALUES = 1024,
    MOST_NUMBERS = 1 << 20, // more than any uniform holds
};

static dio_status check_value(const dio_value *value, size_t index) {
    if (!value->name) return dio_fail(DIO_ARGUMENT, DIO_PATH("values[%zu].name", index), "is NULL");
    if ((unsigned)value->type > DIO_VALUE_RESOURCE) return dio_fail(DIO_ARGUMENT, value->name, "has no dio_value_type");
    if (value->type == DIO_VALUE_RESOURCE) {
        return value->resource ? DIO_OK : dio_fail(DIO_HANDLE, value->name, "the handle is null");
    }
    if (!value->data) return dio_fail(DIO_ARGUMENT, value->name, "its data is NULL");
    if (value->count > MOST_NUMBERS) return dio_fail(DIO_LIMIT, value->name, "is too large for a uniform");
    bool is_finite = value->type != DIO_VALUE_FLOAT || dio_all_finite(value->data, value->count);
    return is_finite ? DIO_OK : dio_fail(DIO_SET_VALUE_INVALID, value->name, "has a number that is not finite");
}

static dio_status copy_value(const dio_value *value, dio_value *out) {
    size_t item_size = value->type == DIO_VALUE_RESOURCE ? 0 : value->type == DIO_VALUE_BYTES ? 1 : sizeof(float);
    size_t data_size = value->count * item_size, name_size = SCOPE_LENGTH + strlen(value->name) + 1;
    char *block = dio_allocate_raw(data_size + name_size, 1);
    if (!block) return DIO_OUT_OF_MEMORY;
    if (data_size) memcpy(block, value->data, data_size);
    (void)snprintf(block + data_size, name_size, "%d:%s", DIO_HOOK_GROUP, value->name);
    *out = (dio_value){block + data_size, value->type, value->count, block, value->resource};
    return DIO_OK;
}

// Copies them to the room after the hook's own, where they do not count yet.
static dio_status copy_values(dio_hook_source *hook, const dio_value *values, size_t count) {
    DIO_TRY(dio_array_reserve(&hook->values, hook->values.count + count));
    dio_hook_value *copies = hook->values.items + hook->values.count;
    for (size_t i = 0; i < count; i++) {
        copies[i] = (dio_hook_value){.version = hook->code.version};
        if (!copy_value(&values[i], &copies[i].value)) continue;
        while (i-- > 0) dio_free((void *)copies[i].value.data);
        return DIO_OUT_OF_MEMORY;
    }
    return DIO_OK;
}

// It goes last, since "wave" and "wave.height" overlap, and the later one must win. One that a render has refused is
// dropped, or a mistyped name would spoil the hook for good.
static void keep_value(dio_hook_source *hook, dio_hook_value fresh) {
    size_t kept = 0;
    for (size_t i = 0; i < hook->values.count; i++) {
        dio_hook_value old = hook->values.items[i];
        if (!old.is_refused && strcmp(old.value.name, fresh.value.name) != 0) {
            hook->values.items[kept++] = old;
            continue;
        }
        bool is_alike = old.value.type == fresh.value.type && old.value.count == fresh.value.count;
        if (is_alike && !old.is_refused) fresh.version = old.version;
        dio_free((void *)old.value.data);
    }
    hook->values.items[kept] = fresh;
    hook->values.count = kept + 1;
}

dio_status dio_hook_set(dio_hook handle, const dio_value *values, size_t count) {
    dio_hook_source *hook = dio_hook_to_change(handle);
    if (!hook) return DIO_HANDLE;
    if (!count) return DIO_OK;
    DIO_REQUIRE(values);
    if (count > MOST_VALUES || hook->values.count > MOST_VALUES) {
        return dio_fail(DIO_LIMIT, "values", "a hook takes up to %d names; set an array as a whole", MOST_VALUES);
    }
    for (size_t i = 0; i < count; i++) DIO_TRY(check_value(&values[i], i));
    DIO_TRY(copy_values(hook, values, count));
    size_t first = hook->values.count;
    for (size_t i = 0; i < count; i++) keep_value(hook, hook->values.items[first + i]);
    return DIO_OK;
}

// For the muted result of setting a value. One that was set for earlier code is passed over if it no longer fits, so
// that an edit does not stop the program.
static dio_status report(const dio_hook_source *hook, dio_hook_value *kept, dio_status status) {
    bool is_misfit = status == DIO_RING1_UNSUPPORTED || status == DIO_SET_VALUE_INVALID;
    if (!status || (is_misfit && kept->version != hook->code.version)) return DIO_OK;
    kept->is_refused = is_misfit;
    const dio_error *error = dio_last_error();
    const char *fix = status == DIO_RING1_UNSUPPORTED ? "Use a name that the hook declares in @group(3)." : error->fix;
    return dio_fail_with_fix(status, DIO_PATH("hook.%s", kept->value.name + SCOPE_LENGTH), fix, "%s", error->message);
}

dio_status dio_set_hook_values(const dio_hook_source *hook, dio_draw draw) {
    for (size_t i = 0; i < hook->values.count; i++) {
        dio_mute_errors();
        dio_status status = dio_draw_set(draw, &hook->values.items[i].value, 1);
        dio_unmute_errors();
        DIO_TRY(report(hook, &hook->values.items[i], status));
    }
    return DIO_OK;
}

static dio_status set_in_range(dio_value value, dio_compute kernel, uint32_t first, uint32_t last) {
    dio_text name = {0};
    dio_text_print(&name, "%d@%u-%u:%s", DIO_HOOK_GROUP, first, last, value.name + SCOPE_LENGTH);
    value.name = name.chars;
    dio_mute_errors();
    dio_status status = name.status ? name.status : dio_compute_set(kernel, &value, 1);
    dio_unmute_errors();
    dio_free(name.chars);
    return status;
}

dio_status dio_set_kernel_hook_values(const dio_hook_source *hook, dio_compute kernel, uint32_t first, uint32_t last) {
    for (size_t i = 0; i < hook->values.count; i++) {
        dio_hook_value *kept = &hook->values.items[i];
        DIO_TRY(report(hook, kept, set_in_range(kept->value, kernel, first, last)));
    }
    return DIO_OK;
}

uint64_t dio_hash_hook(uint64_t seed, const dio_hook_source *hook, uint64_t contents) {
    uint64_t hash = dio_hash(seed, &hook->code.version, sizeof hook->code.version);
    for (size_t i = 0; i < hook->values.count; i++) {
        const dio_value *value = &hook->values.items[i].value;
        size_t block_size = (size_t)(value->name - (const char *)value->data) + strlen(value->name);
        hash = dio_hash(hash, value->data, block_size);
        if (value->type != DIO_VALUE_RESOURCE) continue;
        hash = dio_hash(hash, (const uint64_t[]){value->resource, contents}, 2 * sizeof(uint64_t));
    }
    return hash;
}
