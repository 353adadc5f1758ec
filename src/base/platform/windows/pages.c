#include "base/platform/pages.h"

#include <malloc.h>

void *dio_system_allocate(size_t size, size_t alignment) {
    return _aligned_malloc(size, alignment);
}

void dio_system_release(void *memory) {
    _aligned_free(memory);
}

// The rest are for ulimit and for glibc, which Windows lacks.

bool dio_address_space_has_room(size_t size) {
    (void)size;
    return true;
}

void dio_conserve_address_space(void) {
}

void dio_keep_freed_memory(void) {
}

void dio_return_freed_memory(void) {
}
