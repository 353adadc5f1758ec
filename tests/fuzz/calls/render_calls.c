// The renderer, with one scene that the calls edit and draw again, so that what it retains is exercised too.
#include "fuzz/calls/render_world.h"

#include <diorama/particles.h>

#include <string.h>

render_world world;

static void place_camera(void) {
    dio_camera *camera = &world.camera;
    dio_lens lens = {any_double(45), any_double(0.1), any_double(100)};
    dio_view_box box = {any_double(-2), 2, -2, 2, lens.near_plane, lens.far_plane};
    camera->depth_range = pick(3);
    explained(dio_look_at(any_vec3((dio_vec3){0, 1, 4}), (dio_vec3){0}, (dio_vec3){0, 1, 0}, &camera->view));
    explained(either() ? dio_orthographic_in_range(&box, camera->depth_range, &camera->projection)
                       : dio_perspective_in_range(&lens, 1, camera->depth_range, &camera->projection));
    camera->origin.x = any_double(0), camera->is_cut = pick(4) == 3;
    if (rarely()) SCRAMBLE(*camera, view, depth_range);
}

static void edit_light(void) {
    uint32_t index = pick(LIGHTS);
    dio_light *light = &world.lights[index];
    *light = dio_light_defaults();
    light->type = any_below(4), light->origin.y = any_double(0), light->range = any_float(0);
    light->position = any_vec3((dio_vec3){0, 2, 0}), light->direction = any_vec3((dio_vec3){0, -1, 0});
    SCRAMBLE(*light, color, outer_cone);
    world.scene.light_count = index + 1;
}

static void edit_material(void) {
    uint32_t index = pick(SURFACES);
    dio_material *material = &world.materials[index];
    if (rarely()) *material = dio_material_defaults();
    material->id = pick(3), material->alpha_mode = any_below(4), material->transmission = (float)either();
    material->double_sided = either(), material->unlit = pick(4) == 3;
    SCRAMBLE(*material, base_color, diffuse_transmission_color);
    dio_map *map = &material->maps[pick(DIO_MAP_SLOTS)];
    map->image = either() ? ANY(image) : (dio_image){0};
    map->texture = !map->image.id && either() ? ANY(texture) : (dio_texture){0};
    if (either()) SCRAMBLE(*map, transform, no_mips);
    world.surfaces[index].material = &world.materials[either() ? pick(SURFACES) : index];
}

static void edit_surface(void) {
    uint32_t index = pick(SURFACES);
    dio_surface *surface = &world.surfaces[index];
    surface->id = pick(2) * (1 + index) + rarely(), surface->mesh = ANY(mesh);
    surface->instances = either() ? ANY(instances) : (dio_instances){0};
    surface->transform_count = surface->instances.id ? rarely() : (1 + pick(PLACES + 1)) % (PLACES + 1);
    surface->transforms = memcpy(world.places[index], any_matrices(PLACES), sizeof world.places[index]);
    surface->transforms_version = either() ? surface->transforms_version + 1 : 0;
    surface->origin.x = any_double(0);
    surface->joints = memcpy(world.joints[index], any_matrices(PLACES * JOINTS), sizeof world.joints[index]);
    surface->morph_weights = memcpy(world.weights[index], any_floats(PLACES, 1), sizeof world.weights[index]);
    surface->joint_count = pick(JOINTS + 1), surface->morph_weight_count = either();
    surface->pose_per_instance = !surface->instances.id && either();
    surface->id_attribute = rarely() ? "code" : NULL;
    surface->color_attribute = rarely() ? "size" : surface->instances.id && rarely() ? "tint" : NULL;
    surface->hook = pick(4) == 3 ? ANY(hook) : (dio_hook){0};
    surface->lod_error = any_float(0), surface->cull_instances = either();
    surface->visible = !rarely(), surface->shadows_only = rarely(), surface->is_sphere = rarely();
    world.scene.surface_count = index + 1;
}

// Enough small meshes, all different, to be merged into one draw. They share the first surface's material.
static void add_parts(void) {
    if (!has_room_for_ids(PARTS)) return;
    for (size_t i = SURFACES; i < SURFACES + PARTS; i++) {
        dio_surface *part = &world.surfaces[i];
        *part = dio_surface_defaults();
        if (!explained(dio_mesh_plane(NULL, &part->mesh))) keep_id(KIND_mesh, part->mesh.id);
        part->material = world.surfaces[0].material;
        part->transforms = world.places[0], part->transform_count = 1 + i % 2;
    }
    world.scene.surface_count = SURFACES + PARTS - pick(16);
}

