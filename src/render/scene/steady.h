// Most of a scene's surfaces are as they were at the last render, but for their matrices. These are called steady. They
// are found on several threads, so that only the rest are read one by one.
#pragma once

#include "render/scene/surface.h"

// What is still to be checked of a steady surface. It is zero for any other.
typedef struct dio_steady_surface {
    const dio_retained_material *material;
    const dio_material *given_material;
    uint64_t material_built;
} dio_steady_surface;

typedef DIO_ARRAY(dio_steady_surface) dio_steady_surfaces;

// Fills `steady` for the caller's surfaces, against those of the last render, and marks the steady ones as seen.
dio_status dio_find_steady(dio_steady_surfaces *steady, const dio_surface_list *before, const dio_render_call *call,
                           const dio_scene *scene);

// Whether nothing is left to do for that surface: its material has been read in this render, and has not changed.
static inline bool dio_is_settled(const dio_steady_surface *steady, const dio_render_call *call) {
    const dio_retained_material *material = steady->material;
    return material && material->seen == call->serial && material->seen_at == steady->given_material &&
           material->built == steady->material_built;
}
