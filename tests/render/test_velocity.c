// The velocity output. The view is 2 units wide, so a point that moves by x has a velocity of x / 2.
#include "stage.h"

static dio_texture velocities(void) {
    return dio_target_color(stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1), 0);
}

static void assert_moved(dio_texture texture, float x, float y, float distance) {
    assert_ok(dio_texture_read_colors(texture, NULL, stage.pixels, (size_t)STAGE_SIZE * STAGE_SIZE));
    assert_color(at(x, y), 1e-3, distance / 2, 0, 0, 1);
}

static dio_instance add_instance(dio_instances collection, float x, float y) {
    dio_instance id;
    dio_mat4 world = placed(x, y, 0, 0.15F);
    assert_ok(dio_instances_add(collection, NULL, 0, &id));
    assert_ok(dio_instances_set_world(collection, id, &world));
    return id;
}

// A small collection and a large one are kept in different ways.
static void an_instance_keeps_its_history_when_its_slot_changes(void **state) {
    dio_texture texture = stage.scene.outputs[DIO_OUTPUT_VELOCITY] = velocities();
    add_unlit(placed(0, 0, 0, 1), RED);
    last_surface()->transform_count = 0;
    for (size_t capacity = 8; capacity <= 2048; capacity *= 256) {
        dio_instances collection;
        assert_ok(dio_instances_create(capacity, NULL, 0, &collection));
        last_surface()->instances = collection;
        dio_instance first = add_instance(collection, -0.5F, 0.5F), last = add_instance(collection, 0, 0);
        render();
        dio_mat4 moved = placed(0.2F, 0, 0, 0.15F);
        assert_ok(dio_instances_remove(collection, first));
        assert_ok(dio_instances_set_world(collection, last, &moved));
        add_instance(collection, 0.5F, -0.5F);
        render();
        assert_moved(texture, 0.2F, 0, 0.2F);
        assert_moved(texture, 0.5F, -0.5F, 0);
        dio_instances_destroy(collection);
    }
}

static void a_pose_follows_its_instance_when_a_crowd_shrinks(void **state) {
    static const uint16_t joints[16] = {0};
    static const float weights[16] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    dio_texture texture = stage.scene.outputs[DIO_OUTPUT_VELOCITY] = velocities();
    dio_mesh_data data = quad_data();
    data.influences = 4;
    data.joints = joints;
    data.weights = weights;
    dio_mat4 poses[] = {placed(-1, 0, 0, 1), placed(1, 0, 0, 1)};
    add_unlit(placed(0, 0, 0, 1), RED);
    dio_surface *crowd = last_surface();
    assert_ok(dio_instances_create(2, NULL, 0, &crowd->instances));
    crowd->transform_count = 0;
    crowd->mesh = stage_mesh(&data);
    crowd->joints = poses;
    crowd->joint_count = 1;
    crowd->pose_per_instance = true;
    dio_instance first = add_instance(crowd->instances, 0, 0.5F);
    add_instance(crowd->instances, 0, 0);
    render();
    assert_ok(dio_instances_remove(crowd->instances, first));
    poses[0] = placed(3, 0, 0, 1);
    render();
    assert_moved(texture, 0.45F, 0, 0.3F);
    dio_instances_destroy(crowd->instances);
}

// Each takes over the other's row, and writes what was already there.
static void surfaces_that_change_places_have_moved(void **state) {
    dio_texture texture = stage.scene.outputs[DIO_OUTPUT_VELOCITY] = velocities();
    add_unlit(placed(-0.25F, 0, 0, 0.15F), RED)->id = 1;
    add_unlit(placed(0.25F, 0, 0, 0.15F), RED)->id = 1;
    for (uint64_t turn = 0; turn < 2; turn++) {
        stage.surfaces[0].id = 1 + turn;
        stage.surfaces[1].id = 2 - turn;
        render();
    }
    assert_moved(texture, -0.25F, 0, -0.5F);
    assert_moved(texture, 0.25F, 0, 0.5F);
}

