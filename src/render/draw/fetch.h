// The ways in which a vertex shader gets its instances and vertices. All that differs between them is in one table.
#pragma once

#include "render/view/draw_list.h"

// As Batch in shaders/render/batch.wgsl, which explains the fields.
typedef struct dio_batch_uniform {
    dio_vec3 offset;
    float only_handedness;
    dio_vec4 hook_values;
    uint32_t material_texel, surface_number, pose_texel, pose_stride;
    uint32_t morph_texel, morph_count, morph_channels, joint_count;
    uint32_t first_vertex, vertex_count, receives_shadows, first_record;
    uint32_t record_size, vertex_bits, padding[2];
} dio_batch_uniform;

// One batch on its way into a frame, with a draw that has all of its other values.
typedef struct dio_batch_call {
    dio_frame frame;
    dio_draw draw;
    const dio_draw_list *list;
    const dio_draw_batch *batch;
    dio_draw_call call; // has the geometry
    uint64_t *draw_count;
} dio_batch_call;

typedef struct dio_fetch_method {
    // The module of shaders/render/fetch/ that finds an instance's record; NULL if that comes as vertex attributes.
    const char *module;
    bool pulls_vertices; // the shader has no attributes at all, and the module finds the vertex too
    bool reads_rows;     // where the records are rows, each says its own material and surface
    dio_geometry (*geometry)(const dio_draw_list *list, const dio_draw_batch *batch);
    void (*describe)(const dio_draw_batch *batch, dio_batch_uniform *uniform); // may be NULL
    dio_status (*encode)(dio_batch_call *call);
} dio_fetch_method;

extern const dio_fetch_method dio_fetch_methods[DIO_FETCHES];

dio_batch_uniform dio_uniform_of_batch(const dio_draw_batch *batch, dio_dvec3 eye);

// Enough to number the mesh's vertices.
static inline uint32_t dio_vertex_bits(const dio_pooled_mesh *mesh) {
    return dio_highest_bit(mesh->vertices.count | 1) + 1;
}
