// Placements, normals, poses and hooks.
#include "stage.h"

static void assert_normal(dio_rgba pixel, float x, float y, float z) {
    float length = sqrtf(x * x + y * y + z * z);
    assert_color(pixel, 0.006, (float)(x / length / 2 + 0.5), (float)(y / length / 2 + 0.5),
                 (float)(z / length / 2 + 0.5), 1);
}

static dio_mat4 turned_about_y(float angle, float x, float scale) {
    dio_mat4 world;
    dio_transform transform = {{x, 0, 0}, dio_quat_from_euler((dio_vec3){0, angle, 0}), {scale, scale, scale}};
    assert_ok(dio_compose_matrix(&transform, &world));
    return world;
}

static void mirrored_and_unmirrored_instances_show_their_fronts(void **state) {
    dio_mat4 worlds[] = {placed(-0.75F, 0, 0, 0.2F), placed(-0.25F, 0, 0, 0.2F), turned_about_y(PI, 0.25F, 0.2F),
                         placed(0.75F, 0, 0, 0.2F)};
    worlds[1].m[0] *= -1;  // mirrored, and still facing the camera
    worlds[3].m[10] *= -1; // mirrored, so that it faces away
    add_matte(worlds[0], (dio_rgb){1, 0, 0});
    last_surface()->transforms = worlds;
    last_surface()->transform_count = 4;
    add_light(DIO_LIGHT_DIRECTIONAL, PI);
    render();
    assert_red(at(-0.75F, 0));
    assert_red(at(-0.25F, 0));
    assert_empty(at(0.25F, 0));
    assert_empty(at(0.75F, 0));

    stage.camera.view.m[0] = -1; // as in a mirror
    render();
    assert_red(at(0.75F, 0));
    assert_red(at(0.25F, 0));
    assert_empty(at(-0.25F, 0));
}

static void every_one_of_many_instances_counts_towards_the_bounds(void **state) {
    enum { COUNT = 20000 };
    static dio_mat4 worlds[COUNT];
    for (size_t i = 0; i < COUNT; i++) worlds[i] = placed(50, 0, 0, 1);
    add_unlit(worlds[0], RED);
    last_surface()->transforms = worlds;
    last_surface()->transform_count = COUNT;
    render();
    assert_int_equal(stage.stats.culled_surface_count, 1);
    worlds[COUNT - 1] = placed(0, 0, 0, 1);
    render();
    assert_color(at(0, 0), 0, 1, 0, 0, 1);
    worlds[9001] = placed(3e38F, 0, 0, 3e38F);
    assert_fails(try_render(), DIO_SCENE_VALUE, "worlds[9001]");
}

static void normals_follow_the_inverse_transpose(void **state) {
    dio_mesh_data data = quad_data();
    data.normals = (dio_vec3[]){{0, 0.6F, 0.8F}, {0, 0.6F, 0.8F}, {0, 0.6F, 0.8F}, {0, 0.6F, 0.8F}};
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    last_surface()->mesh = stage_mesh(&data);
    stage.worlds[0].m[5] = 3;
    stage.scene.view = DIO_VIEW_DEBUG_NORMALS;
    render();
    assert_normal(at(0, 0), 0, 0.6F / 3, 0.8F);
}

static void back_faces_and_meshes_without_normals_face_the_eye(void **state) {
    dio_mesh_data flat = quad_data();
    flat.normals = NULL;
    add_matte(turned_about_y(PI + 0.5F, -0.5F, 0.3F), (dio_rgb){1, 1, 1})->double_sided = true;
    add_matte(turned_about_y(-0.7F, 0.5F, 0.3F), (dio_rgb){1, 1, 1});
    last_surface()->mesh = stage_mesh(&flat);
    stage.scene.view = DIO_VIEW_DEBUG_NORMALS;
    render();
    assert_normal(at(-0.5F, 0), sinf(0.5F), 0, cosf(0.5F));
    assert_normal(at(0.5F, 0), sinf(-0.7F), 0, cosf(-0.7F));
}