static void tint_surface(void) {
    dio_surface *surface = &world.surfaces[pick(SURFACES)];
    dio_instance_attribute tint = {"tint", DIO_INSTANCE_FLOAT32X4, any_floats(4, 1)};
    MAKE(instances, dio_instances_create(either() ? 2048 : 8, &tint, 1, out));
    surface->instances = ANY(instances), surface->transform_count = 0, surface->color_attribute = "tint";
    MAKE(instance, dio_instances_add(surface->instances, NULL, 0, out));
}

static void make_pass_shader(void) {
    static const char source[] =
        "import { passView, sceneColor, sceneDepth } from \"diorama/render/pass\";"
        "@fragment fn fs_main() -> @location(0) vec4f {"
        "    return textureLoad(sceneColor, vec2i(), 0) * textureLoad(sceneDepth, vec2i(), 0) * passView.time; }"
        "@compute @workgroup_size(1) fn cs_main() { _ = passView.time; }";
    dio_shader_options options = dio_shader_defaults();
    options.imported_bindings = true;
    MAKE(shader, dio_shader_create(ANY(gpu), source, &options, out));
    MAKE(draw, dio_effect_create(ANY(shader), NULL, out));
    if (either()) MAKE(compute, dio_compute_create(ANY(shader), NULL, out));
}

// It may destroy anything but meshes, collections and hooks, which user_pass.h tells it to leave alone.
static dio_status encode_pass(const dio_pass_input *input, void *user) {
    static const kind doomed[] = {KIND_target, KIND_texture,  KIND_gbuffer,   KIND_image, KIND_draw,
                                  KIND_frame,  KIND_renderer, KIND_pbr_model, KIND_gpu};
    switch (pick(16)) {
    case 0:
    case 1: return explained(dio_user_pass_draw(input, ANY(draw), bearable(any_near(1))));
    case 2: return explained(dio_user_pass_dispatch(input, ANY(compute), bearable(any_near(1)), 1, 1));
    case 3: return explained(dio_frame_begin_pass(input->frame, either() ? input->target : ANY(target), NULL));
    case 4: return explained(dio_renderer_render(ANY(renderer), ANY(frame), ANY(target), &world.scene, NULL));
    case 5: return either() ? explained(dio_frame_submit(input->frame)) : DIO_LIMIT;
    case 6: destroy_any_of(doomed[pick(DIO_COUNT_OF(doomed))]); return DIO_OK;
    case 7: dio_renderer_destroy_frame(ANY(renderer), pick(2)); return DIO_OK;
    case 8: return explained(dio_target_resize(ANY(target), 1 + pick(8), 4));
    default: return DIO_OK;
    }
}

static void edit_pass(void) {
    uint32_t index = pick(PASSES);
    dio_user_pass *pass = &world.passes[index];
    pass->encode = rarely() ? NULL : encode_pass, pass->name = either() ? NULL : "mine";
    pass->point = any_below(3), pass->needs = rarely() ? any_below(32) : 15 - pick(16);
    world.scene.pass_count = index + 1;
}

static void edit_scene(void) {
    dio_scene *scene = &world.scene, usual = dio_scene_defaults();
    size_t from = offsetof(dio_scene, backdrop);
    memcpy((char *)scene + from, (char *)&usual + from, offsetof(dio_scene, passes) - from);
    scene->id = pick(2), scene->method = any_below(3), scene->transparency = any_below(3);
    scene->shadows = either(), scene->ambient_occlusion = either(), scene->occlusion_culling = either();
    scene->triangle_culling = either(), scene->temporal_antialiasing = either();
    scene->count_culled = either(), scene->msaa = pick(4) == 3, scene->bloom = any_float(0);
    scene->vignette = any_float(0), scene->indirect_light = rarely() ? any_below(3) : DIO_INDIRECT_NONE;
    scene->shadow_size = 64, scene->occlusion_directions = 16 * rarely(), scene->samples = 1 + pick(2);
    SCRAMBLE(*scene, backdrop, time);
    SCRAMBLE(*scene, shadow_size, transparency_layers);
    scene->shadow_size = bearable(scene->shadow_size) == scene->shadow_size ? scene->shadow_size : 64;
    scene->occlusion_directions %= 32;
    scene->environment = either() ? &world.environment : NULL;
    if (pick(4) == 3) scene->outputs[pick(DIO_OUTPUT_SLOTS)] = ANY(texture);
    if (pick(4) == 3) scene->gbuffer = ANY(gbuffer);
    world.line = (dio_line){any_vec3((dio_vec3){0}), any_vec3((dio_vec3){1, 1, 1}), {1, 1, 1, 1}};
    scene->lines = &world.line, scene->line_count = either();
    world.trace = dio_trace_defaults();
    SCRAMBLE(world.trace, seed, min_resolution_scale);
    world.trace.denoise = either();
    scene->trace = &world.trace;
}

