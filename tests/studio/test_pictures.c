// What a capture holds, and the choices that the studio makes for it.
#include "studio/props.h"

static const dio_vec3 origin = {0, 0, 0}, half_x = {0.5F, 0, 0}, half_y = {0, 0.5F, 0};

// A square of side 1 that faces +Z, and so covers a quarter of the front shot.
static dio_model make_card(const char *material, const char *nodes, const char *members) {
    begin_part(material);
    add_sheet(origin, half_x, half_y);
    return finish_model(nodes, members);
}

// A stored value is then the radiance times the exposure.
static dio_shot linear_shot(void) {
    dio_shot shot = front_shot();
    shot.environment_intensity = 0;
    shot.tone_map = DIO_TONE_MAP_NONE;
    shot.encoding = DIO_ENCODING_LINEAR;
    return shot;
}

// ---- Exposure. A matte card of albedo a that faces a sun of E lux has radiance a E / pi. ----

static void assert_exposed_for(double exposure, double radiance) {
    assert_true(exposure * radiance > 0.78 && exposure * radiance < 1.01); // within a third of a stop below white
}

static void lights_that_would_wash_out_are_exposed_for(void **state) {
    dio_shot shot = linear_shot();
    photo picture = photograph(make_card(MATTE(0.5), SUN_NODE, SUN(683)), &shot);
    assert_exposed_for(picture.view.exposure, 0.5 * 683 / M_PI);
    assert_near(middle_of(&picture).r, picture.view.exposure * 0.5 * 683 / M_PI, 0.01);

    picture = photograph(make_card(MATTE(0.5), SUN_NODE, SUN(100000)), &shot);
    assert_exposed_for(picture.view.exposure, 0.5 * 100000 / M_PI);

    shot.method = DIO_METHOD_TRACE;
    assert_exposed_for(photograph(make_card(MATTE(0.5), SUN_NODE, SUN(683)), &shot).view.exposure, 0.5 * 683 / M_PI);
}

static void other_pictures_keep_their_exposure(void **state) {
    dio_shot shot = linear_shot();
    assert_near(photograph(make_card(MATTE(0.5), SUN_NODE, SUN(6)), &shot).view.exposure, 1, 0);
    assert_near(photograph(make_card(MATTE(0.002), SUN_NODE, SUN(683)), &shot).view.exposure, 1, 0);
    const char *glowing = "{'emissiveFactor':[1,1,1],'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,1]},"
                          "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':50}}}";
    assert_near(photograph(make_card(glowing, SUN_NODE, SUN(1)), &shot).view.exposure, 1, 0);
    shot.environment_intensity = 100;
    assert_near(photograph(make_card(MATTE(0.5), SUN_NODE, SUN(1)), &shot).view.exposure, 1, 0);

    shot = linear_shot();
    shot.exposure = 0.002;
    photo picture = photograph(make_card(MATTE(0.5), SUN_NODE, SUN(683)), &shot);
    assert_near(middle_of(&picture).r, 0.002 * 0.5 * 683 / M_PI, 0.01);

    shot = linear_shot();
    shot.float_color = true;
    picture = photograph(make_card(MATTE(0.5), SUN_NODE, SUN(683)), &shot);
    assert_near(middle_of(&picture).r, 0.5 * 683 / M_PI, 1);

    shot = linear_shot();
    shot.lights = false;
    picture = photograph(make_card(MATTE(0.5), SUN_NODE, SUN(683)), &shot);
    assert_near(picture.view.exposure, 1, 0);
    assert_color(middle_of(&picture), 0, 0, 0, 0, 1);
}

// A quarter of the model is white, and the rest nearly black.
static double exposure_with_a_bright_quarter(const char *sun) {
    begin_part(MATTE(1));
    add_sheet((dio_vec3){-0.75F, 0, 0}, (dio_vec3){0.25F, 0, 0}, half_y);
    begin_part(MATTE(0.001));
    add_sheet((dio_vec3){0.25F, 0, 0}, (dio_vec3){0.75F, 0, 0}, half_y);
    dio_shot shot = linear_shot();
    return photograph(finish_model(SUN_NODE, sun), &shot).view.exposure;
}

static void a_part_may_glow_but_not_glare(void **state) {
    assert_near(exposure_with_a_bright_quarter(SUN(15)), 1, 0);
    assert_exposed_for(exposure_with_a_bright_quarter(SUN(683)), 683 / M_PI);
}

