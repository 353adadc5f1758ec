// Blending, its order, and glass.
#include "stage.h"

static dio_rgba half(dio_rgba color) {
    return (dio_rgba){color.r, color.g, color.b, 0.5F};
}

static void blended_surfaces_go_last_and_far_to_near(void **state) {
    assert_int_equal(dio_material_alpha_mode(add_unlit(placed(0, 0, 2, 1), half(RED))), DIO_ALPHA_BLEND);
    add_unlit(placed(0, 0, 1, 1), half(GREEN));
    assert_int_equal(dio_material_alpha_mode(add_unlit(placed(0, 0, 0, 0.5F), BLUE)), DIO_ALPHA_OPAQUE);
    add_unlit(placed(0, 0, -1, 0.2F), half(WHITE)); // hidden
    render();
    assert_color(at(0, 0), 0.002, 0.5F, 0.25F, 0.25F, 1);
    assert_color(at(0.8F, 0), 0.002, 0.5F, 0.25F, 0, 0.75F);
}

static void instance_order_interleaves_surfaces(void **state) {
    dio_mat4 reds[] = {placed(0, 0, 3, 1), placed(0, 0, -2, 1)};
    reds[1].m[0] = -1;
    add_unlit(reds[0], half(RED));
    last_surface()->transforms = reds;
    last_surface()->transform_count = 2;
    add_unlit(placed(0, 0, 1, 1), half(GREEN));
    render();
    assert_color(at(0, 0), 0.002, 0.375F, 0.5F, 0, 0.875F); // the reds' mean depth is the farther
    stage.scene.transparency = DIO_TRANSPARENCY_INSTANCE;
    render();
    assert_color(at(0, 0), 0.002, 0.625F, 0.25F, 0, 0.875F);
    assert_int_equal(stage.stats.draw_count, 2);
}

static dio_material *add_glass(dio_mat4 world, dio_rgb tint) {
    dio_material *glass = add_matte(world, tint);
    glass->transmission = glass->specular = 1;
    glass->roughness = 0;
    return glass;
}

// Head on, a surface of index 1.5 reflects 4%.
static const double through_glass = 0.96;

static void glass_shows_the_opaque_surfaces_in_linear_light(void **state) {
    add_glass(placed(0, 0, 2, 1), (dio_rgb){1, 0.5F, 1});
    add_unlit(placed(-1, 0, 0, 1), (dio_rgba){8, 8, 0, 1});
    add_unlit(placed(0, 1, 1, 0.5F), half(BLUE));
    add_glass(placed(0, -1, 1, 0.5F), (dio_rgb){0, 0, 0});
    stage.scene.background = BLUE;
    stage.scene.exposure = 0.125F;
    render();
    const float heights[] = {0, 0.75F, -0.75F}; // neither the blended surface nor the other glass is captured
    for (size_t i = 0; i < 3; i++)
        assert_color(at(-0.25F, heights[i]), 0.01, (float)(through_glass), (float)(through_glass / 2), 0, 1);
    assert_color(at(0.75F, 0), 0.002, 0, 0, (float)(through_glass / 8), 1);
    assert_int_equal(stage.stats.draw_count, 4);

    stage.scene.transmission = false;
    render();
    assert_color(at(-0.25F, 0), 0.002, 0, 0, (float)(through_glass / 8), 1);
}

static void tinted_glass_on_a_transparent_background_is_exact_over_white(void **state) {
    add_glass(placed(0, 0, 0, 1), (dio_rgb){0.9F, 0.6F, 0.3F});
    render();
    dio_rgba glass = at(0, 0);
    float page = 1 - glass.a;
    assert_true(page > 0.2F && page < 0.4F);
    assert_color(((dio_rgba){glass.r + page, glass.g + page, glass.b + page, 1}), 0.01, (float)(0.9 * through_glass),
                 (float)(0.6 * through_glass), (float)(0.3 * through_glass), 1);
}

