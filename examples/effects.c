// A hall at sunset, with decals, particles that compute moves, a light map, a roof that only casts its shadow, shafts
// of light, and the camera's effects.
#include "runner.h"

#include <diorama/compute.h>
#include <diorama/particles.h>
#include <diorama/quality.h>
#include <diorama/renderer.h>
#include <diorama/sky.h>

#include <math.h>
#include <string.h>

enum { FLOOR, STONE, ROOF, WALL, NEON, BALL, PAINT, STAINS, SMOKE, SPARKS, SURFACES };
enum { MOST_PLACES = 24, SIDE = 256, WORKGROUP_SIZE = 64 };

static const float quarter_turn = 1.5707963f, wall_side = 8, neon_radius = 0.9f, neon_gap = 0.3f;
static const float cells = 4; // across the smoke's flip-book
static const dio_vec3 fountain = {1.6f, 0.75f, -0.6f};
static const dio_lens lens = {.fov = 42, .near_plane = 0.2, .far_plane = 200};
static dio_orbit_rig rig = {.target = {-0.8f, 1.2f, -0.5f}, .yaw = 0.45, .pitch = 0.16, .distance = 9};

static dio_renderer renderer;
static dio_sky sky;
static dio_texture grade;
static dio_mesh box, plane, ring, ball;
static dio_surface surfaces[SURFACES];
static dio_material materials[SURFACES];
static dio_mat4 places[SURFACES][MOST_PLACES];
static dio_particles particles[SURFACES];
static dio_compute emitters[SURFACES];

// ---- Pictures, each a function of a point from -1 to 1 ----

static float clamp01(float x) {
    return fminf(fmaxf(x, 0), 1);
}

// Two rings, a cross and some wear.
static dio_rgba paint_at(float x, float y) {
    float r = hypotf(x, y), rings = fmaxf(0.07f - fabsf(r - 0.88f), 0.1f - fabsf(r - 0.5f));
    float cross = fminf(0.05f - fminf(fabsf(x), fabsf(y)), 0.3f - r);
    float wear = 0.85f + 0.15f * sinf(37 * x + 5 * sinf(23 * y)) * sinf(41 * y);
    return (dio_rgba){0.75f, r > 0.7f ? 0.45f : 0.04f, 0.02f, clamp01(fmaxf(rings, cross) * 100) * wear};
}

static dio_rgba stain_at(float x, float y) {
    float angle = atan2f(y, x), edge = 0.75f + 0.12f * sinf(3 * angle) + 0.07f * sinf(5 * angle + 1);
    return (dio_rgba){0.03f, 0.03f, 0.03f, clamp01((edge - hypotf(x, y)) * 8)};
}

// A flip-book of a puff whose lumps go round once.
static dio_rgba puff_at(float x, float y) {
    float column = floorf((x + 1) / 2 * cells), row = floorf((y + 1) / 2 * cells);
    float u = (x + 1) * cells - 2 * column - 1, v = (y + 1) * cells - 2 * row - 1;
    float phase = 4 * quarter_turn * (row * cells + column) / (cells * cells);
    float lumps = sinf(5 * u + 2 * sinf(4 * v + phase)) * sinf(6 * v + 2 * cosf(3 * u - phase));
    float body = clamp01(1 - hypotf(u, v) / 0.9f);
    return (dio_rgba){1, 1, 1, clamp01(body * (1.2f + 0.8f * lumps))};
}

static dio_rgba spark_at(float x, float y) {
    return (dio_rgba){1, 1, 1, clamp01(1 - x * x - y * y)};
}

// The bake: the light that the neon ring sends to the wall, summed over points of the ring.
static dio_rgba neon_light_at(float x, float y) {
    const int points = 48;
    float sum = 0;
    for (int i = 0; i < points; i++) {
        float angle = 4 * quarter_turn * (float)i / (float)points;
        float dx = x * wall_side / 2 - neon_radius * cosf(angle), dy = y * wall_side / 2 - neon_radius * sinf(angle);
        float squared = dx * dx + dy * dy + neon_gap * neon_gap;
        sum += neon_gap / (squared * sqrtf(squared)) / (float)points;
    }
    return (dio_rgba){0.06f + 0.1f * sum, 0.06f + 1.2f * sum, 0.07f + 1.8f * sum, 1};
}

