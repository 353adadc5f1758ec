// Where the camera goes. None of this needs a device.
#include "studio/props.h"

#include "base/precise.h"

static const double cube_radius = 0.8660254; // half of the unit cube's diagonal

typedef struct framing {
    dio_subject_info info;
    dio_shot_view view;
} framing;

static framing frame_model(dio_model model, const dio_shot *shot, uint32_t view) {
    framing result = {dio_subject_info_defaults(), dio_shot_view_defaults()};
    dio_subject subject;
    assert_ok(dio_subject_create(model, shot, &subject));
    assert_ok(dio_subject_get_info(subject, &result.info));
    assert_ok(dio_subject_get_view(subject, view, &result.view));
    dio_subject_destroy(subject);
    return result;
}

// Of the parts that have been added.
static double framed_radius(const char *nodes) {
    dio_model model = finish_model(nodes, "");
    double radius = frame_model(model, NULL, 0).info.radius;
    dio_model_destroy(model);
    return radius;
}

static double half_diagonal(double x, double y, double z) {
    return sqrt(x * x + y * y + z * z) / 2;
}

// How far towards the picture's border the unit cube about `center` reaches, by the pinhole's formula.
static double reach_of_cube(const dio_shot_view *view, dio_dvec3 center) {
    const dio_dvec3 right = dio_dcross(view->forward, view->up);
    const double slope = tan(view->fov * M_PI / 360), aspect = (double)view->width / view->height;
    double most = 0;
    for (int i = 0; i < 8; i++) {
        dio_dvec3 corner = {(i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5};
        dio_dvec3 ray = dio_dsub(dio_dadd(center, corner), view->eye);
        double sideways = fmax(fabs(dio_ddot(ray, right)) / aspect, fabs(dio_ddot(ray, view->up)));
        most = fmax(most, sideways / (slope * dio_ddot(ray, view->forward)));
    }
    return most;
}

static void begin_with_cube(void) {
    begin_part(RED);
    add_cube();
}

static void the_subject_fills_nine_tenths_at_any_aspect(void **state) {
    dio_model model = make_cube(RED);
    dio_shot shot = dio_shot_defaults();
    for (shot.width = 256; shot.width <= 4096; shot.width *= 4) {
        framing framed = frame_model(model, &shot, 0);
        assert_near(reach_of_cube(&framed.view, (dio_dvec3){0}), 0.9, 0.01);
    }
    dio_model_destroy(model);
}

static void one_camera_holds_every_pose(void **state) {
    begin_with_cube();
    dio_model model = finish_model("", SLIDE);
    dio_shot shot = dio_shot_defaults();
    shot.frame_count = 4;
    double most = 0;
    for (uint32_t i = 0; i < 4; i++) {
        framing framed = frame_model(model, &shot, i);
        assert_near(framed.view.time, 0.5 * i, 1e-9);
        most = fmax(most, reach_of_cube(&framed.view, (dio_dvec3){i, 0, 0}));
    }
    assert_near(most, 0.9, 0.01);
    dio_model_destroy(model);
}

static void a_turntable_takes_the_camera_and_the_light_round(void **state) {
    dio_model model = make_cube(RED);
    dio_shot shot = dio_shot_defaults();
    shot.eye = (dio_dvec3){0, 1, 5};
    shot.turntable = true;
    shot.frame_count = 4;
    dio_shot_view view = frame_model(model, &shot, 1).view;
    assert_near(dio_dlength(dio_dsub(view.eye, (dio_dvec3){-5, 1, 0})), 0, 1e-9);
    assert_near(view.environment_rotation, -M_PI / 2, 1e-9);
    dio_model_destroy(model);
}

// These lie too near to be specks, so only their being unseen leaves them out.
static void what_cannot_be_seen_is_not_framed(void **state) {
    const dio_vec3 none = {0, 0, 0};
    begin_with_cube();
    add_sheet((dio_vec3){1.2F, 0, 0}, none, none);
    add_sheet((dio_vec3){0, 1, 0}, (dio_vec3){0, 0.4F, 0}, none);
    assert_near(framed_radius(",{'mesh':0,'translation':[0,-1.2,0],'scale':[0,0,0]}"), cube_radius, 1e-6);

    const char *clear[] = {"{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0]}}",
                           "{'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.4]}}"};
    for (size_t i = 0; i < 2; i++) {
        begin_with_cube();
        begin_part(clear[i]);
        add_box(none, (dio_vec3){3, 3, 3});
        assert_near(framed_radius(""), cube_radius, 1e-6);
    }
}

static void specks_are_left_out_on_every_side_and_at_any_distance(void **state) {
    const dio_vec3 places[] = {{500, 0, 0}, {-500, 3, 0}, {0, -40, 0}, {0, 0, 9}, {1e6F, 1e6F, 0}};
    begin_with_cube();
    for (size_t i = 0; i < 5; i++)
        add_sheet(places[i], (dio_vec3){i < 4 ? 0.01F : 0.0625F, 0, 0}, (dio_vec3){0, 0, 0.01F});
    assert_near(framed_radius(""), cube_radius, 1e-6);
}

static void small_parts_that_belong_are_kept(void **state) {
    begin_with_cube(); // an aerial, which has almost no area
    add_box((dio_vec3){0, 5.5F, 0}, (dio_vec3){0.001F, 10, 0.001F});
    assert_near(framed_radius(""), half_diagonal(1, 11, 1), 1e-5);

    begin_with_cube(); // a bead close by
    add_box((dio_vec3){0, 1, 0}, (dio_vec3){0.02F, 0.02F, 0.02F});
    assert_near(framed_radius(""), half_diagonal(1, 1.51, 1), 1e-5);

    begin_with_cube(); // a second thing, far away
    add_box((dio_vec3){50, 0, 0}, (dio_vec3){0.5F, 0.5F, 0.5F});
    assert_near(framed_radius(""), half_diagonal(50.75, 1, 1), 1e-5);
}

static void a_huge_ground_is_left_out(void **state) {
    for (int cells = 1; cells <= 40; cells += 39) {
        begin_with_cube();
        add_floor(-0.5F, 10, cells);
        assert_near(framed_radius(""), cube_radius, 1e-6);
    }
    begin_with_cube(); // the cube is half sunk into it
    add_floor(0, 20, 1);
    assert_near(framed_radius(""), cube_radius, 1e-6);

    begin_with_cube(); // a slab, with a pebble far off and a speck above
    add_box((dio_vec3){0, -0.75F, 0}, (dio_vec3){100, 0.5F, 100});
    add_box((dio_vec3){30, -0.45F, 30}, (dio_vec3){0.1F, 0.1F, 0.1F});
    add_box((dio_vec3){0, 900, 0}, (dio_vec3){0.1F, 0.1F, 0.1F});
    assert_near(framed_radius(""), cube_radius, 1e-6);
}

static void tables_and_thin_models_are_whole(void **state) {
    begin_part(RED); // a table with a cup on it
    add_box((dio_vec3){0, 0.68F, 0}, (dio_vec3){2, 0.04F, 1});
    add_box((dio_vec3){0, 0.74F, 0}, (dio_vec3){0.08F, 0.08F, 0.08F});
    for (int i = 0; i < 4; i++) {
        add_box((dio_vec3){i & 1 ? 0.9F : -0.9F, 0.33F, i & 2 ? 0.4F : -0.4F}, (dio_vec3){0.05F, 0.66F, 0.05F});
    }
    assert_near(framed_radius(""), half_diagonal(2, 0.78, 1), 1e-5);

    begin_part(RED); // a board with a chip
    add_box((dio_vec3){0, 0, 0}, (dio_vec3){10, 0.2F, 8});
    add_box((dio_vec3){1, 0.3F, 1}, (dio_vec3){1, 0.4F, 1});
    assert_near(framed_radius(""), half_diagonal(10, 0.6, 8), 1e-5);

    begin_part(RED); // a card with a label
    add_floor(0, 10, 1);
    add_floor(0.01F, 1, 1);
    assert_near(framed_radius(""), half_diagonal(10, 0.01, 10), 1e-5);

    begin_part(RED); // a blade with a pommel
    add_sheet((dio_vec3){0, 0, 0}, (dio_vec3){0, 0, 0.4F}, (dio_vec3){10, 0, 0});
    add_box((dio_vec3){9.5F, 0.25F, 0}, (dio_vec3){0.5F, 0.5F, 0.5F});
    assert_near(framed_radius(""), half_diagonal(20, 0.5, 0.8), 1e-5);
}

static void the_ground_is_found_along_up_unless_all_is_framed(void **state) {
    begin_with_cube();
    add_sheet((dio_vec3){0, 0, -0.5F}, (dio_vec3){50, 0, 0}, (dio_vec3){0, 50, 0});
    dio_model model = finish_model("", "");
    dio_shot shot = dio_shot_defaults();
    assert_near(frame_model(model, &shot, 0).info.radius, half_diagonal(100, 100, 1), 1e-5);
    shot.up = (dio_dvec3){0, 0, 2};
    assert_near(frame_model(model, &shot, 0).info.radius, cube_radius, 1e-6);
    shot.frame_all = true;
    assert_near(frame_model(model, &shot, 0).info.radius, half_diagonal(100, 100, 1), 1e-5);
    dio_model_destroy(model);
}

static void a_models_camera_is_widened_and_never_cropped(void **state) {
    begin_with_cube();
    dio_model model =
        finish_model(",{'camera':0},{'camera':1}",
                     ",'cameras':[{'type':'perspective','perspective':{'yfov':0.8,'aspectRatio':2,'znear':1}},"
                     "{'type':'orthographic','orthographic':{'xmag':3,'ymag':1,'znear':0,'zfar':9}}]");
    dio_shot shot = dio_shot_defaults();
    shot.camera = 0;
    assert_near(tan(frame_model(model, &shot, 0).view.fov * M_PI / 360), 2 * tan(0.4), 1e-6);
    shot.camera = 1;
    assert_near(frame_model(model, &shot, 0).view.ortho_height, 6, 1e-6);
    shot.width = 4 * shot.height;
    assert_near(frame_model(model, &shot, 0).view.ortho_height, 2, 1e-6);
    dio_model_destroy(model);
}

static void a_bad_shot_is_refused_by_its_field(void **state) {
    dio_model model = make_cube(RED);
    dio_subject subject = {0};
#define assert_refused(change, field)                                                  \
    do {                                                                               \
        dio_shot shot = dio_shot_defaults();                                           \
        change;                                                                        \
        assert_fails(dio_subject_create(model, &shot, &subject), DIO_ARGUMENT, field); \
    } while (0)
    assert_refused(shot.width = 0, "width");
    assert_refused(shot.fov = NAN, "fov");
    assert_refused(shot.exposure = -1, "exposure");
    assert_refused(shot.up.y = 0, "up");
    assert_refused((shot.eye.x = 1, shot.target.x = 1), "target");
    assert_refused(shot.near_plane = 0, "near_plane");
    assert_refused(shot.camera = 0, "camera");
    assert_refused(shot.turntable = true, "frame_count");
    dio_shot_view views[2] = {dio_shot_view_defaults(), dio_shot_view_defaults()};
    views[1].forward.z = 0;
    assert_refused((shot.views = views, shot.view_count = 2), "views[1].forward");
    assert_false(subject.id);
    dio_model_destroy(model);
}

static void running_out_of_memory_leaves_nothing_behind(void **state) {
    begin_part(NULL);
    add_cube();
    reverse_winding();
    dio_model model = finish_model("", SLIDE);
    dio_shot shot = dio_shot_defaults();
    shot.frame_count = 2;
    shot.double_sided = true;
    const size_t before = bytes_in_use();
    for (size_t successes = 0, has_failed = true; has_failed; successes++) {
        dio_subject subject = {0};
        fail_allocation_after(successes);
        dio_status status = dio_subject_create(model, &shot, &subject);
        has_failed = stop_failing_allocations();
        assert_int_equal(status, has_failed ? DIO_OUT_OF_MEMORY : DIO_OK);
        dio_subject_destroy(subject);
        assert_int_equal(bytes_in_use(), before);
    }
    dio_model_destroy(model);
}

TEST_MAIN(TEST(the_subject_fills_nine_tenths_at_any_aspect), TEST(one_camera_holds_every_pose),
          TEST(a_turntable_takes_the_camera_and_the_light_round), TEST(what_cannot_be_seen_is_not_framed),
          TEST(specks_are_left_out_on_every_side_and_at_any_distance), TEST(small_parts_that_belong_are_kept),
          TEST(a_huge_ground_is_left_out), TEST(tables_and_thin_models_are_whole),
          TEST(the_ground_is_found_along_up_unless_all_is_framed), TEST(a_models_camera_is_widened_and_never_cropped),
          TEST(a_bad_shot_is_refused_by_its_field), TEST(running_out_of_memory_leaves_nothing_behind))