static void dispersion_shows_each_colour_from_its_own_place(void **state) {
    dio_mesh_data ramp = quad_data();
    ramp.colors = (dio_rgba[]){{0, 0, 0, 1}, WHITE, WHITE, {0, 0, 0, 1}};
    add_unlit(placed(0, 0, -2, 1), WHITE);
    last_surface()->mesh = stage_mesh(&ramp);
    dio_mat4 turned;
    assert_ok(dio_compose_matrix(&(dio_transform){{0, 0, 0}, dio_quat_from_euler((dio_vec3){0, PI / 4, 0}), {1, 1, 1}},
                                 &turned));
    dio_material *glass = add_glass(turned, (dio_rgb){1, 1, 1});
    glass->thickness = 1;
    render();
    assert_true(at(0, 0).r == at(0, 0).g && at(0, 0).g == at(0, 0).b);

    glass->dispersion = 20; // KHR_materials_dispersion: the indices are 1.5 -+ 0.5 * 0.025 * 20
    render();
    double tilt = PI / 4, behind[3]; // the ramp, where Snell's law puts each ray
    for (int i = 0; i < 3; i++) behind[i] = 1 + centre_of(0) - sin(tilt - asin(sin(tilt) / (1.25 + 0.25 * i)));
    assert_near(at(0, 0).r / at(0, 0).g, behind[0] / behind[1], 0.01);
    assert_near(at(0, 0).b / at(0, 0).g, behind[2] / behind[1], 0.01);
}

static void masks_and_glass_write_depth_and_blending_does_not(void **state) {
    stage.target = stage_target(DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_DEPTH32_FLOAT, 1);
    stage.scene.background = BLUE;
    add_unlit(placed(-0.6F, 0, 0, 0.2F), half(RED));
    add_unlit(placed(0, 0, 0, 0.2F), (dio_rgba){1, 0, 0, 0.6F})->alpha_mode = DIO_ALPHA_MASK;
    add_glass(placed(0.6F, 0, 0, 0.2F), (dio_rgb){1, 1, 1});
    render();
    assert_red(at(0, 0));
    assert_near(at(0.6F, 0).a, 1, 0);
    dio_target depths = stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1);
    dio_frame frame = begin_frame();
    dio_frame_blit(frame, dio_target_depth(stage.target), NULL, dio_target_color(depths, 0), NULL);
    assert_ok(dio_frame_submit(frame));
    read_stage(depths);
    assert_near(at(-0.6F, 0).r, 1, 0);
    assert_near(at(0, 0).r, 0.5, 1e-6); // half way between the planes
    assert_near(at(0.6F, 0).r, 0.5, 1e-6);
}

static void a_volume_absorbs_by_its_scaled_thickness(void **state) {
    dio_material *glass = add_glass(placed(0, 0, 0, 2), (dio_rgb){1, 1, 1});
    glass->thickness = 0.5F;
    glass->attenuation_color = (dio_rgb){1, 0.5F, 0.25F};
    glass->attenuation_distance = 0.5F;
    stage.scene.background = WHITE;
    render();
    assert_color(at(0, 0), 0.01, (float)(through_glass), (float)(through_glass / 4), (float)(through_glass / 16), 1);
}

static void crossing_quads_blend_in_their_true_order_on_each_side(void **state) {
    dio_mat4 rising = placed(0, 0, 0, 1), falling = rising;
    rising.m[2] = 1;
    falling.m[2] = -1;
    add_unlit(rising, half(RED));
    add_unlit(falling, half(GREEN));
    add_unlit(placed(0, 1, -2, 0.5F), half(BLUE));
    add_unlit(placed(0, -1, 0, 0.9F), WHITE);
    stage.scene.transparency = DIO_TRANSPARENCY_PIXEL;
    for (uint32_t layers = 1; layers <= 3; layers += 2) {
        if (layers == 3) use_perspective(22, DIO_DEPTH_REVERSED);
        stage.scene.transparency_layers = layers;
        render();
        assert_color(at(0.3F, 0.1F), 0.002, 0.5F, 0.25F, 0, 0.75F);
        assert_color(at(-0.3F, 0.1F), 0.002, 0.25F, 0.5F, 0, 0.75F);
        assert_color(at(-0.3F, 0.6F), 0.002, 0.25F, 0.5F, 0.125F, 0.875F);
        assert_color(at(0.3F, -0.6F), 0.002, 1, 0.5F, 0.5F, 1);
    }
}

