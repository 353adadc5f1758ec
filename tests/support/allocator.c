#include "support/allocator.h"

#include <diorama/base.h>

#include <stdatomic.h>
#include <stdlib.h>

#ifdef __APPLE__
#include <malloc/malloc.h>
#else
#include <malloc.h>
#endif

// Relaxed, or ThreadSanitizer would take every allocation for a meeting of threads, and miss their races.
#define LOAD(counter) atomic_load_explicit(&(counter), memory_order_relaxed)
#define STORE(counter, value) atomic_store_explicit(&(counter), value, memory_order_relaxed)
#define ADD(counter, amount) atomic_fetch_add_explicit(&(counter), amount, memory_order_relaxed)

static atomic_size_t count, total, in_use;
static atomic_size_t first_doomed = SIZE_MAX, last_doomed = SIZE_MAX, cap = SIZE_MAX;

#if defined(_WIN32)
#define size_of_block(memory) _aligned_msize(memory, 64, 0)
#define allocate_block(size, alignment) _aligned_malloc(size, 64)
#define release_block _aligned_free
#else
#ifdef __APPLE__
#define size_of_block malloc_size
#else
#define size_of_block malloc_usable_size
#endif
#define release_block free

// Of exactly that size, so that a sanitizer sees the first byte past it.
static void *allocate_block(size_t size, size_t alignment) {
    void *memory = NULL;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}
#endif

static void *counted_allocate(size_t size, size_t alignment, void *user) {
    size_t number = ADD(count, 1);
    if (number >= LOAD(first_doomed) && number <= LOAD(last_doomed)) return NULL;
    void *memory = LOAD(in_use) + size > LOAD(cap) ? NULL : allocate_block(size, alignment);
    if (!memory) return NULL;
    ADD(total, size);
    ADD(in_use, size_of_block(memory));
    return memory;
}

static void counted_release(void *memory, void *user) {
    ADD(in_use, -size_of_block(memory));
    release_block(memory);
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
