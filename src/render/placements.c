#include "render/placements.h"

#include "base/error.h"
#include "base/tasks.h"
#include "base/vector.h"
#include "render/descriptors.h"
#include "render/hook.h"
#include "render/poses.h"
#include "render/summary.h"

#include <string.h>

static uint64_t hash_schema(const dio_instances_view *view) {
    uint64_t hash = view->stride;
    for (size_t i = 0; i < view->field_count; i++) {
        hash = dio_hash(hash + view->fields[i].format, view->fields[i].name, strlen(view->fields[i].name));
    }
    return hash | 1;
}

static dio_status find_id_field(const dio_retained_surface *surface, const dio_instances_view *view, uint16_t *out) {
    const char *name = surface->given.id_attribute;
    if (!name) return DIO_OK;
    for (uint32_t i = 0; i < view->field_count; i++) {
        *out = (uint16_t)(i + 1);
        bool is_usable = view->fields[i].format == DIO_INSTANCE_UINT32 && dio_identifier_length(name) == strlen(name);
        if (is_usable && strcmp(view->fields[i].name, name) == 0) return DIO_OK;
    }
    return dio_fail(DIO_RENDER_VALUE, DIO_PATH("surfaces[%u].id_attribute", surface->index),
                    "\"%s\" must be a WGSL name, and that of a uint32 attribute of the collection", name);
}

dio_status dio_find_worlds(dio_retained_surface *surface, dio_surface_shape *shape) {
    const dio_surface *given = &surface->given;
    if (surface->collection.id != given->instances.id) {
        dio_bridge_destroy(surface->bridge);
        surface->bridge = (dio_bridge){0};
        surface->bridged_mesh = (dio_geometry){0};
        surface->collection = given->instances;
        surface->placed_version = 0;
    }
    if (!given->instances.id) {
        dio_find_matrices(surface);
        return DIO_OK;
    }
    dio_instances_view view = dio_instances_view_defaults();
    dio_mute_errors();
    dio_status status = dio_instances_get_view(given->instances, &view);
    dio_unmute_errors();
    if (status)
        return dio_fail(status, DIO_PATH("surfaces[%u].instances", surface->index), "%s", dio_last_error()->message);
    surface->worlds = view.records;
    surface->world_stride = view.stride;
    surface->count = view.count;
    surface->worlds_version = view.version;
    shape->schema = hash_schema(&view);
    return find_id_field(surface, &view, &shape->id_field);
}

// ---- Rows ----

static void destroy_geometries(dio_instance_rows *rows) {
    while (rows->geometries.count) dio_geometry_destroy(rows->geometries.items[--rows->geometries.count].geometry);
}

