#include "base/arena.h"

#include "base/macros.h"
#include "base/memory.h"

#include <string.h>

enum { ALIGNMENT = 16, FIRST_BLOCK_SIZE = 4096, LARGEST_SHARED_BLOCK = 1 << 20 };

typedef struct dio_arena_block {
    struct dio_arena_block *older;
    size_t used, size;
    _Alignas(ALIGNMENT) unsigned char bytes[];
} block;

static block *add_block(dio_arena *arena, size_t needed) {
    block *newest = arena->newest;
    size_t first = arena->first_size ? arena->first_size : FIRST_BLOCK_SIZE;
    size_t usual = newest ? DIO_MIN(newest->size * 2, LARGEST_SHARED_BLOCK) : first;
    size_t size = DIO_MAX(usual, needed);
    block *added = dio_allocate_raw(1, sizeof(block) + size);
    if (!added) return NULL;
    // A block for one large item goes behind the newest, whose spare room is then not lost.
    block **link = newest && needed > usual ? &newest->older : &arena->newest;
    *added = (block){.older = *link, .size = size};
    *link = added;
    return added;
}

void *dio_arena_allocate(dio_arena *arena, size_t count, size_t item_size) {
    size_t size = 0;
    if (dio_multiply_overflows(count, item_size, &size) || size > PTRDIFF_MAX) size = PTRDIFF_MAX; // add_block refuses
    size = dio_round_up(size, ALIGNMENT);
    block *home = arena->newest;
    if (!home || size > home->size - home->used) home = add_block(arena, size);
    if (!home) return NULL;
    void *memory = home->bytes + home->used;
    home->used += size;
    return memset(memory, 0, size);
}

char *dio_arena_string(dio_arena *arena, const char *text, size_t length) {
    char *copy = dio_arena_allocate(arena, length + 1, 1);
    return copy && length ? memcpy(copy, text, length) : copy;
}

void dio_arena_free(dio_arena *arena) {
    while (arena->newest) {
        block *older = arena->newest->older;
        dio_free(arena->newest);
        arena->newest = older;
    }
}
