// luma.gl's first SceneRenderer scene, and what it promises of the capture that glass reads.
#include "pixels.h"

#include "gpu/backend/recording/recording.h"
#include "gpu/texture.h"

#include <diorama/renderer.h>

#include <math.h>

// Two placements of one triangle, seen through an OpenGL projection. It points into itself.
typedef struct triangles {
    dio_mat4 places[2];
    dio_material material;
    dio_surface surface;
    dio_light light;
    dio_camera camera;
    dio_scene scene;
} triangles;

static void describe(triangles *out) {
    dio_mesh_data data = dio_mesh_data_defaults();
    data.vertex_count = data.index_count = 3;
    data.positions = (dio_vec3[]){{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}};
    data.normals = (dio_vec3[]){{0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    data.uv0 = (dio_vec2[]){{0, 0}, {1, 0}, {0.5f, 1}};
    data.indices = (uint32_t[]){0, 1, 2};
    *out = (triangles){{DIO_MAT4_IDENTITY, DIO_MAT4_IDENTITY},
                       dio_material_defaults(),
                       dio_surface_defaults(),
                       dio_light_defaults(),
                       dio_camera_defaults(),
                       dio_scene_defaults()};
    out->places[0].m[12] = -1, out->places[1].m[12] = 1;
    out->material.base_color = (dio_rgba){0.2f, 0.45f, 0.9f, 1};
    out->material.metallic = 0.7f, out->material.roughness = 0.3f;
    assert_ok(dio_mesh_create(&data, &out->surface.mesh));
    out->surface.material = &out->material;
    out->surface.transforms = out->places, out->surface.transform_count = 2;
    out->light.type = DIO_LIGHT_AMBIENT, out->light.intensity = 0.2f;
    out->camera.depth_range = DIO_DEPTH_MINUS_ONE_TO_ONE;
    dio_orbit_rig rig = {.distance = 6};
    assert_ok(dio_camera_follow_rig(&out->camera, &rig, &(dio_lens){60, 0.1, 100}, 1));
    out->scene.surfaces = &out->surface, out->scene.surface_count = 1;
    out->scene.lights = &out->light, out->scene.light_count = 1;
    out->scene.camera = &out->camera;
    out->scene.background = (dio_rgba){0.02f, 0.03f, 0.05f, 1};
}

typedef struct studio {
    dio_gpu gpu;
    dio_renderer renderer;
    dio_target target;
} studio;

static studio open_studio(dio_gpu gpu) {
    studio made = {.gpu = gpu};
    dio_target_options floats = dio_target_defaults();
    floats.formats[0] = DIO_FORMAT_RGBA32_FLOAT;
    assert_ok(dio_renderer_create(gpu, NULL, &made.renderer));
    assert_ok(dio_target_create(gpu, 64, 64, &floats, &made.target));
    return made;
}

static dio_render_stats shoot(studio room, const dio_scene *scene) {
    dio_render_stats stats = dio_render_stats_defaults();
    dio_frame frame = {0};
    assert_ok(dio_frame_begin(room.gpu, &frame));
    dio_renderer_render(room.renderer, frame, room.target, scene, &stats);
    assert_ok(dio_frame_submit(frame));
    return stats;
}

// The pixel of a point in the plane z = 0.
static dio_rgba seen_at(picture image, double x, double y) {
    double scale = 32 / (6 * tan(dio_deg_to_rad(30)));
    return texel_at(image, (uint32_t)(32 + x * scale), (uint32_t)(32 - y * scale));
}

static void two_triangles_are_one_draw(void **state) {
    static triangles example;
    describe(&example);
    studio room = open_studio(test_gpu());
    dio_render_stats stats = shoot(room, &example.scene);
    assert_true(stats.surface_count == 1 && stats.instance_count == 2 && stats.triangle_count == 2);
    assert_true(stats.draw_count == 1 && stats.gpu_draw_count == 1);
    picture image = read_picture(room.target);
    // Under an even sky it gives back about its colour times the light.
    for (int side = -1; side <= 1; side += 2) assert_color(seen_at(image, side, 0), 0.006, 0.04f, 0.09f, 0.18f, 1);
    assert_color(seen_at(image, 0, 0), 1e-4, 0.02f, 0.03f, 0.05f, 1);
    dio_mesh_destroy(example.surface.mesh);
}

static void make_glass(dio_material *material) {
    material->base_color = (dio_rgba){1, 1, 1, 1};
    material->metallic = material->roughness = 0;
    material->transmission = 1;
}

static size_t count_textures(dio_gpu gpu) {
    size_t count = 0;
    for (const gpu_child *child = dio_device_find(gpu)->newest_child; child; child = child->older)
        count += child->kind == &dio_texture_child && !((const gpu_texture *)child)->whole.id; // views do not count
    return count;
}

static void the_capture_is_kept_only_while_it_is_needed(void **state) {
    static triangles example;
    describe(&example);
    make_glass(&example.material);
    dio_recording recording = dio_recording_defaults();
    dio_gpu gpu = {0};
    assert_ok(dio_recording_request(&recording, &gpu));
    assert_ok(dio_gpu_wait(gpu));
    studio room = open_studio(gpu);
    example.scene.transmission = false;
    shoot(room, &example.scene);
    size_t without = count_textures(gpu);

    example.scene.transmission = true;
    assert_int_equal(shoot(room, &example.scene).draw_count, 1);
    assert_int_equal(count_textures(gpu), without + 1);
    assert_ok(dio_target_resize(room.target, 20, 10));
    shoot(room, &example.scene);
    assert_int_equal(count_textures(gpu), without + 1);

    example.scene.view = DIO_VIEW_DEBUG_NORMALS;
    shoot(room, &example.scene);
    assert_int_equal(count_textures(gpu), without);
    example.scene.view = DIO_VIEW_SHADED;
    shoot(room, &example.scene);
    dio_renderer_destroy_frame(room.renderer, example.scene.id);
    assert_true(count_textures(gpu) < without);
    dio_gpu_destroy(gpu);
    dio_mesh_destroy(example.surface.mesh);
}

// It comes last, since it leaves the device believing that it cannot draw to 16-bit floats.
static void without_float_targets_glass_reads_eight_bits(void **state) {
    assert_true(dio_format_can(test_gpu(), DIO_FORMAT_RGBA16_FLOAT, DIO_CAN_RENDER));
    dio_device_find(test_gpu())->format_features[DIO_FORMAT_RGBA16_FLOAT] &= (uint8_t)~DIO_CAN_RENDER;
    static triangles example;
    describe(&example);
    make_glass(&example.material);
    dio_material bright = dio_material_defaults();
    bright.base_color = (dio_rgba){4, 0.6f, 0, 1};
    bright.unlit = true;
    dio_surface surfaces[] = {example.surface, example.surface};
    surfaces[1].material = &bright;
    surfaces[1].origin.z = -0.1;
    example.scene.surfaces = surfaces, example.scene.surface_count = 2;
    example.scene.light_count = 0;
    studio room = open_studio(test_gpu());
    shoot(room, &example.scene);
    assert_color(seen_at(read_picture(room.target), 1, 0), 0.01, 0.96f, 0.96f * 0.6f, 0, 1); // glass reflects 4%
    dio_mesh_destroy(example.surface.mesh);
}

GPU_TEST_MAIN(TEST(two_triangles_are_one_draw), TEST(the_capture_is_kept_only_while_it_is_needed),
              TEST(without_float_targets_glass_reads_eight_bits))
