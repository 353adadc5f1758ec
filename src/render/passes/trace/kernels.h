// The tracer's compute shaders, and counting their dispatches.
#pragma once

#include "render/scene/rays/world.h"
#include "render/view/view.h"

// One view being traced.
typedef struct dio_tracing {
    const dio_pass_context *context;
    const dio_pass_view *view;
    dio_trace_stats *stats;
} dio_tracing;

// A built-in module or a file that follows rays, with only the code that these features need. They are the
// world's, perhaps with changes.
dio_status dio_find_ray_kernel(const dio_pass_context *context, const char *shader, const dio_world *world,
                               const dio_trace_features *features, dio_compute *out);

// Sets those of the values that the kernel uses, and dispatches it. All of a view's dispatches follow one another.
dio_status dio_trace_dispatch(const dio_tracing *tracing, dio_compute kernel, const dio_value *values,
                              size_t value_count, uint32_t groups_x, uint32_t groups_y);

// The same for an entry point of a built-in module that follows no rays.
dio_status dio_trace_step(const dio_tracing *tracing, const char *shader, const char *entry, const dio_value *values,
                          size_t value_count, uint32_t groups_x, uint32_t groups_y);

// Of 8 x 8 threads.
static inline uint32_t dio_groups_over(uint32_t pixels) {
    return dio_divide_up(pixels, 8);
}
