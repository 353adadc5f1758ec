// Memory from the system, beneath the default allocator.
#pragma once

#include <stddef.h>

// `size` bytes aligned to `alignment`, a power of two, or NULL. A large block gets huge pages where there are any.
void *dio_system_allocate(size_t size, size_t alignment);
void dio_system_release(void *memory);