static void begin_world(void) {
    world.scene = dio_scene_defaults(), world.camera = dio_camera_defaults();
    world.environment = dio_environment_defaults();
    for (size_t i = 0; i < PASSES; i++) {
        world.passes[i] = dio_user_pass_defaults(), world.passes[i].encode = encode_pass;
    }
    for (size_t i = 0; i < LIGHTS; i++) world.lights[i] = dio_light_defaults();
    for (size_t i = 0; i < SURFACES; i++) {
        world.surfaces[i] = dio_surface_defaults(), world.materials[i] = dio_material_defaults();
        world.surfaces[i].mesh = ANY(mesh);
    }
    world.scene.surfaces = world.surfaces, world.scene.lights = world.lights, world.scene.camera = &world.camera;
    world.scene.passes = world.passes;
    place_camera(), edit_light(), edit_surface();
}

static void make_renderer(void) {
    MAKE(renderer, dio_renderer_create(ANY(gpu), NULL, out));
}

static void make_hook(void) {
    static const char source[] =
        "import { Vertex } from \"diorama/render/hook\"; import { Instance } from \"instance\";"
        "export fn grow(v: Vertex, i: Instance) -> Vertex { _ = i.size; return v; }";
    MAKE(hook, dio_hook_create(source, rarely() ? "missing" : "grow", NULL, out));
}

static void edit_hook(void) {
    static const char source[] =
        "import { Vertex } from \"diorama/render/hook\"; import { Instance } from \"instance\";"
        "import { depthBehind } from \"diorama/render/behind\"; @group(3) @binding(0) var<uniform> size: vec2f;"
        "export fn grow(v: Vertex, i: Instance) -> Vertex { _ = depthBehind(size); return v; }";
    dio_value value = rarely() ? DIO_RESOURCE("size", ANY(buffer)) : dio_floats("size", any_floats(2, 1), 1 + either());
    if (either()) explained(dio_hook_replace(ANY(hook), ANY(renderer), rarely() ? "fn" : source));
    if (either()) explained(dio_hook_set(ANY(hook), &value, 1));
}

static void edit_particles_or_decal(void) {
    static dio_particles all[SURFACES];
    uint32_t index = pick(SURFACES);
    dio_surface *surface = &world.surfaces[index];
    dio_particles *particles = &all[index];
    *particles = dio_particles_defaults();
    particles->billboard = any_below(3), particles->soft_distance = any_float(1), particles->columns = any_near(2);
    particles->frame_attribute = rarely() ? "size" : NULL;
    if (either()) particles->buffer = ANY(buffer), particles->count = any_near(1), surface->transform_count = rarely();
    if (rarely()) particles->bounds = (dio_bounds){any_vec3((dio_vec3){-1, -1, -1}), any_vec3((dio_vec3){1, 1, 1})};
    surface->particles = either() ? particles : NULL;
    surface->is_decal = pick(4) == 3, surface->no_decals = either(), surface->hidden_from_camera = rarely();
}

static void use_gbuffer(void) {
    dio_gbuffer_options options = dio_gbuffer_defaults();
    options.velocity = either();
    options.extras = &(dio_gbuffer_extra){"mine", any_below(24), 0}, options.extra_count = either();
    switch (pick(4)) {
    case 0: MAKE(gbuffer, dio_gbuffer_create(ANY(gpu), bearable(any_near(4)), 4, &options, out)); break;
    case 1: explained(dio_gbuffer_resize(ANY(gbuffer), 4, bearable(any_near(4)))); break;
    case 2: MAKE(texture, dio_gbuffer_get_texture(ANY(gbuffer), either() ? "color" : "velocity", out)); break;
    default: MAKE(target, dio_gbuffer_get_target(ANY(gbuffer), out)); break;
    }
}

static void make_environment(void) {
    dio_environment_options options = dio_environment_options_defaults();
    uint32_t *sizes[] = {&options.size, &options.irradiance_size, &options.sheen_size, &options.brdf_size};
    for (size_t i = 0; i < DIO_COUNT_OF(sizes); i++) *sizes[i] = rarely() ? 0xffff * pick(2) : 2 + pick(7);
    options.intensity = any_float(1), options.rotation = any_float(0), options.eight_bit = either();
    MAKE(environment_generator, dio_environment_generator_create(ANY(gpu), out));
    dio_environment *made = &world.environment;
    explained(either() ? dio_environment_from_texture(ANY(environment_generator), ANY(texture), &options, made)
                       : dio_environment_from_image(ANY(environment_generator), ANY(image), &options, made));
    made->up = any_vec3((dio_vec3){0, 1, 0});
    keep_id(KIND_image, made->preview.id);
    dio_texture *textures[] = {&made->diffuse, &made->specular, &made->brdf, &made->sheen, &made->background};
    for (size_t i = 0; i < DIO_COUNT_OF(textures); i++) keep_id(KIND_texture, textures[i]->id);
    if (either()) *textures[pick(DIO_COUNT_OF(textures))] = ANY(texture);
}

