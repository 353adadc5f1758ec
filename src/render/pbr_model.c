#include "base/error.h"
#include "base/handle.h"
#include "base/options.h"
#include "render/core/owned.h"
#include "render/draw/batches.h"
#include "render/renderer.h"

#include <diorama/pbr_model.h>

#include <string.h>

static const dio_kind material_kind = {"PBR material"};

typedef struct model_state {
    dio_pbr_model handle;
    dio_renderer factory;
    dio_mesh mesh;
    dio_pbr_material material;
    // Of the last preparation. The call's frame is null if that failed.
    dio_render_call call;
    dio_surface_pass pass;
    const dio_scene_state *scene;
} model_state;

static void release_model(void *object) {
    const model_state *model = object;
    dio_renderer_state *renderer = dio_renderer_state_if_live(model->factory);
    if (renderer) dio_renderer_forget(renderer, &renderer->models, model->handle.id);
}

static const dio_owned_kind model_kind = {{"PBR model"}, release_model};

static dio_status read_material(const dio_material *given, dio_material *out) {
    *out = dio_material_defaults();
    DIO_TRY(dio_read_options(out, given, "material"));
    return dio_check_material(out, "material");
}

dio_status dio_pbr_material_create(const dio_material *material, dio_pbr_material *out) {
    DIO_REQUIRE(out);
    dio_material *copy = dio_allocate(1, sizeof *copy);
    if (!copy) return DIO_OUT_OF_MEMORY;
    dio_status status = read_material(material, copy);
    if (!status) status = dio_handle_create(&material_kind, copy, &out->id);
    if (status) dio_free(copy);
    return status;
}

dio_status dio_pbr_material_update(dio_pbr_material handle, const dio_material *material) {
    dio_material *stored = dio_handle_get(&material_kind, handle.id, "handle"), checked;
    if (!stored) return DIO_HANDLE;
    DIO_TRY(read_material(material, &checked));
    *stored = checked;
    return DIO_OK;
}

void dio_pbr_material_destroy(dio_pbr_material material) {
    dio_free(dio_handle_destroy(&material_kind, material.id));
}

dio_status dio_pbr_features_of(dio_mesh mesh, const dio_material *material, dio_pbr_features *out) {
    DIO_REQUIRE(out);
    dio_material checked;
    dio_mesh_data data = dio_mesh_data_defaults();
    DIO_TRY(read_material(material, &checked));
    DIO_TRY(dio_mesh_get_data(mesh, &data));
    dio_material_key shape = dio_material_key_of(&checked);
    *out = (dio_pbr_features){.maps = shape.maps,
                              .layers = shape.layers,
                              .influences = data.influences,
                              .has_normals = data.normals,
                              .has_tangents = data.tangents,
                              .has_colors = data.colors,
                              .has_uv0 = data.uv0,
                              .has_uv1 = data.uv1};
    return DIO_OK;
}

dio_status dio_pbr_model_create(dio_renderer factory, dio_mesh mesh, dio_pbr_material material, dio_pbr_model *out) {
    DIO_REQUIRE(out);
    const dio_renderer_state *renderer = dio_renderer_state_of(factory);
    if (!renderer || !dio_handle_get(&material_kind, material.id, "material")) return DIO_HANDLE;
    if (!dio_mesh_version(mesh)) return dio_fail(DIO_HANDLE, "mesh", "is not a live mesh");
    model_state *model = NULL;
    DIO_TRY(dio_owned_create(renderer->gpu, &model_kind, sizeof *model, (void **)&model, &out->id));
    model->handle = *out;
    model->factory = factory;
    model->mesh = mesh;
    model->material = material;
    return DIO_OK;
}

static dio_status read_placement(const model_state *model, const dio_surface *given, dio_surface *out) {
    static const dio_mat4 origin = DIO_MAT4_IDENTITY;
    *out = dio_surface_defaults();
    out->transforms = &origin;
    out->transform_count = 1;
    DIO_TRY(dio_read_options(out, given, "placement"));
    out->mesh = model->mesh;
    out->material = dio_handle_get(&material_kind, model->material.id, "material");
    return out->material ? DIO_OK : DIO_HANDLE;
}