static void a_yellow_pane_over_a_cyan_one_is_green(void **state) {
    add_glass(placed(0, 0, 1, 1), (dio_rgb){1, 1, 0});
    add_glass(placed(1, 0, 0, 1), (dio_rgb){0, 1, 1});
    stage.scene.background = WHITE;
    stage.scene.transparency = DIO_TRANSPARENCY_PIXEL;
    render();
    assert_color(at(0.5F, 0), 0.01, 0, (float)(through_glass * through_glass), 0, 1);
    assert_color(at(-0.5F, 0), 0.01, (float)through_glass, (float)through_glass, 0, 1);
}

// They are in one mesh and in no order, so only sorting at each pixel can get them right.
static void many_more_layers_than_are_peeled_blend_in_order(void **state) {
    enum { LAYERS = 12 };
    dio_vec3 positions[3 * LAYERS];
    dio_rgba colors[3 * LAYERS], expected = {0};
    for (size_t i = 0; i < LAYERS; i++) {
        float z = 0.25F * (float)i - 2, a = 0.2F;
        dio_rgba color = {(float)(i & 1), (float)i / (float)LAYERS, i < 3 ? 1.0F : 0.0F, a};
        size_t first = 3 * (i * 5 % LAYERS);
        positions[first] = (dio_vec3){-3, -2, z};
        positions[first + 1] = (dio_vec3){3, -2, z};
        positions[first + 2] = (dio_vec3){0, 3, z};
        colors[first] = colors[first + 1] = colors[first + 2] = color;
        expected = (dio_rgba){color.r * a + expected.r * (1 - a), color.g * a + expected.g * (1 - a),
                              color.b * a + expected.b * (1 - a), a + expected.a * (1 - a)};
    }
    dio_mesh_data data = dio_mesh_data_defaults();
    data.vertex_count = 3 * LAYERS;
    data.positions = positions;
    data.colors = colors;
    add_unlit(placed(0, 0, 0, 1), WHITE)->alpha_mode = DIO_ALPHA_BLEND;
    last_surface()->mesh = stage_mesh(&data);
    stage.scene.transparency = DIO_TRANSPARENCY_PIXEL;
    render();
    assert_color(at(0, 0), 0.01, expected.r, expected.g, expected.b, expected.a);
}

// Over a blue wall: half-clear red, then half of a green that adds, then a map whose texel is red light with no alpha.
static void added_and_premultiplied_light_keep_their_order(void **state) {
    add_unlit(placed(0, 0, 0, 1), BLUE);
    add_unlit(placed(0, 0, 3, 1), (dio_rgba){1, 0, 0, 0.5F});
    add_unlit(placed(0, 0, 2, 1), (dio_rgba){0, 1, 0, 0.5F})->blending = DIO_BLENDING_ADD;
    dio_material *flame = add_unlit(placed(0, 0, 1, 1), WHITE);
    flame->blending = DIO_BLENDING_PREMULTIPLIED;
    flame->maps[DIO_MAP_BASE_COLOR].image = stage_image(2, 1, (const uint8_t[]){255, 0, 0, 0, 0, 0, 0, 255});
    flame->maps[DIO_MAP_BASE_COLOR].mag_filter = DIO_FILTER_NEAREST;
    stage.scene.transparency_layers = 1;
    for (stage.scene.transparency = 0; stage.scene.transparency <= DIO_TRANSPARENCY_PIXEL; stage.scene.transparency++) {
        render();
        assert_color(at(-0.5F, 0), 0.003, 1, 0.25F, 0.5F, 1);
        assert_color(at(0.5F, 0), 0.003, 0.5F, 0.25F, 0, 1);
    }
}

