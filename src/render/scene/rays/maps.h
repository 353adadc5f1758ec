// Every map of a scene, bound at once. The store's largest arrays are bound as they are; if there are more arrays than
// bindings, the maps of the others are copied into an atlas for each format.
#pragma once

#include "render/scene/rays/atlas.h"
#include "render/scene/surface.h"

enum { DIO_TRACE_MAP_ARRAYS = 11, DIO_ATLAS_FORMATS = 3 }; // with the tracer's five other textures, within WebGPU's 16

// Starts zeroed.
typedef struct dio_trace_maps {
    DIO_ARRAY(dio_map_place) places; // by source
    uint64_t plan_hash;
    uint32_t array_count;
    dio_texture arrays[DIO_TRACE_MAP_ARRAYS];
    uint32_t widths[DIO_TRACE_MAP_ARRAYS], heights[DIO_TRACE_MAP_ARRAYS];
    dio_texture atlases[DIO_ATLAS_FORMATS];
    dio_frame_work copies;
} dio_trace_maps;

// Changes when the maps of a material do, or where they are stored.
uint64_t dio_hash_maps(uint64_t seed, const dio_retained_material *material);

// `hash` covers the maps of all of the surfaces.
dio_status dio_trace_maps_update(dio_trace_maps *maps, const dio_render_call *call,
                                 const dio_retained_surface *const *surfaces, size_t count, uint64_t hash);

// As shaders/trace/textures.wgsl reads it.
dio_texel dio_trace_map_record(const dio_trace_maps *maps, const dio_retained_material *material, dio_map_slot slot);

void dio_trace_maps_free(dio_trace_maps *maps);
