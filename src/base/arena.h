// Many small allocations that are released together, for parsers and loaded documents.
#pragma once

#include <stddef.h>

// Starts zeroed.
typedef struct dio_arena {
    struct dio_arena_block *newest;
    size_t first_size; // of its first block; 0 for a page. Set it where there are many arenas that hold little.
} dio_arena;

// Zeroed and aligned to 16 bytes; NULL after raising DIO_OUT_OF_MEMORY.
void *dio_arena_allocate(dio_arena *arena, size_t count, size_t item_size);
// A terminated copy of `length` bytes.
char *dio_arena_string(dio_arena *arena, const char *text, size_t length);
// Releases everything, and leaves the arena ready for use.
void dio_arena_free(dio_arena *arena);
