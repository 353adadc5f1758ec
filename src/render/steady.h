// Most of a scene's surfaces are as they were at the last render, but for their matrices. This finds those on several
// threads, so that only the rest are read one by one.
#pragma once

#include "render/retained.h"

// Fills `retained->steady` for the caller's surfaces, and marks the steady ones as seen.
dio_status dio_find_steady(dio_retained_scene *retained, const dio_render_call *call, const dio_scene *scene);

// Whether nothing is left to do for that surface: its material has been read in this render, and has not changed.
static inline bool dio_is_settled(const dio_steady_surface *steady, const dio_render_call *call) {
    const dio_retained_material *material = steady->material;
    return material && material->seen == call->serial && material->seen_at == steady->given_material &&
           material->built == steady->material_built;
}
