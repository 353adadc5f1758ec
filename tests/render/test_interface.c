// The renderer as a caller meets it: cameras, resources of the caller's own, older structs, and lifetimes.
#include "stage.h"

#include "base/memory.h"

#include <diorama/pbr_model.h>

#include <stdlib.h>
#include <string.h>

// ---- Cameras ----

static dio_vec3 project(const dio_camera *camera, dio_vec3 point) {
    dio_mat4 both;
    assert_ok(dio_multiply_matrices(&camera->projection, &camera->view, &both));
    float clip[4];
    for (int row = 0; row < 4; row++) {
        const float *m = both.m + row;
        clip[row] = m[0] * point.x + m[4] * point.y + m[8] * point.z + m[12];
    }
    return (dio_vec3){clip[0] / clip[3], clip[1] / clip[3], clip[2] / clip[3]};
}

static void a_camera_follows_a_rig_in_its_own_depth_range(void **state) {
    dio_camera camera = dio_camera_defaults();
    camera.depth_range = DIO_DEPTH_REVERSED;
    camera.origin.x = 1e9;
    dio_orbit_rig rig = {.target = {1, 2, 3}, .yaw = PI / 2, .distance = 4}; // on +X, with -Z to its right
    assert_ok(dio_camera_follow_rig(&camera, &rig, &(dio_lens){90, 1, INFINITY}, 2));
    dio_vec3 seen = project(&camera, (dio_vec3){1, 3, 1});
    assert_near(seen.x, 2.0 / 4 / 2, 1e-6);
    assert_near(seen.y, 1.0 / 4, 1e-6);
    assert_near(seen.z, 1.0 / 4, 1e-6);
    assert_true(camera.origin.x == 1e9);

    dio_camera before = camera;
    assert_fails(dio_camera_follow_rig(&camera, &rig, &(dio_lens){90, 1, 2}, 0), DIO_CAMERA_VALUE, "aspect");
    assert_fails(dio_camera_frame_bounds(&camera, dio_bounds_empty(), 1, NULL), DIO_CAMERA_VALUE, "empty");
    assert_true(camera.view.m[14] == before.view.m[14] && camera.projection.m[0] == before.projection.m[0]);
}

static void a_framed_box_of_any_size_fills_the_picture_between_the_planes(void **state) {
    const float sizes[] = {0, 1e-6F, 1, 1e9F};
    for (size_t i = 0; i < 4; i++) {
        float size = sizes[i], widest = 0;
        dio_bounds box = {{size, 0, -size}, {4 * size, size, size}};
        dio_camera camera = dio_camera_defaults();
        assert_ok(dio_camera_frame_bounds(&camera, box, 0.5, NULL));
        for (int corner = 0; corner < 8; corner++) {
            dio_vec3 seen =
                project(&camera, (dio_vec3){corner & 1 ? box.min.x : box.max.x, corner & 2 ? box.min.y : box.max.y,
                                            corner & 4 ? box.min.z : box.max.z});
            assert_true(seen.z > 0 && seen.z < 1);
            widest = fmaxf(widest, fmaxf(fabsf(seen.x), fabsf(seen.y)));
        }
        assert_near(widest, size > 0 ? 1 / 1.1 : 0, 1e-4);
    }
}

// ---- The caller's own resources ----

static dio_image flat_image(uint32_t size, dio_rgba color) {
    dio_rgba texels[16];
    for (size_t i = 0; i < 16; i++) texels[i] = color;
    dio_image image = {0};
    assert_ok(dio_image_create(&(dio_pixels){size, size, DIO_PIXEL_FLOAT32, texels}, &image));
    return image;
}

// Each mip is of one colour.
static dio_texture flat_texture(dio_texture_kind kind, const dio_rgba *colors, size_t mips) {
    dio_texture_options options = dio_texture_defaults();
    options.format = DIO_FORMAT_RGBA16_FLOAT;
    options.kind = kind;
    options.mips = (uint32_t)mips;
    size_t layers = kind == DIO_TEXTURE_CUBE ? 6 : 1;
    dio_image images[18];
    dio_texture texture = {0};
    for (size_t i = 0; i < mips * layers; i++) images[i] = flat_image(4U >> i / layers, colors[i / layers]);
    assert_ok(dio_texture_from_images(stage.gpu, images, mips * layers, &options, &texture));
    for (size_t i = 0; i < mips * layers; i++) dio_image_destroy(images[i]);
    return texture;
}

