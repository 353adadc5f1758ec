// What surfaces share: a draw, a collection's records, a pose.
#include "stage.h"

enum { PARTS = 64 };

static dio_mat4 cell(int i) {
    int column = i % 8, row = i / 8;
    return placed(-0.875F + 0.25F * (float)column, -0.875F + 0.25F * (float)row, 0, 0.12F);
}

// Each part has a mesh of its own, whose vertices hold its colour.
static void add_parts(void) {
    for (int i = 0; i < PARTS; i++) {
        dio_rgba color = {(float)i / (float)PARTS, 1, 0, 1}, colors[] = {color, color, color, color};
        dio_mesh_data data = quad_data();
        data.colors = colors;
        add_unlit(cell(i), (dio_rgba){1, (float)(i % 4) / 4, 1, 1});
        last_surface()->mesh = stage_mesh(&data);
    }
}

static void assert_part(int i) {
    assert_color(at(stage.worlds[i].m[12], stage.worlds[i].m[13]), 0.004, (float)i / (float)PARTS, (float)(i % 4) / 4,
                 0, 1);
}

static void many_small_meshes_are_one_draw(void **state) {
    add_parts();
    dio_texture_options options = dio_texture_defaults();
    options.format = DIO_FORMAT_RGBA32_UINT;
    dio_texture ids;
    assert_ok(dio_texture_create(stage.gpu, STAGE_SIZE, STAGE_SIZE, &options, &ids));
    render();
    assert_true(took_draws(test_gpu_info()->has_storage ? 1 : PARTS)); // as WebGL2 cannot merge
    for (int i = 0; i < PARTS; i++) assert_part(i);

    stage.surfaces[9].visible = false;
    stage.worlds[20] = cell(9);
    stage.worlds[30].m[0] *= -1;
    stage.scene.outputs[DIO_OUTPUT_ID] = ids;
    render();
    assert_empty(at(cell(20).m[12], cell(20).m[13]));
    for (int i = 10; i < PARTS; i++) assert_part(i);
    dio_pick picks[STAGE_SIZE * STAGE_SIZE];
    assert_ok(dio_texture_read(ids, NULL, picks, sizeof picks));
    assert_int_equal(picks[(STAGE_SIZE - 6) * STAGE_SIZE + 6].surface_number, 21);
    dio_texture_destroy(ids);
}

static void a_merged_mesh_follows_its_updates(void **state) {
    static const uint32_t lower_right[] = {0, 1, 2};
    add_parts();
    render();
    dio_mesh_data data;
    data = quad_data();
    dio_rgba colors[] = {BLUE, BLUE, BLUE, BLUE};
    data.colors = colors;
    data.indices = lower_right;
    data.index_count = 3;
    assert_ok(dio_mesh_update(stage.surfaces[0].mesh, &data));
    render();
    assert_blue(at(-0.8F, -0.95F));
    assert_empty(at(-0.95F, -0.8F));
    for (int i = 1; i < PARTS; i++) assert_part(i);
}

static dio_instances tinted_cells(size_t capacity) {
    dio_instances collection;
    assert_ok(
        dio_instances_create(capacity, DIO_INSTANCE_ATTRIBUTES({"tint", DIO_INSTANCE_FLOAT32X4, NULL}), &collection));
    for (int i = 0; i < 8; i++) {
        dio_instance id;
        dio_mat4 world = cell(i);
        assert_ok(dio_instances_add(collection, DIO_VALUES(DIO_FLOATS("tint", (float)i / 8, 1, 0.5F, 1)), &id));
        assert_ok(dio_instances_set_world(collection, id, &world));
    }
    return collection;
}

