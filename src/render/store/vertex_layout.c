#include "render/store/vertex_layout.h"

#include <string.h>

static const struct {
    dio_vertex_format format;
    uint32_t size;
} attribute_formats[DIO_MESH_ATTRIBUTES] = {
    {DIO_VERTEX_FLOAT32X3, 12}, {DIO_VERTEX_FLOAT32X3, 12}, {DIO_VERTEX_FLOAT32X4, 16}, {DIO_VERTEX_FLOAT32X2, 8},
    {DIO_VERTEX_FLOAT32X2, 8},  {DIO_VERTEX_FLOAT32X4, 16}, {DIO_VERTEX_UINT16X4, 8},   {DIO_VERTEX_FLOAT32X4, 16},
    {DIO_VERTEX_UINT16X4, 8},   {DIO_VERTEX_FLOAT32X4, 16},
};

// The first vertex's value, or NULL if the mesh lacks the attribute.
static const void *source_of(const dio_mesh_data *mesh, size_t attribute) {
    bool four = mesh->influences >= 4, eight = mesh->influences >= 8;
    const void *sources[DIO_MESH_ATTRIBUTES] = {
        mesh->positions,
        mesh->normals,
        mesh->tangents,
        mesh->uv0,
        mesh->uv1,
        mesh->colors,
        four ? mesh->joints : NULL,
        four ? mesh->weights : NULL,
        eight ? mesh->joints + 4 : NULL,
        eight ? mesh->weights + 4 : NULL,
    };
    return sources[attribute];
}

static dio_topology list_topology(dio_topology topology) {
    if (topology == DIO_TRIANGLE_STRIP) return DIO_TRIANGLE_LIST;
    return topology == DIO_LINE_STRIP ? DIO_LINE_LIST : topology;
}

dio_vertex_layout dio_layout_of(const dio_mesh_data *mesh) {
    unsigned present = 1U << DIO_ATTRIBUTE_POSITION;
    for (size_t i = 0; i < DIO_MESH_ATTRIBUTES && mesh->vertex_count; i++) present |= source_of(mesh, i) ? 1U << i : 0;
    return (dio_vertex_layout){(uint16_t)present, (uint16_t)list_topology(mesh->topology)};
}

dio_vertex_stream dio_layout_stream(dio_vertex_layout layout, dio_buffer buffer,
                                    dio_vertex_attribute attributes[DIO_MESH_ATTRIBUTES]) {
    dio_vertex_stream stream = {.attributes = attributes, .buffer = buffer};
    for (uint32_t i = 0; i < DIO_MESH_ATTRIBUTES; i++) {
        if (!dio_layout_has(layout, i)) continue;
        attributes[stream.attribute_count++] =
            (dio_vertex_attribute){NULL, attribute_formats[i].format, stream.stride, DIO_MATCH_LOCATION, i};
        stream.stride += attribute_formats[i].size;
    }
    return stream;
}

uint32_t dio_layout_offset(dio_vertex_layout layout, dio_mesh_attribute attribute) {
    uint32_t offset = 0;
    for (dio_mesh_attribute i = 0; i < attribute; i++)
        offset += dio_layout_has(layout, i) ? attribute_formats[i].size : 0;
    return offset;
}

uint32_t dio_layout_stride(dio_vertex_layout layout) {
    return dio_layout_offset(layout, DIO_MESH_ATTRIBUTES);
}

void dio_interleave_vertices(const dio_mesh_data *mesh, unsigned char *out) {
    size_t stride = dio_layout_stride(dio_layout_of(mesh));
    for (size_t i = 0; i < DIO_MESH_ATTRIBUTES; i++) {
        const unsigned char *source = source_of(mesh, i);
        if (!source) continue;
        size_t size = attribute_formats[i].size;
        size_t step = i >= DIO_ATTRIBUTE_JOINTS0 ? size * (mesh->influences / 4) : size;
        for (size_t v = 0; v < mesh->vertex_count; v++) memcpy(out + v * stride, source + v * step, size);
        out += size;
    }
}

uint64_t dio_list_index_count(const dio_mesh_data *mesh) {
    uint64_t count = mesh->indices ? mesh->index_count : mesh->vertex_count;
    switch (mesh->topology) {
    case DIO_TRIANGLE_LIST: return count / 3 * 3;
    case DIO_TRIANGLE_STRIP: return count < 3 ? 0 : (count - 2) * 3;
    case DIO_LINE_LIST: return count / 2 * 2;
    case DIO_LINE_STRIP: return count < 2 ? 0 : (count - 1) * 2;
    default: return count;
    }
}

// Where corner `i` of the list lies in the mesh's own sequence.
static uint64_t position_in_sequence(dio_topology topology, uint64_t i) {
    if (topology == DIO_LINE_STRIP) return i / 2 + i % 2;
    if (topology != DIO_TRIANGLE_STRIP) return i;
    uint64_t triangle = i / 3, corner = i % 3;
    bool is_reversed = triangle % 2 == 1 && corner != 0; // every other triangle of a strip winds backwards
    return triangle + (is_reversed ? 3 - corner : corner);
}

void dio_write_list_indices(const dio_mesh_data *mesh, uint32_t first_vertex, uint32_t *out) {
    for (uint64_t i = 0, count = dio_list_index_count(mesh); i < count; i++) {
        uint64_t position = position_in_sequence(mesh->topology, i);
        if (mesh->triangle_order) position = 3 * (uint64_t)mesh->triangle_order[i / 3] + i % 3;
        out[i] = first_vertex + (mesh->indices ? mesh->indices[position] : (uint32_t)position);
    }
}
