// A game with a loop and entity arrays of its own. The renderer draws the ball, the coins and the floor, and then the
// game's shader adds a halo to each coin, from the same collection and against the same depth.
//
//     game            steer the ball with the arrow keys
//     game OUT.png    no window: it plays by itself for two seconds, and saves the last frame
#include <diorama/diorama.h>
#include <diorama/window.h>

#include <math.h>
#include <stdio.h>
#include <time.h>

#define TRY(call)                    \
    do {                             \
        dio_status failure = (call); \
        if (failure) return failure; \
    } while (0)

enum { COIN_COUNT = 12, DEMO_FRAMES = 8 };
static const float ring_radius = 3, ball_speed = 3, reach = 0.8f;

static const char halo_source[] =
    "struct Camera { view: mat4x4f, projection: mat4x4f }\n"
    "@group(0) @binding(0) var<uniform> camera: Camera;\n"
    "struct Varyings { @builtin(position) clip: vec4f, @location(0) offset: vec2f, @location(1) glow: vec3f }\n"
    "@vertex fn vs_main(@location(0) position: vec3f, @location(3) world3: vec4f, @location(4) glow: vec3f)\n"
    "    -> Varyings {\n"
    "  let corner = camera.view * world3 + vec4f(0.7 * position.xy, 0.0, 0.0);\n"
    "  return Varyings(camera.projection * corner, position.xy, glow);\n"
    "}\n"
    "@fragment fn fs_main(in: Varyings) -> @location(0) vec4f {\n"
    "  return vec4f(in.glow * pow(max(1.0 - length(in.offset), 0.0), 2.0), 0.0);\n"
    "}\n";

// The coins are the first `count` entries of each array.
typedef struct game_world {
    dio_vec3 ball;
    dio_vec3 positions[COIN_COUNT];
    dio_quat spins[COIN_COUNT];
    dio_instance ids[COIN_COUNT];
    size_t count;
    dio_instances coins;
    float time;
} game_world;

typedef struct game_graphics {
    dio_mesh ball, coin, floor;
    dio_renderer renderer;
    dio_bridge halos;
    dio_draw halo_draw;
} game_graphics;

static dio_status create_world(game_world *world) {
    world->ball = (dio_vec3){0, 0.5f, ring_radius};
    world->count = COIN_COUNT;
    for (size_t i = 0; i < COIN_COUNT; i++) {
        float angle = (float)dio_deg_to_rad(360.0 * ((double)i + 0.5) / COIN_COUNT);
        world->positions[i] = (dio_vec3){ring_radius * sinf(angle), 0.6f, ring_radius * cosf(angle)};
    }
    TRY(dio_instances_create(COIN_COUNT, DIO_INSTANCE_ATTRIBUTES({"glow", DIO_INSTANCE_FLOAT32X3, NULL}),
                             &world->coins));
    return dio_instances_add_many(world->coins, COIN_COUNT, DIO_VALUES(DIO_FLOATS("glow", 0.1f, 0.4f, 1)), world->ids);
}

static dio_status collect(game_world *world, size_t coin) {
    TRY(dio_instances_remove(world->coins, world->ids[coin]));
    world->count--;
    world->positions[coin] = world->positions[world->count];
    world->ids[coin] = world->ids[world->count];
    return DIO_OK;
}

static dio_status step(game_world *world, dio_vec2 steering, float seconds) {
    world->time += seconds;
    world->ball.x += ball_speed * steering.x * seconds;
    world->ball.z += ball_speed * steering.y * seconds;
    for (size_t i = world->count; i-- > 0;) {
        dio_vec3 coin = world->positions[i];
        if (hypotf(coin.x - world->ball.x, coin.z - world->ball.z) < reach) TRY(collect(world, i));
    }
    for (size_t i = 0; i < world->count; i++)
        world->spins[i] = dio_quat_from_euler((dio_vec3){1.57f, 0, 3 * world->time + world->positions[i].x});

    dio_transform_arrays arrays = {
        .positions = world->positions,
        .position_stride = sizeof(dio_vec3),
        .quaternions = world->spins,
        .quaternion_stride = sizeof(dio_quat),
    };
    return dio_instances_set_transforms(world->coins, world->ids, world->count, &arrays);
}

