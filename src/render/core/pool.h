// Textures and targets that are needed only while one view is drawn. A pass describes what it wants, and gets one that
// no other pass holds; its contents are whatever was left there. Equal descriptions get the same textures in every
// frame and for every view, so eight cameras of one size need no more than one.
#pragma once

#include "base/compiler.h"
#include "base/memory.h"

#include <diorama/target.h>

enum { DIO_POOL_COLORS = 5 };

DIO_BEGIN_HASHED
// Zero stands for 1 in mips, layers and samples.
typedef struct dio_texture_desc {
    uint32_t width, height;
    dio_format format;
    uint32_t mips, layers; // more layers than one make an array
    uint32_t is_storage;
} dio_texture_desc;

typedef struct dio_target_desc {
    uint32_t width, height;
    dio_format formats[DIO_POOL_COLORS], depth_format;
    uint32_t samples;
    uint32_t is_storage; // only for a history, which then has no depth
} dio_target_desc;
DIO_END_HASHED

typedef struct dio_pool_entry {
    uint64_t key;
    dio_texture texture;
    dio_target target;
    const void *owner; // the view that last asked for it
    uint32_t lease;    // 0 if it is free; otherwise greater for those taken later
    uint32_t idle_renders;
    bool was_used;    // in the current view
    bool is_borrowed; // a target over other textures
} dio_pool_entry;

// Starts zeroed.
typedef struct dio_pool {
    DIO_ARRAY(dio_pool_entry) entries;
    dio_gpu gpu;
    const void *owner;
    uint32_t last_lease;
} dio_pool;

dio_status dio_pool_texture(dio_pool *pool, const dio_texture_desc *desc, dio_texture *out);
dio_status dio_pool_target(dio_pool *pool, const dio_target_desc *desc, dio_target *out);

// A target over textures that exist already. `depth` may be null.
dio_status dio_pool_attach(dio_pool *pool, const dio_attachment *colors, size_t color_count, dio_texture depth,
                           dio_target *out);

// The same for one whole texture.
static inline dio_status dio_pool_attach_one(dio_pool *pool, dio_texture color, dio_texture depth, dio_target *out) {
    return dio_pool_attach(pool, &(dio_attachment){color, 0, 0}, 1, depth, out);
}

// For a loop: dio_pool_give_back frees everything that was taken since the mark, for the next turn to take again.
static inline uint32_t dio_pool_mark(const dio_pool *pool) {
    return pool->last_lease;
}
void dio_pool_give_back(dio_pool *pool, uint32_t mark);

// Takes a texture again that has just been given back, so that it outlasts the others.
void dio_pool_keep(dio_pool *pool, dio_texture texture);

// These go round the passes of one view. The second destroys what that view used last time and no longer needs, such as
// the textures of its old size.
void dio_pool_begin(dio_pool *pool, dio_gpu gpu, const void *owner);
void dio_pool_end(dio_pool *pool);

// Destroys all that the view was the last to use.
void dio_pool_forget(dio_pool *pool, const void *owner);

// Once every view has been forgotten.
void dio_pool_free(dio_pool *pool);

// A target that is not pooled, for a history.
dio_status dio_create_target(dio_gpu gpu, const dio_target_desc *desc, dio_target *out);
