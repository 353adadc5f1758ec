#include "render/core/pool.h"

#include "base/error.h"
#include "base/macros.h"
#include "base/table.h"

#include <string.h>

enum { TEXTURE_SEED = 1, TARGET_SEED, ATTACHMENTS_SEED };

// Takes the first free entry with that key, or adds an empty one. NULL after raising an error.
static dio_pool_entry *take(dio_pool *pool, uint64_t key) {
    size_t i = 0;
    while (i < pool->entries.count && (pool->entries.items[i].key != key || pool->entries.items[i].lease)) i++;
    dio_status status = i < pool->entries.count ? DIO_OK : dio_array_push(&pool->entries, (dio_pool_entry){.key = key});
    if (status) return NULL;
    dio_pool_entry *entry = &pool->entries.items[i];
    entry->owner = pool->owner;
    entry->lease = ++pool->last_lease;
    entry->was_used = true;
    return entry;
}

dio_status dio_pool_texture(dio_pool *pool, const dio_texture_desc *desc, dio_texture *out) {
    dio_pool_entry *entry = take(pool, dio_hash(TEXTURE_SEED, desc, sizeof *desc));
    if (!entry) return DIO_OUT_OF_MEMORY;
    if (!entry->texture.id) {
        dio_texture_options options = dio_texture_defaults();
        options.label = "renderer texture";
        options.format = desc->format;
        options.kind = desc->layers > 1 ? DIO_TEXTURE_ARRAY : DIO_TEXTURE_2D;
        options.layers = DIO_MAX(desc->layers, 1);
        options.mips = DIO_MAX(desc->mips, 1);
        options.storage = desc->is_storage;
        DIO_TRY(dio_texture_create(pool->gpu, desc->width, desc->height, &options, &entry->texture));
    }
    *out = entry->texture;
    return DIO_OK;
}

dio_status dio_create_target(dio_gpu gpu, const dio_target_desc *desc, dio_target *out) {
    dio_target_options options = dio_target_defaults();
    options.label = "renderer target";
    memcpy(options.formats, desc->formats, sizeof desc->formats);
    options.depth_format = desc->depth_format;
    options.samples = DIO_MAX(desc->samples, 1);
    options.clear_color = (dio_rgba){0};
    return dio_target_create(gpu, desc->width, desc->height, &options, out);
}

dio_status dio_pool_target(dio_pool *pool, const dio_target_desc *desc, dio_target *out) {
    dio_pool_entry *entry = take(pool, dio_hash(TARGET_SEED, desc, sizeof *desc));
    if (!entry) return DIO_OUT_OF_MEMORY;
    if (!entry->target.id) DIO_TRY(dio_create_target(pool->gpu, desc, &entry->target));
    *out = entry->target;
    return DIO_OK;
}

dio_status dio_pool_attach(dio_pool *pool, const dio_attachment *colors, size_t color_count, dio_texture depth,
                           dio_target *out) {
    uint64_t key = dio_hash(dio_hash(ATTACHMENTS_SEED, &depth, sizeof depth), colors, color_count * sizeof *colors);
    dio_pool_entry *entry = take(pool, key);
    if (!entry) return DIO_OUT_OF_MEMORY;
    entry->is_borrowed = true;
    entry->lease = 0; // it has no contents of its own, so any number of passes can hold it
    const dio_attachment *attached_depth = depth.id ? &(dio_attachment){depth, 0, 0} : NULL;
    if (!entry->target.id) DIO_TRY(dio_target_from_textures(colors, color_count, attached_depth, &entry->target));
    *out = entry->target;
    return DIO_OK;
}

void dio_pool_give_back(dio_pool *pool, uint32_t mark) {
    for (size_t i = 0; i < pool->entries.count; i++) {
        if (pool->entries.items[i].lease > mark) pool->entries.items[i].lease = 0;
    }
    pool->last_lease = mark;
}

void dio_pool_keep(dio_pool *pool, dio_texture texture) {
    for (size_t i = 0; i < pool->entries.count; i++) {
        dio_pool_entry *entry = &pool->entries.items[i];
        bool is_its_owner = entry->texture.id == texture.id || dio_target_color(entry->target, 0).id == texture.id;
        if (is_its_owner && !entry->is_borrowed) entry->lease = ++pool->last_lease;
    }
}

void dio_pool_begin(dio_pool *pool, dio_gpu gpu, const void *owner) {
    pool->gpu = gpu;
    pool->owner = owner;
    dio_pool_give_back(pool, 0);
    for (size_t i = 0; i < pool->entries.count; i++) pool->entries.items[i].was_used = false;
}

static void destroy_unless(dio_pool *pool, const void *owner, bool (*keeps)(dio_pool_entry *entry)) {
    size_t kept = 0;
    for (size_t i = 0; i < pool->entries.count; i++) {
        dio_pool_entry entry = pool->entries.items[i];
        if (entry.owner != owner || keeps(&entry)) {
            pool->entries.items[kept++] = entry;
            continue;
        }
        dio_target_destroy(entry.target);
        dio_texture_destroy(entry.texture);
    }
    pool->entries.count = kept;
}

// A target over a history's textures is wanted at every other render.
static bool is_still_wanted(dio_pool_entry *entry) {
    entry->idle_renders = entry->was_used ? 0 : entry->idle_renders + 1;
    return entry->idle_renders <= entry->is_borrowed;
}

static bool never(dio_pool_entry *entry) {
    (void)entry;
    return false;
}

void dio_pool_end(dio_pool *pool) {
    destroy_unless(pool, pool->owner, is_still_wanted);
}

void dio_pool_forget(dio_pool *pool, const void *owner) {
    destroy_unless(pool, owner, never);
}

void dio_pool_free(dio_pool *pool) {
    dio_free(pool->entries.items);
}