// The first view is of the dark side, and is drawn last.
static void a_sequence_has_one_exposure(void **state) {
    begin_part(MATTE(0.5));
    add_cube();
    dio_model model = finish_model(SUN_NODE, SUN(683));
    dio_shot shot = linear_shot();
    shot.eye.z = -5;
    shot.turntable = true;
    shot.frame_count = 2;
    dio_subject subject;
    dio_capture captures[2];
    assert_ok(dio_subject_create(model, &shot, &subject));
    for (uint32_t i = 0; i < 2; i++) {
        dio_shot_view view = dio_shot_view_defaults();
        assert_ok(dio_subject_get_view(subject, i, &view));
        assert_ok(dio_capture_begin(test_studio(), subject, &view, &captures[i]));
    }
    photo lit = finish_capture(captures[1], DIO_SHOT_COLOR), dark = finish_capture(captures[0], DIO_SHOT_COLOR);
    assert_exposed_for(lit.view.exposure, 0.5 * 683 / M_PI);
    assert_near(dark.view.exposure, lit.view.exposure, 0);
    assert_true(dark.info.is_black && !lit.info.is_black);
    dio_subject_destroy(subject);
    dio_model_destroy(model);
}

// ---- Surfaces and light ----

static void no_material_is_grey_under_the_built_in_light_alone(void **state) {
    dio_shot shot = quick_shot();
    photo picture = photograph(make_cube(NULL), &shot);
    assert_near(middle_of(&picture).g * 255, 150, 50);
    shot.environment_intensity = 0;
    shot.outputs = DIO_SHOT_ALBEDO;
    picture = photograph(make_cube(NULL), &shot);
    assert_color(middle_of(&picture), 1e-3, 1, 1, 1, 1); // glTF's default
}

static void a_file_that_is_wound_inside_out_gives_the_clean_picture(void **state) {
    dio_shot shot = quick_shot();
    photo clean = photograph(make_cube(RED), &shot);
    begin_part(RED);
    add_cube();
    reverse_winding();
    photo turned = photograph(finish_model("", ""), &shot);
    assert_near(mean_difference(&turned, &clean), 0, 1e-3);

    shot = front_shot(); // a room is meant so: the near wall is not drawn, and the far one is 5.5 away
    shot.outputs = DIO_SHOT_DEPTH;
    begin_part(RED);
    add_cube();
    reverse_winding();
    reverse_normals();
    photo room = photograph(finish_model("", ""), &shot);
    assert_near(middle_of(&room).r, 5.5, 1e-3);
}

static void up_turns_the_light(void **state) {
    dio_shot shot = quick_shot();
    photo y_up = photograph(make_cube(MATTE(0.5)), &shot);
    shot.up = (dio_dvec3){0, 0, 1};
    photo z_up = photograph(make_cube(MATTE(0.5)), &shot);
    assert_near(mean_difference(&y_up, &z_up), 0, 2e-3);
}

static void each_shot_has_its_own_panorama(void **state) {
    dio_shot shot = linear_shot();
    shot.environment_intensity = 0.5;
    dio_image panoramas[6]; // more than a studio keeps
    for (int i = 0; i < 6; i++) {
        const dio_rgba sky[2] = {{(float)i / 4, 0, 0, 1}, {(float)i / 4, 0, 0, 1}};
        assert_ok(dio_image_create(&(dio_pixels){2, 1, DIO_PIXEL_FLOAT32, sky}, &panoramas[i]));
    }
    const int order[] = {1, 2, 1, 3, 4, 5, 2};
    for (size_t i = 0; i < 7; i++) {
        shot.panorama = panoramas[order[i]];
        photo picture = photograph(make_card(MATTE(1), "", ""), &shot);
        assert_near(middle_of(&picture).r, order[i] / 8.0, 0.02);
    }
    for (int i = 0; i < 6; i++) dio_image_destroy(panoramas[i]);
    assert_fails(dio_studio_prepare(test_studio(), &shot), DIO_HANDLE, "image");
}

// ---- Coverage ----

static void coverage_is_the_same_on_every_background(void **state) {
    dio_shot shot = front_shot();
    for (shot.background = 0; shot.background <= DIO_BACKGROUND_COLOR; shot.background++) {
        dio_capture_info info = photograph(make_card(RED, "", ""), &shot).info;
        assert_near(info.coverage, 0.25, 1e-6);
        assert_false(info.is_empty || info.is_black);
        assert_true(photograph(make_card(MATTE(0), "", ""), &shot).info.is_black);
    }
}

static void a_card_that_faces_away_is_empty_unless_double_sided(void **state) {
    dio_shot shot = front_shot();
    shot.eye.z = -5;
    for (shot.background = 0; shot.background <= DIO_BACKGROUND_COLOR; shot.background++) {
        assert_true(photograph(make_card(RED, "", ""), &shot).info.is_empty);
    }
    shot.background = DIO_BACKGROUND_TRANSPARENT;
    shot.double_sided = true;
    assert_near(photograph(make_card(RED, "", ""), &shot).info.coverage, 0.25, 1e-6);
}

