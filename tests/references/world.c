#include "world.h"

#include <string.h>

static dio_image checker_image(void) {
    enum { SIDE = 32 };
    uint8_t texels[SIDE * SIDE][4];
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        bool is_dark = (i % SIDE / 4 + i / SIDE / 4) % 2;
        memcpy(texels[i], is_dark ? (uint8_t[]){120, 140, 160, 0} : (uint8_t[]){235, 230, 220, 255}, 4);
    }
    dio_image image;
    assert_ok(dio_image_create(&(dio_pixels){SIDE, SIDE, DIO_PIXEL_UINT8, texels}, &image));
    return image;
}

void open_world(test_world *world) {
    memset(world, 0, sizeof *world);
    dio_gpu_options device = test_gpu_options();
    assert_ok(dio_gpu_create(&device, &world->gpu));
    dio_renderer_options renderer = dio_renderer_defaults();
    renderer.max_anisotropy = 1; // each driver has an anisotropic filter of its own
    assert_ok(dio_renderer_create(world->gpu, &renderer, &world->renderer));
    dio_target_options target = dio_target_defaults();
    target.formats[0] = DIO_FORMAT_RGBA8_UNORM;
    target.depth_format = DIO_FORMAT_DEPTH32_FLOAT;
    assert_ok(dio_target_create(world->gpu, PICTURE_WIDTH, PICTURE_HEIGHT, &target, &world->target));
    world->shown = dio_target_color(world->target, 0);
    world->checker = checker_image();
    world->environment = dio_environment_defaults();
    world->trace = dio_trace_defaults();
    world->stats = dio_render_stats_defaults();

    world->camera = dio_camera_defaults();
    assert_ok(dio_perspective(&(dio_lens){35, 0.5, 40}, dio_target_aspect(world->target), &world->camera.projection));
    look_from(world, (dio_vec3){1, 2.2F, 3.8F});
    world->scene = dio_scene_defaults();
    world->scene.camera = &world->camera;
    world->scene.surfaces = world->surfaces;
    world->scene.lights = world->lights;
    world->scene.trace = &world->trace;
    world->scene.background = (dio_rgba){0.1F, 0.15F, 0.25F, 1};
    world->scene.shadow_size = 256;
}

void close_world(test_world *world) {
    dio_environment_destroy(&world->environment);
    dio_gpu_destroy(world->gpu);
    while (world->mesh_count) dio_mesh_destroy(world->meshes[--world->mesh_count]);
    dio_image_destroy(world->checker);
    dio_instances_destroy(world->collection);
    dio_hook_destroy(world->hook);
}

void render_world(test_world *world) {
    dio_frame frame;
    assert_ok(dio_frame_begin(world->gpu, &frame));
    dio_renderer_render(world->renderer, frame, world->target, &world->scene, &world->stats);
    assert_ok(dio_frame_submit(frame));
}

void look_from(test_world *world, dio_vec3 eye) {
    assert_ok(dio_look_at(eye, (dio_vec3){0, 0.4F, 0}, (dio_vec3){0, 1, 0}, &world->camera.view));
}

dio_mat4 placed(float x, float y, float z, float scale) {
    return (dio_mat4){{scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, x, y, z, 1}};
}

dio_mesh keep_mesh(test_world *world, dio_mesh mesh) {
    return world->meshes[world->mesh_count++] = mesh;
}

dio_mesh named_mesh(test_world *world, const char *name) {
    dio_mesh mesh;
    assert_ok(dio_mesh_named(name, &mesh));
    return keep_mesh(world, mesh);
}

dio_material *add_surface(test_world *world, dio_mesh mesh, dio_mat4 matrix, dio_rgba color) {
    size_t i = world->scene.surface_count++;
    dio_material *material = &world->materials[i];
    *material = dio_material_defaults();
    material->base_color = color;
    material->metallic = 0;
    material->roughness = 0.6F;
    world->matrices[i] = matrix;
    dio_surface *surface = &world->surfaces[i];
    *surface = dio_surface_defaults();
    surface->id = 101 + i;
    surface->mesh = mesh;
    surface->material = material;
    surface->transforms = &world->matrices[i];
    surface->transform_count = 1;
    return material;
}

dio_surface *last_surface(test_world *world) {
    return &world->surfaces[world->scene.surface_count - 1];
}

dio_light *add_light(test_world *world, dio_light_type type, dio_vec3 position, float intensity) {
    dio_light *light = &world->lights[world->scene.light_count++];
    *light = dio_light_defaults();
    light->type = type;
    light->intensity = intensity;
    light->position = position;
    light->direction = (dio_vec3){-position.x, -position.y, -position.z};
    return light;
}

void add_environment(test_world *world, float intensity) {
    dio_image panorama;
    dio_environment_generator generator;
    dio_environment_options options = dio_environment_options_defaults();
    options.size = 16;
    options.irradiance_size = options.sheen_size = 8;
    options.brdf_size = 32;
    options.intensity = intensity;
    assert_ok(dio_studio_image_create(64, &panorama));
    assert_ok(dio_environment_generator_create(world->gpu, &generator));
    assert_ok(dio_environment_from_image(generator, panorama, &options, &world->environment));
    dio_image_destroy(panorama);
    world->scene.environment = &world->environment;
}

void add_floor(test_world *world) {
    dio_material *floor = add_surface(world, named_mesh(world, "plane"), placed(0, 0, 0, 5), (dio_rgba){1, 1, 1, 1});
    floor->maps[DIO_MAP_BASE_COLOR].image = world->checker;
}

void add_props(test_world *world) {
    add_surface(world, named_mesh(world, "sphere"), placed(-1, 0.5F, 0, 1), (dio_rgba){0.8F, 0.1F, 0.1F, 1});
    dio_material *gold =
        add_surface(world, named_mesh(world, "torus"), placed(0.3F, 0.16F, 0.8F, 0.8F), (dio_rgba){1, 0.7F, 0.3F, 1});
    gold->metallic = 1;
    gold->roughness = 0.4F;
    add_surface(world, named_mesh(world, "box"), placed(0.8F, 0.45F, -0.5F, 0.9F), (dio_rgba){0.1F, 0.3F, 0.8F, 1});
}

void add_still_life(test_world *world) {
    add_floor(world);
    add_props(world);
    add_light(world, DIO_LIGHT_DIRECTIONAL, (dio_vec3){-2, 3, 1}, 2);
    add_environment(world, 0.4F);
}

void fill_collection(test_world *world, uint32_t side, float spacing) {
    assert_ok(dio_instances_create((size_t)side * side, NULL, 0, &world->collection));
    float first = -spacing * (float)(side - 1) / 2;
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            dio_mat4 matrix = placed(first + spacing * (float)column, 0.2F, first + spacing * (float)row, 0.4F);
            if (column % 2) matrix.m[0] *= -1; // mirrored ones must show their fronts too
            dio_instance instance;
            assert_ok(dio_instances_add(world->collection, NULL, 0, &instance));
            assert_ok(dio_instances_set_world(world->collection, instance, &matrix));
        }
    }
}

dio_material *add_instanced(test_world *world, dio_mesh mesh, dio_rgba color) {
    dio_material *material = add_surface(world, mesh, placed(0, 0, 0, 1), color);
    dio_surface *surface = last_surface(world);
    surface->transforms = NULL;
    surface->transform_count = 0;
    surface->instances = world->collection;
    return material;
}
