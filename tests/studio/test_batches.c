// Compositions, and batches of their views. tests/python holds the ground truth to OpenCV and to skinned models.
#include "studio/props.h"

#include <diorama/batch.h>

#include <string.h>

enum { SIDE = 32, PIXELS = SIDE * SIDE, MIDDLE = SIDE / 2 * SIDE + SIDE / 2, VIEWS = 3 };
static const double focal = 32;

static struct {
    dio_composition composition;
    dio_model cube;
    dio_shot shot;
    dio_shot_view views[VIEWS];
    dio_batch_options options;
    uint8_t color[VIEWS][PIXELS][4];
    float depth[VIEWS][PIXELS];
    uint32_t ids[VIEWS][PIXELS];
    dio_object_truth objects[VIEWS * 2];
} it;

// Every view is from the origin along +Z with +Y down, so that the world's axes are the camera's.
static int set_up(void **state) {
    memset(&it, 0, sizeof it);
    assert_ok(dio_composition_create(&it.composition));
    it.cube = make_cube(RED);
    it.shot = quick_shot();
    dio_calibration camera = dio_calibration_defaults();
    camera.fx = camera.fy = focal;
    camera.width = camera.height = SIDE;
    for (size_t i = 0; i < VIEWS; i++) {
        it.views[i] = dio_shot_view_defaults();
        assert_ok(dio_shot_views_from_calibrations(&camera, 1, 0, &it.views[i], 0));
    }
    it.options = dio_batch_defaults();
    it.options.views = it.views;
    it.options.view_count = 1;
    it.options.depth = it.depth[0];
    it.options.ids = it.ids[0];
    it.options.fast = true;
    return 0;
}

static int tear_down(void **state) {
    dio_composition_destroy(it.composition);
    dio_model_destroy(it.cube);
    return 0;
}

static dio_composition_object cube_at(double x, double y, double z) {
    dio_composition_object object = dio_composition_object_defaults();
    object.model = it.cube;
    object.pose[12] = x, object.pose[13] = y, object.pose[14] = z;
    return object;
}

static uint32_t add(dio_composition_object object) {
    uint32_t id = 0;
    assert_ok(dio_composition_add(it.composition, &object, &id));
    return id;
}

static dio_status render(void) {
    return dio_studio_render_batch(test_studio(), it.composition, &it.shot, &it.options);
}

static void assert_box(const int32_t box[4], int x, int y, int width, int height) {
    assert_memory_equal(box, ((int32_t[]){x, y, width, height}), 4 * sizeof *box);
}

// A unit square at a depth of z is 32 / z pixels wide.
static void objects_are_counted_as_seen_and_as_if_alone(void **state) {
    dio_composition_object far = cube_at(0, 0, 2.5), near = cube_at(0.5, 0, 1);
    far.id = 70000;
    near.pose[5] = 0.25, near.pose[10] = 1e-4;
    add(far);
    assert_int_equal(add(near), 70001);
    it.options.objects = it.objects;
    assert_ok(render());
    assert_near(it.depth[0][MIDDLE - 1], 2, 1e-5);
    assert_int_equal(it.ids[0][MIDDLE - 1], 70000);
    assert_int_equal(it.ids[0][MIDDLE], 70001);
    assert_true(it.ids[0][0] == 0 && it.depth[0][0] == 0);

    assert_int_equal(it.objects[0].whole_pixels, 16 * 16);
    assert_int_equal(it.objects[0].visible_pixels, 16 * 16 - 8 * 8);
    assert_box(it.objects[0].whole_box, 8, 8, 16, 16);
    assert_near(it.objects[0].object_to_camera[14], 2.5, 1e-12);
    assert_int_equal(it.objects[1].id, 70001);
    assert_int_equal(it.objects[1].framed_pixels, 16 * 8);
    assert_int_equal(it.objects[1].whole_pixels, 32 * 8);
    assert_box(it.objects[1].visible_box, 16, 12, 16, 8);
    assert_box(it.objects[1].whole_box, 16, 12, 32, 8);
}

static void a_view_that_moves_an_object_sees_it_as_if_it_stood_there(void **state) {
    dio_composition_object moved = cube_at(5, 5, 5);
    add(cube_at(1, 0, 4));
    moved.id = add(moved);
    double poses[VIEWS][16];
    for (size_t i = 0; i < VIEWS; i++) {
        const double turn = 0.3 + (double)i, c = cos(turn), s = sin(turn), mirror = i == 1 ? -1 : 1;
        memcpy(poses[i], (double[]){c * mirror, 0, -s * mirror, 0, 0, 0.7, 0, 0, s, 0, c, 0, 0.1, 0.1, 3, 1},
               sizeof poses[i]);
    }
    it.options.color = it.color;
    it.options.view_count = VIEWS;
    it.options.posed_ids = &moved.id;
    it.options.posed_count = 1;
    it.options.poses = poses[0];
    assert_ok(render());

    static uint8_t color[PIXELS][4];
    static float depth[PIXELS];
    dio_batch_options alone = dio_batch_defaults();
    alone.views = it.views, alone.view_count = 1, alone.fast = true;
    alone.color = color, alone.depth = depth;
    for (size_t i = 0; i < VIEWS; i++) {
        memcpy(moved.pose, poses[i], sizeof moved.pose);
        assert_ok(dio_composition_set(it.composition, &moved));
        assert_ok(dio_studio_render_batch(test_studio(), it.composition, &it.shot, &alone));
        assert_int_equal(it.ids[i][MIDDLE], moved.id);
        for (size_t j = 0; j < PIXELS; j++) {
            assert_near(it.depth[i][j], depth[j], 1e-4);
            assert_near(it.color[i][j][0], color[j][0], 1);
        }
    }
}

