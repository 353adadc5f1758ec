// Meshes as modelling programs keep them: points, polygons of any size, and attributes that each have their own
// indices. This turns them into the builder's primitives, one for each material and each of triangles, lines and
// points.
#pragma once

#include "model/builder/builder.h"

// What an attribute has one entry for. A corner is one point's place in one face.
typedef enum polygon_rate { PER_POINT, PER_CORNER, PER_FACE, PER_MESH } polygon_rate;

// Absent while `values` is NULL. An entry that is out of range reads as the attribute's default.
typedef struct polygon_attribute {
    const void *values;      // `width` floats or doubles each
    size_t count;            // of those
    const uint32_t *indices; // for each entry, which value it has; NULL takes the values in order
    size_t index_count;
    uint32_t width;
    polygon_rate rate;
    bool is_double;
} polygon_attribute;

// A face of one corner is a point, and one of two a line.
typedef struct polygon_face {
    uint32_t first_corner, corner_count;
} polygon_face;

// A morph target, which moves some of the points.
typedef struct polygon_shape {
    const uint32_t *points; // one for each of the offsets; NULL if those are for all points in order
    polygon_attribute offsets, normal_offsets;
    const double *shares; // one for each of the offsets, which it multiplies; or NULL
} polygon_shape;

// It, and all that it points to, must last until the builder is complete.
typedef struct polygon_mesh {
    polygon_attribute positions;   // for each point
    dio_dvec3 origin;              // is subtracted from them, before they are rounded to float
    const uint32_t *corner_points; // NULL if each corner has the point of its own number
    size_t corner_count;
    const polygon_face *faces; // they lie within the corners. NULL if all have `face_size` corners.
    size_t face_count;
    uint32_t face_size;
    bool is_clockwise;

    polygon_attribute normals; // without them, the builder makes smooth ones up to the crease angle
    polygon_attribute uvs[2];  // v points up
    polygon_attribute colors;  // of 3 or 4 numbers
    float color_range;         // the number that stands for 1; or 0, for 1
    bool has_linear_colors;    // or else sRGB

    uint32_t influences; // 0, 4 or 8 for each point, in the next two
    const uint16_t *joints;
    const float *weights;
    const polygon_shape *shapes;
    size_t shape_count;
} polygon_mesh;

static inline polygon_face face_of(const polygon_mesh *mesh, size_t face) {
    return mesh->faces ? mesh->faces[face] : (polygon_face){(uint32_t)face * mesh->face_size, mesh->face_size};
}

static inline uint32_t point_of(const polygon_mesh *mesh, uint32_t corner) {
    return mesh->corner_points ? mesh->corner_points[corner] : corner;
}

static inline double number_of(const polygon_attribute *attribute, size_t value, size_t component) {
    size_t at = value * attribute->width + component;
    return attribute->is_double ? ((const double *)attribute->values)[at] : ((const float *)attribute->values)[at];
}

static inline dio_dvec3 vector_of(const polygon_attribute *attribute, size_t value) {
    return (dio_dvec3){number_of(attribute, value, 0), number_of(attribute, value, 1), number_of(attribute, value, 2)};
}

// The faces that share a material and a topology.
typedef struct polygon_part {
    const polygon_mesh *mesh;
    uint32_t *faces; // NULL for all of them
    size_t face_count, corner_count, index_count;
    uint32_t least_point, greatest_point, largest_face;
    dio_topology topology;
    bool is_in_order; // each face is a triangle, and face i starts at corner 3 i
    uint32_t slot, source;
} polygon_part;

typedef struct polygon_parts {
    polygon_part *items;
    uint32_t count;
} polygon_parts;

// Sorts the faces into parts, and adds a vertex source for each. A slot is a mesh's own number for a material.
// `face_slots` may be NULL; a face with no slot below `slot_count` gets the slot `slot_count`. Fails with
// DIO_MODEL_INVALID if a corner names a point that is not there.
dio_status dio_split_polygons(model_builder *builder, const polygon_mesh *mesh, const uint32_t *face_slots,
                              uint32_t slot_count, polygon_parts *out);

// Adds a mesh of those parts, whose index goes to *out_mesh. `materials` has one of the builder's for each part.
// `weights` are the shapes' at rest, and are from dio_builder_keep or NULL.
dio_status dio_add_polygon_mesh(model_builder *builder, const char *name, polygon_parts parts,
                                const uint32_t *materials, const float *weights, uint32_t *out_mesh);

// ---- polygon_vertices.c ----

// The `read` of a part's vertex source.
dio_status dio_read_polygon_part(void *part, model_vertices *out);

// ---- polygon_shapes.c ----

// Along the face's normal, and twice its area long.
dio_dvec3 dio_polygon_area(const polygon_mesh *mesh, polygon_face face);

typedef struct polygon_corner {
    double x, y;
    uint32_t previous, next;
} polygon_corner;

// Writes 3 (n - 2) numbers below n for a face of n corners, which need not be convex. `room` has n items.
void dio_triangulate(const polygon_mesh *mesh, polygon_face face, polygon_corner *room, uint32_t *out);

// Gives the mesh normals that are smooth among faces of one group. Group 0 is flat. With `groups` NULL all is smooth.
dio_status dio_smooth_polygons(model_builder *builder, polygon_mesh *mesh, const uint32_t *groups);

// The middle of points that lie too far out for float, as those of a survey do; otherwise zero.
dio_dvec3 dio_origin_for(const polygon_attribute *positions);
