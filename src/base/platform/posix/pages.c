#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise
#include "base/platform/pages.h"

#include "base/macros.h"

#include <stdlib.h>
#include <sys/mman.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

void *dio_system_allocate(size_t size, size_t alignment) {
#ifdef MADV_HUGEPAGE
    // Scattered writes to a large block otherwise spend much of their time translating addresses.
    enum { HUGE_PAGE = 2 << 20 };
    void *memory = NULL;
    if (size >= 2 * (size_t)HUGE_PAGE && posix_memalign(&memory, HUGE_PAGE, size) == 0) {
        madvise(memory, size, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return aligned_alloc(alignment, dio_round_up(size, alignment));
}

void dio_system_release(void *memory) {
    free(memory);
}

bool dio_address_space_has_room(size_t size) {
    void *trial = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (trial != MAP_FAILED) munmap(trial, size);
    return trial != MAP_FAILED;
}

void dio_conserve_address_space(void) {
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1); // each further arena reserves 64 MiB
#endif
}

// glibc goes by the largest block that has been freed, and keeps twice that. mallopt would override the user's
// settings.
void dio_keep_freed_memory(void) {
#ifdef __GLIBC__
    void *volatile block = malloc((32 << 20) - (64 << 10));
    free(block);
#endif
}

void dio_return_freed_memory(void) {
#ifdef __GLIBC__
    (void)malloc_trim(0);
#endif
}