// In glTF a normal map's red points along +u and its green up the picture.
static void normal_maps_agree_with_and_without_tangents(void **state) {
    dio_mesh_data data = quad_data();
    data.tangents = (dio_vec4[]){{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}};
    dio_mesh meshes[] = {stage.quad, stage_mesh(&data)};
    dio_image map = stage_image(1, 1, (uint8_t[]){191, 159, 233, 255});
    float x = 191 / 127.5F - 1, y = 159 / 127.5F - 1, z = 233 / 127.5F - 1;
    dio_mat4 worlds[] = {placed(-0.6F, 0, 0, 0.2F), placed(0, 0, 0, 0.2F), turned_about_y(PI, 0.6F, 0.2F)};
    worlds[1].m[0] *= -1;
    dio_material *material = add_matte(worlds[0], (dio_rgb){1, 1, 1});
    material->maps[DIO_MAP_NORMAL].image = map;
    material->double_sided = true;
    last_surface()->transforms = worlds;
    last_surface()->transform_count = 3;
    stage.scene.view = DIO_VIEW_DEBUG_NORMALS;
    for (size_t i = 0; i < 2; i++) {
        last_surface()->mesh = meshes[i];
        render();
        assert_normal(at(-0.6F, 0), x, y, z);
        assert_normal(at(0, 0), -x, y, z);
        assert_normal(at(0.6F, 0), x, -y, z); // the front's normal (-x, y, -z), reversed
    }
}

static void degenerate_input_gives_finite_light(void **state) {
    dio_mesh_data data = quad_data();
    data.normals = (dio_vec3[4]){{0, 0, 0}};
    data.uv0 = (dio_vec2[4]){{0, 0}};
    dio_mat4 worlds[] = {placed(0, 0, 0, 1), placed(0, 0, 1, 0), placed(0, 0.5F, 1, 0.2F)};
    worlds[2].m[10] = 0;
    dio_material *material = add_matte(worlds[0], (dio_rgb){1, 1, 1});
    material->roughness = 0;
    material->specular = material->clearcoat = material->anisotropy = material->iridescence = 1;
    material->sheen_color.r = 1;
    material->maps[DIO_MAP_NORMAL].image = stage_image(1, 1, (uint8_t[]){128, 128, 128, 255});
    last_surface()->mesh = stage_mesh(&data);
    last_surface()->transforms = worlds;
    last_surface()->transform_count = 3;
    add_light(DIO_LIGHT_POINT, 1e6F)->position = (dio_vec3){centre_of(0), centre_of(0), 0};
    add_light(DIO_LIGHT_DIRECTIONAL, 1e30F);
    render();
    assert_true(at(0, 0).g > 0 && at(0, 0.5F).g > 0);
}

static void strips_lines_and_points_are_drawn(void **state) {
    dio_mesh_data data = quad_data();
    data.topology = DIO_TRIANGLE_STRIP;
    data.indices = (uint32_t[]){0, 1, 3, 2};
    data.index_count = 4;
    add_unlit(placed(-0.5F, 0, 0, 0.3F), RED);
    last_surface()->mesh = stage_mesh(&data);
    data.topology = DIO_LINE_STRIP;
    data.indices = NULL;
    data.index_count = 0;
    add_unlit(placed(centre_of(0.5F), centre_of(0.5F), 0, 0.25F), GREEN);
    last_surface()->mesh = stage_mesh(&data);
    data.topology = DIO_POINT_LIST;
    add_unlit(placed(centre_of(0.5F), centre_of(-0.5F), 0, 0.25F), BLUE);
    last_surface()->mesh = stage_mesh(&data);
    render();
    assert_red(at(-0.7F, -0.2F));
    assert_red(at(-0.3F, 0.2F));
    assert_green(at(0.75F, 0.5F));
    assert_empty(at(0.25F, 0.5F)); // a strip is not closed
    assert_blue(at(0.75F, -0.25F));
    assert_empty(at(0.5F, -0.25F));
    assert_int_equal(stage.stats.triangle_count, 2);
}

