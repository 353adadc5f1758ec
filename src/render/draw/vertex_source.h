// The part of the module "variant" that reads a vertex and its instance, in whichever way they are fetched.
#pragma once

#include "render/core/hook_attributes.h"
#include "render/draw/fetch.h"

typedef struct dio_vertex_source {
    dio_text *out;
    const dio_surface_key *surface;
    const dio_fetch_method *fetch;
    // The attributes of the collection that the shader reads.
    const dio_instance_field *of_hook[DIO_MAX_HOOK_ATTRIBUTES + 1]; // with the flip-book's frame
    size_t of_hook_count;
    const dio_instance_field *id, *color, *frame, *velocity; // or NULL
} dio_vertex_source;

// Writes VertexInput, and the functions readVertex, readVertexIndex, readInfluences, readIdentity, readInstance
// and readVelocity. The fetch method's module must have been imported as `fetch`.
void dio_write_vertex_source(const dio_vertex_source *source);
