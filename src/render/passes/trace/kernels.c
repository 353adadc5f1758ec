#include "render/passes/trace/kernels.h"

#include "base/error.h"

#include <stdio.h>

// Modules cannot export what they import, so this one stands between.
static const char map_source[] =
    "import * as traced from \"diorama/trace/map_source\";\n"
    "export alias MapSite = traced.MapSite;\n"
    "export fn hasMap(site: MapSite, slot: u32) -> bool { return traced.hasMap(site, slot); }\n"
    "export fn readMap(site: MapSite, slot: u32, by: vec2f) -> vec4f { return traced.readMap(site, slot, by); }\n"
    "export fn tangentsFor(site: MapSite, slot: u32) -> mat2x3f { return traced.tangentsFor(site, slot); }\n";

dio_status dio_find_ray_kernel(const dio_pass_context *context, const char *shader, const dio_trace_features *features,
                               dio_compute *out) {
    char variant[512];
    snprintf(variant, sizeof variant,
             "export const LAYERS = %uu;\nexport const MAP_ARRAYS = %uu;\nexport const STACK_SIZE = %uu;\n"
             "export const HAS_SPHERES = bool(%d);\nexport const HAS_EMITTERS = bool(%d);\n"
             "export const HAS_COVER = bool(%d);\nexport const HAS_TINTS = bool(%d);\n"
             "export const HAS_OPEN_FACES = bool(%d);\nexport const IS_DIRECT = bool(%d);\n"
             "export const HAS_SCATTERING = bool(%d);\n",
             features->layers, features->map_arrays, features->stack_size, features->has_spheres,
             features->has_emitters, features->has_cover, features->has_tints, features->has_open_faces,
             features->is_direct, features->has_scattering);
    const dio_shader_module modules[] = {{"variant", variant},
                                         {"map_source", map_source},
                                         {"render_table", dio_render_table_module(features->has_table_buffer)}};
    dio_kernel_desc desc = {shader, "cs_main", modules, DIO_COUNT_OF(modules)};
    return dio_find_kernel(context->programs, context->call.gpu, &desc, out);
}

dio_status dio_trace_dispatch(const dio_tracing *tracing, dio_compute kernel, const dio_value *values,
                              size_t value_count, uint32_t groups_x, uint32_t groups_y) {
    DIO_TRY(dio_compute_set_used(kernel, values, value_count));
    dio_trace_stage *stage = &tracing->stats->trace;
    stage->node_count++;
    stage->coalesced_count += stage->pass_count;
    stage->pass_count = 1;
    return dio_frame_dispatch(tracing->context->call.frame, kernel, groups_x, groups_y, 1);
}

dio_status dio_trace_step(const dio_tracing *tracing, const char *shader, const char *entry, const dio_value *values,
                          size_t value_count, uint32_t groups_x, uint32_t groups_y) {
    const dio_pass_context *context = tracing->context;
    dio_compute kernel;
    DIO_TRY(dio_find_kernel(context->programs, context->call.gpu, &(dio_kernel_desc){shader, entry, NULL, 0}, &kernel));
    return dio_trace_dispatch(tracing, kernel, values, value_count, groups_x, groups_y);
}