static dio_status paint_map(int surface, dio_map_slot slot, dio_rgba (*color_at)(float x, float y)) {
    static dio_rgba pixels[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            pixels[y][x] = color_at(((float)x + 0.5f) * 2 / (float)SIDE - 1, ((float)y + 0.5f) * 2 / (float)SIDE - 1);
        }
    }
    dio_map *map = &materials[surface].maps[slot];
    map->wrap_u = map->wrap_v = DIO_WRAP_CLAMP;
    return dio_image_create(&(dio_pixels){SIDE, SIDE, DIO_PIXEL_FLOAT32, pixels}, &map->image);
}

// More contrast, with cool shadows and warm highlights. color_lut.h has the layout.
static dio_status make_grade(dio_gpu gpu) {
    enum { STEPS = 16 };
    static uint8_t table[STEPS][STEPS][STEPS][4]; // by green, blue and red
    for (int i = 0; i < STEPS * STEPS * STEPS; i++) {
        int steps[] = {i % STEPS, i / (STEPS * STEPS), i / STEPS % STEPS};
        float warmth = (float)(steps[0] + steps[1] + steps[2]) / (3 * (STEPS - 1)) - 0.4f;
        for (int c = 0; c < 3; c++) {
            float code = (float)steps[c] / (STEPS - 1), steeper = code * code * (3 - 2 * code);
            float graded = (code + steeper) / 2 + 0.1f * warmth * (float)(1 - c);
            table[steps[1]][steps[2]][steps[0]][c] = (uint8_t)(255 * clamp01(graded) + 0.5f);
        }
    }
    TRY(dio_texture_create(gpu, STEPS * STEPS, STEPS, NULL, &grade));
    return dio_texture_write(grade, NULL, table, sizeof table, 0);
}

// ---- The scene ----

static dio_material *describe(int surface, dio_mesh mesh, dio_rgba color, float roughness) {
    materials[surface] = dio_material_defaults();
    materials[surface].base_color = color;
    materials[surface].metallic = 0;
    materials[surface].roughness = roughness;
    surfaces[surface] = dio_surface_defaults();
    surfaces[surface].mesh = mesh;
    surfaces[surface].material = &materials[surface];
    surfaces[surface].transforms = places[surface];
    return &materials[surface];
}

static dio_status place(int surface, dio_vec3 position, dio_vec3 angles, dio_vec3 scale) {
    dio_transform transform = {position, dio_quat_from_euler(angles), scale};
    return dio_compose_matrix(&transform, &places[surface][surfaces[surface].transform_count++]);
}

static dio_status build_hall(void) {
    const dio_vec3 level = {0};
    describe(FLOOR, plane, (dio_rgba){0.32f, 0.3f, 0.28f, 1}, 0.85f);
    TRY(place(FLOOR, level, level, (dio_vec3){60, 1, 60}));
    describe(STONE, box, (dio_rgba){0.45f, 0.42f, 0.38f, 1}, 0.9f);
    for (int i = 0; i < 11; i++) {
        TRY(place(STONE, (dio_vec3){1.3f * (float)i - 5, 2.5f, -4.5f}, level, (dio_vec3){0.85f, 5, 0.5f}));
    }
    for (int i = 0; i < 3; i++) {
        float step = (float)i;
        TRY(place(STONE, (dio_vec3){-3.4f - 0.25f * step, 0.1f + 0.2f * step, -0.5f}, level,
                  (dio_vec3){3.2f - 0.5f * step, 0.2f, 5 - step}));
    }
    TRY(place(STONE, (dio_vec3){fountain.x, 0.35f, fountain.z}, level, (dio_vec3){0.5f, 0.7f, 0.5f}));
    describe(ROOF, box, (dio_rgba){0.4f, 0.4f, 0.4f, 1}, 1);
    surfaces[ROOF].hidden_from_camera = true; // so the camera can rise, and still look in
    TRY(place(ROOF, (dio_vec3){1.5f, 5.1f, 0}, level, (dio_vec3){14, 0.2f, 9.5f}));
    describe(BALL, ball, (dio_rgba){0.9f, 0.9f, 0.9f, 1}, 0.25f)->metallic = 1;
    surfaces[BALL].no_decals = true;
    return DIO_OK;
}

