#include "base/memory.h"

#include "base/error.h"
#include "base/platform/pages.h"

#include <stdatomic.h>
#include <string.h>

static void *system_allocate(size_t size, size_t alignment, void *user) {
    (void)user;
    return dio_system_allocate(size, alignment);
}

static void system_release(void *memory, void *user) {
    (void)user;
    dio_system_release(memory);
}

static dio_allocator current = {system_allocate, system_release, NULL};
static atomic_size_t live_blocks;

dio_status dio_set_allocator(const dio_allocator *allocator) {
    if (allocator && !(allocator->allocate && allocator->release)) {
        return dio_fail(DIO_ARGUMENT, "allocator", "needs both an allocate and a release function");
    }
    size_t live = dio_live_allocations();
    if (live) {
        return dio_fail_with_fix(DIO_STATE, "allocator", "Set the allocator before creating any object.",
                                 "%zu blocks from the current allocator are still in use", live);
    }
    current = allocator ? *allocator : (dio_allocator){system_allocate, system_release, NULL};
    return DIO_OK;
}

size_t dio_live_allocations(void) {
    return atomic_load_explicit(&live_blocks, memory_order_relaxed);
}

void *dio_allocate_raw(size_t count, size_t item_size) {
    size_t size = 0;
    void *memory = NULL;
    if (!dio_multiply_overflows(count, item_size, &size) && size <= PTRDIFF_MAX) {
        memory = current.allocate(size ? size : 1, size >= 256 ? 64 : 16, current.user);
    }
    if (!memory) {
        dio_raise(DIO_OUT_OF_MEMORY, "", NULL, "cannot allocate %.0f bytes", (double)count * (double)item_size);
        return NULL;
    }
    atomic_fetch_add_explicit(&live_blocks, 1, memory_order_relaxed);
    return memory;
}

void *dio_allocate(size_t count, size_t item_size) {
    void *memory = dio_allocate_raw(count, item_size);
    return memory ? memset(memory, 0, count * item_size) : NULL;
}

void *dio_allocate_forever(size_t size) {
    void *memory = dio_allocate(1, size);
    if (memory) atomic_fetch_sub_explicit(&live_blocks, 1, memory_order_relaxed);
    return memory;
}

void dio_free(void *memory) {
    if (!memory) return;
    current.release(memory, current.user);
    atomic_fetch_sub_explicit(&live_blocks, 1, memory_order_relaxed);
}

void *dio_duplicate(const void *items, size_t count, size_t item_size) {
    void *copy = dio_allocate_raw(count, item_size);
    return copy && count ? memcpy(copy, items, count * item_size) : copy;
}

char *dio_duplicate_string(const char *text) {
    return dio_duplicate(text, strlen(text) + 1, 1);
}

dio_status dio_grow(void *items_address, size_t *capacity, size_t count, size_t needed, size_t item_size) {
    size_t grown_capacity = DIO_MAX(needed, *capacity * 2);
    void *grown = dio_allocate(grown_capacity, item_size);
    if (!grown) return DIO_OUT_OF_MEMORY;
    void *old = NULL;
    memcpy(&old, items_address, sizeof old);
    if (old) memcpy(grown, old, count * item_size);
    dio_free(old);
    memcpy(items_address, &grown, sizeof grown);
    *capacity = grown_capacity;
    return DIO_OK;
}
