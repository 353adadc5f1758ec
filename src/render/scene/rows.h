// The instances of surfaces that have matrices, or a small collection. They all lie in one buffer, in the scene's
// order, and each row names its own material and surface. So neighbouring surfaces can share a draw.
#pragma once

#include "render/scene/surface.h"

typedef struct dio_instance_row {
    dio_mat4 world;
    uint32_t material_texel;
    uint32_t surface_number; // from 1, so that no row that was written equals the zeros that the buffer starts with
    uint32_t instance, pick_id;
} dio_instance_row;

// One write with a few unchanged rows costs less than two writes, so rows are compared and sent in stretches.
enum { DIO_ROWS_PER_STRETCH = 16 };

typedef struct dio_row_geometry {
    const dio_mesh_pool *pool;
    dio_geometry geometry;
} dio_row_geometry;

// Starts zeroed.
typedef struct dio_instance_rows {
    DIO_ARRAY(dio_instance_row) rows; // a copy of the buffer
    DIO_ARRAY(dio_range) edits;       // not yet in the buffer for good
    DIO_ARRAY(dio_row_geometry) geometries;
    dio_buffer buffer;
} dio_instance_rows;

// The buffer that holds a placed surface's rows or its collection's records, and the size of one.
static inline dio_buffer dio_records_of(const dio_retained_surface *surface) {
    return dio_geometry_stream_buffer(surface->geometry, 1);
}

static inline uint32_t dio_record_words(const dio_retained_surface *surface) {
    return (uint32_t)((surface->collection ? surface->world_stride : sizeof(dio_instance_row)) / sizeof(uint32_t));
}

dio_instance_row dio_row_of(const dio_retained_surface *surface, uint32_t instance);

// Gives each surface that has rows its `first_row` and its geometry.
dio_status dio_assign_rows(dio_instance_rows *rows, const dio_surface_list *order, const dio_render_call *call);

// Updates the copy of one stretch of the surface's rows, from instance `first` on. *out_written covers those that
// changed, also after a failure. Threads may do this for different surfaces at once.
dio_status dio_write_stretch(dio_instance_rows *rows, const dio_retained_surface *surface, uint32_t first,
                             dio_range *out_written);

// Has the next upload send these rows. `rows->edits` must have room for one more.
void dio_note_edit(dio_instance_rows *rows, dio_range edit);

dio_status dio_upload_rows(dio_instance_rows *rows, const dio_render_call *call);
void dio_free_rows(dio_instance_rows *rows);

// The four columns of a world matrix, as attributes of an instance stream.
void dio_describe_world_columns(dio_vertex_attribute out[4]);