static void render(void) {
    dio_render_stats stats = dio_render_stats_defaults();
    if (!either()) MAKE(frame, dio_frame_begin(ANY(gpu), out));
    explained(dio_renderer_render(ANY(renderer), ANY(frame), ANY(target), &world.scene, &stats));
    if (!either()) explained(dio_frame_submit(ANY(frame)));
}

static dio_render_view any_view(void) {
    dio_render_view view = dio_render_view_defaults();
    view.id = either() ? 0 : pick(4), view.camera = rarely() ? NULL : &world.camera;
    view.target = ANY(target);
    if (either()) view.viewport = (dio_viewport){any_below(3), any_below(3), 1 + any_below(2), 1 + any_below(2)};
    if (pick(4) == 3) view.outputs[pick(DIO_OUTPUT_SLOTS)] = ANY(texture);
    if (pick(8) == 7) view.gbuffer = ANY(gbuffer);
    return view;
}

static void render_views(void) {
    size_t count = (1 + pick(VIEWS + 1)) % (VIEWS + 1), stride = rarely() ? pick(16) : 0;
    dio_render_view *views = TEMPORARY(dio_render_view, count);
    for (size_t i = 0; i < count; i++) views[i] = any_view();
    dio_render_stats stats = dio_render_stats_defaults();
    if (!either()) MAKE(frame, dio_frame_begin(ANY(gpu), out));
    explained(dio_renderer_render_views(ANY(renderer), ANY(frame), &world.scene, views, count, stride, &stats));
    if (!either()) explained(dio_frame_submit(ANY(frame)));
}

// Nearly all of the textures that the other calls make are refused as outputs.
static void make_output(void) {
    dio_output_kind which = pick(DIO_OUTPUT_VELOCITY + 1);
    dio_texture_options options = dio_texture_defaults();
    options.format = which == DIO_OUTPUT_ID ? DIO_FORMAT_RGBA32_UINT : DIO_FORMAT_RGBA16_FLOAT;
    MAKE(texture, dio_texture_create(ANY(gpu), 4, 4, &options, out));
    world.scene.outputs[which] = ANY(texture);
}

static void apply_quality(void) {
    dio_scene *scene = &world.scene;
    explained(dio_scene_apply_quality(scene, any_below(3), ANY(gpu)));
    scene->samples = DIO_MIN(scene->samples, 2), scene->shadow_size = 64;
    scene->occlusion_directions = DIO_MIN(scene->occlusion_directions, 16);
}

// Random edits seldom leave a whole scene valid, so alone they would hardly reach the passes.
static void render_valid_scene(void) {
    compose_valid_scene();
    if (pick(4) == 3) add_parts();
    if (pick(4) == 3) tint_surface();
    if (pick(4) == 3) make_output();
    if (world.scene.pass_count) make_pass_shader();
    for (uint32_t left = 1 + pick(2); left; left--) {
        either() ? render_views() : render();
        world.places[0][0].m[12] += 0.1f, world.surfaces[0].transforms_version++;
    }
}

static void prepare_pbr_model(void) {
    if (!either()) MAKE(pbr_material, dio_pbr_material_create(&world.materials[pick(SURFACES)], out));
    if (!either()) MAKE(pbr_model, dio_pbr_model_create(ANY(renderer), ANY(mesh), ANY(pbr_material), out));
    if (!either()) MAKE(frame, dio_frame_begin(ANY(gpu), out));
    explained(dio_pbr_model_prepare(ANY(pbr_model), ANY(frame), ANY(target), &world.scene, world.surfaces));
}

static void draw_pbr_model(void) {
    if (!either()) prepare_pbr_model();
    explained(dio_frame_begin_pass(ANY(frame), ANY(target), NULL));
    if (either()) destroy_any_object();
    explained(dio_pbr_model_draw(ANY(pbr_model), ANY(frame)));
    if (!either()) explained(dio_frame_submit(ANY(frame)));
}

static void forget_scene(void) {
    dio_renderer_destroy_frame(ANY(renderer), pick(2));
}

static void (*const calls[])(void) = {begin_world,
                                      make_renderer,
                                      render,
                                      render,
                                      render,
                                      edit_scene,
                                      edit_surface,
                                      edit_material,
                                      edit_light,
                                      place_camera,
                                      make_hook,
                                      make_environment,
                                      use_gbuffer,
                                      forget_scene,
                                      draw_pbr_model,
                                      prepare_pbr_model,
                                      render_views,
                                      render_views,
                                      edit_pass,
                                      make_pass_shader,
                                      add_parts,
                                      tint_surface,
                                      make_output,
                                      apply_quality,
                                      render_valid_scene,
                                      render_valid_scene,
                                      edit_hook,
                                      edit_particles_or_decal};
const call_list render_calls = {calls, DIO_COUNT_OF(calls), 2};
