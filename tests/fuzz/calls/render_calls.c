// The renderer, with one scene that the calls edit and draw again, so that what it retains is exercised too.
#include "fuzz/calls/sequence.h"

#include <string.h>

enum { SURFACES = 4, PLACES = 6, JOINTS = 3, LIGHTS = 4 };

static struct {
    dio_scene scene;
    dio_camera camera;
    dio_trace_options trace;
    dio_environment environment;
    dio_light lights[LIGHTS];
    dio_line line;
    dio_surface surfaces[SURFACES];
    dio_material materials[SURFACES];
    dio_mat4 places[SURFACES][PLACES], joints[SURFACES][PLACES * JOINTS];
    float weights[SURFACES][PLACES];
} world;

static void place_camera(void) {
    dio_camera *camera = &world.camera;
    dio_lens lens = {any_double(45), any_double(0.1), any_double(100)};
    dio_view_box box = {any_double(-2), 2, -2, 2, lens.near_plane, lens.far_plane};
    camera->depth_range = pick(3);
    explained(dio_look_at(any_vec3((dio_vec3){0, 1, 4}), (dio_vec3){0}, (dio_vec3){0, 1, 0}, &camera->view));
    explained(either() ? dio_orthographic_in_range(&box, camera->depth_range, &camera->projection)
                       : dio_perspective_in_range(&lens, 1, camera->depth_range, &camera->projection));
    camera->origin.x = any_double(0);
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
    material->double_sided = either(), material->unlit = rarely();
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
    surface->hook = pick(4) == 3 ? ANY(hook) : (dio_hook){0};
    surface->lod_error = any_float(0), surface->cull_instances = either();
    surface->visible = !rarely(), surface->shadows_only = rarely(), surface->is_sphere = rarely();
    world.scene.surface_count = index + 1;
}

static void edit_scene(void) {
    dio_scene *scene = &world.scene, usual = dio_scene_defaults();
    size_t from = offsetof(dio_scene, backdrop);
    memcpy((char *)scene + from, (char *)&usual + from, sizeof usual - from);
    scene->id = pick(2), scene->method = any_below(3), scene->transparency = any_below(3);
    scene->shadows = either(), scene->ambient_occlusion = either(), scene->occlusion_culling = either();
    scene->triangle_culling = either();
    scene->count_culled = either(), scene->msaa = pick(4) == 3, scene->bloom = any_float(0);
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
    for (size_t i = 0; i < LIGHTS; i++) world.lights[i] = dio_light_defaults();
    for (size_t i = 0; i < SURFACES; i++) {
        world.surfaces[i] = dio_surface_defaults(), world.materials[i] = dio_material_defaults();
        world.surfaces[i].mesh = ANY(mesh);
    }
    world.scene.surfaces = world.surfaces, world.scene.lights = world.lights, world.scene.camera = &world.camera;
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

static void (*const calls[])(void) = {begin_world, make_renderer, render,         render,
                                      render,      edit_scene,    edit_surface,   edit_material,
                                      edit_light,  place_camera,  make_hook,      make_environment,
                                      use_gbuffer, forget_scene,  draw_pbr_model, prepare_pbr_model};
const call_list render_calls = {calls, DIO_COUNT_OF(calls), 2};
