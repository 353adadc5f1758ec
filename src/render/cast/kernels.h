// The dispatches that cast a call's views.
#pragma once

#include "render/cast/table.h"
#include "render/passes/trace/ray_scene.h"

// What the kernels are bound to, beside the job's own.
typedef struct dio_cast_sources {
    const dio_pass_context *context;
    const dio_ray_scene *rays;
    const dio_bound_environment *environment;
    const dio_store *store;
} dio_cast_sources;

// The job's uniform is filled but for what differs between dispatches.
dio_status dio_dispatch_casts(const dio_casting *job, const dio_cast_sources *sources);