// The scene of just that surface, less all that needs a pass of the renderer's own.
static dio_status scene_for(const dio_scene *given, const dio_surface *surface, dio_scene *out) {
    if (!given) return dio_fail(DIO_ARGUMENT, "scene", "is NULL");
    *out = dio_scene_defaults();
    DIO_TRY(dio_read_options(out, given, "scene"));
    out->surfaces = surface;
    out->surface_count = out->samples = 1;
    out->surface_stride = 0;
    out->surfaces_version = 0;
    out->method = DIO_METHOD_FORWARD;
    out->shadows = out->transmission = out->temporal_antialiasing = false;
    out->pass_count = 0;
    memset(out->outputs, 0, sizeof out->outputs);
    return DIO_OK;
}

static dio_status prepare_view(const dio_render *render, dio_scene_state *state, dio_target target,
                               dio_surface_pass *out) {
    const dio_render_call *call = &render->context.call;
    dio_render_view given = dio_view_of_scene(&render->given.scene, target);
    dio_planned_view planned;
    dio_pass_view view;
    DIO_TRY(dio_read_view(&given, 0, false, call->gpu, &planned.checked));
    DIO_TRY(dio_make_plan(&render->given, &planned.checked, call, &planned.plan));
    planned.plan.culls_instances = false;
    DIO_TRY(
        dio_scene_update(&state->retained, &render->renderer->store, call, &render->given.scene, (dio_scene_needs){0}));
    DIO_TRY(dio_open_view(render, state, &planned, &view));
    *out = dio_lit_pass(&render->context, &view, &(dio_lighting){0});
    out->key.writes = DIO_WRITE_DISPLAY;
    return DIO_OK;
}

static dio_status prepare(dio_pbr_model handle, dio_frame frame, dio_target target, const dio_scene *given,
                          const dio_surface *placement) {
    model_state *model = dio_handle_get(&model_kind.handle, handle.id, "model");
    dio_renderer_state *renderer = model ? dio_renderer_state_of(model->factory) : NULL;
    if (!renderer) return DIO_HANDLE;
    model->call.frame = (dio_frame){0};
    dio_surface surface;
    dio_scene scene;
    dio_render render;
    DIO_TRY(read_placement(model, placement, &surface));
    DIO_TRY(scene_for(given, &surface, &scene));
    DIO_TRY(dio_begin_render(renderer, frame, &scene, &render));
    dio_scene_state *state = dio_table_get_or_add(&renderer->models, handle.id, sizeof *state);
    if (!state) return DIO_OUT_OF_MEMORY;
    DIO_TRY(prepare_view(&render, state, target, &model->pass));
    model->scene = state;
    model->call = render.context.call;
    return DIO_OK;
}

dio_status dio_pbr_model_prepare(dio_pbr_model model, dio_frame frame, dio_target target, const dio_scene *scene,
                                 const dio_surface *placement) {
    return dio_stick_to_frame(frame, prepare(model, frame, target, scene, placement));
}

static dio_status check_hook(const dio_scene_state *state) {
    const dio_retained_surface *surface = state->retained.order.items[0];
    if (!surface->given.hook.id || dio_hook_source_of(surface->given.hook)) return DIO_OK;
    return dio_fail(DIO_HANDLE, "placement.hook", "was destroyed after the model was prepared");
}

static dio_status draw(dio_pbr_model handle, dio_frame frame) {
    model_state *model = dio_handle_get(&model_kind.handle, handle.id, "model");
    dio_renderer_state *renderer = model ? dio_renderer_state_of(model->factory) : NULL;
    if (!renderer) return DIO_HANDLE;
    if (!frame.id || model->call.frame.id != frame.id) {
        return dio_fail(DIO_STATE, "model", "was not prepared in this frame");
    }
    DIO_TRY(check_hook(model->scene));
    dio_bind(&model->pass,
             dio_bind_store_table(&renderer->store.table)); // another model may have grown it
    uint64_t draw_count = 0;
    dio_pass_context context = dio_context_of(renderer, model->call, &draw_count);
    const dio_draw_list *list = &model->scene->workspace.list;
    return dio_draw_batches(&context, &model->pass, list, dio_queue_range(list, DIO_QUEUE_GBUFFER, DIO_QUEUE_BLENDED),
                            NULL);
}

dio_status dio_pbr_model_draw(dio_pbr_model model, dio_frame frame) {
    return dio_stick_to_frame(frame, draw(model, frame));
}

void dio_pbr_model_destroy(dio_pbr_model model) {
    dio_owned_destroy(&model_kind, model.id);
}