static void five_hundred_joints_with_eight_influences(void **state) {
    static dio_mat4 joints[2][500];
    uint16_t indices[4][8];
    float weights[4][8], mean_x = 0;
    for (size_t j = 0; j < 500; j++) {
        joints[0][j] = placed((float)j / 500, 0, 0, 0.1F);
        joints[1][j] = turned_about_y(0.6F, -(float)j / 500, 0.2F);
    }
    for (size_t k = 0; k < 8; k++) {
        for (size_t v = 0; v < 4; v++) {
            indices[v][k] = (uint16_t)(499 - 60 * k);
            weights[v][k] = (float)(k + 1) / 36;
        }
        mean_x += weights[0][k] * (float)indices[0][k] / 500;
    }
    dio_mesh_data data = quad_data();
    data.influences = 8;
    data.joints = indices[0];
    data.weights = weights[0];
    dio_mat4 worlds[] = {placed(0, 0.5F, 0, 1), placed(0, -0.5F, 0, 1)};
    add_matte(worlds[0], (dio_rgb){1, 1, 1});
    dio_surface *surface = last_surface();
    surface->mesh = stage_mesh(&data);
    surface->transforms = worlds;
    surface->transform_count = 2;
    surface->joints = joints[0];
    surface->joint_count = 500;
    surface->pose_per_instance = true;
    stage.scene.view = DIO_VIEW_DEBUG_NORMALS;
    render();
    assert_normal(at(mean_x, 0.5F), 0, 0, 1);
    assert_empty(at(mean_x - 0.15F, 0.5F));
    assert_empty(at(mean_x + 0.15F, 0.5F));
    assert_normal(at(-mean_x, -0.5F), sinf(0.6F), 0, cosf(0.6F));
    assert_true(took_draws(1));
    surface->joint_count = 499;
    assert_fails(try_render(), DIO_RENDER_VALUE, "joint 499");
}

static void sixty_morph_targets_bring_a_mesh_into_view(void **state) {
    dio_vec3 moves[60][4], tilts[60][4];
    dio_morph_target targets[60];
    float weights[60], shift = 0;
    for (size_t t = 0; t < 60; t++) {
        for (size_t v = 0; v < 4; v++) {
            moves[t][v] = (dio_vec3){-(float)t, 0, 0};
            tilts[t][v] = (dio_vec3){0, 0.1F, 0};
        }
        targets[t] = (dio_morph_target){moves[t], tilts[t], NULL};
        weights[t] = t % 2 ? 0.1F : 0;
        shift += weights[t] * (float)t;
    }
    dio_mesh_data data = quad_data();
    add_matte(placed(5, 5, 0, 1), (dio_rgb){1, 1, 1}); // takes the pool's first vertices
    data.morph_targets = targets;
    data.morph_target_count = 60;
    add_matte(placed(shift * 0.1F + 0.5F, 0, 0, 0.1F), (dio_rgb){1, 1, 1});
    last_surface()->mesh = stage_mesh(&data);
    last_surface()->morph_weights = weights;
    last_surface()->morph_weight_count = 60;
    stage.scene.view = DIO_VIEW_DEBUG_NORMALS;
    render();
    assert_normal(at(0.5F, 0), 0, 0.3F, 1);
    assert_empty(at(0.3F, 0));
}

static void a_scene_far_from_the_origin_is_as_sharp_as_one_at_it(void **state) {
    dio_dvec3 far = {1e7 + 0.123, -3e9, 7e6};
    add_matte(placed(0.3F, 0, 0, 0.25F), (dio_rgb){1, 1, 1});
    dio_light *light = add_light(DIO_LIGHT_POINT, 1);
    light->position.z = 0.5F;
    render();
    dio_rgba near_origin = at(0.1F, 0);
    stage.camera.origin = last_surface()->origin = light->origin = far;
    last_surface()->origin.x += 0.3;
    stage.worlds[0].m[12] = 0;
    render();
    assert_true(near_origin.r > 1);
    assert_near(at(0.1F, 0).r, near_origin.r, 0.002);
    assert_empty(at(0.03F, 0));
}

