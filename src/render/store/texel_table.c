#include "render/store/texel_table.h"

#include "base/error.h"
#include "render/core/storage.h"

#include <string.h>

// The widest texture that every WebGL2 device supports.
enum { WIDTH = 2048 };

static size_t rows_for(size_t texels) {
    return DIO_MAX(dio_round_up(texels, WIDTH) / WIDTH, 1);
}

uint32_t dio_texel_limit(const dio_render_call *call) {
    uint32_t in_texture = WIDTH * call->device->max_texture_size;
    if (!call->device->has_storage) return in_texture;
    return (uint32_t)DIO_MIN(in_texture, call->device->max_storage_size / sizeof(dio_texel));
}

static dio_status too_many_texels(const dio_render_call *call) {
    return dio_fail(DIO_LIMIT, "scene", "its materials, morph targets or poses need more than this device's %u MiB",
                    dio_texel_limit(call) / (1U << 20) * (uint32_t)sizeof(dio_texel));
}

// Uploads are of whole rows, so the last one must exist in full.
static dio_status extend_to(dio_texel_table *table, size_t count) {
    DIO_TRY(dio_array_reserve(&table->texels, rows_for(count) * WIDTH));
    DIO_TRY(dio_array_reserve(&table->edited_rows, rows_for(count)));
    table->texels.count = count;
    table->edited_rows.count = rows_for(count);
    return DIO_OK;
}

// Sets *out_is_new if the texture had to be replaced by an empty one.
static dio_status fit_texture(dio_texel_table *table, const dio_render_call *call, bool *out_is_new) {
    DIO_TRY(extend_to(table, table->texels.count));
    size_t rows = rows_for(table->texels.count);
    if (rows <= table->texture_rows) return DIO_OK;
    rows = DIO_MIN(DIO_MAX(rows, table->texture_rows * 2), call->device->max_texture_size);
    dio_texture_options options = dio_texture_defaults();
    options.label = "renderer table";
    options.format = DIO_FORMAT_RGBA32_UINT;
    dio_texture texture;
    DIO_TRY(dio_texture_create(call->gpu, WIDTH, (uint32_t)rows, &options, &texture));
    dio_texture_destroy(table->texture);
    table->texture = texture;
    table->texture_rows = rows;
    *out_is_new = true;
    return DIO_OK;
}

// The same for the buffer.
static dio_status fit_buffer(dio_texel_table *table, const dio_render_call *call, bool *out_is_new) {
    DIO_TRY(extend_to(table, table->texels.count));
    size_t held = dio_buffer_size(table->buffer) / sizeof(dio_texel);
    if (held && table->texels.count <= held) return DIO_OK;
    size_t wanted = DIO_MIN(DIO_MAX(rows_for(table->texels.count) * WIDTH, 2 * held), dio_texel_limit(call));
    dio_buffer buffer;
    DIO_TRY(dio_buffer_create(call->gpu, DIO_BUFFER_STORAGE, NULL, wanted * sizeof(dio_texel), &buffer));
    dio_buffer_destroy(table->buffer);
    table->buffer = buffer;
    *out_is_new = true;
    return DIO_OK;
}

static dio_status write_buffer(dio_texel_table *table, dio_frame frame_or_queue, size_t first, size_t end) {
    end = DIO_MIN(end, table->texels.count);
    if (first >= end) return DIO_OK;
    size_t offset = first * sizeof(dio_texel), size = (end - first) * sizeof(dio_texel);
    const dio_texel *texels = &table->texels.items[first];
    if (frame_or_queue.id) return dio_frame_write_buffer(frame_or_queue, table->buffer, offset, texels, size);
    return dio_buffer_write(table->buffer, offset, texels, size);
}

static dio_status write_rows(dio_texel_table *table, dio_frame frame_or_queue, size_t first, size_t count) {
    uint32_t width = (uint32_t)DIO_MIN(table->texels.count - first * WIDTH, WIDTH);
    if (width == 0) return DIO_OK;
    dio_region region = {.y = (uint32_t)first, .width = width, .height = (uint32_t)count, .layers = 1};
    const dio_texel *texels = &table->texels.items[first * WIDTH];
    size_t size = count * width * sizeof *texels;
    if (frame_or_queue.id) return dio_frame_write_texture(frame_or_queue, table->texture, &region, texels, size, 0);
    return dio_texture_write(table->texture, &region, texels, size, 0);
}

