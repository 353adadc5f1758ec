// Prints the WGSL that a GPU's compiler would be given, for tint.test.js: that of each module named on the command line
// which can stand alone, and the variants of the renderers for a fixed series of random scenes. No GPU is used.
//
// Each shader is a line that lists its modules, then its text, then a form feed.
#include "gpu/backend/recording/recording.h"
#include "support/test.h"
#include "wgsl/reflect.h"

#include <diorama/cast.h>
#include <diorama/hook.h>
#include <diorama/particles.h>
#include <diorama/renderer.h>
#include <diorama/scene.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SCENES = 120, SIZE = 16, PARTS = 40, ENOUGH_TO_CULL = 256 };

static const dio_mat4 identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
static uint64_t seed = 9;
static dio_gpu gpu;
static bool has_compute;
static dio_draw user_effect;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. Every shader is reflected as it is compiled.
dio_status __real_dio_wgsl_reflect(const dio_wgsl_linked *linked, dio_wgsl_reflection *out);
dio_status __wrap_dio_wgsl_reflect(const dio_wgsl_linked *linked, dio_wgsl_reflection *out);
dio_status __wrap_dio_wgsl_reflect(const dio_wgsl_linked *linked, dio_wgsl_reflection *out) {
    for (size_t i = 0; i < linked->sources.count; i++) printf("%s\t", linked->sources.items[i].name);
    printf("\n%s\f", linked->text.chars);
    return __real_dio_wgsl_reflect(linked, out);
}
// NOLINTEND(bugprone-reserved-identifier)

static void must(dio_status status) {
    if (!status) return;
    fprintf(stderr, "%s: %s\n", dio_last_error()->path, dio_last_error()->message);
    exit(1);
}

static uint32_t pick(uint32_t choices) {
    return random_bits(&seed) % choices;
}

static bool one_in(uint32_t chances) {
    return pick(chances) == 0;
}

static dio_mesh random_mesh(uint32_t triangle_count) {
    static const dio_vec3 corners[] = {{0, 0, 0.5F}, {1, 0, 0.5F}, {0, 1, 0.5F}},
                          normals[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    static const dio_vec4 tangents[] = {{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}};
    static const dio_vec2 uv[] = {{0, 0}, {1, 0}, {0, 1}};
    static const dio_rgba colors[3];
    static const uint16_t joints[24];
    static const float four[12] = {[0] = 1, [4] = 1, [8] = 1}, eight[24] = {[0] = 1, [8] = 1, [16] = 1};
    dio_morph_target morph = {corners, one_in(2) ? normals : NULL, one_in(2) ? normals : NULL};
    dio_mesh_data data = dio_mesh_data_defaults();
    data.topology = one_in(8) ? DIO_POINT_LIST : DIO_TRIANGLE_LIST;
    data.vertex_count = 3;
    static const uint32_t indices[3 * ENOUGH_TO_CULL];
    data.indices = indices;
    data.index_count = 3 * triangle_count;
    data.positions = corners;
    data.normals = one_in(4) ? NULL : normals;
    data.tangents = one_in(2) ? NULL : tangents;
    data.uv0 = one_in(4) ? NULL : uv;
    data.uv1 = one_in(2) ? NULL : uv;
    data.colors = one_in(2) ? NULL : colors;
    data.influences = 4 * pick(3);
    data.joints = data.influences ? joints : NULL;
    data.weights = data.influences == 8 ? eight : data.influences ? four : NULL;
    data.morph_target_count = pick(2);
    data.morph_targets = &morph;
    dio_mesh mesh = {0};
    must(dio_mesh_create(&data, &mesh));
    return mesh;
}

static dio_material random_material(dio_image picture) {
    dio_material material = dio_material_defaults();
    material.alpha_mode = (dio_alpha_mode)pick(4);
    material.blending = (uint8_t)(seed / 16 % 3);
    material.double_sided = one_in(2);
    material.unlit = one_in(8);
    material.emissive.r = (float)pick(2);
    float *layers[] = {&material.transmission, &material.thickness,           &material.dispersion,
                       &material.clearcoat,    &material.sheen_color.r,       &material.iridescence,
                       &material.anisotropy,   &material.diffuse_transmission};
    uint32_t rarity = 1 + 2 * pick(6);
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++) *layers[i] = one_in(rarity) ? 0.5F : 0;
    for (size_t slot = 0; slot <= DIO_MAP_GLOSSINESS; slot++) {
        if (one_in(rarity)) material.maps[slot].image = picture;
        material.maps[slot].uv_set = pick(2);
    }
    if (seed / 64 % 8 == 0) material.maps[DIO_MAP_LIGHT].image = picture;
    return material;
}

