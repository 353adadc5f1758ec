// What the renderer chooses by itself for a scene that has `auto_optimize`. No choice looks at a camera, and each is
// only ever turned on, because a change builds pipelines. For the same reason a prepared scene keeps what its rehearsal
// chose.
#pragma once

#include "render/scene/surface.h"

// Starts zeroed.
typedef struct dio_choices {
    float lod_error; // these two are the scene's, as of its last render
    bool is_automatic;
    bool is_prepared;
    bool is_copy; // of the choices for the scene that this one stands in for
    bool culls_triangles;
} dio_choices;

// Returns whether the settings have changed, so that every surface must be read again.
bool dio_begin_choosing(dio_choices *choices, const dio_scene *scene, const dio_render_call *call);

// Sets its `lod_error` and `culls_instances`, once it has its mesh. `is_new`: it has not been drawn in this form.
void dio_choose_for_surface(const dio_choices *choices, const dio_render_call *call, bool is_new,
                            dio_retained_surface *surface);

// Once all surfaces have been read.
void dio_choose_for_scene(dio_choices *choices, const dio_surface_list *surfaces, const dio_render_call *call);
