// The deferred method against the forward one, and the G-buffer.
#include "stage.h"

#include <stdio.h>
#include <string.h>

static void skip_without_compute(void) {
    if (!test_gpu_info()->has_compute) skip();
}

static void both_methods_give_the_same_picture(void **state) {
    static dio_light lights[300];
    dio_mesh sphere;
    assert_ok(dio_mesh_sphere(NULL, &sphere));
    *add_matte(placed(0, 0, -1, 3), (dio_rgb){0}) = dio_material_defaults();
    stage.materials[0].metallic = 0;
    stage.materials[0].emissive.g = 0.1F;
    *add_matte(placed(-0.6F, 0, 0, 1.5F), (dio_rgb){0}) = dio_material_defaults();
    stage.materials[1].base_color = (dio_rgba){1, 0.7F, 0.3F, 1};
    stage.materials[1].roughness = 0.5F;
    last_surface()->mesh = sphere;
    add_unlit(placed(1, 1, 0, 0.3F), RED);
    add_matte(placed(1, -1, 0, 0.3F), (dio_rgb){0, 1, 0}); // its specular factor has no place in a G-buffer
    add_unlit(placed(0, -1, 1, 0.4F), (dio_rgba){0, 0, 1, 0.5F});
    uint64_t seed = 3;
    for (size_t i = 0; i < 300; i++) {
        lights[i] = dio_light_defaults();
        lights[i].type = i ? DIO_LIGHT_POINT : DIO_LIGHT_DIRECTIONAL;
        lights[i].position = (dio_vec3){random_between(&seed, -2, 2), random_between(&seed, -2, 2), 1};
        lights[i].direction.x = 0.5F;
        lights[i].range = 1.5F;
        lights[i].intensity = i ? 0.02F : 2;
        lights[i].cast_shadows = i == 0;
    }
    stage.scene.lights = lights;
    stage.scene.light_count = 300;
    stage.scene.shadows = true;
    stage.scene.shadow_size = 256;
    stage.scene.fog_density = 0.05F;
    use_perspective(40, DIO_DEPTH_REVERSED);
    render();
    dio_rgba forward[STAGE_SIZE * STAGE_SIZE];
    memcpy(forward, stage.pixels, sizeof forward);
    stage.scene.method = DIO_METHOD_DEFERRED;
    render();
    dio_mesh_destroy(sphere);

    bool can = test_gpu_info()->has_compute;
    assert_int_equal(stage.stats.method, can ? DIO_METHOD_DEFERRED : DIO_METHOD_FORWARD);
    assert_int_equal(stage.stats.deferred_surface_count, can ? 3 : 0);
    assert_true(can ? !stage.stats.fallback_reason : strstr(stage.stats.fallback_reason, "compute") != NULL);
    double squares = 0;
    for (size_t i = 0; i < STAGE_SIZE * STAGE_SIZE; i++) {
        dio_rgba a = forward[i], b = stage.pixels[i];
        squares += pow(a.r - b.r, 2) + pow(a.g - b.g, 2) + pow(a.b - b.b, 2) + pow(a.a - b.a, 2);
    }
    assert_near(sqrt(squares / (3 * STAGE_SIZE * STAGE_SIZE)), 0, 0.01); // 40 dB
}

static void a_surface_that_moves_leaves_nothing_behind(void **state) {
    stage.scene.method = DIO_METHOD_DEFERRED;
    add_unlit(placed(-0.5F, 0, 0, 0.3F), RED);
    render();
    stage.worlds[0] = placed(0.5F, 0, 0, 0.3F);
    render();
    assert_color(at(0.5F, 0), 0, 1, 0, 0, 1);
    assert_empty(at(-0.5F, 0));
}

static void normals_of_zero_give_way_to_the_faces_own(void **state) {
    dio_mesh_data data = quad_data();
    data.normals = (dio_vec3[4]){{0, 0, 0}};
    dio_mat4 world;
    dio_transform pose = {{-0.5F, 0, 0}, dio_quat_from_euler((dio_vec3){0, 1, 0}), {0.4F, 0.4F, 0.4F}};
    for (int i = 0; i < 2; i++, pose.position.x++) {
        assert_ok(dio_compose_matrix(&pose, &world));
        add_matte(world, (dio_rgb){1, 1, 1})->specular = 1;
    }
    last_surface()->mesh = stage_mesh(&data);
    add_light(DIO_LIGHT_DIRECTIONAL, 1);
    stage.scene.method = DIO_METHOD_DEFERRED;
    render();
    dio_rgba sound = at(-0.5F, 0);
    assert_near(sound.r, cosf(1) / PI, 0.01);
    assert_color(at(0.5F, 0), 1e-3, sound.r, sound.g, sound.b, 1);
}

static dio_rgba texel_at(dio_gbuffer gbuffer, const char *name, float x, float y) {
    dio_texture texture;
    assert_ok(dio_gbuffer_get_texture(gbuffer, name, &texture));
    memcpy(stage.pixels, read_layer(texture, 0, 0), sizeof stage.pixels);
    return at(x, y);
}