static dio_texture make_texture(dio_format format) {
    dio_texture_options options = dio_texture_defaults();
    options.format = format;
    dio_texture texture = {0};
    must(dio_texture_create(gpu, SIZE, SIZE, &options, &texture));
    return texture;
}

static dio_target random_target(void) {
    dio_target_options options = dio_target_defaults();
    options.formats[0] = one_in(2) ? DIO_FORMAT_RGBA8_UNORM : DIO_FORMAT_RGBA16_FLOAT;
    options.depth_format = one_in(2) ? DIO_FORMAT_NONE : DIO_FORMAT_DEPTH32_FLOAT;
    options.samples = one_in(4) ? 4 : 1;
    dio_target target = {0};
    must(dio_target_create(gpu, SIZE, SIZE, &options, &target));
    return target;
}

static void choose_effects(dio_scene *scene) {
    static const dio_line line = {.to = {1, 1, 1}};
    scene->lines = &line;
    scene->line_count = one_in(4);
    scene->method = (dio_method)pick(has_compute ? DIO_METHOD_TRACE + 1 : DIO_METHOD_TRACE);
    static dio_trace_options tracing;
    tracing = dio_trace_defaults();
    tracing.denoise = one_in(2);
    scene->trace = &tracing;
    scene->occlusion_culling = one_in(2);
    scene->triangle_culling = one_in(2);
    scene->backdrop = (dio_backdrop)pick(4);
    scene->view = one_in(6) ? (dio_view)pick(3) : DIO_VIEW_SHADED;
    scene->transparency = (dio_transparency)pick(3);
    scene->shadows = one_in(2);
    scene->shadow_size = 256;
    scene->ambient_occlusion = one_in(3);
    scene->occlusion_directions = 16 * pick(2);
    if (one_in(4)) scene->indirect_light = DIO_INDIRECT_RAYS; // probes on the device with no compute
    scene->bloom = one_in(4) ? 0.1F : 0;
    scene->vignette = scene->motion_blur = scene->lens_radius = scene->bloom;
    scene->exposure_adaptation = scene->ambient_occlusion ? 0.5F : 0;
    scene->msaa = one_in(4);
    scene->temporal_antialiasing = one_in(3);
    scene->fog_density = one_in(4) ? 0.1F : 0;
    scene->fog_albedo.r = scene->fog_density * 5;
    scene->resolution_scale = scene->temporal_antialiasing && scene->shadows ? 0.5F : 1;
    scene->transparency_layers = 1 + pick(2);
    scene->samples = 1 + pick(2);
    for (uint32_t kind = 0; kind <= DIO_OUTPUT_VELOCITY; kind++) {
        if (one_in(6))
            scene->outputs[kind] =
                make_texture(kind == DIO_OUTPUT_ID ? DIO_FORMAT_RGBA32_UINT : DIO_FORMAT_RGBA16_FLOAT);
    }
}

static dio_status draw_effect(const dio_pass_input *input, void *user) {
    return dio_user_pass_draw(input, *(dio_draw *)user, 1);
}

// It uses all that "diorama/render/pass" declares.
static dio_draw make_user_effect(void) {
    static const char source[] =
        "import * as given from \"diorama/render/pass\";\n"
        "@fragment fn fs_main(@builtin(position) at: vec4f) -> @location(0) vec4f {\n"
        "    let pixel = vec2i(at.xy);\n"
        "    return given.toClip(given.positionAt(at.xy, textureLoad(given.sceneDepth, pixel, 0).r)) +\n"
        "        textureSample(given.sceneColor, given.sceneSampler, at.xy) +\n"
        "        textureLoad(given.sceneNormals, pixel, 0) + textureLoad(given.sceneVelocity, pixel, 0);\n"
        "}\n";
    dio_shader_options options = dio_shader_defaults();
    options.imported_bindings = true;
    dio_shader shader = {0};
    dio_draw effect = {0};
    must(dio_shader_create(gpu, source, &options, &shader));
    must(dio_effect_create(shader, NULL, &effect));
    return effect;
}