dio_status dio_texels_take(dio_texel_table *table, const dio_render_call *call, uint64_t count, dio_range *out) {
    if (!dio_ranges_have_room(&table->ranges, count, dio_texel_limit(call))) return too_many_texels(call);
    DIO_TRY(dio_ranges_take(&table->ranges, (uint32_t)count, out));
    dio_status status = extend_to(table, DIO_MAX(table->ranges.end, table->texels.count));
    if (status) dio_ranges_give_back(&table->ranges, out);
    return status;
}

dio_texel *dio_texels_edit(dio_texel_table *table, dio_range range) {
    for (size_t row = range.first / WIDTH; row < rows_for(range.first + range.count); row++) {
        table->edited_rows.items[row] = true;
    }
    return &table->texels.items[range.first];
}

dio_status dio_texels_flush(dio_texel_table *table, const dio_render_call *call) {
    bool is_new = false, as_buffer = dio_has_buffers_to_spare(call->device);
    DIO_TRY(as_buffer ? fit_buffer(table, call, &is_new) : fit_texture(table, call, &is_new));
    bool *edited = table->edited_rows.items;
    size_t rows = table->edited_rows.count;
    if (is_new) memset(edited, true, rows);
    bool in_frame = call->earlier_is_open && !is_new;
    for (size_t first = 0, end = 0; first < rows; first = end + 1) {
        for (end = first; end < rows && edited[end];) end++;
        if (end == first) continue;
        dio_frame frame = in_frame ? call->frame : (dio_frame){0};
        DIO_TRY(as_buffer ? write_buffer(table, frame, first * WIDTH, end * WIDTH)
                          : write_rows(table, frame, first, end - first));
        if (!in_frame) memset(&edited[first], false, end - first); // the frame may yet be cancelled
    }
    return DIO_OK;
}

dio_status dio_texels_append(dio_texel_table *table, const dio_render_call *call, uint64_t count, uint32_t *out_first) {
    if (count > dio_texel_limit(call) - table->texels.count) return too_many_texels(call);
    *out_first = (uint32_t)table->texels.count;
    return extend_to(table, table->texels.count + (size_t)count);
}

static dio_status send_buffer(dio_texel_table *table, const dio_render_call *call, size_t first) {
    bool is_new = false;
    DIO_TRY(fit_buffer(table, call, &is_new));
    return write_buffer(table, call->frame, is_new ? 0 : first, table->texels.count);
}

static dio_status send_texture(dio_texel_table *table, const dio_render_call *call, size_t first) {
    bool is_new = false;
    DIO_TRY(fit_texture(table, call, &is_new));
    if (!is_new && first == table->texels.count) return DIO_OK;
    size_t first_row = is_new ? 0 : first / WIDTH;
    return write_rows(table, call->frame, first_row, table->edited_rows.count - first_row);
}

dio_status dio_texels_send(dio_texel_table *table, const dio_render_call *call, bool as_buffer) {
    DIO_TRY(as_buffer ? send_buffer(table, call, table->sent) : send_texture(table, call, table->sent));
    table->sent = table->texels.count;
    return DIO_OK;
}

// A WGSL module cannot re-export an import, so this one wraps them in functions.
#define TABLES_IN(of_render, of_store)                                                           \
    "import * as render from \"diorama/render/table_" of_render "\";\n"                          \
    "import * as store from \"diorama/render/store_" of_store "\";\n"                            \
    "export fn readRenderTable(texel: u32) -> vec4u { return render.readRenderTable(texel); }\n" \
    "export fn readStoreTable(texel: u32) -> vec4u { return store.readStoreTable(texel); }\n"

dio_shader_module dio_table_sources(const dio_gpu_info *device, bool is_sent_as_buffer) {
    const char *with_buffer =
        dio_has_buffers_to_spare(device) ? TABLES_IN("buffer", "buffer") : TABLES_IN("buffer", "texture");
    return (dio_shader_module){"table_sources", is_sent_as_buffer ? with_buffer : TABLES_IN("texture", "texture")};
}

void dio_texels_free(dio_texel_table *table) {
    dio_free(table->texels.items);
    dio_free(table->edited_rows.items);
    dio_ranges_free(&table->ranges);
    dio_texture_destroy(table->texture);
    dio_buffer_destroy(table->buffer);
    *table = (dio_texel_table){0};
}
