#include "render/passes/trace/ray_scene.h"

#include "base/error.h"
#include "render/scene/rays/budget.h"

#include <stdio.h>

enum { POSED_TRIANGLES_PER_FRAME = 25000 }; // two or three milliseconds of one core

// For a hook's vertices to come back from the GPU.
#ifdef __EMSCRIPTEN__
static const bool can_wait = false;
#else
static const bool can_wait = true;
#endif

static void release_ray_scene(void *state) {
    dio_ray_scene *rays = state;
    dio_world_free(&rays->world);
    dio_buffer_destroy(rays->sky.table);
    dio_buffer_destroy(rays->no_records);
}

const dio_state_kind dio_ray_scene_kind = {sizeof(dio_ray_scene), release_ray_scene, false};

void dio_warn_of_untraced(dio_ray_scene *rays, const dio_surface_list *surfaces) {
    for (size_t i = 0; !can_wait && !rays->has_warned_of_hooks && i < surfaces->count; i++) {
        if (!dio_hook_moves_vertices(surfaces->items[i]) || !dio_is_path_traced(surfaces->items[i])) continue;
        dio_warn(DIO_UNSUPPORTED, DIO_PATH("surfaces[%zu].hook", i), "moves no vertices in a browser's path tracer");
        rays->has_warned_of_hooks = true;
    }
}

dio_status dio_update_rays_of(dio_retained_scene *scene, const dio_render_call *call, const dio_world_needs *needs,
                              dio_trace_stats *stats, dio_ray_scene **out) {
    dio_ray_scene *rays = *out = dio_state_of(&scene->states, &dio_ray_scene_kind);
    if (!rays) return DIO_OUT_OF_MEMORY;
    if (rays->updated == call->serial) return DIO_OK;
    DIO_TRY(dio_fit_buffer(&rays->no_records, call->gpu, sizeof(dio_texel)));
    DIO_TRY(dio_world_update(&rays->world, call, &scene->listed, needs, stats));
    rays->updated = call->serial;
    return DIO_OK;
}

dio_status dio_update_ray_scene(const dio_tracing *tracing, dio_ray_scene **out) {
    const dio_pass_view *view = tracing->view;
    const dio_surface_list *surfaces = &view->scene->listed;
    bool is_real_time = view->plan->indirect == DIO_INDIRECT_RAYS && !view->plan->gather_samples;
    double reach = is_real_time ? dio_reach_of_poses(surfaces, view->centred.eye, POSED_TRIANGLES_PER_FRAME) : INFINITY;
    const dio_render_call *call = &tracing->context->call;
    dio_world_needs needs = {.eye = view->centred.eye, .pose_reach = reach};
    if (view->plan->method == DIO_METHOD_TRACE) {
        dio_ray_scene *rays = dio_state_of(&view->scene->states, &dio_ray_scene_kind);
        if (!rays) return DIO_OUT_OF_MEMORY;
        rays->restarts += view->given->trace.restart;
        needs.hooking = (dio_hooking){tracing->context->programs, view->given->scene.time, rays->restarts,
                                      can_wait && !call->is_rehearsal};
    }
    return dio_update_rays_of(view->scene, call, &needs, tracing->stats, out);
}

static dio_buffer or_empty(const dio_ray_scene *rays, const dio_bank *bank) {
    return bank->buffer.id ? bank->buffer : rays->no_records;
}

static dio_status bind_banks(const dio_ray_scene *rays, const dio_storage *storage, const char *name, uint32_t count,
                             dio_compute kernel) {
    for (uint32_t i = 0; i < count; i++) {
        char numbered[32];
        (void)snprintf(numbered, sizeof numbered, "%s%u", name, i);
        DIO_TRY(dio_compute_set_used(kernel, DIO_VALUES(DIO_RESOURCE(numbered, or_empty(rays, &storage->banks[i])))));
    }
    return DIO_OK;
}

static dio_status bind_maps(const dio_pass_context *context, const dio_trace_maps *maps, dio_compute kernel) {
    static const char *const names[DIO_TRACE_MAP_ARRAYS] = {"maps0", "maps1", "maps2", "maps3", "maps4", "maps5",
                                                            "maps6", "maps7", "maps8", "maps9", "maps10"};
    for (size_t i = 0; i < DIO_TRACE_MAP_ARRAYS; i++) {
        dio_texture array = i < maps->array_count ? maps->arrays[i] : context->fallbacks->array;
        DIO_TRY(dio_compute_set_used(kernel, DIO_VALUES(DIO_RESOURCE(names[i], array))));
    }
    dio_sampler repeating;
    dio_sampler_options options = dio_sampler_defaults();
    options.wrap_u = options.wrap_v = DIO_WRAP_REPEAT;
    DIO_TRY(dio_sampler_get(context->call.gpu, &options, &repeating));
    return dio_compute_set_used(kernel, DIO_VALUES(DIO_RESOURCE("mapSampler", repeating)));
}

dio_status dio_bind_ray_scene(const dio_pass_context *context, const dio_ray_scene *rays, const dio_sky_table *sky,
                              dio_compute kernel) {
    const dio_world *world = &rays->world;
    const dio_value values[] = {
        DIO_RESOURCE("brdfSampler", context->fallbacks->linear),
        DIO_RESOURCE("records", or_empty(rays, &world->records.banks[0])),
        DIO_RESOURCE("panorama", sky->panorama),
        DIO_RESOURCE("specularCube", sky->cube),
        DIO_RESOURCE("skySampler", context->fallbacks->panorama),
        DIO_RESOURCE("skyTable", sky->table),
    };
    DIO_TRY(bind_banks(rays, &world->shapes.trees, "tree", world->tree_banks, kernel));
    DIO_TRY(bind_banks(rays, &world->shapes.vertices, "vertex", world->vertex_banks, kernel));
    DIO_TRY(bind_maps(context, &world->maps, kernel));
    return dio_compute_set_used(kernel, values, DIO_COUNT_OF(values));
}
