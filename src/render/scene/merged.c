#include "render/scene/merged.h"

#include "base/error.h"
#include "render/core/storage.h"

enum {
    VERTEX_BITS = 12, // as in merged.wgsl
    MOST_ITEMS = 1 << (31 - VERTEX_BITS),
    MOST_TRIANGLES = 1024, // a draw of more is worth its own cost, and fetches its vertices faster
    MOST_INDICES = 1 << 26,
};

typedef struct merged_item {
    uint32_t row, first_vertex;
} merged_item;

typedef struct merged_totals {
    uint32_t items, indices;
    uint64_t hash;
} merged_totals;

bool dio_is_worth_merging(const dio_retained_surface *surface, uint64_t rows) {
    const dio_pooled_mesh *mesh = surface->mesh;
    return surface->sort_key.row_count && dio_is_triangles(surface) && !surface->culls_instances &&
           mesh->vertices.count <= 1 << VERTEX_BITS && rows * (mesh->levels[0].indices.count / 3) <= MOST_TRIANGLES;
}

// Surfaces for which there is no room are drawn one by one.
static merged_totals assign_ranges(const dio_surface_list *order, const dio_gpu_info *device) {
    merged_totals totals = {0};
    uint64_t room = DIO_MIN(device->max_buffer_size / sizeof(uint32_t), MOST_INDICES);
    for (size_t i = 0; i < order->count; i++) {
        dio_retained_surface *surface = order->items[i];
        surface->merged_indices = (dio_range){0};
        if (!surface->is_merged) continue;
        uint32_t count = surface->count * surface->mesh->levels[0].indices.count;
        if (totals.indices + count > room || totals.items + surface->count > MOST_ITEMS) continue;
        surface->merged_indices = (dio_range){totals.indices, count};
        uint64_t source[] = {surface->mesh->source.id, surface->mesh->version, surface->count};
        totals = (merged_totals){totals.items + surface->count, totals.indices + count,
                                 dio_hash(totals.hash, source, sizeof source)};
    }
    return totals;
}

// They go to the device a few at a time, so that there is never a second copy of them all.
static dio_status write_indices(const dio_surface_list *order, dio_pool_writes *writes, dio_buffer buffer) {
    uint32_t item = 0;
    for (size_t i = 0; i < order->count; i++) {
        const dio_retained_surface *surface = order->items[i];
        dio_range range = surface->merged_indices;
        if (!range.count) continue;
        dio_mesh_data mesh = dio_mesh_data_defaults();
        void *bytes = NULL;
        DIO_TRY(dio_mesh_get_data(surface->mesh->source, &mesh));
        DIO_TRY(dio_begin_pool_write(writes, buffer, range.first * sizeof(uint32_t), range.count * sizeof(uint32_t),
                                     &bytes));
        uint32_t *out = bytes;
        for (uint32_t instance = 0; instance < surface->count; instance++) {
            dio_write_list_indices(&mesh, item++ << VERTEX_BITS, out);
            out += surface->mesh->levels[0].indices.count;
        }
    }
    return dio_flush_pool_writes(writes, buffer);
}

static dio_status create_geometry(dio_merged_meshes *merged, const dio_surface_list *order, uint32_t count,
                                  dio_gpu gpu) {
    dio_buffer_destroy(merged->indices);
    DIO_TRY(dio_buffer_create(gpu, DIO_BUFFER_INDEX | DIO_BUFFER_STORAGE, NULL, count * sizeof(uint32_t),
                              &merged->indices));
    dio_pool_writes writes = {0};
    dio_status status = write_indices(order, &writes, merged->indices);
    dio_free(writes.bytes.items);
    dio_geometry_options options = dio_geometry_defaults();
    options.index_buffer = merged->indices;
    return status ? status : dio_geometry_create(gpu, &options, &merged->geometry);
}

static dio_status create_items(const dio_surface_list *order, uint32_t count, dio_gpu gpu, dio_buffer *out) {
    merged_item *items = dio_allocate_raw(count, sizeof *items), *next = items;
    if (!items) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < order->count; i++) {
        const dio_retained_surface *surface = order->items[i];
        for (uint32_t instance = 0; surface->merged_indices.count && instance < surface->count; instance++) {
            *next++ = (merged_item){surface->first_row + instance, surface->mesh->vertices.first};
        }
    }
    dio_status status = dio_buffer_create(gpu, DIO_BUFFER_STORAGE, items, count * sizeof *items, out);
    dio_free(items);
    return status;
}

// Buffers are replaced and never written, so a frame that is still open keeps its own.
dio_status dio_merge_meshes(dio_merged_meshes *merged, const dio_surface_list *order, const dio_render_call *call) {
    merged_totals totals = assign_ranges(order, call->device);
    if (totals.hash != merged->meshes_hash) dio_free_merged(merged);
    if (!totals.items) return DIO_OK;
    if (!merged->geometry.id) DIO_TRY(create_geometry(merged, order, totals.indices, call->gpu));
    merged->meshes_hash = totals.hash;
    dio_buffer_destroy(merged->items);
    return create_items(order, totals.items, call->gpu, &merged->items);
}

void dio_check_merged(dio_merged_meshes *merged, const dio_meshes *meshes, dio_buffer rows,
                      const dio_gpu_info *device) {
    merged->is_usable = merged->geometry.id && dio_buffer_size(rows) <= dio_largest_storage(device);
    for (const dio_mesh_pool *pool = meshes->pools; merged->is_usable && pool; pool = pool->next) {
        merged->is_usable = dio_buffer_size(pool->vertices) <= dio_largest_storage(device);
    }
}

void dio_free_merged(dio_merged_meshes *merged) {
    dio_geometry_destroy(merged->geometry);
    dio_buffer_destroy(merged->indices);
    dio_buffer_destroy(merged->items);
    *merged = (dio_merged_meshes){0};
}
