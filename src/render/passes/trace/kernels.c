#include "render/passes/trace/kernels.h"

#include "base/error.h"
#include "render/core/storage.h"

#include <stdio.h>

// Modules cannot export what they import, so this one stands between.
static const char map_source[] =
    "import * as traced from \"diorama/trace/map_source\";\n"
    "export const SLOTS = traced.SLOTS;\n"
    "export alias MapSite = traced.MapSite;\n"
    "export fn hasMap(site: MapSite, slot: u32) -> bool { return traced.hasMap(site, slot); }\n"
    "export fn readMap(site: MapSite, slot: u32, by: vec2f) -> vec4f { return traced.readMap(site, slot, by); }\n"
    "export fn tangentsFor(site: MapSite, slot: u32) -> mat2x3f { return traced.tangentsFor(site, slot); }\n";

// The module "hook_steps". A kernel has a hook's code only in the places that need it, since each is compiled apart.
static void write_hook_steps(const dio_trace_features *features, char *out, size_t size) {
    snprintf(out, size,
             "import { Hit, Instance } from \"diorama/trace/scene\";\n"
             "import { Surface } from \"diorama/trace/surface\";\n%s"
             "export const HAS_HOOKS = bool(%d);\nexport const HAS_HOOKED_COVER = bool(%d);\n"
             "export const HAS_HOOKED_EMITTERS = bool(%d);\n"
             "export fn hookSurface(surface: Surface, hit: Hit, direction: vec3f) -> Surface { return %s; }\n"
             "export fn hookedCover(hit: Hit) -> Surface { return %s; }\n"
             "export fn hookedEmitter(hit: Hit, direction: vec3f) -> Surface { return %s; }\n",
             features->has_hooks ? "import * as hooked from \"diorama/trace/hooked\";\n" : "", features->has_hooks,
             features->has_hooked_cover, features->has_hooked_emitters,
             features->has_hooks ? "hooked.applyHook(surface, hit, direction)" : "surface",
             features->has_hooked_cover ? "hooked.seenByCamera(hit)" : "Surface()",
             features->has_hooked_emitters ? "hooked.seenAlong(hit, direction)" : "Surface()");
}

dio_status dio_find_ray_kernel(const dio_pass_context *context, const char *shader, const dio_world *world,
                               const dio_trace_features *features, dio_compute *out) {
    char variant[1024], hook_steps[1024];
    write_hook_steps(features, hook_steps, sizeof hook_steps);
    snprintf(variant, sizeof variant,
             "import { sampleOf%u as sampleOf } from \"diorama/trace/map_arrays\";\n"
             "export fn sampleArray(i: u32, uv: vec2f, layer: u32, mip: f32) -> vec4f { return sampleOf(i, uv, layer, "
             "mip); }\n"
             "export const LAYERS = %uu;\nexport const MAP_ARRAYS = %uu;\nexport const STACK_SIZE = %uu;\n"
             "export const HAS_SPHERES = bool(%d);\nexport const HAS_EMITTERS = bool(%d);\n"
             "export const HAS_COVER = bool(%d);\nexport const HAS_TINTS = bool(%d);\n"
             "export const HAS_OPEN_FACES = bool(%d);\nexport const IS_DIRECT = bool(%d);\n"
             "export const HAS_SCATTERING = bool(%d);\nexport const HAS_DECALS = bool(%d);\n",
             features->map_arrays, features->layers, features->map_arrays, features->stack_size, features->has_spheres,
             features->has_emitters, features->has_cover, features->has_tints, features->has_open_faces,
             features->is_direct, features->has_scattering, features->has_decals);
    const dio_shader_module modules[] = {
        {"variant", variant},
        {"map_source", map_source},
        {"hook_steps", hook_steps},
        {"banks", world->banks_module.chars},
        dio_table_sources(context->call.device,
                          features->has_table_buffer || dio_has_buffers_to_spare(context->call.device))};
    dio_kernel_desc desc = {shader, "cs_main", modules, DIO_COUNT_OF(modules)};
    if (!features->has_hooks) return dio_find_kernel(context->programs, context->call.gpu, &desc, out);
    return dio_find_hooked_kernel(context->programs, context->call.gpu, &desc, world->hooks.items, world->hooks.count,
                                  out);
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
