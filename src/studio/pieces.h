// A walk over the pieces of a posed model that can colour a pixel: its triangles, lines and points.
//
// Coordinates are in level space: the world, turned so that axis 1 is the shot's up.
#pragma once

#include "studio/camera.h"

enum { DIO_UP_AXIS = 1 };

// Empty while low[0] > high[0].
typedef struct dio_level_box {
    double low[3], high[3];
} dio_level_box;

static const dio_level_box dio_empty_level_box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static inline bool dio_level_box_is_empty(const dio_level_box *box) {
    return box->low[0] > box->high[0];
}

static inline void dio_level_box_grow(dio_level_box *box, const double low[3], const double high[3]) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = low[axis] < box->low[axis] ? low[axis] : box->low[axis];
        box->high[axis] = high[axis] > box->high[axis] ? high[axis] : box->high[axis];
    }
}

// The pieces that lie within the box, and reach higher than `above`.
typedef struct dio_level_region {
    dio_level_box box;
    double above;
    bool has_every_vertex; // of the model, so that a walk over vertices need not look at the pieces
} dio_level_region;

// The world's directions of level space's axes 0, 1 and 2.
dio_axes dio_level_axes(dio_dvec3 up);

typedef struct dio_piece {
    dio_level_box box;
    double area;       // 0 for a line or a point
    double level_area; // as seen from above
} dio_piece;

typedef struct dio_walk {
    const dio_stage_content *content;
    dio_dvec3 up;
    dio_level_region region;
    bool takes_unseen; // every vertex counts, whether or not it can be seen
    double budget;     // triangles for the whole walk. Past it, large rigid meshes count as their boxes.
    // Either may be NULL. The second hears each vertex of those pieces once.
    void (*visit_piece)(const dio_piece *piece, void *context);
    void (*visit_vertex)(const double point[3], void *context);
    void *context;
} dio_walk;

dio_status dio_walk_pieces(const dio_walk *walk);

// ---- A mesh's pieces ----

static inline uint32_t dio_corners_in(dio_topology topology) {
    return topology == DIO_POINT_LIST ? 1 : topology == DIO_LINE_LIST || topology == DIO_LINE_STRIP ? 2 : 3;
}

static inline bool dio_is_strip(dio_topology topology) {
    return topology == DIO_TRIANGLE_STRIP || topology == DIO_LINE_STRIP;
}

uint32_t dio_piece_count(const dio_mesh_data *mesh);

// The vertices of one. A line or a point repeats its last, and a strip's winding is not kept.
static inline void dio_piece_corners(const dio_mesh_data *mesh, uint32_t piece, uint32_t out[3]) {
    uint32_t corners = dio_corners_in(mesh->topology), first = dio_is_strip(mesh->topology) ? piece : piece * corners;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t at = first + (i < corners ? i : corners - 1);
        out[i] = mesh->indices ? mesh->indices[at] : at;
    }
}
