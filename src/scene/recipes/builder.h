// What the recipes share: checks on their options, and arrays of a known size to fill.
#pragma once

#include "base/precise.h"

#include <diorama/recipes.h>

enum { DIO_RECIPE_MAX_VERTICES = 1 << 24 };

// All raise DIO_CORE_INVALID_USAGE.
dio_status dio_recipe_size(const char *path, double size);
dio_status dio_recipe_size_or_zero(const char *path, double size);
dio_status dio_recipe_less(const char *path, double size, const char *other_name, double other);
dio_status dio_recipe_segments(const char *path, uint32_t segments, uint32_t least);
dio_status dio_recipe_angles(double theta_start, double theta_length);

// The counts are doubles so that no choice of segments overflows them.
typedef struct dio_mesh_plan {
    double vertex_count, triangle_count;
    dio_mesh_shading shading;
    uint64_t max_vertices;
} dio_mesh_plan;

static inline dio_mesh_plan dio_grid_plan(double columns, double rows, dio_mesh_shading shading,
                                          uint64_t max_vertices) {
    return (dio_mesh_plan){(columns + 1) * (rows + 1), 2 * columns * rows, shading, max_vertices};
}

typedef struct dio_mesh_builder {
    dio_vec3 *positions, *normals;
    dio_vec2 *uvs;
    uint32_t *indices;
    uint32_t vertex_count, index_count; // so far
    dio_mesh_shading shading;
} dio_mesh_builder;

// Makes room for the plan's vertices and triangles. On success, dio_mesh_builder_finish or dio_mesh_builder_free must
// follow.
dio_status dio_mesh_builder_start(dio_mesh_builder *builder, dio_mesh_plan plan);
dio_status dio_mesh_builder_finish(dio_mesh_builder *builder, dio_mesh *out);
void dio_mesh_builder_free(dio_mesh_builder *builder);

// Returns the vertex's index.
uint32_t dio_mesh_builder_vertex(dio_mesh_builder *builder, dio_dvec3 position, dio_dvec3 normal, double u, double v);
void dio_mesh_builder_triangle(dio_mesh_builder *builder, uint32_t a, uint32_t b, uint32_t c);

// Joins the latest (columns + 1) * (rows + 1) vertices, added row by row. Seen from the front, each row runs to the
// right and the next lies above it.
void dio_mesh_builder_grid(dio_mesh_builder *builder, uint32_t columns, uint32_t rows);
