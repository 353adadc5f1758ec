// How a mesh's vertices and indices are laid out for the renderer's shaders.
#pragma once

#include <diorama/geometry.h>

// An attribute's number is also its location in the shader.
typedef enum dio_mesh_attribute {
    DIO_ATTRIBUTE_POSITION,
    DIO_ATTRIBUTE_NORMAL,
    DIO_ATTRIBUTE_TANGENT,
    DIO_ATTRIBUTE_UV0,
    DIO_ATTRIBUTE_UV1,
    DIO_ATTRIBUTE_COLOR,
    DIO_ATTRIBUTE_JOINTS0,
    DIO_ATTRIBUTE_WEIGHTS0,
    DIO_ATTRIBUTE_JOINTS1,
    DIO_ATTRIBUTE_WEIGHTS1,
    DIO_MESH_ATTRIBUTES,
} dio_mesh_attribute;

typedef struct dio_vertex_layout {
    uint16_t attributes; // a bit for each that is present
    uint16_t topology;   // one of the three lists: strips are unrolled, so that meshes can share an index buffer
} dio_vertex_layout;

static inline bool dio_layout_has(dio_vertex_layout layout, dio_mesh_attribute attribute) {
    return layout.attributes >> attribute & 1;
}

dio_vertex_layout dio_layout_of(const dio_mesh_data *mesh);
// The bytes of a vertex that come before that attribute, whether or not it has it.
uint32_t dio_layout_offset(dio_vertex_layout layout, dio_mesh_attribute attribute);
uint32_t dio_layout_stride(dio_vertex_layout layout);

// A stream of that layout over `buffer`. It fills `attributes`, and the stream points to them.
dio_vertex_stream dio_layout_stream(dio_vertex_layout layout, dio_buffer buffer,
                                    dio_vertex_attribute attributes[DIO_MESH_ATTRIBUTES]);

void dio_interleave_vertices(const dio_mesh_data *mesh, unsigned char *out);

// How many indices the mesh has as a list of whole primitives, and those indices plus `first_vertex`.
uint64_t dio_list_index_count(const dio_mesh_data *mesh);
void dio_write_list_indices(const dio_mesh_data *mesh, uint32_t first_vertex, uint32_t *out);