static void cubes_filtered_elsewhere_are_read_by_their_own_mips(void **state) {
    dio_environment environment = dio_environment_defaults();
    environment.diffuse = flat_texture(DIO_TEXTURE_CUBE, DIO_LIST(dio_rgba, {0, 0, 0, 1}));
    environment.brdf = flat_texture(DIO_TEXTURE_2D, DIO_LIST(dio_rgba, {1, 0, 0, 1})); // nothing is lost
    environment.specular = flat_texture(DIO_TEXTURE_CUBE, DIO_LIST(dio_rgba, RED, GREEN, BLUE));
    dio_material *metal = add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    metal->metallic = 1;
    stage.scene.environment = &environment;
    render();
    assert_color(at(0, 0), 0.01, 0, 0, 1, 1);
    metal->roughness = 0;
    render();
    assert_color(at(0, 0), 0.01, 1, 0, 0, 1);

    dio_texture_destroy(environment.specular);
    environment.specular = flat_texture(DIO_TEXTURE_CUBE, DIO_LIST(dio_rgba, RED, GREEN));
    uint64_t pipelines = test_gpu_counters().pipelines_created;
    metal->roughness = 1;
    render();
    assert_color(at(0, 0), 0.01, 0, 1, 0, 1);
    assert_int_equal(test_gpu_counters().pipelines_created, pipelines);
    dio_renderer_destroy_frame(stage.renderer, 0);
    assert_true(dio_texture_version(environment.specular) && dio_texture_version(environment.brdf));
    dio_environment_destroy(&environment);
}

static void a_new_pose_builds_no_pipeline_and_leaves_the_mesh_alone(void **state) {
    static const uint16_t joints[16] = {0};
    static const float weights[16] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    static const dio_vec3 upward[] = {{0, 5, 0}, {0, 5, 0}, {0, 5, 0}, {0, 5, 0}};
    dio_mesh_data data = quad_data();
    data.influences = 4, data.joints = joints, data.weights = weights;
    data.morph_targets = &(dio_morph_target){.positions = upward}, data.morph_target_count = 1;
    dio_mat4 joint = DIO_MAT4_IDENTITY;
    float morph = 0.35F;
    add_unlit(placed(0, 0, 0, 0.1F), RED);
    dio_surface *surface = last_surface();
    surface->mesh = stage_mesh(&data);
    surface->joints = &joint, surface->joint_count = 1;
    surface->morph_weights = &morph, surface->morph_weight_count = 1;
    render();
    assert_red(at(0, 0.175F));

    uint64_t pipelines = test_gpu_counters().pipelines_created;
    joint.m[12] = 5, morph = 1;
    render();
    assert_red(at(0.5F, 0.5F));
    assert_empty(at(0, 0.175F));
    assert_int_equal(test_gpu_counters().pipelines_created, pipelines);
    assert_int_equal(dio_mesh_version(surface->mesh), 1);
}

static void an_updated_material_reaches_the_next_preparation(void **state) {
    dio_material *paint = add_unlit(placed(0, 0, 0, 1), RED);
    dio_pbr_material material;
    dio_pbr_model model;
    assert_ok(dio_pbr_material_create(paint, &material));
    assert_ok(dio_pbr_model_create(stage.renderer, stage.quad, material, &model));
    paint->base_color = GREEN;
    assert_ok(dio_pbr_material_update(material, paint));
    paint->base_color.b = NAN;
    assert_fails(dio_pbr_material_update(material, paint), DIO_RENDER_VALUE, "base_color");
    dio_target target = stage_target(DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_NONE, 1);
    dio_frame frame = begin_frame();
    dio_pbr_model_prepare(model, frame, target, &stage.scene, NULL);
    dio_frame_begin_pass(frame, target, NULL);
    dio_pbr_model_draw(model, frame);
    assert_ok(dio_frame_submit(frame));
    read_stage(target);
    assert_green(at(0, 0));
    dio_pbr_model_destroy(model);
    dio_pbr_material_destroy(material);
}

// ---- Shorter structs ----

// A copy that ends before `field`, as an older program or a binding has it. What follows is not to be read.
#define SHORTENED(type, whole, field) (type *)shortened(whole, sizeof(type), offsetof(type, field))

static void *shortened(const void *whole, size_t whole_size, size_t size) {
    char *copy = malloc(whole_size);
    assert_non_null(copy);
    memset(copy, 0xff, whole_size);
    memcpy(copy, whole, size);
    memcpy(copy, &size, sizeof size);
    return copy;
}