static void choose_user_pass(dio_scene *scene) {
    static dio_user_pass pass;
    pass = dio_user_pass_defaults();
    pass.encode = draw_effect;
    pass.user = &user_effect;
    pass.point = (dio_pass_point)pick(3);
    pass.needs = DIO_NEEDS_COLOR | DIO_NEEDS_DEPTH | DIO_NEEDS_NORMALS | DIO_NEEDS_VELOCITY;
    scene->passes = &pass;
    scene->pass_count = one_in(6);
}

// A small collection and a large one are fetched in different ways.
static void place_by_collection(dio_surface *surface) {
    must(dio_instances_create(
        one_in(2) ? 8 : 2048,
        DIO_INSTANCE_ATTRIBUTES({"tint", DIO_INSTANCE_FLOAT32X4, NULL}, {"code", DIO_INSTANCE_UINT32, NULL}),
        &surface->instances));
    must(dio_instances_add(surface->instances, DIO_VALUES(DIO_FLOATS("tint", 1, 1, 1, 1), DIO_UINTS("code", 1)),
                           &(dio_instance){0}));
    surface->transform_count = 0;
    surface->color_attribute = one_in(2) ? "tint" : NULL;
    surface->id_attribute = one_in(2) ? "code" : NULL;
}

// Copies of the first surface, each with a mesh of its own. They are merged into one draw if they are plain, and are
// more layers than are peeled if they are blended. One that is unlit among lit ones needs the unlit mask.
static size_t add_parts(dio_surface *surfaces) {
    static dio_material unlit;
    unlit = dio_material_defaults();
    unlit.unlit = true;
    uint64_t same_layout = seed;
    for (size_t i = 1; i < PARTS; i++) {
        seed = same_layout;
        surfaces[i] = surfaces[0];
        surfaces[i].mesh = random_mesh(1);
        surfaces[i].joint_count = surfaces[i].morph_weight_count = 0;
    }
    if (one_in(2)) surfaces[1].material = &unlit;
    return PARTS;
}

// It draws no random number of its own, so the rest of the series stays as it is.
static void choose_particles_or_decal(dio_surface *surface) {
    static dio_particles particles;
    static uint32_t turn;
    particles = dio_particles_defaults();
    particles.billboard = (dio_facing)(++turn % 3);
    particles.soft_distance = 1;
    particles.columns = 1 + turn / 8 % 2;
    surface->is_decal = turn % 8 == 7;
    if (turn % 8 != 3) return;
    surface->particles = &particles;
    if (!has_compute || surface->instances.id || turn % 16 == 3) return;
    must(dio_buffer_create(gpu, DIO_BUFFER_STORAGE, NULL, sizeof(dio_particle), &particles.buffer));
    particles.count = 1;
    surface->transform_count = 0;
}

// Browsers do not cast views, but their compiler is the strictest. An even number of samples reaches every kernel.
static void cast_views(dio_renderer renderer, dio_frame frame, dio_scene scene) {
    dio_cast_options options = dio_cast_defaults();
    options.views = &(dio_cast_view){.focal = {1, 1}};
    options.object_ids = &(uint32_t){1};
    options.view_count = options.width = options.height = options.object_count = 1;
    options.outputs = 1 << DIO_CAST_COLOR;
    must(dio_buffer_create(gpu, DIO_BUFFER_STORAGE, NULL, 256, &options.pixels));
    must(dio_buffer_create(gpu, DIO_BUFFER_STORAGE, NULL, 256, &options.tallies));
    scene.samples = 2;
    scene.glass_shows_environment = true;
    must(dio_renderer_cast_views(renderer, frame, &scene, &options));
}