static dio_status create_halos(dio_gpu gpu, dio_instances coins, game_graphics *graphics) {
    dio_mesh quad;
    dio_geometry geometry;
    TRY(dio_mesh_fullscreen_quad(&quad));
    TRY(dio_geometry_from_mesh(gpu, quad, &geometry));
    dio_mesh_destroy(quad);

    dio_bridge_options only_some = dio_bridge_defaults();
    only_some.optional_attributes = true;
    TRY(dio_bridge_create(gpu, coins, geometry, &only_some, &graphics->halos));

    dio_shader shader;
    dio_draw_options glowing = dio_draw_defaults();
    glowing.blend = DIO_BLEND_ADDITIVE;
    glowing.depth_write = false;
    TRY(dio_shader_create(gpu, halo_source, NULL, &shader));
    return dio_draw_create(shader, dio_bridge_geometry(graphics->halos), &glowing, &graphics->halo_draw);
}

static dio_status create_graphics(dio_gpu gpu, dio_instances coins, game_graphics *graphics) {
    dio_torus_options coin = dio_torus_defaults();
    coin.radius = 0.25, coin.tube = 0.08;
    dio_disk_options ground = dio_disk_defaults();
    ground.radius = 4.5, ground.segments = 96;
    TRY(dio_mesh_sphere(NULL, &graphics->ball));
    TRY(dio_mesh_torus(&coin, &graphics->coin));
    TRY(dio_mesh_disk(&ground, &graphics->floor));
    TRY(dio_renderer_create(gpu, NULL, &graphics->renderer));
    return create_halos(gpu, coins, graphics);
}

static dio_material paint(uint32_t color, float metallic) {
    dio_material material = dio_material_defaults();
    material.base_color = dio_with_alpha(dio_srgb_hex(color), 1);
    material.metallic = metallic;
    material.roughness = 0.45f;
    return material;
}

static dio_status draw_surfaces(const game_world *world, const game_graphics *graphics, const dio_camera *camera,
                                dio_frame frame, dio_target target) {
    dio_material red = paint(0xd02010, 0), gold = paint(0xffd060, 1), slate = paint(0x606468, 0);
    dio_mat4 floor = DIO_MAT4_IDENTITY, ball;
    TRY(dio_compose_matrix(&(dio_transform){world->ball, {0, 0, 0, 1}, {1, 1, 1}}, &ball));

    dio_surface surfaces[] = {dio_surface_defaults(), dio_surface_defaults(), dio_surface_defaults()};
    surfaces[0].mesh = graphics->floor, surfaces[0].material = &slate;
    surfaces[0].transforms = &floor, surfaces[0].transform_count = 1;
    surfaces[1].mesh = graphics->ball, surfaces[1].material = &red;
    surfaces[1].transforms = &ball, surfaces[1].transform_count = 1;
    surfaces[2].mesh = graphics->coin, surfaces[2].material = &gold;
    surfaces[2].instances = world->coins;

    dio_light lights[] = {dio_light_defaults(), dio_light_defaults()};
    lights[0].direction = (dio_vec3){-1, -2, -1}, lights[0].intensity = 2.5f;
    lights[1].type = DIO_LIGHT_AMBIENT, lights[1].intensity = 0.4f;

    dio_scene scene = dio_scene_defaults();
    scene.surfaces = surfaces, scene.surface_count = 3;
    scene.lights = lights, scene.light_count = 2;
    scene.camera = camera;
    scene.shadows = scene.msaa = true;
    scene.shadow_size = 1024;
    return dio_renderer_render(graphics->renderer, frame, target, &scene, NULL);
}

static dio_status draw_halos(const game_graphics *graphics, const dio_camera *camera, dio_frame frame,
                             dio_target target) {
    uint32_t count;
    TRY(dio_bridge_publish(graphics->halos, &count));
    TRY(dio_draw_set(graphics->halo_draw, DIO_VALUES(dio_matrix("camera.view", &camera->view),
                                                     dio_matrix("camera.projection", &camera->projection))));
    dio_pass_options over = dio_pass_defaults();
    over.color_load = over.depth_load = DIO_LOAD_KEEP;
    dio_frame_begin_pass(frame, target, &over);
    return dio_frame_draw(frame, graphics->halo_draw, count);
}

