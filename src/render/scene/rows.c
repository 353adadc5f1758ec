#include "render/scene/rows.h"

#include "base/error.h"
#include "render/core/matrices.h"

#include <string.h>

void dio_describe_world_columns(dio_vertex_attribute out[4]) {
    static const char *const names[] = {"world0", "world1", "world2", "world3"};
    for (uint32_t i = 0; i < 4; i++) {
        out[i] = (dio_vertex_attribute){names[i], DIO_VERTEX_FLOAT32X4, 16 * i, DIO_MATCH_NAME, 0};
    }
}

static void destroy_geometries(dio_instance_rows *rows) {
    while (rows->geometries.count) dio_geometry_destroy(rows->geometries.items[--rows->geometries.count].geometry);
}

static dio_status geometry_for(dio_instance_rows *rows, const dio_mesh_pool *pool, dio_gpu gpu, dio_geometry *out) {
    for (size_t i = 0; i < rows->geometries.count; i++) {
        *out = rows->geometries.items[i].geometry;
        if (rows->geometries.items[i].pool == pool) return DIO_OK;
    }
    dio_vertex_attribute attributes[5] = {
        [4] = {"dio_row", DIO_VERTEX_UINT32X4, offsetof(dio_instance_row, material_texel), DIO_MATCH_NAME, 0}};
    dio_describe_world_columns(attributes);
    dio_vertex_stream stream = {.attributes = attributes,
                                .attribute_count = DIO_COUNT_OF(attributes),
                                .buffer = rows->buffer,
                                .stride = sizeof(dio_instance_row),
                                .per_instance = true};
    DIO_TRY(dio_array_reserve(&rows->geometries, rows->geometries.count + 1));
    DIO_TRY(dio_pool_geometry(pool, gpu, &stream, out));
    return dio_array_push(&rows->geometries, (dio_row_geometry){pool, *out});
}

// The copy and the buffer both gain zeros, so they stay equal.
static dio_status fit_rows(dio_instance_rows *rows, uint64_t count, const dio_render_call *call) {
    if (count <= rows->rows.count) return DIO_OK;
    uint64_t limit = DIO_MIN(call->device->max_buffer_size / sizeof(dio_instance_row), DIO_MAX_INSTANCES);
    if (count > limit) {
        return dio_fail(DIO_LIMIT, "scene.surfaces", "have %llu matrices together; this device holds %llu",
                        (unsigned long long)count, (unsigned long long)limit);
    }
    count = DIO_MIN(DIO_MAX(count, rows->rows.count * 2), limit);
    DIO_TRY(dio_array_reserve(&rows->rows, (size_t)count));
    size_t size = (size_t)count * sizeof(dio_instance_row);
    uint32_t usage = DIO_BUFFER_VERTEX | (call->device->has_storage ? DIO_BUFFER_STORAGE : 0);
    DIO_TRY(rows->buffer.id ? dio_buffer_resize(rows->buffer, size)
                            : dio_buffer_create(call->gpu, usage, NULL, size, &rows->buffer));
    rows->rows.count = (size_t)count;
    return DIO_OK;
}

dio_status dio_assign_rows(dio_instance_rows *rows, const dio_surface_list *order, const dio_render_call *call) {
    uint64_t total = 0;
    for (size_t i = 0; i < order->count; i++) total += order->items[i]->sort_key.row_count;
    DIO_TRY(fit_rows(rows, total, call));
    destroy_geometries(rows);
    uint32_t next_row = 0;
    for (size_t i = 0; i < order->count; i++) {
        dio_retained_surface *surface = order->items[i];
        if (!surface->sort_key.row_count) continue;
        DIO_TRY(geometry_for(rows, surface->mesh->pool, call->gpu, &surface->geometry));
        // Motion is found by comparing with the rows, and these held another surface's matrices.
        if (surface->first_row != next_row) surface->moved_at = 0;
        surface->first_row = next_row;
        surface->placed_version = 0;
        next_row += surface->sort_key.row_count;
    }
    return DIO_OK;
}

dio_instance_row dio_row_of(const dio_retained_surface *surface, uint32_t instance) {
    const dio_mat4 *world = dio_world_of(surface, instance);
    dio_instance_row row = {*world, surface->sort_key.material_texel, surface->index + 1, instance, instance};
    if (surface->id_offset) memcpy(&row.pick_id, (const char *)world + surface->id_offset, sizeof row.pick_id);
    return row;
}

dio_status dio_write_stretch(dio_instance_rows *rows, const dio_retained_surface *surface, uint32_t first,
                             dio_range *out_written) {
    *out_written = (dio_range){0};
    for (uint32_t i = first; i < DIO_MIN(first + DIO_ROWS_PER_STRETCH, surface->count); i++) {
        dio_instance_row wanted = dio_row_of(surface, i);
        dio_instance_row *row = &rows->rows.items[surface->first_row + i];
        if (memcmp(row, &wanted, sizeof wanted) == 0) continue;
        if (!dio_is_finite_affine(&wanted.world)) {
            return dio_fail(DIO_RENDER_VALUE, DIO_PATH("surfaces[%u].transforms[%u]", surface->index, i),
                            "is not a finite affine matrix");
        }
        if (!out_written->count) out_written->first = surface->first_row + i;
        out_written->count = surface->first_row + i + 1 - out_written->first;
        *row = wanted;
    }
    return DIO_OK;
}

static bool extend_edit(dio_range *edit, dio_range next) {
    if (next.first < edit->first || next.first > edit->first + edit->count + DIO_ROWS_PER_STRETCH) return false;
    edit->count = DIO_MAX(edit->count, next.first + next.count - edit->first);
    return true;
}

void dio_note_edit(dio_instance_rows *rows, dio_range edit) {
    if (!edit.count || (rows->edits.count && extend_edit(&rows->edits.items[rows->edits.count - 1], edit))) return;
    rows->edits.items[rows->edits.count++] = edit;
}

dio_status dio_upload_rows(dio_instance_rows *rows, const dio_render_call *call) {
    for (size_t i = 0; i < rows->edits.count; i++) {
        dio_range edit = rows->edits.items[i];
        const dio_instance_row *data = &rows->rows.items[edit.first];
        size_t offset = edit.first * sizeof *data, size = edit.count * sizeof *data;
        DIO_TRY(call->scene_is_open ? dio_frame_write_buffer(call->frame, rows->buffer, offset, data, size)
                                    : dio_buffer_write(rows->buffer, offset, data, size));
    }
    if (!call->scene_is_open) rows->edits.count = 0; // a frame's write may be cancelled
    return DIO_OK;
}

void dio_free_rows(dio_instance_rows *rows) {
    destroy_geometries(rows);
    dio_buffer_destroy(rows->buffer);
    dio_free(rows->geometries.items);
    dio_free(rows->edits.items);
    dio_free(rows->rows.items);
}