static const char hook_source[] =
    "import { Vertex, SurfacePoint } from \"diorama/render/hook\";\n"
    "import { Material } from \"diorama/pbr/material\";\n"
    "import { Instance } from \"instance\";\n"
    "export fn slide(vertex: Vertex, instance: Instance) -> Vertex {\n"
    "    var moved = vertex;\n"
    "    moved.position = vertex.position * 0.2 + vec3f(instance.lane * vertex.time, vertex.values.x, 0.0);\n"
    "    return moved;\n"
    "}\n"
    "export fn paint(material: Material, point: SurfacePoint, instance: Instance) -> Material {\n"
    "    var painted = material;\n"
    "    painted.baseColor = vec4f(f32(instance.code.y), point.position.y, f32(point.instanceIndex), 1.0);\n"
    "    return painted;\n"
    "}\n";

static void a_hook_moves_vertices_and_edits_the_material(void **state) {
    dio_instances collection;
    dio_hook hook, broken;
    dio_instance ids[2];
    dio_mat4 out_of_view[] = {placed(0, -9, 0, 1), placed(0, -9, 0, 1)};
    assert_ok(dio_instances_create(2,
                                   DIO_INSTANCE_ATTRIBUTES({"un used", DIO_INSTANCE_FLOAT32, &(float){0}},
                                                           {"lane", DIO_INSTANCE_FLOAT32, NULL},
                                                           {"code", DIO_INSTANCE_UINT32X2, NULL}),
                                   &collection));
    assert_ok(dio_instances_add_many(collection, 2,
                                     DIO_VALUES(DIO_FLOATS("lane", -1, 1), DIO_UINTS("code", 0, 3, 0, 7)), ids));
    assert_ok(dio_instances_set_worlds(collection, ids, 2, out_of_view, 2, 0));
    assert_ok(dio_hook_create(hook_source, "slide", "paint", &hook));
    add_unlit(out_of_view[0], WHITE);
    last_surface()->transform_count = 0;
    last_surface()->instances = collection;
    last_surface()->hook = hook;
    last_surface()->hook_values.x = 9.5F;
    stage.scene.time = 0.5F;
    render();
    assert_color(at(-0.5F, 0.5F), 0.002, 3, centre_of(0.5F), 0, 1);
    assert_color(at(0.5F, 0.5F), 0.002, 7, centre_of(0.5F), 1, 1);

    assert_ok(
        dio_hook_create("\n\nexport fn slide(a: f32, b: f32) -> f32 { return missing; }", "slide", NULL, &broken));
    last_surface()->hook = broken;
    bool compiles_later = test_gpu_info()->adapter.backend == DIO_BACKEND_WEBGPU;
    if (!compiles_later) assert_fails(try_render(), DIO_WGSL_COMPILE, "hook:3");
    assert_fails(dio_hook_create("", "a(); b", NULL, &hook), DIO_ARGUMENT, "vertex_function");
    dio_hook_destroy(hook);
    dio_hook_destroy(broken);
    dio_instances_destroy(collection);
}

STAGE_MAIN(STAGE_TEST(mirrored_and_unmirrored_instances_show_their_fronts),
           STAGE_TEST(every_one_of_many_instances_counts_towards_the_bounds),
           STAGE_TEST(normals_follow_the_inverse_transpose),
           STAGE_TEST(back_faces_and_meshes_without_normals_face_the_eye),
           STAGE_TEST(normal_maps_agree_with_and_without_tangents), STAGE_TEST(degenerate_input_gives_finite_light),
           STAGE_TEST(strips_lines_and_points_are_drawn), STAGE_TEST(five_hundred_joints_with_eight_influences),
           STAGE_TEST(sixty_morph_targets_bring_a_mesh_into_view),
           STAGE_TEST(a_scene_far_from_the_origin_is_as_sharp_as_one_at_it),
           STAGE_TEST(a_hook_moves_vertices_and_edits_the_material))
