#include "render/job.h"

#include "base/error.h"
#include "base/vector.h"
#include "render/culling/culling.h"
#include "render/environment/brdf_table.h"
#include "render/records.h"

enum { BRDF_TABLE_SIZE = 64 };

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
    dio_variants_collect(&renderer->variants);
}

static dio_status begin_call(dio_renderer_state *renderer, dio_frame frame, dio_render_call *out) {
    dio_gpu_counters counters = dio_gpu_counters_defaults();
    DIO_TRY(dio_gpu_get_counters(renderer->gpu, &counters));
    dio_renderer_collect(renderer, false);
    size_t open = renderer->open_frames.count;
    *out = (dio_render_call){renderer->gpu,      &renderer->device,       frame,
                             ++renderer->serial, counters.frames_dropped, open > 0};
    if (open && renderer->open_frames.items[open - 1].id == frame.id) return DIO_OK;
    return dio_array_push(&renderer->open_frames, frame);
}

dio_status dio_job_begin(dio_job *job, dio_renderer_state *renderer, dio_frame frame, dio_target target,
                         const dio_scene *scene) {
    *job = (dio_job){.renderer = renderer, .stats = dio_render_stats_defaults()};
    DIO_TRY(dio_frame_end_pass(frame));
    DIO_TRY(dio_read_scene(scene, target, &job->given));
    const dio_target_info *info = &job->given.target_info;
    job->stats.method = job->given.scene.method;
    if (dio_frame_gpu(frame).id != renderer->gpu.id || info->gpu.id != renderer->gpu.id) {
        return dio_fail(DIO_GPU_FOREIGN, "renderer", "belongs to another device than the frame or the target");
    }
    DIO_TRY(dio_viewpoint_of(&job->given.camera, info->width, info->height, &job->inputs.view));
    return begin_call(renderer, frame, &job->call);
}

static dio_status make_fixtures(dio_fixtures *fixtures, dio_gpu gpu, bool needs_brdf_table) {
    if (needs_brdf_table && !fixtures->brdf_table.id) {
        DIO_TRY(dio_brdf_table_create(gpu, BRDF_TABLE_SIZE, &fixtures->brdf_table));
    }
    if (fixtures->blank_cube.id) return DIO_OK;
    dio_sampler_options sampler = dio_sampler_defaults();
    DIO_TRY(dio_sampler_get(gpu, &sampler, &fixtures->linear));
    sampler.compare = DIO_COMPARE_GREATER_EQUAL;
    DIO_TRY(dio_sampler_get(gpu, &sampler, &fixtures->shadow));
    sampler.compare = DIO_COMPARE_NONE;
    sampler.wrap_u = DIO_WRAP_REPEAT;
    DIO_TRY(dio_sampler_get(gpu, &sampler, &fixtures->panorama));
    dio_texture_options texture = dio_texture_defaults();
    if (!fixtures->blank.id) DIO_TRY(dio_texture_create(gpu, 1, 1, &texture, &fixtures->blank));
    texture.format = DIO_FORMAT_DEPTH32_FLOAT;
    if (!fixtures->blank_depth.id) DIO_TRY(dio_texture_create(gpu, 1, 1, &texture, &fixtures->blank_depth));
    texture.format = DIO_FORMAT_RGBA8_UNORM;
    texture.kind = DIO_TEXTURE_CUBE;
    return dio_texture_create(gpu, 1, 1, &texture, &fixtures->blank_cube);
}

static dio_status count_levels(dio_texture texture, dio_texture_kind kind, dio_gpu gpu, const char *field, float *out) {
    *out = 0;
    if (!texture.id) return DIO_OK;
    dio_texture_info info = dio_texture_info_defaults();
    if (dio_texture_version(texture)) DIO_TRY(dio_texture_get_info(texture, &info));
    if (info.gpu.id != gpu.id || info.kind != kind || !dio_format_can(gpu, info.format, DIO_CAN_FILTER)) {
        return dio_fail(DIO_RENDER_VALUE, DIO_PATH("scene.environment.%s", field),
                        "must be a live %s texture of this device, in a format that can be filtered",
                        kind == DIO_TEXTURE_CUBE ? "cube" : "2D");
    }
    *out = (float)info.mips;
    return DIO_OK;
}