static void render_random_scene(dio_renderer renderer, dio_image picture, const dio_environment *environment,
                                dio_hook hook) {
    dio_material material = random_material(picture);
    dio_surface surface = dio_surface_defaults();
    surface.mesh = random_mesh(ENOUGH_TO_CULL);
    surface.material = &material;
    surface.transforms = surface.joints = &identity;
    surface.morph_weights = identity.m;
    surface.transform_count = surface.joint_count = surface.morph_weight_count = 1;
    surface.shadows_only = one_in(12);
    surface.cull_instances = one_in(4);
    surface.is_sphere = one_in(4);
    if (one_in(6)) surface.hook = hook;
    if (one_in(5)) place_by_collection(&surface);
    choose_particles_or_decal(&surface);
    dio_surface surfaces[PARTS] = {surface};
    dio_light light = dio_light_defaults();
    light.type = (dio_light_type)pick(4);
    dio_camera camera = dio_camera_defaults();
    dio_scene scene = dio_scene_defaults();
    scene.surfaces = surfaces;
    scene.surface_count = one_in(5) ? add_parts(surfaces) : 1;
    scene.lights = &light;
    scene.light_count = 1;
    scene.camera = &camera;
    scene.environment = one_in(3) ? NULL : environment;
    choose_effects(&scene);
    choose_user_pass(&scene);
    dio_frame frame = {0};
    must(dio_frame_begin(gpu, &frame));
    must(dio_renderer_render(renderer, frame, random_target(), &scene, NULL));
    static int casts = 0;
    if (has_compute && scene.environment && casts++ < 2) cast_views(renderer, frame, scene);
    must(dio_frame_submit(frame));
}

// Draws with the hook in a file, if it has one whose material function has the file's name. Other files fail here.
static void try_as_hook(const char *path) {
    char function[64];
    dio_hook hook = {0};
    if (sscanf(strrchr(path, '/'), "/%63[^.]", function) != 1 || dio_hook_load(path, NULL, function, &hook)) return;
    dio_renderer renderer = {0};
    dio_frame frame = {0};
    dio_camera camera = dio_camera_defaults();
    dio_surface surface = dio_surface_defaults();
    dio_scene scene = dio_scene_defaults();
    dio_material material = dio_material_defaults();
    material.alpha_mode = DIO_ALPHA_BLEND; // which may read what is behind it
    surface.mesh = random_mesh(1), surface.material = &material, surface.hook = hook;
    surface.transforms = surface.joints = &identity, surface.morph_weights = identity.m;
    surface.transform_count = surface.joint_count = surface.morph_weight_count = 1;
    scene.surfaces = &surface, scene.surface_count = 1, scene.camera = &camera;
    must(dio_renderer_create(gpu, NULL, &renderer));
    must(dio_frame_begin(gpu, &frame));
    if (dio_renderer_render(renderer, frame, random_target(), &scene, NULL))
        dio_frame_cancel(frame);
    else
        must(dio_frame_submit(frame));
}

static void render_random_scenes(int count) {
    dio_image picture = {0};
    must(dio_studio_image_create(8, &picture));
    dio_environment_generator generator = {0};
    dio_environment environment = dio_environment_defaults();
    must(dio_environment_generator_create(gpu, &generator));
    must(dio_environment_from_texture(generator, make_texture(DIO_FORMAT_RGBA16_FLOAT), NULL, &environment));
    dio_environment of_cube = dio_environment_defaults();
    must(dio_environment_from_texture(generator, environment.diffuse, NULL, &of_cube));
    dio_hook hook = {0};
    must(dio_hook_create("import { Vertex, SurfacePoint } from \"diorama/render/hook\";\n"
                         "import { Material } from \"diorama/pbr/material\";\n"
                         "import { Instance } from \"instance\";\n"
                         "import * as behind from \"diorama/render/behind\";\n"
                         "import { spriteAt, streakAt } from \"diorama/render/particle\";\n"
                         "export fn stay(vertex: Vertex, instance: Instance) -> Vertex { return vertex; }\n"
                         "export fn keep(m: Material, point: SurfacePoint, instance: Instance) -> Material {\n"
                         "    _ = behind.colorBehind(behind.screenOf(behind.positionBehind(point.screen)));\n"
                         "    _ = spriteAt(point.position, behind.depthBehind(point.screen), 0.0);\n"
                         "    _ = streakAt(point.position, point.toEye, 1.0);\n"
                         "    return m;\n}\n",
                         "stay", "keep", &hook));
    user_effect = make_user_effect();
    dio_renderer renderer = {0};
    must(dio_renderer_create(gpu, NULL, &renderer));
    for (int i = 0; i < count; i++) render_random_scene(renderer, picture, &environment, hook);
}

