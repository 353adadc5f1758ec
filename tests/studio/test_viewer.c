// A viewer's camera and refinement, driven as a page drives it: by polling.
#include "studio/props.h"

#include "base/platform/clock.h"

static const dio_vec2 still = {0, 0};

static dio_viewer open_viewer(dio_model model, const dio_shot *shot) {
    dio_viewer viewer;
    dio_viewer_options options = dio_viewer_defaults();
    options.straight_alpha = true;
    assert_ok(dio_viewer_create(test_studio(), &options, &viewer));
    assert_fails(dio_viewer_update(viewer, NULL), DIO_STATE, "no model");
    assert_ok(dio_viewer_show(viewer, model, shot));
    return viewer;
}

// Updates until nothing is due. `drawn` is how many pictures that took.
typedef struct settled {
    photo picture;
    dio_viewer_state state;
    int drawn;
} settled;

static settled settle(dio_viewer viewer) {
    settled result = {.picture.view = dio_shot_view_defaults(), .state = dio_viewer_state_defaults()};
    do {
        dio_sleep_until(dio_now() + result.state.wait_seconds);
        assert_ok(dio_viewer_update(viewer, &result.state));
        result.drawn += result.state.has_drawn;
    } while (!isinf(result.state.wait_seconds));
    assert_ok(dio_viewer_get_state(viewer, NULL, &result.picture.view, NULL));
    const dio_rgba *pixels = read_pixels(dio_viewer_target(viewer));
    for (uint32_t i = 0; i < result.picture.view.width * result.picture.view.height; i++) {
        result.picture.pixels[i] = pixels[i];
    }
    return result;
}

static void it_refines_to_a_captures_picture_and_then_rests(void **state) {
    dio_model model = make_cube(RED);
    dio_shot shot = quick_shot();
    shot.samples = 16;
    dio_viewer viewer = open_viewer(model, &shot);
    settled shown = settle(viewer);
    assert_int_equal(shown.drawn, 3); // of 1, 4 and 16 samples
    assert_int_equal(shown.state.samples, 16);
    assert_int_equal(settle(viewer).drawn, 0);
    dio_viewer_destroy(viewer);
    photo captured = photograph(model, &shot);
    assert_near(mean_difference(&shown.picture, &captured), 0, 1e-4);
}

static void the_tracer_gathers_its_samples(void **state) {
    dio_model model = make_cube(MATTE(0.5));
    dio_shot shot = quick_shot();
    shot.method = DIO_METHOD_TRACE;
    shot.samples = 12;
    dio_viewer viewer = open_viewer(model, &shot);
    assert_int_equal(settle(viewer).state.samples, 12);
    dio_viewer_destroy(viewer);
    dio_model_destroy(model);
}

// The sun lights the +Z side alone, and a drag over the picture's height is half a turn.
static void going_round_to_the_lit_side_lowers_the_exposure(void **state) {
    begin_part(MATTE(0.5));
    add_cube();
    dio_model model = finish_model(SUN_NODE, SUN(683));
    dio_shot shot = front_shot();
    shot.eye.z = -5;
    dio_viewer viewer = open_viewer(model, &shot);
    assert_near(settle(viewer).picture.view.exposure, 1, 0);
    assert_ok(dio_viewer_steer(viewer, (dio_vec2){32, 0}, still, 0));
    settled shown = settle(viewer);
    assert_near(shown.picture.view.eye.z, 5, 1e-6);
    assert_near(shown.picture.view.exposure * 0.5 * 683 / M_PI, 0.9, 0.11);
    assert_near(middle_of(&shown.picture).r * 255, 222, 23);
    dio_viewer_destroy(viewer);
    dio_model_destroy(model);
}

static void the_camera_and_the_model_outlast_a_new_shot_and_a_bad_one(void **state) {
    begin_part(RED);
    add_cube();
    dio_model model = finish_model("", SLIDE);
    dio_shot shot = front_shot();
    dio_viewer viewer = open_viewer(model, &shot);
    assert_ok(dio_viewer_steer(viewer, still, (dio_vec2){-16, 0}, 0)); // by half the picture, which is 1 unit
    shot.animation = 0;
    assert_ok(dio_viewer_show(viewer, model, &shot));
    assert_ok(dio_viewer_play(viewer, false, 0.5)); // the cube is at x = 1
    shot.variant = 0;
    assert_fails(dio_viewer_show(viewer, model, &shot), DIO_ARGUMENT, "variant");
    settled shown = settle(viewer);
    assert_near(shown.picture.view.eye.x, 1, 1e-9);
    assert_near(middle_of(&shown.picture).a, 1, 0);
    assert_near(shown.picture.pixels[16 * 32 + 4].a, 0, 0);

    assert_ok(dio_viewer_reset_camera(viewer));
    assert_near(settle(viewer).picture.view.eye.x, 0, 0);
    dio_viewer_destroy(viewer);
    dio_model_destroy(model);
}

static void a_picture_of_one_sample_is_refined_without_being_drawn_again(void **state) {
    dio_model model = make_cube(RED);
    dio_shot shot = quick_shot();
    dio_viewer viewer = open_viewer(model, &shot);
    assert_int_equal(settle(viewer).drawn, 1);
    shot.samples = 4;
    assert_ok(dio_viewer_show(viewer, model, &shot));
    settled shown = settle(viewer);
    assert_int_equal(shown.drawn, 1);
    assert_int_equal(shown.state.samples, 4);
    dio_viewer_destroy(viewer);
    dio_model_destroy(model);
}

