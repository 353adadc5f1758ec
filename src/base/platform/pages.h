// Memory from the system, beneath the default allocator.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// `size` bytes aligned to `alignment`, a power of two, or NULL. A large block gets huge pages where there are any.
void *dio_system_allocate(size_t size, size_t alignment);
void dio_system_release(void *memory);

// Whether the process's limits (ulimit -v and -d) would let it map `size` more bytes now.
bool dio_address_space_has_room(size_t size);

// Stops the C library from reserving address space for each thread's allocations, which then share one heap.
void dio_conserve_address_space(void);

// Has the C library keep up to 64 MiB of freed memory for the next allocations, unless the process has chosen
// otherwise.
void dio_keep_freed_memory(void);

// Gives the system back the pages of many small blocks that have been freed, which the C library would keep.
void dio_return_freed_memory(void);
