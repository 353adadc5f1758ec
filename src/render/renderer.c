// The life of a renderer, and of what it keeps for each scene.
#include "render/renderer.h"

#include "base/error.h"
#include "base/handle.h"
#include "base/options.h"
#include "render/core/owned.h"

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
    if ((unsigned)settings.map_compression > DIO_MAP_COMPRESSION_OFF) {
        return dio_fail(DIO_RENDER_VALUE, "options.map_compression", "is %d, not a dio_map_compression",
                        (int)settings.map_compression);
    }
    if (settings.max_anisotropy < 1 || settings.max_anisotropy > 16) {
        return dio_fail(DIO_RENDER_VALUE, "options.max_anisotropy", "is %u, not from 1 to 16", settings.max_anisotropy);
    }
    dio_gpu_info device = dio_gpu_info_defaults();
    DIO_TRY(dio_gpu_get_info(gpu, &device));
    dio_renderer_state *renderer = NULL;
    DIO_TRY(dio_owned_create(gpu, &renderer_kind, sizeof *renderer, (void **)&renderer, &out->id));
    renderer->gpu = gpu;
    renderer->device = device;
    renderer->store.max_anisotropy = settings.max_anisotropy;
    renderer->store.maps.compression = settings.map_compression;
    return DIO_OK;
}

dio_pass_context dio_context_of(dio_renderer_state *renderer, dio_render_call call, uint64_t *draw_count) {
    return (dio_pass_context){call,      &renderer->pool, &renderer->programs, &renderer->states, &renderer->fallbacks,
                              draw_count};
}

static void forget_closed_frames(dio_renderer_state *renderer) {
    size_t kept = 0;
    for (size_t i = 0; i < renderer->open_frames.count; i++) {
        dio_frame frame = renderer->open_frames.items[i];
        if (dio_frame_is_open(frame)) renderer->open_frames.items[kept++] = frame;
    }
    renderer->open_frames.count = kept;
}

void dio_renderer_collect(dio_renderer_state *renderer, bool eagerly) {
    forget_closed_frames(renderer);
    if (renderer->open_frames.count) return;
    dio_meshes_collect(&renderer->store.meshes, &renderer->store.table, eagerly);
    dio_maps_collect(&renderer->store.maps, eagerly);
    dio_programs_collect(&renderer->programs);
}

static bool free_view(void *value, void *renderer) {
    dio_view_history *history = value;
    dio_pool_forget(&((dio_renderer_state *)renderer)->pool, history);
    dio_states_free(&history->states);
    dio_free(history);
    return true;
}

static bool free_view_if_idle(void *value, void *context) {
    dio_view_history *history = value;
    const dio_renderer_state *renderer = context;
    history->usage.users = history->seen == renderer->serial;
    return dio_usage_expires(&history->usage) && free_view(history, context);
}

void dio_collect_views(dio_renderer_state *renderer, dio_scene_state *scene, bool all) {
    dio_table_remove_if(&scene->views, all ? free_view : free_view_if_idle, renderer);
}

static bool free_scene(void *value, void *context) {
    dio_scene_state *scene = value;
    dio_renderer_state *renderer = context;
    dio_collect_views(renderer, scene, true);
    dio_free(scene->views.slots);
    dio_free_workspace(&scene->workspace);
    dio_scene_release(&scene->retained, &renderer->store);
    dio_free_stand_ins(&scene->stand_ins);
    dio_free(scene);
    return true;
}

void dio_renderer_forget(dio_renderer_state *renderer, dio_table *table, uint64_t id) {
    dio_scene_state *scene = dio_table_remove(table, id);
    if (!scene) return;
    free_scene(scene, renderer);
    dio_renderer_collect(renderer, true);
}

// A user pass cannot take away what the render around it is using.
static bool is_busy(const dio_renderer_state *renderer) {
    if (renderer->is_rendering)
        dio_warn(DIO_STATE, "renderer", "cannot be destroyed or emptied from its own user pass");
    return renderer->is_rendering;
}

void dio_renderer_destroy_frame(dio_renderer handle, uint64_t scene_id) {
    dio_renderer_state *renderer = dio_renderer_state_if_live(handle);
    if (!renderer || is_busy(renderer)) return;
    dio_renderer_forget(renderer, &renderer->scenes, dio_stand_in_scene_id(scene_id));
    dio_renderer_forget(renderer, &renderer->scenes, scene_id);
}

static void release_renderer(void *object) {
    dio_renderer_state *renderer = object;
    dio_store *store = &renderer->store;
    dio_table_remove_if(&renderer->scenes, free_scene, renderer);
    dio_table_remove_if(&renderer->models, free_scene, renderer);
    dio_meshes_free(&store->meshes, &store->table);
    dio_maps_free(&store->maps);
    dio_texels_free(&store->table);
    dio_states_free(&renderer->states);
    dio_programs_free(&renderer->programs);
    dio_mesh_destroy(renderer->store.decal_cube);
    dio_mesh_destroy(renderer->store.particle_square);
    dio_pool_free(&renderer->pool);
    dio_fallbacks_destroy(&renderer->fallbacks);
    dio_free(renderer->scenes.slots);
    dio_free(renderer->models.slots);
    dio_free(renderer->open_frames.items);
    dio_free(renderer->views.items);
}

void dio_renderer_destroy(dio_renderer handle) {
    const dio_renderer_state *renderer = dio_renderer_state_if_live(handle);
    if (renderer && !is_busy(renderer)) dio_owned_destroy(&renderer_kind, handle.id);
}