static dio_status describe_environment(dio_job *job) {
    const dio_environment *environment = &job->given.environment;
    const dio_fixtures *fixtures = &job->renderer->fixtures;
    dio_pass_inputs *inputs = &job->inputs;
    dio_gpu gpu = job->call.gpu;
    float levels = 0;
    DIO_TRY(count_levels(environment->brdf, DIO_TEXTURE_2D, gpu, "brdf", &levels));
    DIO_TRY(count_levels(environment->background, DIO_TEXTURE_2D, gpu, "background", &levels));
    DIO_TRY(count_levels(environment->diffuse, DIO_TEXTURE_CUBE, gpu, "diffuse", &levels));
    DIO_TRY(count_levels(environment->sheen, DIO_TEXTURE_CUBE, gpu, "sheen", &inputs->uniform.sheen_levels));
    DIO_TRY(count_levels(environment->specular, DIO_TEXTURE_CUBE, gpu, "specular", &levels));
    inputs->uniform.environment =
        (dio_vec4){environment->intensity, cosf(environment->rotation), sinf(environment->rotation), levels};

    bool is_present = environment->specular.id != 0;
    dio_pass_resources *resources = &inputs->resources;
    inputs->shape.has_environment = is_present && job->given.scene.view == DIO_VIEW_SHADED;
    resources->brdf_table = is_present ? environment->brdf.id : fixtures->brdf_table.id;
    resources->diffuse_cube = is_present ? environment->diffuse.id : fixtures->blank_cube.id;
    resources->specular_cube = is_present ? environment->specular.id : fixtures->blank_cube.id;
    resources->sheen_cube = environment->sheen.id ? environment->sheen.id : resources->specular_cube;
    return DIO_OK;
}

// An exact background is not exposed, so glass must show it divided by the exposure.
static dio_rgba background_behind_glass(const dio_scene *scene) {
    if (scene->backdrop == DIO_BACKDROP_TARGET) return (dio_rgba){0};
    dio_rgba color = scene->background;
    float scale = scene->backdrop == DIO_BACKDROP_EXACT_COLOR ? color.a / fmaxf(scene->exposure, 1e-20F) : color.a;
    return (dio_rgba){color.r * scale, color.g * scale, color.b * scale, color.a};
}

static void describe_resources(dio_job *job) {
    const dio_fixtures *fixtures = &job->renderer->fixtures;
    dio_pass_resources *resources = &job->inputs.resources;
    const dio_texel_table *table = &job->state->table;
    resources->store_table = resources->openness = job->renderer->store.table.texture.id;
    resources->render_table = job->inputs.shape.has_table_buffer ? table->buffer.id : table->texture.id;
    resources->linear_sampler = fixtures->linear.id;
    resources->capture = resources->peeled_layer = fixtures->blank.id;
    resources->shadow_atlas = fixtures->blank_depth.id;
    resources->shadow_sampler = fixtures->shadow.id;
}

static void describe_pass(dio_job *job) {
    const dio_scene *scene = &job->given.scene;
    const dio_scene_state *state = job->state;
    dio_pass_inputs *inputs = &job->inputs;
    inputs->shape.view = (uint8_t)scene->view;
    inputs->shape.is_reversed = inputs->view.is_reversed;
    inputs->shape.lacks_fog = scene->fog_density == 0;

    dio_view_uniform *uniform = &inputs->uniform;
    uniform->background = background_behind_glass(scene);
    uniform->fog_color = scene->fog_color;
    uniform->fog_density = scene->fog_density;
    uniform->ambient = state->lights.ambient;
    // Samples filter the maps as well as the edges: half a mip for each doubling, and a little more because a mip
    // blurs over a wider area than the pixel that chose it.
    uniform->lod_bias = fmaxf(-0.75F * log2f((float)scene->samples), -3);
    uniform->capture_levels = 1;
    uniform->exposure = scene->exposure;
    uniform->time = scene->time;
    uniform->tone_map = (uint32_t)scene->tone_map;
    uniform->encoding = (uint32_t)scene->encoding;
    uniform->shadow_softness = scene->shadow_softness;
    uniform->pixel_size = dio_pixel_size(&inputs->view, job->given.target_info.height);
    uniform->light_texel = state->lights.first_texel;
    uniform->global_lights = state->lights.global_count;
    uniform->clusters = state->clusters.grid;
    uniform->glass_shows_environment =
        scene->glass_shows_environment || scene->backdrop == DIO_BACKDROP_ENVIRONMENT || !scene->transmission;
    if (dio_bounds_is_empty(state->list.bounds)) return;
    uniform->depth_span = dio_depth_span(&inputs->view, state->list.bounds);
    if (!inputs->view.is_orthographic) uniform->depth_span.x = fmaxf(uniform->depth_span.x, 0);
}

