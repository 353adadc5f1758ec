#include "base/error.h"
#include "base/handle.h"
#include "base/options.h"
#include "render/core/owned.h"
#include "render/culling/culling.h"
#include "render/deferred/deferred.h"
#include "render/extra_outputs.h"
#include "render/raster.h"
#include "render/trace/trace.h"

static void release_renderer(void *object);
static const dio_owned_kind renderer_kind = {{"renderer"}, release_renderer};

dio_renderer_state *dio_renderer_state_of(dio_renderer renderer) {
    return dio_handle_get(&renderer_kind.handle, renderer.id, "renderer");
}

dio_renderer_state *dio_renderer_state_if_live(dio_renderer renderer) {
    return dio_handle_find(&renderer_kind.handle, renderer.id);
}

dio_status dio_renderer_create(dio_gpu gpu, const dio_renderer_options *options, dio_renderer *out) {
    DIO_REQUIRE(out);
    dio_renderer_options settings = dio_renderer_defaults();
    DIO_TRY(dio_read_options(&settings, options, "options"));
    if (settings.max_anisotropy < 1 || settings.max_anisotropy > 16) {
        return dio_fail(DIO_RENDER_VALUE, "options.max_anisotropy", "is %u, not from 1 to 16", settings.max_anisotropy);
    }
    dio_gpu_info device = dio_gpu_info_defaults();
    DIO_TRY(dio_gpu_get_info(gpu, &device));
    dio_renderer_state *renderer = NULL;
    DIO_TRY(dio_owned_create(gpu, &renderer_kind, sizeof *renderer, (void **)&renderer, &out->id));
    bool has_floats = dio_format_can(gpu, DIO_FORMAT_RGBA16_FLOAT, DIO_CAN_RENDER | DIO_CAN_FILTER | DIO_CAN_BLEND);
    renderer->gpu = gpu;
    renderer->device = device;
    renderer->radiance_format = has_floats ? DIO_FORMAT_RGBA16_FLOAT : DIO_FORMAT_RGBA8_UNORM;
    renderer->store.max_anisotropy = settings.max_anisotropy;
    return DIO_OK;
}

static void count_surfaces(const dio_scene_state *state, dio_render_stats *stats) {
    for (size_t i = 0; i < state->retained.listed.count; i++) {
        const dio_retained_surface *surface = state->retained.listed.items[i];
        if (!dio_surface_is_drawn(surface)) continue;
        stats->surface_count++;
        stats->deferred_surface_count += stats->method == DIO_METHOD_DEFERRED && surface->stage == DIO_STAGE_PLAIN;
        stats->instance_count += surface->count;
        if (surface->shape.layout.topology != DIO_TRIANGLE_LIST) continue;
        stats->triangle_count += (uint64_t)surface->count * (surface->mesh->levels[0].indices.count / 3);
    }
    stats->draw_count = stats->surface_count;
    stats->culled_surface_count = state->list.culled_surfaces;
    if (stats->method != DIO_METHOD_TRACE) dio_count_culled(&state->cull_counts, &state->list, stats);
}

static dio_status render(dio_renderer handle, dio_frame frame, dio_target target, const dio_scene *scene,
                         dio_render_stats *out_stats) {
    dio_renderer_state *renderer = dio_renderer_state_of(handle);
    if (!renderer) return DIO_HANDLE;
    dio_job job;
    DIO_TRY(dio_job_begin(&job, renderer, frame, target, scene));
    dio_scene_state *state = dio_table_get_or_add(&renderer->scenes, job.given.scene.id, sizeof *state);
    if (!state) return DIO_OUT_OF_MEMORY;
    DIO_TRY(dio_settle_deferred(&job, state));
    dio_settle_traced(&job);
    job.may_cull = job.stats.method != DIO_METHOD_TRACE;
    DIO_TRY(dio_job_prepare(&job, state));
    DIO_TRY(dio_cull_for_camera(&job));
    if (target.id) DIO_TRY(job.stats.method == DIO_METHOD_TRACE ? dio_render_traced(&job) : dio_render_raster(&job));
    DIO_TRY(dio_render_extra_outputs(&job));
    state->previous.serial = job.call.serial;
    state->previous.view = job.inputs.view;
    state->previous.time = job.given.scene.time;
    dio_scratch_trim(&state->scratch);
    if (!out_stats) return DIO_OK;
    count_surfaces(state, &job.stats);
    return dio_write_result(out_stats, &job.stats, "out_stats");
}

dio_status dio_renderer_render(dio_renderer renderer, dio_frame frame, dio_target target, const dio_scene *scene,
                               dio_render_stats *out_stats) {
    return dio_stick_to_frame(frame, render(renderer, frame, target, scene, out_stats));
}

static bool free_scene(void *state, void *store) {
    dio_tracer_free(((dio_scene_state *)state)->tracer);
    dio_scene_state_release(state, store);
    dio_free(state);
    return true;
}

void dio_renderer_forget(dio_renderer_state *renderer, dio_table *table, uint64_t id) {
    dio_scene_state *state = dio_table_remove(table, id);
    if (!state) return;
    free_scene(state, &renderer->store);
    dio_renderer_collect(renderer, true);
}

void dio_renderer_destroy_frame(dio_renderer handle, uint64_t scene_id) {
    dio_renderer_state *renderer = dio_renderer_state_if_live(handle);
    if (renderer) dio_renderer_forget(renderer, &renderer->scenes, scene_id);
}

static void release_renderer(void *object) {
    dio_renderer_state *renderer = object;
    dio_store *store = &renderer->store;
    dio_table_remove_if(&renderer->scenes, free_scene, store);
    dio_table_remove_if(&renderer->models, free_scene, store);
    dio_meshes_free(&store->meshes, &store->table);
    dio_maps_free(&store->maps);
    dio_texels_free(&store->table);
    dio_variants_free(&renderer->variants);
    dio_effects_free(&renderer->effects);
    dio_trace_kernels_free(&renderer->trace_kernels);
    dio_cull_kernels_free(&renderer->cull_kernels);
    dio_lines_free(&renderer->lines);
    for (size_t i = 0; i < DIO_COUNT_OF(renderer->resolves); i++) dio_compute_destroy(renderer->resolves[i]);
    dio_compute_destroy(renderer->eraser);
    dio_free(renderer->sky.cells.items);
    dio_texture_destroy(renderer->fixtures.blank);
    dio_texture_destroy(renderer->fixtures.blank_depth);
    dio_texture_destroy(renderer->fixtures.blank_cube);
    dio_texture_destroy(renderer->fixtures.brdf_table);
    dio_free(renderer->scenes.slots);
    dio_free(renderer->models.slots);
    dio_free(renderer->open_frames.items);
}

void dio_renderer_destroy(dio_renderer renderer) {
    dio_owned_destroy(&renderer_kind, renderer.id);
}