static void the_gbuffer_holds_the_surface_and_its_motion(void **state) {
    skip_without_compute();
    dio_gbuffer gbuffer;
    assert_ok(dio_gbuffer_create(stage.gpu, 7, 7, NULL, &gbuffer));
    stage.scene.method = DIO_METHOD_DEFERRED;
    stage.scene.gbuffer = gbuffer;
    dio_mesh_data data = quad_data();
    data.morph_targets = &(dio_morph_target){(dio_vec3[]){{1, 0, 0}, {1, 0, 0}, {1, 0, 0}, {1, 0, 0}}, NULL, NULL};
    data.morph_target_count = 1;
    float weight = 0;
    dio_material *material = add_matte(placed(0, 0, 0, 0.5F), (dio_rgb){1, 0, 0});
    material->specular = 1;
    material->roughness = 0.25F;
    material->emissive.b = 3;
    last_surface()->mesh = stage_mesh(&data);
    last_surface()->morph_weights = &weight;
    last_surface()->morph_weight_count = 1;
    assert_fails(try_render(), DIO_RENDER_VALUE, "scene.gbuffer");
    assert_ok(dio_gbuffer_resize(gbuffer, STAGE_SIZE, STAGE_SIZE));
    render();
    assert_color(texel_at(gbuffer, "normalRoughness", 0, 0), 1e-3, 0, 0, 1, 0.25F);
    assert_color(texel_at(gbuffer, "baseMetallic", 0, 0), 0, 1, 0, 0, 0);
    assert_color(texel_at(gbuffer, "emissiveOcclusion", 0, 0), 0, 0, 0, 3, 1);
    assert_color(texel_at(gbuffer, "color", 0, 0), 0, 0, 0, 3, 1);
    assert_color(texel_at(gbuffer, "velocity", 0, 0), 1e-5, 0, 0, 0, 1);

    stage.worlds[0].m[13] = 0.2F; // the view is 2 wide, and v runs down
    weight = 0.2F;
    stage.camera.origin.x = -0.1;
    stage.scene.samples = 2;
    render();
    assert_color(texel_at(gbuffer, "velocity", 0, 0), 1e-3, 0.1F, -0.1F, 0, 1);
    render();
    assert_color(texel_at(gbuffer, "velocity", 0, 0), 1e-5, 0, 0, 0, 1);
    dio_gbuffer_destroy(gbuffer);
}

static dio_status create_with(dio_gbuffer_extra extra, dio_gbuffer *out) {
    dio_gbuffer_options options = dio_gbuffer_defaults();
    options.extras = &extra;
    options.extra_count = 1;
    return dio_gbuffer_create(stage.gpu, STAGE_SIZE, STAGE_SIZE, &options, out);
}

static void extras_are_found_by_name_and_checked(void **state) {
    skip_without_compute();
    dio_gbuffer gbuffer;
    dio_target target;
    dio_texture heat;
    assert_fails(create_with((dio_gbuffer_extra){"depth", DIO_FORMAT_R32_FLOAT, 0}, &gbuffer), DIO_ARGUMENT,
                 "extras[0].name");
    assert_fails(create_with((dio_gbuffer_extra){"heat", DIO_FORMAT_RGBA32_FLOAT, 0}, &gbuffer), DIO_LIMIT, "32");
    assert_ok(create_with((dio_gbuffer_extra){"heat", DIO_FORMAT_R32_FLOAT, 0}, &gbuffer));
    assert_ok(dio_gbuffer_get_target(gbuffer, &target));
    assert_ok(dio_gbuffer_get_texture(gbuffer, "heat", &heat));
    assert_int_equal(dio_target_color(target, 4).id, heat.id);
    assert_fails(dio_gbuffer_get_texture(gbuffer, "cold", &heat), DIO_ARGUMENT, "cold");
    dio_gbuffer_destroy(gbuffer);
}

static void a_hook_is_deferred_unless_it_may_set_what_a_g_buffer_lacks(void **state) {
    static const char *const bodies[] = {"var m = given; let interior = 0.5; m.baseColor.g = interior;",
                                         "var m = given; m.ior = 2.5;", "var m = given; m.specular = 0.0;",
                                         "var m: Material; m.normal = given.normal; m.roughness = 0.5;"};
    skip_without_compute();
    *add_matte(placed(0, 0, 0, 1), (dio_rgb){0}) = dio_material_defaults();
    stage.materials[0].metallic = 0, stage.materials[0].roughness = 0.5F;
    add_light(DIO_LIGHT_DIRECTIONAL, 1);
    for (size_t i = 0; i < 4; i++) {
        char source[512];
        snprintf(source, sizeof source,
                 "import { Material } from \"diorama/pbr/material\"; import { Instance } from \"instance\";"
                 "import { SurfacePoint } from \"diorama/render/hook\";"
                 "export fn f(given: Material, point: SurfacePoint, instance: Instance) -> Material { %s return m; }",
                 bodies[i]);
        assert_ok(dio_hook_create(source, NULL, "f", &last_surface()->hook));
        stage.scene.method = DIO_METHOD_FORWARD;
        render();
        dio_rgba forward = at(0, 0);
        stage.scene.method = DIO_METHOD_DEFERRED;
        render();
        assert_color(at(0, 0), 0.005, forward.r, forward.g, forward.b, 1);
        assert_int_equal(stage.stats.deferred_surface_count, i == 0);
        dio_hook_destroy(last_surface()->hook);
    }
}

STAGE_MAIN(STAGE_TEST(a_hook_is_deferred_unless_it_may_set_what_a_g_buffer_lacks),
           STAGE_TEST(both_methods_give_the_same_picture), STAGE_TEST(a_surface_that_moves_leaves_nothing_behind),
           STAGE_TEST(normals_of_zero_give_way_to_the_faces_own),
           STAGE_TEST(the_gbuffer_holds_the_surface_and_its_motion), STAGE_TEST(extras_are_found_by_name_and_checked))