// No lamp lights this wall. The ring's light is in its map.
static dio_status build_neon_wall(void) {
    const dio_vec3 facing_x = {0, 0, -quarter_turn};
    describe(WALL, plane, (dio_rgba){0.6f, 0.6f, 0.6f, 1}, 0.9f)->double_sided = true;
    TRY(place(WALL, (dio_vec3){-5, 2.2f, -0.5f}, facing_x, (dio_vec3){wall_side, 1, wall_side}));
    describe(NEON, ring, (dio_rgba){0, 0, 0, 1}, 1)->emissive = (dio_rgb){0.6f, 6, 9};
    TRY(place(NEON, (dio_vec3){neon_gap - 5, 2.2f, -0.5f}, facing_x, (dio_vec3){1, 1, 1}));
    return paint_map(WALL, DIO_MAP_LIGHT, neon_light_at);
}

static dio_status build_decals(void) {
    const dio_vec3 downwards = {-quarter_turn, 0, 0}, slanting = {-quarter_turn, 0.7f, 0};
    describe(PAINT, (dio_mesh){0}, (dio_rgba){1, 1, 1, 1}, 0.6f);
    TRY(place(PAINT, (dio_vec3){-2.1f, 0.2f, 0.6f}, slanting, (dio_vec3){2.2f, 2.8f, 3})); // across the steps
    TRY(place(PAINT, (dio_vec3){fountain.x, 0, fountain.z}, downwards, (dio_vec3){2.6f, 2.6f, 0.1f}));
    describe(STAINS, (dio_mesh){0}, (dio_rgba){1, 1, 1, 0.9f}, 0.9f);
    TRY(place(STAINS, (dio_vec3){0, 0, 2}, downwards, (dio_vec3){2.6f, 1.6f, 0.1f}));
    TRY(place(STAINS, (dio_vec3){-0.5f, 0, -2.4f}, downwards, (dio_vec3){2, 2.4f, 0.1f}));
    surfaces[PAINT].is_decal = surfaces[STAINS].is_decal = true;
    TRY(paint_map(PAINT, DIO_MAP_BASE_COLOR, paint_at));
    return paint_map(STAINS, DIO_MAP_BASE_COLOR, stain_at);
}

static dio_status add_emitter(dio_gpu gpu, dio_shader shader, const char *entry, int surface, uint32_t count) {
    dio_particles *own = &particles[surface];
    *own = dio_particles_defaults();
    own->count = count;
    surfaces[surface].particles = own;
    surfaces[surface].cast_shadows = false;
    dio_compute_options options = dio_compute_defaults();
    options.entry = entry;
    TRY(dio_buffer_create(gpu, DIO_BUFFER_STORAGE, NULL, count * sizeof(dio_particle), &own->buffer));
    TRY(dio_compute_create(shader, &options, &emitters[surface]));
    return dio_compute_set(emitters[surface], DIO_VALUES(DIO_RESOURCE("particles", own->buffer)));
}

static dio_status build_particles(const example_context *context) {
    dio_shader shader;
    TRY(example_shader(context, "effects.wgsl", &shader));
    dio_material *smoke = describe(SMOKE, (dio_mesh){0}, (dio_rgba){0.5f, 0.5f, 0.5f, 1}, 1);
    smoke->alpha_mode = DIO_ALPHA_BLEND;
    smoke->specular = 0;
    smoke->diffuse_transmission = 0.5f; // so the sun behind it lights it too
    TRY(add_emitter(context->gpu, shader, "smoke", SMOKE, WORKGROUP_SIZE));
    particles[SMOKE].soft_distance = 0.5f;
    particles[SMOKE].columns = particles[SMOKE].rows = (uint32_t)cells;

    dio_material *sparks = describe(SPARKS, (dio_mesh){0}, (dio_rgba){30, 30, 30, 1}, 1);
    sparks->unlit = true;
    sparks->blending = DIO_BLENDING_ADD;
    TRY(add_emitter(context->gpu, shader, "sparks", SPARKS, 16 * WORKGROUP_SIZE));
    particles[SPARKS].billboard = DIO_FACING_ABOUT_AXIS;
    TRY(paint_map(SMOKE, DIO_MAP_BASE_COLOR, puff_at));
    return paint_map(SPARKS, DIO_MAP_BASE_COLOR, spark_at);
}

static dio_status make_meshes(void) {
    dio_torus_options tube = dio_torus_defaults();
    tube.radius = neon_radius;
    tube.tube = 0.025;
    tube.tubular_segments = 64;
    TRY(dio_mesh_box(NULL, &box));
    TRY(dio_mesh_plane(NULL, &plane));
    TRY(dio_mesh_sphere(NULL, &ball));
    return dio_mesh_torus(&tube, &ring);
}

