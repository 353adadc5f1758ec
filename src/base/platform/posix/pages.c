#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise
#include "base/platform/pages.h"

#include "base/macros.h"

#include <stdlib.h>
#include <sys/mman.h>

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
