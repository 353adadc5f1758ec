// What a primitive's vertices are made from: read from the JSON on one thread, and built on any.
#pragma once

#include "formats/gltf/accessors.h"
#include "formats/gltf/materials.h"

enum { INFLUENCE_SETS = 4 }; // of four joints each; the eight heaviest are kept

typedef enum gltf_stream {
    STREAM_POSITION,
    STREAM_NORMAL,
    STREAM_TANGENT, // a morph target has these first three
    STREAM_UV0,
    STREAM_UV1,
    STREAM_COLOR,
    STREAM_JOINTS,
    STREAM_WEIGHTS = STREAM_JOINTS + INFLUENCE_SETS,
    STREAM_COUNT = STREAM_WEIGHTS + INFLUENCE_SETS,
    MORPH_STREAMS = STREAM_TANGENT + 1,
} gltf_stream;

// In the file's numbering.
typedef enum gltf_mode {
    DRAW_POINTS,
    DRAW_LINES,
    DRAW_LINE_LOOP,
    DRAW_LINE_STRIP,
    DRAW_TRIANGLES,
    DRAW_TRIANGLE_STRIP,
    DRAW_TRIANGLE_FAN,
} gltf_mode;

// Primitives whose sources are equal, byte for byte, and whose morph targets are too, share one recipe.
typedef struct gltf_sources {
    const gltf_accessor *streams[STREAM_COUNT], *indices;
    const gltf_view *draco;
    uint32_t draco_ids[STREAM_COUNT]; // DIO_NO_INDEX for a stream that its accessor holds
    uint32_t mode;
    uint32_t is_optional; // no scene shows the mesh
    size_t target_count;
} gltf_sources;

typedef struct gltf_target_sources {
    const gltf_accessor *streams[MORPH_STREAMS];
} gltf_target_sources;

typedef struct gltf_recipe {
    gltf_sources from;
    gltf_target_sources *targets;
    model_builder *builder;
    uint32_t source;     // its index in the builder
    size_t vertex_size;  // in the mesh, with all its morph targets
    double vertex_count; // as many as were counted against the limits
} gltf_recipe;

// A vertex_source's `read`, whose context is a recipe.
dio_status dio_gltf_read_vertices(void *recipe, model_vertices *out);

// Reads a primitive's accessors, with the sets of coordinates that the material wants.
void dio_gltf_read_recipe(gltf_loader *loader, const json_t *json, const gltf_material *material, gltf_recipe *recipe);
// Replaces those sets with another material's.
void dio_gltf_read_coordinates(gltf_loader *loader, const json_t *json, const gltf_material *material,
                               gltf_recipe *recipe);
