// What is kept for rays for one scene, and shares among its views.
#pragma once

#include "render/passes/trace/sky.h"
#include "render/scene/rays/world.h"

typedef struct dio_ray_scene {
    dio_world world;
    dio_sky_table sky;     // the path tracer's
    dio_buffer no_records; // bound in place of each buffer of an empty scene
    uint64_t updated;      // the serial of the last render that brought it up to date
    uint64_t restarts;     // of the path tracer's history, by the caller
    bool has_warned_of_hooks;
} dio_ray_scene;

// It lies in the scene's states.
extern const dio_state_kind dio_ray_scene_kind;

// Builds or refits the trees, unless an earlier view of this render has.
dio_status dio_update_ray_scene(const dio_tracing *tracing, dio_ray_scene **out);

// The same with no view.
dio_status dio_update_rays_of(dio_retained_scene *scene, const dio_render_call *call, const dio_world_needs *needs,
                              dio_trace_stats *stats, dio_ray_scene **out);

// Sets those of its buffers, maps and samplers that the kernel uses.
dio_status dio_bind_ray_scene(const dio_pass_context *context, const dio_ray_scene *rays, const dio_sky_table *sky,
                              dio_compute kernel);

// Says once that a browser's path tracer moves no vertices, if a hook of the scene would.
void dio_warn_of_untraced(dio_ray_scene *rays, const dio_surface_list *surfaces);
