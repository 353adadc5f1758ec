#include "render/culling/kernels.h"

#include "base/error.h"
#include "render/store/texel_table.h"

static dio_status make_kernel(dio_gpu gpu, dio_cull_step step, dio_compute *out) {
    static const char *const sources[DIO_CULL_STEPS][2] = {
        {"boxes", "measureBoxes"},          {"pyramid", "buildPyramid"},         {"classify", "classify"},
        {"compact", "findStarts"},          {"compact", "listSurvivors"},        {"triangles", "markNearest"},
        {"triangles", "classifyTriangles"}, {"triangles", "findTriangleStarts"}, {"triangles", "listTriangles"},
    };
    dio_shader_options imports = dio_shader_defaults();
    imports.modules = &(dio_shader_module){"render_table", dio_render_table_module(true)};
    imports.module_count = 1;
    imports.imported_bindings = true;
    dio_shader shader;
    DIO_TRY(dio_shader_load(gpu, DIO_PATH("diorama/render/culling/%s", sources[step][0]), &imports, &shader));
    dio_compute_options options = dio_compute_defaults();
    options.label = options.entry = sources[step][1];
    dio_status status = dio_compute_create(shader, &options, out);
    dio_shader_destroy(shader);
    return status;
}

dio_status dio_run_cull_step(dio_cull_kernels *kernels, const dio_render_call *call, dio_cull_step step, uint32_t x,
                             uint32_t y, const dio_value *values, size_t value_count) {
    dio_compute *kernel = &kernels->by_step[step];
    if (!kernel->id) DIO_TRY(make_kernel(call->gpu, step, kernel));
    DIO_TRY(dio_compute_set(*kernel, values, value_count));
    return dio_frame_dispatch(call->frame, *kernel, x, y, 1);
}

dio_status dio_fit_storage(const dio_render_call *call, dio_buffer *buffer, size_t size, uint32_t other_usage) {
    if (size <= dio_buffer_size(*buffer)) return DIO_OK;
    size_t roomy = (size_t)DIO_MIN((uint64_t)dio_buffer_size(*buffer) / 4 * 6, dio_largest_storage(call->device));
    dio_buffer_destroy(*buffer);
    return dio_buffer_create(call->gpu, DIO_BUFFER_STORAGE | other_usage, NULL, DIO_MAX(size, roomy), buffer);
}

void dio_cull_kernels_free(dio_cull_kernels *kernels) {
    for (size_t i = 0; i < DIO_CULL_STEPS; i++) dio_compute_destroy(kernels->by_step[i]);
}
