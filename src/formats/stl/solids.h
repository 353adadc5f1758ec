// What the binary and the text form of STL have in common: named runs of triangles.
#pragma once

#include "formats/format.h"

// Makes the solid a mesh on a node of its own. It has material 0. `read` gives three corners for each triangle.
dio_status dio_stl_add_solid(model_builder *builder, const char *name, size_t triangle_count, bool has_colors,
                             dio_status (*read)(void *context, model_vertices *out), void *context);

// Each of these adds the file's material and solids, and completes the builder.
dio_status dio_stl_read_binary(model_bytes file, model_builder *builder);
dio_status dio_stl_read_text(model_bytes file, model_builder *builder);

// Whether the file's size is exactly what its count of triangles needs.
bool dio_stl_has_binary_size(model_bytes file);
// Whether it starts as a binary file does, whatever its size.
bool dio_stl_looks_binary(model_bytes file);
bool dio_stl_looks_like_text(model_bytes file);
