#include "support/allocator.h"

#include <diorama/base.h>

#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>

// Relaxed, or ThreadSanitizer would take every allocation for a meeting of threads, and miss their races.
#define LOAD(counter) atomic_load_explicit(&(counter), memory_order_relaxed)
#define STORE(counter, value) atomic_store_explicit(&(counter), value, memory_order_relaxed)
#define ADD(counter, amount) atomic_fetch_add_explicit(&(counter), amount, memory_order_relaxed)

static atomic_size_t count, total, in_use;
static atomic_size_t first_doomed = SIZE_MAX, last_doomed = SIZE_MAX, cap = SIZE_MAX;

static void *counted_allocate(size_t size, size_t alignment, void *user) {
    size_t number = ADD(count, 1);
    if (number >= LOAD(first_doomed) && number <= LOAD(last_doomed)) return NULL;
    void *memory = NULL;
    if (LOAD(in_use) + size > LOAD(cap) || posix_memalign(&memory, alignment, size) != 0) return NULL;
    ADD(total, size);
    ADD(in_use, malloc_usable_size(memory));
    return memory;
}

static void counted_release(void *memory, void *user) {
    ADD(in_use, -malloc_usable_size(memory));
    free(memory);
}

void use_test_allocator(void) {
    if (dio_set_allocator(&(dio_allocator){counted_allocate, counted_release, NULL})) abort();
}

size_t allocations_made(void) {
    return LOAD(count);
}

size_t bytes_allocated(void) {
    return LOAD(total);
}

size_t bytes_in_use(void) {
    return LOAD(in_use);
}

void fail_allocation_after(size_t successes) {
    STORE(last_doomed, allocations_made() + successes);
    STORE(first_doomed, LOAD(last_doomed));
}

void exhaust_memory_after(size_t successes) {
    STORE(last_doomed, SIZE_MAX);
    STORE(first_doomed, allocations_made() + successes);
}

bool stop_failing_allocations(void) {
    return atomic_exchange(&first_doomed, SIZE_MAX) < allocations_made();
}

void cap_memory(size_t bytes) {
    STORE(cap, bytes);
}