static dio_status draw(dio_gpu gpu, const game_world *world, const game_graphics *graphics, dio_target target) {
    dio_camera camera = dio_camera_defaults();
    dio_lens lens = {.fov = 45, .near_plane = 0.1, .far_plane = 50};
    TRY(dio_look_at((dio_vec3){0, 5, 8}, (dio_vec3){0, 0, 0}, (dio_vec3){0, 1, 0}, &camera.view));
    TRY(dio_perspective(&lens, dio_target_aspect(target), &camera.projection));

    dio_frame frame;
    TRY(dio_frame_begin(gpu, &frame));
    // An error sticks to the frame, and the submit returns it.
    dio_frame_fail(frame, draw_surfaces(world, graphics, &camera, frame, target));
    dio_frame_fail(frame, draw_halos(graphics, &camera, frame, target));
    return dio_frame_submit(frame);
}

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static dio_status play_in_window(dio_gpu gpu, game_world *world, const game_graphics *graphics) {
    dio_window_options options = dio_window_defaults();
    options.depth_format = DIO_FORMAT_DEPTH24_PLUS;
    options.srgb = true; // so the halos, like the surfaces, are written and added as linear light
    dio_window window;
    TRY(dio_window_create(gpu, &options, &window));
    dio_input input = dio_input_defaults();
    dio_status status = DIO_OK;
    double before = now();
    while (!status && !input.close_requested && world->count > 0) {
        status = dio_window_poll(window, &input);
        dio_vec2 steering = {(float)(dio_key_held(&input, DIO_KEY_RIGHT) - dio_key_held(&input, DIO_KEY_LEFT)),
                             (float)(dio_key_held(&input, DIO_KEY_DOWN) - dio_key_held(&input, DIO_KEY_UP))};
        double seconds = now() - before;
        before += seconds;
        if (!status) status = step(world, steering, (float)fmin(fmax(seconds, 0), 0.1));
        if (!status) status = draw(gpu, world, graphics, dio_window_target(window));
    }
    dio_window_destroy(window);
    return status;
}

static dio_status play_by_itself(dio_gpu gpu, game_world *world, const game_graphics *graphics, const char *path) {
    dio_target_options options = dio_target_defaults();
    options.formats[0] = DIO_FORMAT_RGBA8_SRGB;
    options.depth_format = DIO_FORMAT_DEPTH24_PLUS;
    dio_target target;
    TRY(dio_target_create(gpu, 480, 320, &options, &target));
    for (int i = 0; i < DEMO_FRAMES; i++) {
        float seconds = 2.0f / DEMO_FRAMES, heading = (world->time + seconds / 2) * ball_speed / ring_radius;
        TRY(step(world, (dio_vec2){cosf(heading), -sinf(heading)}, seconds));
        TRY(draw(gpu, world, graphics, target));
    }
    dio_image picture;
    TRY(dio_target_read_image(target, &picture));
    dio_status status = dio_image_save(picture, path, NULL);
    dio_image_destroy(picture);
    return status;
}

int main(int argc, char **argv) {
    dio_gpu gpu = {0};
    game_world world = {0};
    game_graphics graphics = {0};
    dio_status status = dio_gpu_create(NULL, &gpu);
    if (!status) status = create_world(&world);
    if (!status) status = create_graphics(gpu, world.coins, &graphics);
    if (!status)
        status = argc > 1 ? play_by_itself(gpu, &world, &graphics, argv[1]) : play_in_window(gpu, &world, &graphics);
    if (status) fprintf(stderr, "%s: %s\n", dio_last_error()->path, dio_last_error()->message);
    if (!status) printf("%zu coins left\n", world.count);

    dio_gpu_destroy(gpu);
    dio_instances_destroy(world.coins);
    dio_mesh_destroy(graphics.ball);
    dio_mesh_destroy(graphics.coin);
    dio_mesh_destroy(graphics.floor);
    return status != DIO_OK;
}
