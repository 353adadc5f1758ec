// Models that a program builds.
#include "base/error.h"
#include "gltf/staged.h"

#include <diorama/model_builder.h>

#include <math.h>

// A triangle on which u rises along +X. Its second vertex follows joint 1, and its morph target lifts the third.
static dio_mesh make_triangle(void) {
    dio_mesh_data data = dio_mesh_data_defaults();
    data.vertex_count = 3, data.influences = 4, data.morph_target_count = 1;
    data.positions = (dio_vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    data.normals = (dio_vec3[]){{0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    data.uv0 = (dio_vec2[]){{0, 1}, {1, 1}, {0, 0}};
    data.joints = (uint16_t[12]){[4] = 1};
    data.weights = (float[12]){[0] = 1, [4] = 1, [8] = 1};
    data.morph_targets = &(dio_morph_target){.positions = (dio_vec3[]){{0, 0, 0}, {0, 0, 0}, {0, 4, 0}}};
    dio_mesh mesh = {0};
    assert_ok(dio_mesh_create(&data, &mesh));
    return mesh;
}

static dio_status add_looks(dio_model_builder builder, dio_mesh mesh) {
    dio_material material = dio_material_defaults();
    dio_light light = dio_light_defaults();
    dio_stage_camera camera = dio_stage_camera_defaults();
    dio_model_primitive primitive = {.mesh = mesh};
    material.anisotropy = 0.5f, light.intensity = 7, camera.fov = 40, camera.near_plane = 0.5f;
    DIO_TRY(dio_model_builder_add_material(builder, "brushed", &material, &primitive.material));
    DIO_TRY(dio_model_builder_add_mesh(builder, "sail", &primitive, 1, NULL));
    DIO_TRY(dio_model_builder_add_light(builder, NULL, &light, NULL));
    return dio_model_builder_add_camera(builder, NULL, &camera, NULL);
}

// Node 0 shows the mesh. Node 1 is the second joint, and a child of node 2, the first. Node 3 is in no scene.
static dio_status add_nodes(dio_model_builder builder) {
    dio_model_node sail = dio_model_node_defaults(), tip = sail, mast = sail;
    sail.mesh = sail.skin = 0;
    tip.parent = 2, tip.camera = tip.light = 0;
    mast.pose.position.z = 10;
    DIO_TRY(dio_model_builder_add_node(builder, "sail", &sail, NULL));
    DIO_TRY(dio_model_builder_add_node(builder, "tip", &tip, NULL));
    DIO_TRY(dio_model_builder_add_node(builder, "mast", &mast, NULL));
    DIO_TRY(dio_model_builder_add_node(builder, "spare", &sail, NULL));
    DIO_TRY(dio_model_builder_add_skin(builder, NULL, (uint32_t[]){2, 1}, NULL, 2, NULL));
    DIO_TRY(dio_model_builder_add_scene(builder, NULL, DIO_LIST(uint32_t, 0, 2), NULL));
    const dio_model_channel channels[] = {
        {1, DIO_NODE_TRANSLATION, DIO_INTERPOLATE_LINEAR, 2, (float[]){0, 2}, (float[]){0, 0, 0, 6, 0, 0}},
        {0, DIO_NODE_MORPH_WEIGHTS, DIO_INTERPOLATE_STEP, 2, (float[]){0, 0.5f}, (float[]){0, 0.5f}},
    };
    return dio_model_builder_add_animation(builder, "gust", channels, 2, NULL);
}

static dio_status build_boat(dio_mesh mesh, dio_model *out) {
    dio_model_builder builder = {0};
    dio_status status = dio_model_builder_create(NULL, &builder);
    if (!status) status = add_looks(builder, mesh);
    if (!status) status = add_nodes(builder);
    if (!status) status = dio_model_builder_finish(builder, out);
    dio_model_builder_destroy(builder);
    return status;
}

static void a_built_model_is_staged_like_a_loaded_one(void **state) {
    dio_mesh mesh = make_triangle();
    dio_model model = {0};
    assert_ok(build_boat(mesh, &model));
    dio_mesh_destroy(mesh);
    staged scene = stage_model(model);
    play_at(&scene, 0, 1);
    assert_int_equal(scene.content.triangle_count, 1);
    assert_point(vertex_in_world(scene.content.surfaces, 0, 1), 4, 0, 10, 0);
    assert_point(vertex_in_world(scene.content.surfaces, 0, 2), 0, 3, 10, 0);
    assert_point(mesh_of(scene.content.surfaces).tangents[0], 1, 0, 0, 0);
    assert_exact_bounds(&scene);

    dio_stage_camera camera = dio_stage_camera_defaults();
    double duration = 0;
    assert_ok(dio_stage_get_camera(scene.stage, 0, 0, &camera));
    assert_ok(dio_model_get_duration(model, 0, &duration));
    assert_point(camera.position, 3, 0, 10, 0);
    assert_point(dio_stage_light_at(&scene.content, 0).origin, 3, 0, 10, 0);
    assert_near(camera.fov, 40, 1e-5);
    assert_near(duration, 2, 0);
    assert_string_equal(dio_model_name(model, DIO_MODEL_CAMERAS, 0), "tip");
    unstage(&scene);
}

static void a_part_that_is_refused_is_not_added(void **state) {
    dio_model_builder builder = {0};
    dio_model_options options = dio_model_defaults();
    options.max_nodes = 1;
    assert_ok(dio_model_builder_create(&options, &builder));
    dio_model_node node = dio_model_node_defaults();
    node.mesh = 0;
    assert_fails(dio_model_builder_add_node(builder, NULL, &node, NULL), DIO_ARGUMENT, "no mesh 0");
    node.mesh = DIO_NO_INDEX, node.pose.scale.x = NAN;
    assert_fails(dio_model_builder_add_node(builder, NULL, &node, NULL), DIO_SCENE_VALUE, "node.pose");
    uint32_t index = 9;
    assert_ok(dio_model_builder_add_node(builder, NULL, NULL, &index));
    assert_int_equal(index, 0);
    assert_fails(dio_model_builder_add_node(builder, NULL, NULL, NULL), DIO_LIMIT, "max_nodes");
    assert_fails(dio_model_builder_add_mesh(builder, NULL, &(dio_model_primitive){.material = DIO_NO_INDEX}, 1, NULL),
                 DIO_HANDLE, "mesh");
    assert_fails(dio_model_builder_add_camera(builder, NULL, NULL, NULL), DIO_ARGUMENT, "fov");
    assert_fails(dio_model_builder_add_skin(builder, NULL, NULL, NULL, 0, NULL), DIO_ARGUMENT, "joint");
    dio_model_channel channel = {0, DIO_NODE_VISIBILITY, DIO_INTERPOLATE_STEP, 2, (float[]){1, 0}, (float[]){0, 1}};
    assert_fails(dio_model_builder_add_animation(builder, NULL, &channel, 1, NULL), DIO_ARGUMENT, "times fall");
    channel.property = DIO_NODE_MORPH_WEIGHTS;
    assert_fails(dio_model_builder_add_animation(builder, NULL, &channel, 1, NULL), DIO_ARGUMENT, "no morph targets");

    dio_model model = {0};
    assert_ok(dio_model_builder_finish(builder, &model));
    for (dio_model_list list = 0; list <= DIO_MODEL_WARNINGS; list++) {
        assert_int_equal(dio_model_count(model, list), list == DIO_MODEL_NODES);
    }
    assert_fails(dio_model_builder_finish(builder, &model), DIO_HANDLE, "builder");
    dio_model_destroy(model);
}

static void indices_of_later_parts_are_checked_at_the_end(void **state) {
    static const char *const causes[] = {"cycle", "nodes[0].parent", "nodes[0].skin", "scenes[0].nodes",
                                         "skins[0].joints"};
    for (uint32_t i = 0; i < DIO_COUNT_OF(causes); i++) {
        dio_model_builder builder = {0};
        dio_model_node node = dio_model_node_defaults();
        if (i < 2) node.parent = i;
        if (i == 2) node.skin = 0;
        assert_ok(dio_model_builder_create(NULL, &builder));
        assert_ok(dio_model_builder_add_node(builder, NULL, &node, NULL));
        if (i == 3) assert_ok(dio_model_builder_add_scene(builder, NULL, DIO_LIST(uint32_t, 1), NULL));
        if (i == 4) assert_ok(dio_model_builder_add_skin(builder, NULL, (uint32_t[]){1}, NULL, 1, NULL));
        assert_fails(dio_model_builder_finish(builder, &(dio_model){0}), DIO_MODEL_INVALID, causes[i]);
    }
}

static void every_failed_allocation_is_survived(void **state) {
    dio_mesh mesh = make_triangle();
    assert_ok(dio_set_thread_count(1));
    bool has_failed = true;
    for (size_t successes = 0; has_failed; successes++) {
        dio_model model = {0};
        fail_allocation_after(successes);
        dio_status status = build_boat(mesh, &model);
        has_failed = stop_failing_allocations();
        check_status(status, has_failed ? DIO_OUT_OF_MEMORY : DIO_OK, "", "the build", __FILE__, __LINE__);
        assert_true(has_failed || successes > 20);
        dio_model_destroy(model);
    }
    assert_ok(dio_set_thread_count(0));
    dio_mesh_destroy(mesh);
}

TEST_MAIN(TEST(a_built_model_is_staged_like_a_loaded_one), TEST(a_part_that_is_refused_is_not_added),
          TEST(indices_of_later_parts_are_checked_at_the_end), TEST(every_failed_allocation_is_survived))
