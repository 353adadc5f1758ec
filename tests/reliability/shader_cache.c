#include "reliability/shader_cache.h"

#include "base/table.h"
#include "support/test.h"
#include "wgsl/reflect.h"

#include <string.h>

static struct entry {
    uint64_t key;
    dio_wgsl_linked linked;
    dio_wgsl_reflection reflection;
} entries[128];
static size_t entry_count, block_count;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
__typeof__(dio_wgsl_link) __real_dio_wgsl_link, __wrap_dio_wgsl_link;
__typeof__(dio_wgsl_reflect) __real_dio_wgsl_reflect, __wrap_dio_wgsl_reflect;

static uint64_t hash_text(uint64_t hash, const char *text) {
    return text ? dio_hash(hash, text, strlen(text) + 1) : hash;
}

static const struct entry *entry_for(const dio_wgsl_input *input) {
    uint64_t key = hash_text(hash_text(0, input->path), input->text);
    for (size_t i = 0; i < input->module_count; i++) key = hash_text(key, input->modules[i].text);
    for (size_t i = 0; i < entry_count; i++) {
        if (entries[i].key == key) return &entries[i];
    }
    assert_true(entry_count < DIO_COUNT_OF(entries));
    size_t blocks_before = dio_live_allocations();
    struct entry *entry = &entries[entry_count++];
    *entry = (struct entry){.key = key};
    assert_ok(__real_dio_wgsl_link(input, &entry->linked));
    assert_ok(__real_dio_wgsl_reflect(&entry->linked, &entry->reflection));
    block_count += dio_live_allocations() - blocks_before;
    return entry;
}

// The recording back end reads nothing of a linked shader, so its text can be the entry's number.
dio_status __wrap_dio_wgsl_link(const dio_wgsl_input *input, dio_wgsl_linked *out) {
    char number = (char)(entry_for(input) - entries);
    *out = (dio_wgsl_linked){0};
    dio_text_append(&out->text, &number, 1);
    return out->text.status;
}

dio_status __wrap_dio_wgsl_reflect(const dio_wgsl_linked *linked, dio_wgsl_reflection *out) {
    *out = entries[(size_t)*linked->text.chars].reflection;
    out->arena = (dio_arena){0};
    return dio_arena_allocate(&out->arena, 1, 1) ? DIO_OK : DIO_OUT_OF_MEMORY;
}
// NOLINTEND(bugprone-reserved-identifier)

size_t blocks_in_shader_cache(void) {
    return block_count;
}

void empty_shader_cache(void) {
    for (; entry_count; entry_count--) {
        dio_wgsl_linked_free(&entries[entry_count - 1].linked);
        dio_wgsl_reflection_free(&entries[entry_count - 1].reflection);
    }
    block_count = 0;
}
