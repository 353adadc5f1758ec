// Many small, different meshes in one draw, as the parts of a CAD assembly need. Instancing cannot join them, since
// each has its own triangles. So the scene keeps one index buffer that lists all of those triangles, once for each
// instance. Each index says which instance it belongs to, and the vertex shader fetches that instance's row and the
// vertex from storage buffers (shaders/render/fetch/merged.wgsl):
//
//     index = item << 12 | vertex of the mesh        items[item] = (row, the mesh's first vertex)
//
// Surfaces that are next to each other in the order are next to each other in the buffer, so a view draws any run of
// them at once. Moving a part still changes only its row.
#pragma once

#include "render/scene/surface.h"

// Starts zeroed.
typedef struct dio_merged_meshes {
    dio_geometry geometry; // nothing but the indices
    dio_buffer indices, items;
    uint64_t meshes_hash; // of what the indices were made from
    bool is_usable;       // in this render
} dio_merged_meshes;

// `rows` counts the instances of all the surfaces that could be drawn with this one as instances of its mesh.
bool dio_is_worth_merging(const dio_retained_surface *surface, uint64_t rows);

// Gives the surfaces that are marked their `merged_indices`, after their rows have been assigned.
dio_status dio_merge_meshes(dio_merged_meshes *merged, const dio_surface_list *order, const dio_render_call *call);

// Sets `is_usable`: the buffers that the shader reads may have outgrown what can be bound as storage.
void dio_check_merged(dio_merged_meshes *merged, const dio_meshes *meshes, dio_buffer rows, const dio_gpu_info *device);

void dio_free_merged(dio_merged_meshes *merged);