// The other hook reads what is behind it, so it is never traced.
static void trace_a_hook(void) {
    dio_material material = dio_material_defaults();
    material.alpha_mode = DIO_ALPHA_MASK;
    material.emissive.r = 1;
    dio_surface surface = dio_surface_defaults();
    must(dio_mesh_box(NULL, &surface.mesh));
    surface.material = &material;
    surface.transforms = &(dio_mat4)DIO_MAT4_IDENTITY;
    surface.transform_count = 1;
    must(dio_hook_create("import { Vertex, SurfacePoint } from \"diorama/render/hook\";\n"
                         "import { Material } from \"diorama/pbr/material\";\n"
                         "import { Instance } from \"instance\";\n"
                         "@group(3) @binding(0) var<uniform> least: f32;\n"
                         "export fn stay(vertex: Vertex, instance: Instance) -> Vertex { return vertex; }\n"
                         "export fn cut(m: Material, point: SurfacePoint, instance: Instance) -> Material {\n"
                         "    if fwidth(point.depth) < least { discard; }\n"
                         "    return m;\n}\n",
                         "stay", "cut", &surface.hook));
    dio_camera camera = dio_camera_defaults();
    dio_scene scene = dio_scene_defaults();
    scene.method = DIO_METHOD_TRACE;
    dio_surface and_a_decal[] = {surface, dio_surface_defaults()};
    and_a_decal[1].is_decal = true;
    and_a_decal[1].transforms = surface.transforms;
    and_a_decal[1].transform_count = 1;
    scene.surfaces = and_a_decal;
    scene.surface_count = 2;
    scene.camera = &camera;
    dio_renderer renderer = {0};
    dio_frame frame = {0};
    must(dio_renderer_create(gpu, NULL, &renderer));
    must(dio_frame_begin(gpu, &frame));
    must(dio_renderer_render(renderer, frame, random_target(), &scene, NULL));
    must(dio_frame_submit(frame));
}

// A CPU draws straight into the target, and a discrete GPU runs its effects in compute.
static void draw_on(dio_adapter_type type, dio_recording *recording) {
    *recording = dio_recording_defaults();
    recording->info.adapter.type = type;
    must(dio_recording_request(recording, &gpu));
    must(dio_gpu_wait(gpu));
    dio_surface surface = dio_surface_defaults();
    must(dio_mesh_box(NULL, &surface.mesh));
    surface.transforms = &identity, surface.transform_count = 1;
    dio_camera camera = dio_camera_defaults();
    dio_scene scene = dio_scene_defaults();
    scene.surfaces = &surface, scene.surface_count = 1, scene.camera = &camera, scene.auto_optimize = true;
    if (type == DIO_ADAPTER_DISCRETE) scene.bloom = scene.vignette = 0.1F, scene.msaa = true;
    dio_renderer renderer = {0};
    dio_target target = {0};
    dio_frame frame = {0};
    must(dio_renderer_create(gpu, NULL, &renderer));
    must(dio_target_create(gpu, SIZE, SIZE, NULL, &target));
    must(dio_frame_begin(gpu, &frame));
    must(dio_renderer_render(renderer, frame, target, &scene, NULL));
    must(dio_frame_submit(frame));
}

static void open_device(dio_recording *recording, bool with_compute) {
    *recording = dio_recording_defaults();
    recording->info.has_compute = recording->info.has_storage = has_compute = with_compute;
    must(dio_recording_request(recording, &gpu));
    must(dio_gpu_wait(gpu));
}

int main(int argc, char **argv) {
    static dio_recording recordings[4];
    draw_on(DIO_ADAPTER_CPU, &recordings[2]);
    draw_on(DIO_ADAPTER_DISCRETE, &recordings[3]);
    open_device(&recordings[0], false);
    render_random_scenes(SCENES / 4);
    open_device(&recordings[1], true);
    dio_shader_options options = dio_shader_defaults();
    options.imported_bindings = true;
    // One that imports a generated module fails here. The test checks that some scene has used it.
    for (int i = 1; i < argc; i++) (void)dio_shader_load(gpu, argv[i], &options, &(dio_shader){0});
    render_random_scenes(SCENES);
    trace_a_hook();
    for (int i = 1; i < argc; i++) {
        if (*argv[i] == '/') try_as_hook(argv[i]);
    }
    return 0;
}
