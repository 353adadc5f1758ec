// A canvas keeps what it is given as a list of items, each in some space. Drawing turns them all into triangles in clip
// space, for the camera and the target at hand, so that one draw serves any mixture until an image needs another
// texture.
//
//     canvas.c, text.c --> items --vertices.c--> triangles and batches --draw.c--> the frame
#pragma once

#include "canvas/atlas.h"
#include "canvas/layout.h"

#include <diorama/canvas.h>

typedef enum space_kind { SPACE_SCREEN, SPACE_PLANE, SPACE_BILLBOARD, SPACE_LINE } space_kind;

typedef struct canvas_space {
    space_kind kind;
    dio_dvec3 origin;
    dio_dvec3 right, down; // a plane's axes. A line goes from `origin` to `right`.
    float scale;           // of the screen or a billboard
    uint32_t flags;        // a billboard's
} canvas_space;

// As in shaders/canvas/canvas.wgsl.
typedef enum item_kind { ITEM_SHAPE, ITEM_GLYPH, ITEM_TRIANGLES } item_kind;

// What a batch has in common. Items with no texture fit into any batch.
typedef struct canvas_image {
    dio_texture texture;
    bool is_nearest, is_premultiplied;
} canvas_image;

// A rounded rectangle or a glyph, about `center`; or a run of the caller's triangles.
typedef struct canvas_item {
    item_kind kind;
    uint32_t space;
    dio_vec4 clip; // left, top, right and bottom
    canvas_image image;
    dio_vec2 center, half_size, along; // `along` is its own x axis, of unit length
    dio_rect uv;                       // of the image; for a glyph, in the atlas's texels
    dio_rgba color, border_color;
    float radius, border_width; // for a glyph: the field's spread, and how far its outline reaches, in texels
    size_t first_vertex, vertex_count, first_index, index_count;
} canvas_item;

// As the shader reads it.
typedef struct canvas_vertex {
    dio_vec4 clip_position;
    dio_vec4 inside; // how far it is within each side of the clipping rectangle
    dio_vec2 local, uv;
    dio_rgba color, border_color;
    dio_vec4 shape; // the half size, the radius and the border's width
    dio_vec2 kind;  // the item_kind, and 1 if it has an image
} canvas_vertex;

typedef struct canvas_batch {
    canvas_image image;
    uint32_t first_index, index_count;
} canvas_batch;

typedef struct canvas_state {
    dio_canvas handle;
    dio_gpu gpu;
    dio_cleanup cleanup;

    DIO_ARRAY(canvas_space) spaces;
    DIO_ARRAY(canvas_item) items;
    DIO_ARRAY(dio_canvas_vertex) given_vertices;
    DIO_ARRAY(uint16_t) given_indices;
    uint32_t space; // of what is added next
    dio_vec4 clip;

    font_face *builtin_font; // NULL until there is text
    text_layout layout;
    glyph_atlas atlas;

    DIO_ARRAY(canvas_vertex) vertices;
    DIO_ARRAY(uint32_t) indices;
    DIO_ARRAY(canvas_batch) batches;
    dio_buffer vertex_buffer, index_buffer;
    dio_geometry geometry;
    dio_shader shader;
    dio_draw draws[2]; // for ordinary depth, and for reversed
} canvas_state;

// ---- canvas.c ----

// NULL after raising DIO_HANDLE.
canvas_state *dio_canvas_open(dio_canvas handle);

// Fails with DIO_ARGUMENT unless all of the floats are finite, and `least` or more.
dio_status dio_canvas_check(const void *floats, size_t count, float least, const char *path);

// An upright shape that fills `rect`, in the present space.
canvas_item dio_canvas_item_at(const canvas_state *canvas, dio_rect rect);

// Makes a line of a dot.
void dio_canvas_stretch_line(canvas_item *line, dio_vec2 from, dio_vec2 to);

// ---- vertices.c ----

// Fills `vertices`, `indices` and `batches`. `camera` is NULL if there is none.
dio_status dio_canvas_triangulate(canvas_state *canvas, const dio_camera *camera, dio_vec2 size);
