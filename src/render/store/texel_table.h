// An array of 16-byte texels that shaders index (shaders/render/tables.wgsl). It is a storage buffer where a binding
// can be spared, since those are read several times as fast, and otherwise a texture. That has an integer format, since
// a driver may change the bits of floats such as denormals.
#pragma once

#include "render/core/call.h"
#include "render/store/ranges.h"

#include <diorama/shader.h>

typedef union dio_texel {
    float f[4];
    uint32_t u[4];
} dio_texel;

// Starts zeroed. A table is either retained, and used with take, edit and flush, or refilled for each render, and used
// with truncate, append and send.
typedef struct dio_texel_table {
    DIO_ARRAY(dio_texel) texels;
    DIO_ARRAY(bool) edited_rows;
    dio_ranges ranges;
    dio_texture texture;
    size_t texture_rows;
    dio_buffer buffer;
    size_t sent; // how many of a refilled table's first texels the device has
} dio_texel_table;

// The most texels that a table can hold on this device.
uint32_t dio_texel_limit(const dio_render_call *call);

dio_status dio_texels_take(dio_texel_table *table, const dio_render_call *call, uint64_t count, dio_range *out);
// Returns the range's texels for writing, and marks their rows for the next flush.
dio_texel *dio_texels_edit(dio_texel_table *table, dio_range range);
// Uploads the rows that were edited.
dio_status dio_texels_flush(dio_texel_table *table, const dio_render_call *call);

// Keeps the first `count` texels.
static inline void dio_texels_truncate(dio_texel_table *table, size_t count) {
    table->texels.count = count;
    if (table->sent > count) table->sent = count;
}
// Adds texels for the caller to fill, which start at table->texels.items[*out_first].
dio_status dio_texels_append(dio_texel_table *table, const dio_render_call *call, uint64_t count, uint32_t *out_first);
// Uploads what has been appended since the last call, at this point of the frame, so that each view of each render sees
// its own contents.
dio_status dio_texels_send(dio_texel_table *table, const dio_render_call *call, bool as_buffer);

// The module through which shaders read the store's table, and the render's as dio_texels_send sent it.
dio_shader_module dio_table_sources(const dio_gpu_info *device, bool is_sent_as_buffer);

// To bind as `storeTable`. Only one of the two exists.
static inline dio_value dio_bind_store_table(const dio_texel_table *table) {
    return dio_resource("storeTable", table->buffer.id ? table->buffer.id : table->texture.id);
}

static inline dio_value dio_bind_render_table(const dio_texel_table *table, bool is_sent_as_buffer) {
    return dio_resource("renderTable", is_sent_as_buffer ? table->buffer.id : table->texture.id);
}

void dio_texels_free(dio_texel_table *table);

static inline dio_texel dio_texel_of(dio_vec3 xyz, float w) {
    return (dio_texel){.f = {xyz.x, xyz.y, xyz.z, w}};
}

enum { DIO_MATRIX_TEXELS = 3 };

// Writes the first three rows of an affine matrix, and returns the texel after them.
static inline dio_texel *dio_write_rows(const dio_mat4 *matrix, dio_texel *out) {
    const float *m = matrix->m;
    for (size_t row = 0; row < 3; row++) *out++ = (dio_texel){.f = {m[row], m[4 + row], m[8 + row], m[12 + row]}};
    return out;
}