static void added_light_is_dimmed_by_fog_and_shows_over_nothing(void **state) {
    add_unlit(placed(0, 0, 0, 1), (dio_rgba){0, 1, 0, 0.5F})->blending = DIO_BLENDING_ADD;
    stage.scene.fog_color = (dio_rgb){1, 0, 0}, stage.scene.fog_density = logf(2) / 5;
    render();
    assert_color(at(0, 0), 0.003, 0, 0.25F, 0, 0.25F);
    stage.scene.fog_density = 0, stage.scene.background = BLUE;
    stage.scene.method = test_gpu_info()->has_compute ? DIO_METHOD_TRACE : DIO_METHOD_FORWARD;
    render();
    assert_color(at(0, 0), 0.003, 0, 0.5F, 1, 1);
}

// The instances are in no order. Each is opaque, so the one that is drawn last shows.
static void two_thousand_sorted_instances_are_one_draw(void **state) {
    enum { COUNT = 2000, NEAREST = 1234 };
    static dio_mat4 worlds[COUNT];
    for (int i = 0; i < COUNT; i++) worlds[i] = placed(0, 0, (float)(i * 617 % COUNT) / (float)COUNT, 0.1F);
    worlds[NEAREST].m[14] = 2;
    dio_instances collection = {0};
    static dio_instance ids[COUNT];
    assert_ok(
        dio_instances_create(COUNT, DIO_INSTANCE_ATTRIBUTES({"tint", DIO_INSTANCE_FLOAT32X4, &RED}), &collection));
    assert_ok(dio_instances_add_many(collection, COUNT, NULL, 0, ids));
    assert_ok(dio_instances_set_worlds(collection, ids, COUNT, worlds, COUNT, 0));
    assert_ok(dio_instances_set(collection, ids[NEAREST], DIO_VALUES(DIO_FLOATS("tint", 0, 1, 0, 1))));
    add_unlit(placed(0, 0, 0, 1), WHITE)->alpha_mode = DIO_ALPHA_BLEND;
    stage.scene.transparency = DIO_TRANSPARENCY_INSTANCE;
    last_surface()->transforms = worlds, last_surface()->transform_count = COUNT;
    render();
    assert_int_equal(stage.stats.gpu_draw_count, 1);
    assert_color(at(0, 0), 0.002, 1, 1, 1, 1);
    last_surface()->transform_count = 0, last_surface()->instances = collection,
    last_surface()->color_attribute = "tint";
    render();
    assert_int_equal(stage.stats.gpu_draw_count, 1);
    assert_green(at(0, 0));
    dio_instances_destroy(collection);
}

STAGE_MAIN(STAGE_TEST(added_and_premultiplied_light_keep_their_order),
           STAGE_TEST(added_light_is_dimmed_by_fog_and_shows_over_nothing),
           STAGE_TEST(two_thousand_sorted_instances_are_one_draw),
           STAGE_TEST(many_more_layers_than_are_peeled_blend_in_order),
           STAGE_TEST(crossing_quads_blend_in_their_true_order_on_each_side),
           STAGE_TEST(a_yellow_pane_over_a_cyan_one_is_green), STAGE_TEST(blended_surfaces_go_last_and_far_to_near),
           STAGE_TEST(instance_order_interleaves_surfaces), STAGE_TEST(glass_shows_the_opaque_surfaces_in_linear_light),
           STAGE_TEST(tinted_glass_on_a_transparent_background_is_exact_over_white),
           STAGE_TEST(dispersion_shows_each_colour_from_its_own_place),
           STAGE_TEST(masks_and_glass_write_depth_and_blending_does_not),
           STAGE_TEST(a_volume_absorbs_by_its_scaled_thickness))