static dio_status plan_shadows(dio_job *job) {
    dio_scene_state *state = job->state;
    bool is_rasterised = job->stats.method == DIO_METHOD_FORWARD || job->stats.method == DIO_METHOD_DEFERRED;
    state->shadows.maps.count = 0;
    if (!job->given.scene.shadows || !is_rasterised || !job->given.target.id) return DIO_OK;
    dio_shadow_scene scene = {&job->given.scene, &job->inputs.view,
                              dio_bounds_of_casters(&state->retained, &job->inputs.view), state->list.bounds};
    DIO_TRY(dio_plan_shadows(&state->shadows, &scene, &state->lights, &state->table, &job->call));
    job->stats.shadow_map_count = (uint32_t)state->shadows.maps.count;
    job->stats.unshadowed_light_count = state->shadows.lights_left_out;
    return DIO_OK;
}

// The tracer has used up the storage buffers that a kernel may have.
static bool wants_table_buffer(const dio_job *job) {
    return dio_device_can_cull(job->call.device) && job->stats.method != DIO_METHOD_TRACE;
}

dio_status dio_job_prepare(dio_job *job, dio_scene_state *state) {
    const dio_scene *scene = &job->given.scene;
    const dio_render_call *call = &job->call;
    const dio_viewpoint *view = &job->inputs.view;
    const dio_target_info *target = &job->given.target_info;
    job->state = state;
    DIO_TRY(make_fixtures(&job->renderer->fixtures, call->gpu, !job->given.environment.brdf.id));
    DIO_TRY(describe_environment(job));
    DIO_TRY(dio_lights_gather(&state->lights, scene, view));
    dio_texels_restart(&state->table);
    DIO_TRY(dio_scene_retain(&state->retained, &job->renderer->store, &state->table, call, scene));
    DIO_TRY(dio_plan_culling(job));
    dio_list_purpose purpose =
        scene->transparency == DIO_TRANSPARENCY_SURFACE ? DIO_LIST_BY_SURFACE : DIO_LIST_BY_INSTANCE;
    DIO_TRY(dio_draw_list_build(&state->list, &state->retained, view, purpose));
    if (scene->outputs[DIO_OUTPUT_ID].id || job->has_velocity) DIO_TRY(dio_append_records(job));
    DIO_TRY(plan_shadows(job));
    DIO_TRY(dio_lights_append(&state->lights, &state->table, call));
    DIO_TRY(dio_clusters_append(&state->clusters, &state->lights, view, target->width, target->height, &state->table,
                                call));
    job->inputs.shape.has_table_buffer = wants_table_buffer(job);
    DIO_TRY(dio_texels_send(&state->table, call, job->inputs.shape.has_table_buffer));
    describe_resources(job);
    describe_pass(job);
    return DIO_OK;
}

dio_status dio_job_effect(dio_job *job, const dio_effect_spec *spec, const dio_pass_inputs *inputs,
                          const dio_value *values, size_t value_count) {
    dio_pass_values shared;
    dio_list_pass_values(inputs, &shared);
    dio_draw draw;
    DIO_TRY(dio_effect_for(&job->renderer->effects, job->call.gpu, spec, &draw));
    DIO_TRY(dio_set_used(draw, shared.values, DIO_COUNT_OF(shared.values)));
    DIO_TRY(dio_set_used(draw, values, value_count));
    return dio_frame_draw(job->call.frame, draw, 1);
}

void dio_scene_state_release(dio_scene_state *state, dio_store *store) {
    dio_gbuffer_destroy(state->gbuffer);
    dio_device_culling_free(&state->device_culling);
    dio_triangle_culling_free(&state->triangle_culling);
    dio_counts_free(&state->cull_counts);
    dio_free(state->processor_culling.marks.items);
    dio_free(state->casters.batches.items);
    dio_free(state->shadows.maps.items);
    dio_scene_release(&state->retained, store);
    dio_scratch_free(&state->scratch);
    dio_texels_free(&state->table);
    dio_free(state->lights.placed.items);
    dio_free(state->clusters.boxes.items);
    dio_free(state->list.batches.items);
}