static void a_shared_collection_keeps_its_history_when_a_surface_is_hidden(void **state) {
    dio_texture texture = stage.scene.outputs[DIO_OUTPUT_VELOCITY] = velocities();
    dio_instances collection;
    assert_ok(dio_instances_create(2048, NULL, 0, &collection));
    dio_instance id = add_instance(collection, 0, 0);
    for (int i = 0; i < 2; i++) {
        add_unlit(placed(0, 0, 0, 1), RED);
        last_surface()->transform_count = 0;
        last_surface()->instances = collection;
    }
    render();
    dio_mat4 moved = placed(0.2F, 0, 0, 0.15F);
    assert_ok(dio_instances_set_world(collection, id, &moved));
    stage.surfaces[0].visible = false;
    render();
    assert_moved(texture, 0.2F, 0, 0.2F);
    render();
    assert_moved(texture, 0.2F, 0, 0);
    dio_instances_destroy(collection);
}

// There are enough meshes to be merged, and the camera's origin moves while its eye stays.
static void merged_meshes_move_far_from_the_origin(void **state) {
    dio_texture texture = stage.scene.outputs[DIO_OUTPUT_VELOCITY] = velocities();
    dio_mesh_data quad = quad_data();
    for (int i = 0; i < 40; i++) {
        add_unlit(placed(0, i < 2 ? 0.5F * (float)i : -0.5F, 0, 0.15F), RED);
        last_surface()->mesh = stage_mesh(&quad);
        last_surface()->origin.x = 1e9;
    }
    stage.camera.origin.x = 1e9;
    render();
    stage.camera.origin.x += 4;
    stage.camera.view.m[12] = 4;
    stage.worlds[0].m[12] = 0.2F;
    stage.surfaces[1].origin.x -= 0.4;
    render();
    assert_moved(texture, 0.2F, 0, 0.2F);
    assert_moved(texture, -0.4F, 0.5F, -0.4F);
    assert_moved(texture, 0, -0.5F, 0);
}

static void draw_view(dio_frame frame, uint64_t id, dio_texture texture) {
    dio_render_view view = dio_render_view_defaults();
    view.id = id;
    view.camera = &stage.camera;
    view.outputs[DIO_OUTPUT_VELOCITY] = texture;
    assert_ok(dio_renderer_render_views(stage.renderer, frame, &stage.scene, &view, 1, 0, NULL));
}

// As in a split screen, where each player's own body is hidden.
static void views_in_separate_calls_of_a_frame_all_see_motion(void **state) {
    dio_texture textures[] = {velocities(), velocities()};
    for (int i = 0; i < 2; i++) add_unlit(placed(0, 0, 0, 1), RED);
    for (int step = 0; step < 4; step++) {
        stage.worlds[0] = placed(0.1F * (float)step, 0.5F, 0, 0.15F);
        stage.worlds[1] = placed(-0.2F * (float)step, -0.5F, 0, 0.15F);
        dio_frame frame = begin_frame();
        for (uint64_t i = 0; i < 2; i++) {
            stage.surfaces[1].visible = i == 1;
            draw_view(frame, i + 1, textures[i]);
        }
        if (step == 2) dio_frame_cancel(frame);
        if (step != 2) assert_ok(dio_frame_submit(frame));
    }
    assert_moved(textures[0], 0.3F, 0.5F, 0.2F);
    assert_moved(textures[1], 0.3F, 0.5F, 0.2F);
    assert_moved(textures[1], -0.6F, -0.5F, -0.4F);
}

static void one_view_can_take_several_steps_in_a_frame(void **state) {
    dio_texture texture = velocities();
    add_unlit(placed(0, 0, 0, 1), RED);
    dio_frame frame = begin_frame();
    for (int step = 0; step < 3; step++) {
        stage.worlds[0] = placed(0.1F * (float)(step * step), 0, 0, 0.15F);
        draw_view(frame, 1, texture);
    }
    assert_ok(dio_frame_submit(frame));
    assert_moved(texture, 0.4F, 0, 0.3F);
}

STAGE_MAIN(STAGE_TEST(an_instance_keeps_its_history_when_its_slot_changes),
           STAGE_TEST(a_pose_follows_its_instance_when_a_crowd_shrinks),
           STAGE_TEST(surfaces_that_change_places_have_moved),
           STAGE_TEST(views_in_separate_calls_of_a_frame_all_see_motion),
           STAGE_TEST(a_shared_collection_keeps_its_history_when_a_surface_is_hidden),
           STAGE_TEST(merged_meshes_move_far_from_the_origin), STAGE_TEST(one_view_can_take_several_steps_in_a_frame))
