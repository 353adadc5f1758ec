#include "render/passes/indirect/step.h"

#include "base/error.h"
#include "render/passes/trace/uniform.h"

// Rays see no more of a material than its colour, and whether it is glass. So few kernels serve all scenes.
static dio_trace_features features_of(const dio_world *world) {
    dio_trace_features features = world->features;
    features.layers &= DIO_LAYER_TRANSMISSION;
    features.has_cover |= features.layers != 0;
    return features;
}

static dio_status set_view(const dio_indirect_job *job, dio_compute kernel) {
    return dio_compute_set_used(kernel, DIO_VALUES(dio_bytes("view", &job->uniform, sizeof job->uniform)));
}

dio_status dio_indirect_ray_kernel(const dio_indirect_job *job, const char *shader, dio_compute *out) {
    const dio_pass_view *view = job->view;
    const dio_texel_table *table = &view->scene->table;
    dio_trace_features features = features_of(&job->rays->world);
    dio_trace_uniform trace = dio_trace_uniform_of(view, &job->rays->world, job->sky->kind);
    features.has_table_buffer = view->plan->table_is_buffer;
    DIO_TRY(dio_find_ray_kernel(job->context, shader, &job->rays->world, &features, out));
    DIO_TRY(dio_bind_ray_scene(job->context, job->rays, job->sky, *out));
    DIO_TRY(dio_compute_set_used(*out, DIO_VALUES(dio_bytes("trace", &trace, sizeof trace),
                                                  dio_bind_store_table(&view->store->table),
                                                  dio_bind_render_table(table, features.has_table_buffer))));
    return set_view(job, *out);
}

dio_status dio_indirect_kernel(const dio_indirect_job *job, const char *shader, const char *entry, dio_compute *out) {
    const dio_pass_context *context = job->context;
    DIO_TRY(dio_find_kernel(context->programs, context->call.gpu, &(dio_kernel_desc){shader, entry, NULL, 0}, out));
    return set_view(job, *out);
}

dio_status dio_indirect_dispatch(const dio_indirect_job *job, dio_compute kernel, const dio_indirect_step *step,
                                 uint32_t groups_x, uint32_t groups_y) {
    DIO_TRY(dio_compute_set_used(kernel, DIO_VALUES(dio_bytes("work", step, sizeof *step))));
    return dio_frame_dispatch(job->context->call.frame, kernel, groups_x, groups_y, 1);
}