static dio_dvec3 eye_of(dio_viewer viewer) {
    dio_camera camera = dio_camera_defaults();
    assert_ok(dio_viewer_get_camera(viewer, &camera));
    return camera.origin;
}

static void an_orbit_places_the_eye_and_a_bad_one_leaves_it(void **state) {
    dio_model model = make_cube(RED);
    dio_shot shot = quick_shot();
    dio_viewer viewer = open_viewer(model, &shot);
    dio_viewer_orbit orbit = dio_viewer_orbit_defaults(), read = orbit;
    orbit.pivot.y = 1;
    orbit.azimuth = asin(1);     // 90 degrees, from +X
    orbit.elevation = asin(0.6); // 3 up for 4 across
    orbit.distance = 5;
    assert_ok(dio_viewer_set_orbit(viewer, &orbit));
    orbit.fov = 200;
    assert_fails(dio_viewer_set_orbit(viewer, &orbit), DIO_ARGUMENT, "fov");
    orbit.distance = 0;
    assert_fails(dio_viewer_set_orbit(viewer, &orbit), DIO_ARGUMENT, "distance");
    assert_near(eye_of(viewer).x, 4, 1e-9);
    assert_near(eye_of(viewer).y, 4, 1e-9);
    assert_ok(dio_viewer_get_orbit(viewer, &read));
    assert_near(read.azimuth, orbit.azimuth, 1e-9);
    assert_near(read.elevation, orbit.elevation, 1e-9);
    assert_near(read.pivot.y, 1, 1e-9);
    dio_viewer_destroy(viewer);
    dio_model_destroy(model);
}

static void rays_meet_the_model_as_it_is_posed(void **state) {
    begin_part(RED);
    add_cube();
    dio_model model = finish_model("", SLIDE);
    dio_shot shot = quick_shot();
    shot.animation = 0;
    dio_viewer viewer = open_viewer(model, &shot);
    dio_stage_source source = dio_stage_source_defaults();
    for (int second = 0; second < 2; second++) {
        dio_ray_hit hit;
        assert_ok(dio_viewer_play(viewer, false, second));
        assert_ok(dio_viewer_raycast(viewer, (dio_world_ray){{9, 0, 0}, {-1, 0, 0}, INFINITY}, &hit, &source));
        assert_near(hit.position.x, 0.5 + 2 * second, 1e-5);
        assert_int_equal(source.material, 0);
    }
    dio_viewer_destroy(viewer);
    dio_model_destroy(model);
}

static void a_material_can_be_replaced_and_given_back(void **state) {
    dio_model model = make_cube(RED);
    dio_shot shot = front_shot();
    dio_viewer viewer = open_viewer(model, &shot);
    const settled own = settle(viewer);
    dio_material green = dio_material_defaults();
    green.base_color = (dio_rgba){0, 1, 0, 1};
    green.unlit = true;
    assert_fails(dio_viewer_set_material(viewer, 1, &green), DIO_ARGUMENT, "index");
    assert_ok(dio_viewer_set_material(viewer, 0, &green));
    settled shown = settle(viewer);
    assert_near(middle_of(&shown.picture).g - middle_of(&shown.picture).r, 1, 0);
    assert_ok(dio_viewer_set_material(viewer, 0, NULL));
    shown = settle(viewer);
    assert_near(mean_difference(&shown.picture, &own.picture), 0, 0);
    dio_viewer_destroy(viewer);
    dio_model_destroy(model);
}

// A floor with a step of 0.2 from z = -1 on, and a wall whose face is at z = -4.
static void walking_climbs_a_step_and_slides_along_a_wall(void **state) {
    begin_part(RED);
    add_floor(0, 10, 1);
    add_box((dio_vec3){0, 0.1F, -3}, (dio_vec3){10, 0.2F, 4});
    add_box((dio_vec3){0, 1.5F, -4.5F}, (dio_vec3){10, 3, 1});
    dio_model model = finish_model("", "");
    dio_shot shot = quick_shot();
    shot.azimuth = 0;
    shot.frame_all = true;
    dio_viewer viewer = open_viewer(model, &shot);
    assert_ok(dio_viewer_enter(viewer));
    assert_near(eye_of(viewer).y, 1.6, 1e-5);
    for (int i = 0; i < 40; i++) assert_ok(dio_viewer_walk(viewer, still, (dio_vec3){0.025F, 0, 0.1F}));
    assert_near(eye_of(viewer).x, 1.6, 1e-4);
    assert_near(eye_of(viewer).y, 1.8, 1e-4);
    assert_near(eye_of(viewer).z, -3.6, 0.15);
    dio_viewer_destroy(viewer);
    dio_model_destroy(model);
}

GPU_TEST_MAIN(TEST(it_refines_to_a_captures_picture_and_then_rests), TEST(the_tracer_gathers_its_samples),
              TEST(going_round_to_the_lit_side_lowers_the_exposure),
              TEST(the_camera_and_the_model_outlast_a_new_shot_and_a_bad_one),
              TEST(a_picture_of_one_sample_is_refined_without_being_drawn_again),
              TEST(an_orbit_places_the_eye_and_a_bad_one_leaves_it), TEST(rays_meet_the_model_as_it_is_posed),
              TEST(a_material_can_be_replaced_and_given_back), TEST(walking_climbs_a_step_and_slides_along_a_wall))