// ---- Captures ----

static void a_captures_view_gives_its_picture_again(void **state) {
    dio_shot shot = quick_shot();
    shot.ground = true;
    shot.frame_count = 2;
    begin_part(RED);
    add_cube();
    const char *slanted_sun = ",{'rotation':[-0.38268,0,0,0.92388],'extensions':{'KHR_lights_punctual':{'light':0}}}";
    photo first = photograph(finish_model(slanted_sun, SUN(683) SLIDE), &shot);
    assert_true(first.view.exposure < 0.1 && first.view.fades_ground);

    shot = quick_shot();
    shot.ground = true;
    shot.views = &first.view;
    shot.view_count = 1;
    begin_part(RED);
    add_cube();
    photo again = photograph(finish_model(slanted_sun, SUN(683) SLIDE), &shot);
    assert_near(mean_difference(&first, &again), 0, 1e-4);
}

// Traced pictures of one subject share a history, so they would mix if they were not drawn in turn.
static void traced_captures_take_turns_without_blocking(void **state) {
    dio_model model = make_card(MATTE(0.5), SUN_NODE, SUN(3) SLIDE);
    dio_shot shot = linear_shot();
    shot.method = DIO_METHOD_TRACE;
    shot.samples = 6;
    shot.animation = 0;
    dio_subject subject;
    dio_capture captures[3];
    dio_shot_view view = dio_shot_view_defaults();
    assert_ok(dio_subject_create(model, &shot, &subject));
    assert_ok(dio_subject_get_view(subject, 0, &view));
    for (int i = 0; i < 3; i++) {
        view.time = i * 0.25; // the card moves on by half its width
        assert_ok(dio_capture_begin(test_studio(), subject, &view, &captures[i]));
    }
    dio_image image;
    assert_fails(dio_capture_take_image(captures[2], DIO_SHOT_COLOR, &image), DIO_STATE, "not ready");
    dio_capture_destroy(captures[1]);
    for (bool is_ready = false; !is_ready;) assert_ok(dio_capture_poll(captures[2], &is_ready));
    dio_render_stats stats = dio_render_stats_defaults();
    assert_ok(dio_capture_get_info(captures[2], NULL, &stats));
    assert_int_equal(stats.trace.sample_count, 6);
    dio_subject_destroy(subject); // the first has been drawn too
    photo last = finish_capture(captures[2], DIO_SHOT_COLOR), first = finish_capture(captures[0], DIO_SHOT_COLOR);
    assert_near(last.info.coverage, 0.125, 0.005);
    assert_near(middle_of(&first).r, 0.5 * 3 / M_PI, 0.01);
    dio_model_destroy(model);
}

static void a_capture_fails_once_its_subject_is_gone(void **state) {
    dio_model model = make_card(RED, SUN_NODE, SUN(683));
    dio_shot shot = linear_shot();
    shot.method = DIO_METHOD_TRACE;
    shot.samples = 2;
    dio_subject subject;
    dio_capture capture;
    assert_ok(dio_subject_create(model, &shot, &subject));
    assert_ok(dio_capture_begin(test_studio(), subject, NULL, &capture));
    dio_subject_destroy(subject);
    for (int i = 0; i < 2; i++) assert_fails(dio_capture_wait(capture), DIO_HANDLE, "subject");
    dio_capture_destroy(capture);
    dio_model_destroy(model);
}

static dio_status render_once(dio_model model, const dio_shot *shot) {
    dio_image image = {0};
    dio_status status = dio_studio_render(test_studio(), model, shot, &image);
    dio_image_destroy(image);
    return status;
}

static void a_size_past_the_devices_is_refused(void **state) {
    dio_model model = make_cube(RED);
    dio_shot shot = quick_shot();
    shot.width = test_gpu_info()->max_texture_size + 1;
    assert_fails(render_once(model, &shot), DIO_LIMIT, "pixels a side");
    dio_model_destroy(model);
}

GPU_TEST_MAIN(TEST(lights_that_would_wash_out_are_exposed_for), TEST(other_pictures_keep_their_exposure),
              TEST(a_part_may_glow_but_not_glare), TEST(a_sequence_has_one_exposure),
              TEST(no_material_is_grey_under_the_built_in_light_alone),
              TEST(a_file_that_is_wound_inside_out_gives_the_clean_picture), TEST(up_turns_the_light),
              TEST(each_shot_has_its_own_panorama), TEST(coverage_is_the_same_on_every_background),
              TEST(a_card_that_faces_away_is_empty_unless_double_sided), TEST(a_captures_view_gives_its_picture_again),
              TEST(traced_captures_take_turns_without_blocking), TEST(a_capture_fails_once_its_subject_is_gone),
              TEST(a_size_past_the_devices_is_refused))