static dio_status geometry_for(dio_instance_rows *rows, const dio_mesh_pool *pool, dio_gpu gpu, dio_geometry *out) {
    static const dio_vertex_attribute attributes[] = {
        {"world0", DIO_VERTEX_FLOAT32X4, 0, DIO_MATCH_NAME, 0},
        {"world1", DIO_VERTEX_FLOAT32X4, 16, DIO_MATCH_NAME, 0},
        {"world2", DIO_VERTEX_FLOAT32X4, 32, DIO_MATCH_NAME, 0},
        {"world3", DIO_VERTEX_FLOAT32X4, 48, DIO_MATCH_NAME, 0},
        {"dio_row", DIO_VERTEX_UINT32X4, 64, DIO_MATCH_NAME, 0},
    };
    for (size_t i = 0; i < rows->geometries.count; i++) {
        *out = rows->geometries.items[i].geometry;
        if (rows->geometries.items[i].pool == pool) return DIO_OK;
    }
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

dio_status dio_assign_rows(dio_retained_scene *scene, const dio_render_call *call) {
    uint64_t total = 0;
    for (size_t i = 0; i < scene->order.count; i++) total += scene->order.items[i]->key.row_count;
    DIO_TRY(fit_rows(&scene->rows, total, call));
    destroy_geometries(&scene->rows);
    uint32_t next_row = 0;
    for (size_t i = 0; i < scene->order.count; i++) {
        dio_retained_surface *surface = scene->order.items[i];
        if (!surface->key.row_count) continue;
        DIO_TRY(geometry_for(&scene->rows, surface->mesh->pool, call->gpu, &surface->geometry));
        surface->first_row = next_row;
        surface->placed_version = 0;
        next_row += surface->key.row_count;
    }
    return DIO_OK;
}

// One write with a few unchanged rows costs less than two writes.
enum { ROWS_PER_STRETCH = 16 };

static bool extend_edit(dio_range *edit, dio_range next) {
    if (next.first < edit->first || next.first > edit->first + edit->count + ROWS_PER_STRETCH) return false;
    edit->count = DIO_MAX(edit->count, next.first + next.count - edit->first);
    return true;
}

// The list has room.
static void note_edit(dio_instance_rows *rows, dio_range edit) {
    if (!edit.count || (rows->edits.count && extend_edit(&rows->edits.items[rows->edits.count - 1], edit))) return;
    rows->edits.items[rows->edits.count++] = edit;
}

// Writes the rows of the instances from `first` on. *out_written covers those that changed, also after a failure.
static dio_status write_stretch(const dio_retained_surface *surface, uint32_t first, dio_instance_rows *rows,
                                dio_range *out_written) {
    *out_written = (dio_range){0};
    for (uint32_t i = first; i < DIO_MIN(first + ROWS_PER_STRETCH, surface->count); i++) {
        dio_instance_row wanted = {*dio_world_of(surface, i), surface->key.material_texel, surface->index, i, 1};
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

static dio_status write_rows(const dio_retained_surface *surface, dio_instance_rows *rows) {
    for (uint32_t first = 0; first < surface->count; first += ROWS_PER_STRETCH) {
        DIO_TRY(dio_array_reserve(&rows->edits, rows->edits.count + 1));
        dio_range written;
        dio_status status = write_stretch(surface, first, rows, &written);
        note_edit(rows, written);
        DIO_TRY(status);
    }
    return DIO_OK;
}

static dio_status upload_rows(dio_instance_rows *rows, const dio_render_call *call) {
    for (size_t i = 0; i < rows->edits.count; i++) {
        dio_range edit = rows->edits.items[i];
        const dio_instance_row *data = &rows->rows.items[edit.first];
        size_t offset = edit.first * sizeof *data, size = edit.count * sizeof *data;
        DIO_TRY(call->earlier_is_open ? dio_frame_write_buffer(call->frame, rows->buffer, offset, data, size)
                                      : dio_buffer_write(rows->buffer, offset, data, size));
    }
    if (!call->earlier_is_open) rows->edits.count = 0; // a frame's write may be cancelled
    return DIO_OK;
}

void dio_free_rows(dio_instance_rows *rows) {
    destroy_geometries(rows);
    dio_buffer_destroy(rows->buffer);
    dio_free(rows->geometries.items);
    dio_free(rows->edits.items);
    dio_free(rows->rows.items);
}

// ---- Collections ----

static dio_status publish(dio_retained_surface *surface, dio_gpu gpu) {
    dio_geometry mesh = surface->mesh->pool->geometry;
    if (surface->bridged_mesh.id != mesh.id) {
        dio_bridge_options options = dio_bridge_defaults();
        options.optional_attributes = true;
        dio_bridge bridge;
        DIO_TRY(dio_bridge_create(gpu, surface->collection, mesh, &options, &bridge));
        dio_bridge_destroy(surface->bridge);
        surface->bridge = bridge;
        surface->bridged_mesh = mesh;
        surface->geometry = dio_bridge_geometry(bridge);
        surface->first_row = 0;
    }
    return dio_bridge_publish(surface->bridge, NULL);
}

// ---- Placing ----

static bool is_in_place(const dio_retained_surface *surface) {
    return surface->worlds_version && surface->placed_version == surface->worlds_version;
}

static dio_status finish_placing(dio_retained_surface *surface) {
    surface->survivors.has_boxes = false;
    DIO_TRY(dio_summarise_placements(surface));
    surface->placed_version = surface->worlds_version;
    return DIO_OK;
}

// What needs nothing that other surfaces share: a few matrices, and no pose. An error is left to be met again.
static dio_placing place_if_small(dio_retained_surface *surface, dio_instance_rows *rows) {
    dio_placing placing = {.is_done = !dio_surface_is_drawn(surface)};
    bool has_pose = surface->joint_count || surface->morph_count;
    if (placing.is_done || has_pose || surface->collection.id || surface->count > ROWS_PER_STRETCH) return placing;
    dio_rest_pose(surface);
    placing.is_done =
        is_in_place(surface) || (!write_stretch(surface, 0, rows, &placing.written_rows) && !finish_placing(surface));
    return placing;
}

static void place_small_surfaces(size_t begin, size_t end, void *context) {
    dio_retained_scene *scene = context;
    dio_mute_errors();
    for (size_t i = begin; i < end; i++) {
        dio_retained_surface *surface = dio_surface_in_order(scene, i);
        __builtin_prefetch(scene->order.items[DIO_MIN(i + 2, end - 1)]->worlds);
        scene->placings.items[i] = place_if_small(surface, &scene->rows);
    }
    dio_unmute_errors();
}

static dio_status place_surface(dio_retained_surface *surface, dio_instance_rows *rows, dio_texel_table *render_table,
                                const dio_render_call *call) {
    DIO_TRY(dio_append_pose(surface, render_table, call));
    if (surface->collection.id) DIO_TRY(publish(surface, call->gpu));
    if (is_in_place(surface)) return DIO_OK;
    if (!surface->collection.id) DIO_TRY(write_rows(surface, rows));
    return finish_placing(surface);
}

dio_status dio_place_surfaces(dio_retained_scene *scene, dio_texel_table *render_table, const dio_render_call *call) {
    dio_instance_rows *rows = &scene->rows;
    size_t count = scene->order.count;
    DIO_TRY(dio_array_reserve(&scene->placings, count));
    DIO_TRY(dio_array_reserve(&rows->edits, rows->edits.count + count));
    dio_parallel_for(count, DIO_SURFACES_PER_TASK, place_small_surfaces, scene);
    for (size_t i = 0; i < count; i++) note_edit(rows, scene->placings.items[i].written_rows);
    for (size_t i = 0; i < count; i++) {
        if (!scene->placings.items[i].is_done) DIO_TRY(place_surface(scene->order.items[i], rows, render_table, call));
    }
    return upload_rows(rows, call);
}