static void fields_past_a_structs_size_take_their_defaults(void **state) {
    dio_material *material = SHORTENED(dio_material, add_unlit(placed(0, 0, 0, 1), RED), base_color);
    last_surface()->material = material;
    dio_surface *surface = SHORTENED(dio_surface, last_surface(), transforms_version);
    dio_environment whole = dio_environment_defaults(), *environment = SHORTENED(dio_environment, &whole, brdf);
    stage.scene.surfaces = surface;
    stage.scene.environment = environment;
    for (int twice = 0; twice < 2; twice++) render();
    assert_color(at(0, 0), 0.002, 1, 1, 1, 1);
    material->base_color.a = 0;
    assert_int_equal(dio_material_alpha_mode(material), DIO_ALPHA_OPAQUE);
    environment->diffuse.id = environment->specular.id = 1;
    assert_false(dio_environment_is_complete(environment));
    dio_environment_destroy(environment);
    assert_true(environment->specular.id == 0 && environment->brdf.id == UINT64_MAX);
    free(material);
    free(surface);
    free(environment);
}

// ---- Lifetimes ----

static void all_that_was_made_on_a_device_ends_with_it(void **state) {
    dio_pbr_material material;
    assert_ok(dio_pbr_material_create(add_unlit(placed(0, 0, 0, 1), RED), &material));
    size_t blocks = dio_live_allocations();
    dio_gpu_options options = test_gpu_options();
    dio_gpu gpu;
    dio_renderer renderer;
    dio_environment_generator generator;
    dio_gbuffer gbuffer;
    dio_pbr_model model;
    dio_target target;
    dio_frame frame;
    assert_ok(dio_gpu_create(&options, &gpu));
    assert_ok(dio_target_create(gpu, 4, 4, NULL, &target));
    assert_ok(dio_renderer_create(gpu, NULL, &renderer));
    assert_ok(dio_environment_generator_create(gpu, &generator));
    assert_ok(dio_pbr_model_create(renderer, stage.quad, material, &model));
    if (test_gpu_info()->has_compute) assert_ok(dio_gbuffer_create(gpu, 4, 4, NULL, &gbuffer));
    assert_ok(dio_frame_begin(gpu, &frame));
    assert_ok(dio_pbr_model_prepare(model, frame, target, &stage.scene, NULL));
    assert_ok(dio_renderer_render(renderer, frame, target, &stage.scene, NULL));
    dio_gpu_destroy(gpu);
    assert_int_equal(dio_live_allocations(), blocks);
    assert_fails(dio_pbr_model_create(renderer, stage.quad, material, &model), DIO_HANDLE, "destroyed");
    dio_renderer_destroy(renderer);
    dio_pbr_material_destroy(material);
}

static void count_call(void *user) {
    ++*(int *)user;
}

static void a_cleanup_runs_once_unless_it_is_cancelled(void **state) {
    dio_gpu_options options = test_gpu_options();
    dio_gpu gpu;
    dio_cleanup cleanups[2];
    int calls[2] = {0, 0};
    assert_ok(dio_gpu_create(&options, &gpu));
    for (size_t i = 0; i < 2; i++) assert_ok(dio_gpu_on_destroy(gpu, count_call, &calls[i], &cleanups[i]));
    dio_cleanup_cancel(cleanups[0]);
    for (int twice = 0; twice < 2; twice++) dio_gpu_destroy(gpu);
    dio_cleanup_cancel(cleanups[1]);
    assert_true(calls[0] == 0 && calls[1] == 1);
    assert_fails(dio_gpu_on_destroy(gpu, count_call, calls, cleanups), DIO_GPU_DISPOSED, "gpu");
}

STAGE_MAIN(STAGE_TEST(a_camera_follows_a_rig_in_its_own_depth_range),
           STAGE_TEST(a_framed_box_of_any_size_fills_the_picture_between_the_planes),
           STAGE_TEST(cubes_filtered_elsewhere_are_read_by_their_own_mips),
           STAGE_TEST(a_new_pose_builds_no_pipeline_and_leaves_the_mesh_alone),
           STAGE_TEST(an_updated_material_reaches_the_next_preparation),
           STAGE_TEST(fields_past_a_structs_size_take_their_defaults),
           STAGE_TEST(all_that_was_made_on_a_device_ends_with_it),
           STAGE_TEST(a_cleanup_runs_once_unless_it_is_cancelled))