static void flow_follows_an_object_and_the_camera(void **state) {
    static float forward[2][PIXELS][2], backward[2][PIXELS][2];
    const uint32_t id = add(cube_at(0, 0, 0));
    double poses[2][16];
    memcpy(poses[0], cube_at(0, 0, 2.5).pose, sizeof poses[0]);
    memcpy(poses[1], cube_at(0.125, 0, 2.5).pose, sizeof poses[1]);
    it.views[1].eye.y = 0.25;
    it.options.view_count = 2;
    it.options.posed_ids = &id, it.options.posed_count = 1, it.options.poses = poses[0];
    it.options.flow = forward[0][0], it.options.backward_flow = backward[0][0];
    assert_ok(render());
    assert_near(forward[0][MIDDLE][0], focal * 0.125 / 2, 1e-4);
    assert_near(forward[0][MIDDLE][1], focal * -0.25 / 2, 1e-4);
    assert_near(backward[1][MIDDLE][1], focal * 0.25 / 2, 1e-4);
    assert_true(forward[0][0][0] == 0 && forward[1][MIDDLE][0] == 0 && backward[0][MIDDLE][0] == 0);
}

static void a_faint_surface_is_in_the_mask(void **state) {
    dio_model ghost = make_cube("{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.1]}}");
    dio_composition_object object = cube_at(0, 0, 2.5);
    object.model = ghost;
    add(object);
    assert_ok(render());
    assert_int_equal(it.ids[0][MIDDLE], 1);

    dio_shot shot = front_shot();
    shot.outputs = DIO_SHOT_DEPTH;
    photo captured = photograph(ghost, &shot);
    assert_near(middle_of(&captured).a, 1, 0);
    assert_int_equal(render(), DIO_HANDLE); // the photograph has destroyed the model
}

static void objects_come_and_go(void **state) {
    assert_ok(render());
    assert_int_equal(it.ids[0][MIDDLE], 0);
    const uint32_t first = add(cube_at(0, 0, 2));
    dio_composition_object second = cube_at(0, 0, 4);
    second.id = add(second);
    add(cube_at(0, 0, 6));
    assert_ok(dio_composition_remove(it.composition, first));
    assert_ok(render());
    assert_int_equal(it.ids[0][MIDDLE], second.id);
    second.visible = false;
    assert_ok(dio_composition_set(it.composition, &second));
    assert_ok(render());
    assert_near(it.depth[0][MIDDLE], 5.5, 1e-5);

    dio_dvec3 low, high;
    assert_ok(dio_composition_get_bounds(it.composition, 0, 0, &low, &high));
    assert_true(low.z == 5.5 && high.z == 6.5);
}

static void bad_input_is_refused(void **state) {
    dio_composition_object object = cube_at(0, 0, 2);
    object.pose[4] = 0.5;
    assert_int_equal(dio_composition_add(it.composition, &object, NULL), DIO_SPATIAL_SHEAR);
    object = cube_at(0, NAN, 2);
    assert_int_equal(dio_composition_add(it.composition, &object, NULL), DIO_SCENE_VALUE);
    object = cube_at(0, 0, 2);
    object.id = add(object);
    assert_int_equal(dio_composition_add(it.composition, &object, NULL), DIO_ARGUMENT);

    it.options.view_count = 2;
    it.views[1].width = 8;
    assert_int_equal(render(), DIO_ARGUMENT);
    assert_string_equal(dio_last_error()->path, "views[1]");

    dio_batch batch;
    size_t done = 0;
    it.options.view_count = 1;
    assert_ok(dio_batch_begin(test_studio(), it.composition, &it.shot, &it.options, &batch));
    assert_ok(dio_composition_remove(it.composition, object.id));
    assert_int_equal(dio_batch_advance(batch, &done), DIO_STATE);
    dio_batch_destroy(batch);
}

// Whichever allocation fails, nothing leaks, and the composition can be drawn afterwards.
static void memory_may_run_out(void **state) {
    static float flow[VIEWS][PIXELS][2];
    add(cube_at(0, 0, 2.5));
    it.options.objects = it.objects, it.options.flow = flow[0][0], it.options.view_count = 2;
    assert_ok(render());
    for (size_t successes = 0, has_failed = true; has_failed; successes += testing_in_full() ? 1 : 7) {
        const uint32_t id = add(cube_at(1, 0, 4));
        fail_allocation_after(successes);
        dio_status status = render();
        has_failed = stop_failing_allocations();
        assert_true(status == DIO_OK || (has_failed && status == DIO_OUT_OF_MEMORY));
        assert_ok(dio_composition_remove(it.composition, id));
    }
    assert_ok(render());
    assert_int_equal(it.objects[1].visible_pixels, 16 * 16);
}

#define BATCH_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

GPU_TEST_MAIN(BATCH_TEST(objects_are_counted_as_seen_and_as_if_alone),
              BATCH_TEST(a_view_that_moves_an_object_sees_it_as_if_it_stood_there),
              BATCH_TEST(flow_follows_an_object_and_the_camera), BATCH_TEST(a_faint_surface_is_in_the_mask),
              BATCH_TEST(objects_come_and_go), BATCH_TEST(bad_input_is_refused), BATCH_TEST(memory_may_run_out))