// A small collection and a large one are kept in different ways.
static void an_attribute_multiplies_the_base_colour(void **state) {
    add_unlit(cell(0), (dio_rgba){1, 0.5F, 0.5F, 1});
    last_surface()->transform_count = 0;
    last_surface()->color_attribute = "tint";
    dio_method last = testing_on_gl() ? DIO_METHOD_DEFERRED : DIO_METHOD_TRACE;
    for (size_t capacity = 8; capacity <= 2048; capacity *= 256) {
        last_surface()->instances = tinted_cells(capacity);
        for (dio_method method = DIO_METHOD_FORWARD; method <= last; method++) {
            stage.scene.method = method;
            render();
            for (int i = 0; i < 8; i++) assert_color(at(cell(i).m[12], -0.875F), 0.004, (float)i / 8, 0.5, 0.25, 1);
        }
        last_surface()->color_attribute = "tone";
        assert_fails(try_render(), DIO_RENDER_VALUE, "surfaces[0].color_attribute");
        last_surface()->color_attribute = "tint";
        dio_instances_destroy(last_surface()->instances);
    }
}

static uint64_t bytes_of_a_render(void) {
    uint64_t before = test_gpu_counters().bytes_uploaded;
    render();
    return test_gpu_counters().bytes_uploaded - before;
}

static void a_collection_is_uploaded_once_for_all_its_surfaces(void **state) {
    dio_instances collection = tinted_cells(2048);
    for (int i = 0; i < 5; i++) {
        add_unlit(cell(0), RED);
        last_surface()->transform_count = 0;
        last_surface()->instances = collection;
    }
    render();
    dio_instance id;
    dio_mat4 middle = placed(0, 0, 0, 0.2F);
    assert_ok(dio_instances_id_at(collection, 3, &id));
    assert_ok(dio_instances_set_world(collection, id, &middle));
    assert_int_equal(bytes_of_a_render(), sizeof(dio_mat4) + sizeof(dio_rgba));
    assert_red(at(0, 0));
    dio_instances_destroy(collection);
}

static void each_render_of_a_frame_draws_a_collection_as_it_was_then(void **state) {
    dio_target targets[] = {stage.target, stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1)};
    add_unlit(cell(0), RED);
    last_surface()->transform_count = 0;
    dio_instances collection = last_surface()->instances = tinted_cells(2048);
    dio_instance id;
    assert_ok(dio_instances_id_at(collection, 3, &id));
    dio_frame frame = begin_frame();
    for (int i = 0; i < 2; i++) {
        dio_mat4 world = placed(0.5F * (float)i, 0, 0, 0.2F);
        assert_ok(dio_instances_set_world(collection, id, &world));
        assert_ok(dio_renderer_render(stage.renderer, frame, targets[i], &stage.scene, NULL));
    }
    assert_ok(dio_frame_submit(frame));
    for (int i = 0; i < 2; i++) {
        read_stage(targets[i]);
        assert_red(at(0.5F * (float)i, 0));
        assert_empty(at(0.5F * (float)(1 - i), 0));
    }
    dio_instances_destroy(collection);
}

static void a_pose_is_uploaded_once_for_all_its_surfaces(void **state) {
    static const uint16_t joints[16] = {0};
    static const float weights[16] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    static dio_mat4 pose[200];
    dio_mesh_data data = quad_data();
    data.influences = 4;
    data.joints = joints;
    data.weights = weights;
    uint64_t bytes[5];
    for (int i = 0; i < 5; i++) {
        add_unlit(placed(0, 0.3F * (float)i - 0.6F, 0, 0.1F), RED);
        last_surface()->mesh = stage_mesh(&data);
        last_surface()->joints = pose;
        last_surface()->joint_count = 200;
        for (int step = 0; step < 2; step++) {
            for (int j = 0; j < 200; j++) pose[j] = placed(5 * (float)step, 0, 0, 1);
            bytes[i] = bytes_of_a_render();
        }
        assert_red(at(0.5F, 0.3F * (float)i - 0.6F));
    }
    assert_true(bytes[0] > 0 && bytes[4] == bytes[0]);
}

STAGE_MAIN(STAGE_TEST(many_small_meshes_are_one_draw), STAGE_TEST(a_merged_mesh_follows_its_updates),
           STAGE_TEST(an_attribute_multiplies_the_base_colour),
           STAGE_TEST(a_collection_is_uploaded_once_for_all_its_surfaces),
           STAGE_TEST(each_render_of_a_frame_draws_a_collection_as_it_was_then),
           STAGE_TEST(a_pose_is_uploaded_once_for_all_its_surfaces))