static dio_status start(const example_context *context) {
    dio_gpu_info device = dio_gpu_info_defaults();
    dio_sky_options sunset = dio_sky_defaults();
    sunset.sun_direction = (dio_vec3){0.25f, 0.36f, -1};
    TRY(dio_gpu_get_info(context->gpu, &device));
    TRY(dio_sky_create(context->gpu, &sunset, &sky));
    TRY(make_grade(context->gpu));
    TRY(make_meshes());
    TRY(build_hall());
    TRY(build_neon_wall());
    TRY(build_decals());
    if (device.has_compute) TRY(build_particles(context));
    return dio_renderer_create(context->gpu, NULL, &renderer);
}

// ---- A frame ----

static dio_status animate(dio_frame frame, float time) {
    surfaces[BALL].transform_count = 0;
    TRY(place(BALL, (dio_vec3){fountain.x + 1.9f * cosf(5 * time), 0.3f, fountain.z + 1.9f * sinf(5 * time)},
              (dio_vec3){0}, (dio_vec3){0.6f, 0.6f, 0.6f}));
    for (int i = SMOKE; i <= SPARKS && emitters[i].id; i++) {
        TRY(dio_compute_set(emitters[i], DIO_VALUES(DIO_FLOATS("fountain", fountain.x, fountain.y, fountain.z, time))));
        TRY(dio_frame_dispatch(frame, emitters[i], particles[i].count / WORKGROUP_SIZE, 1, 1));
    }
    return DIO_OK;
}

static void add_air_and_camera(dio_scene *scene) {
    scene->fog_density = 0.018f;
    scene->fog_height = 6;
    scene->fog_albedo = (dio_rgb){0.9f, 0.9f, 0.9f};
    scene->fog_distance = 24;
    scene->lens_radius = 0.06f;
    scene->focus_distance = (float)rig.distance - 1;
    scene->motion_blur = 1;
    scene->bloom = 0.06f;
    scene->tone_map = DIO_TONE_MAP_AGX;
    scene->color_lut = grade;
}

static dio_status draw(const example_context *context, dio_frame frame) {
    dio_camera camera = dio_camera_defaults();
    TRY(example_steer(context, &lens, &rig));
    TRY(dio_camera_follow_rig(&camera, &rig, &lens, dio_target_aspect(context->target)));
    dio_light glow = dio_light_defaults();
    glow.type = DIO_LIGHT_POINT;
    glow.position = (dio_vec3){fountain.x, fountain.y + 0.6f, fountain.z};
    glow.color = (dio_rgb){1, 0.4f, 0.1f};
    glow.cast_shadows = false;

    dio_scene scene = dio_scene_defaults();
    TRY(dio_scene_apply_quality(&scene, DIO_QUALITY_REAL_TIME, context->gpu));
    scene.camera = &camera;
    scene.surfaces = surfaces;
    scene.surface_count = emitters[SMOKE].id ? SURFACES : SMOKE;
    scene.lights = &glow;
    scene.light_count = emitters[SPARKS].id != 0;
    scene.environment = dio_sky_environment(sky);
    scene.backdrop = DIO_BACKDROP_ENVIRONMENT;
    scene.time = (float)context->clock.time;
    scene.exposure_adaptation = 0;
    scene.exposure = 1.8f;
    if (strcmp(context->variant, "plain") != 0) add_air_and_camera(&scene);
    if (strcmp(context->variant, "upscaled") == 0) scene.resolution_scale = 0.67f;
    TRY(animate(frame, scene.time));
    return dio_renderer_render(renderer, frame, context->target, &scene, NULL);
}

static void finish(void) {
    dio_renderer_destroy(renderer);
    const dio_mesh meshes[] = {box, plane, ring, ball};
    for (int i = 0; i < 4; i++) dio_mesh_destroy(meshes[i]);
    for (int i = 0; i < SURFACES; i++) {
        dio_image_destroy(materials[i].maps[DIO_MAP_BASE_COLOR].image);
        dio_image_destroy(materials[i].maps[DIO_MAP_LIGHT].image);
    }
}

int main(int argc, char **argv) {
    static const char *const variants[] = {"upscaled", "full", "plain", NULL};
    const example program = {.name = "effects",
                             .description = "Decals, particles, a light map, shafts of light and the camera's effects.",
                             .variants = variants,
                             .start = start,
                             .frame = draw,
                             .finish = finish};
    return example_run(&program, argc, argv);
}
