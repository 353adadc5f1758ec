// What reaches the caller's target: colour by format, depth, backdrops and anti-aliasing.
#include "stage.h"

#include <diorama/pbr_model.h>

#include <string.h>

static double srgb_of(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

static double grey_in(dio_format format) {
    stage.target = stage_target(format, DIO_FORMAT_NONE, 1);
    render();
    assert_near(at(0.9F, 0).r, at(0, 0).r, 0); // the background is treated as a surface is
    return at(0, 0).r;
}

static void the_targets_format_chooses_tone_map_and_encoding(void **state) {
    stage.scene.background = (dio_rgba){0.25F, 0.25F, 0.25F, 1};
    add_matte(placed(0, 0, 0, 0.5F), (dio_rgb){0})->emissive = (dio_rgb){0.25F, 0.25F, 0.25F};
    stage.scene.exposure = 2;
    double neutral = 0.5 - 0.04; // Khronos PBR Neutral only lowers a colour this dark
    assert_near(grey_in(DIO_FORMAT_RGBA16_FLOAT), 0.5, 0);
    assert_near(grey_in(DIO_FORMAT_RGBA8_UNORM), srgb_of(neutral), 0.003);
    assert_near(grey_in(DIO_FORMAT_RGBA8_SRGB), srgb_of(neutral), 0.003);
    stage.scene.tone_map = DIO_TONE_MAP_REINHARD;
    stage.scene.encoding = DIO_ENCODING_GAMMA_2_2;
    assert_near(grey_in(DIO_FORMAT_RGBA8_UNORM), pow(0.5 / 1.5, 1 / 2.2), 0.003);

    stage.scene.backdrop = DIO_BACKDROP_EXACT_COLOR;
    render();
    assert_near(at(0.9F, 0).r, pow(0.25, 1 / 2.2), 0.003);
}

static void a_black_background_replaces_the_last_picture_and_keeps_its_alpha(void **state) {
    add_unlit(placed(0, 0, 0, 0.5F), RED);
    stage.target = stage_target(DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE, 1);
    for (dio_tone_map curve = DIO_TONE_MAP_NONE; curve <= DIO_TONE_MAP_AGX; curve++) {
        stage.scene.tone_map = curve;
        stage.scene.background = WHITE;
        render();
        assert_true(at(0.9F, 0).r > 0.5F);
        stage.scene.background = (dio_rgba){0, 0, 0, 0.4F};
        render();
        assert_color(at(0.9F, 0), 0.002, 0, 0, 0, 0.4F);
    }
}

static float depth_at_centre(void) {
    dio_rgba depths[STAGE_SIZE * STAGE_SIZE];
    dio_frame frame;
    dio_target copy = stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1);
    assert_ok(dio_frame_begin(stage.gpu, &frame));
    dio_frame_blit(frame, dio_target_depth(stage.target), NULL, dio_target_color(copy, 0), NULL);
    assert_ok(dio_frame_submit(frame));
    assert_ok(dio_texture_read_colors(dio_target_color(copy, 0), NULL, depths, STAGE_SIZE * STAGE_SIZE));
    return depths[STAGE_SIZE / 2 * STAGE_SIZE + STAGE_SIZE / 2].r;
}

static void depth_is_written_in_every_range_and_with_anti_aliasing(void **state) {
    stage.target = stage_target(DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_DEPTH32_FLOAT, 1);
    add_unlit(placed(0, 0, 3.5F, 1), RED); // so near that an unconverted OpenGL projection would clip it
    add_unlit(placed(0, 0, 0, 1), GREEN);
    double depth = 9.0 / 8 * (1 - 1 / 1.5);
    for (dio_depth_range range = DIO_DEPTH_ZERO_TO_ONE; range <= DIO_DEPTH_REVERSED; range++) {
        use_perspective(45, range);
        stage.scene.msaa = range == DIO_DEPTH_MINUS_ONE_TO_ONE;
        stage.scene.samples = range == DIO_DEPTH_REVERSED ? 3 : 1;
        render();
        assert_red(at(0, 0));
        assert_near(depth_at_centre(), range == DIO_DEPTH_REVERSED ? 1 - depth : depth, 1e-5);
    }
}

// Green over the left half, at the depth of z = 0.
static dio_draw callers_wall(void) {
    dio_shader shader;
    dio_draw draw;
    assert_ok(dio_shader_create(stage.gpu,
                                "@vertex fn vs_main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {\n"
                                "    return vec4f(select(0.0, -9.0, i == 2u), f32(i % 2u) * 18.0 - 9.0, 0.5, 1.0); }\n"
                                "@fragment fn fs_main() -> @location(0) vec4f { return vec4f(0.0, 1.0, 0.0, 1.0); }",
                                NULL, &shader));
    assert_ok(dio_draw_create(shader, (dio_geometry){0}, NULL, &draw));
    dio_shader_destroy(shader);
    return draw;
}

static void the_scene_mixes_with_the_callers_draws_before_and_after(void **state) {
    dio_draw wall = callers_wall();
    stage.target = stage_target(DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_DEPTH24_PLUS, 1);
    add_unlit(placed(0, 0.7F, 1, 0.25F), RED);
    add_unlit(placed(0, 0, -1, 0.25F), RED);
    add_unlit(placed(0, -0.7F, 1, 0.25F), (dio_rgba){1, 0, 0, 0.5F});
    stage.scene.backdrop = DIO_BACKDROP_TARGET;
    for (int wall_first = 0; wall_first < 2; wall_first++) {
        dio_frame frame;
        dio_pass_options keep = dio_pass_defaults();
        keep.color_load = keep.depth_load = DIO_LOAD_KEEP;
        assert_ok(dio_frame_begin(stage.gpu, &frame));
        dio_frame_begin_clear_pass(frame, stage.target, BLUE);
        if (wall_first) dio_frame_draw(frame, wall, 1);
        dio_renderer_render(stage.renderer, frame, stage.target, &stage.scene, NULL);
        dio_frame_begin_pass(frame, stage.target, &keep);
        if (!wall_first) dio_frame_draw(frame, wall, 1);
        assert_ok(dio_frame_submit(frame));
        read_stage(stage.target);
        assert_red(at(-0.1F, 0.7F));
        assert_green(at(-0.1F, 0));
        assert_red(at(0.1F, 0));
        assert_blue(at(0.8F, 0));
        assert_color(at(0.1F, -0.7F), 0.002, 0.5F, 0, 0.5F, 1);
    }
    assert_color(at(-0.1F, -0.7F), 0.002, 0.5F, 0.5F, 0, 1);
    dio_draw_destroy(wall);
}

static void edges_are_smooth_and_have_no_dark_rim(void **state) {
    float pixel = 2.0F / STAGE_SIZE;
    add_unlit(placed(-1 + 0.75F * pixel, -1 + 0.25F * pixel, 0, 1), (dio_rgba){1, 0.5F, 0, 1});
    stage.scene.straight_alpha = true;
    stage.scene.msaa = true;
    render();
    assert_color(at(0, -0.5F), 0.01, 1, 0.5F, 0, 0.75F);
    stage.scene.msaa = false;
    stage.scene.samples = 32;
    render();
    double tolerance = 0.035; // one sample
#ifdef __EMSCRIPTEN__
    tolerance += 1.0 / 32; // Chromium's software driver rounds vertices to a sixteenth of a pixel
#endif
    assert_color(at(0, -0.5F), tolerance, 1, 0.5F, 0, 0.75F);
    assert_color(at(-0.5F, 0), tolerance, 1, 0.5F, 0, 0.25F);
    stage.scene.straight_alpha = false;
    render();
    assert_near(at(0, -0.5F).r, at(0, -0.5F).a, 0.002);
}

static void debug_depth_spans_the_scene_and_lines_are_hidden_by_it(void **state) {
    add_unlit(placed(-0.6F, 0, 2, 0.2F), RED);
    add_unlit(placed(0, 0, 1, 0.2F), RED);
    add_unlit(placed(0.6F, 0, -2, 0.2F), RED);
    stage.scene.lines = &(dio_line){{-1, centre_of(0.1F), 0}, {1, centre_of(0.1F), 0}, GREEN};
    stage.scene.line_count = 1;
    stage.scene.view = DIO_VIEW_DEBUG_DEPTH;
    stage.scene.exposure = 5;
    render();
    assert_color(at(-0.6F, 0.1F), 0.002, 1, 1, 1, 1);
    assert_color(at(0, 0.1F), 0.002, 0.75F, 0.75F, 0.75F, 1);
    assert_color(at(0.6F, -0.1F), 0.002, 0, 0, 0, 1);
    assert_green(at(0.6F, 0.1F));
}

static dio_texture make_output(dio_format format) {
    return dio_target_color(stage_target(format, DIO_FORMAT_NONE, 1), 0);
}

static dio_rgba output_at(dio_output_kind kind, float x, float y) {
    memcpy(stage.pixels, read_layer(stage.scene.outputs[kind], 0, 0), sizeof stage.pixels);
    return at(x, y);
}

static void outputs_are_exact_with_and_without_anti_aliasing(void **state) {
    use_perspective(60, DIO_DEPTH_ZERO_TO_ONE);
    add_unlit(placed(-2, 0, 2.5F, 2.07F), (dio_rgba){0.25F, 0.5F, 1, 1}); // its edge lies within a pixel
    add_unlit(placed(0, 0, 3, 1), (dio_rgba){1, 0, 0, 0.25F});
    for (dio_output_kind kind = 0; kind < DIO_OUTPUT_ID; kind++)
        stage.scene.outputs[kind] = make_output(DIO_FORMAT_RGBA32_FLOAT);
    for (int way = 0; way < 4; way++) {
        stage.scene.msaa = way == 1;
        stage.scene.samples = way == 2 ? 4 : 1;
        if (way == 3) stage.target = (dio_target){0};
        assert_ok(try_render());
        assert_near(output_at(DIO_OUTPUT_DEPTH, -0.9F, 0.9F).r, 2.5, 1e-5);
        assert_near(at(0, 0).r, 2.5, 1e-5);
        assert_empty(at(0.1F, 0));
        assert_color(output_at(DIO_OUTPUT_NORMAL, 0, 0), 1e-5, 0, 0, 1, 1);
        assert_color(output_at(DIO_OUTPUT_ALBEDO, 0, 0), 0, 0.25F, 0.5F, 1, 1);
    }
    stage.scene.outputs[DIO_OUTPUT_ID] = stage.scene.outputs[DIO_OUTPUT_DEPTH];
    assert_fails(try_render(), DIO_RENDER_VALUE, "scene.outputs[3]");
}

static dio_pick finish_pick(dio_readback readback) {
    dio_pick pick = {0};
    for (bool is_ready = false; !is_ready;) assert_ok(dio_pick_poll(readback, &is_ready, &pick));
    dio_readback_destroy(readback);
    return pick;
}

static void a_pick_gives_the_ids_of_its_own_render(void **state) {
    dio_instances collection;
    dio_instance ids[2];
    dio_mat4 worlds[] = {placed(-0.5F, 0.5F, 0, 0.3F), placed(0.5F, 0.5F, 0, 0.3F)};
    assert_ok(dio_instances_create(2, DIO_INSTANCE_ATTRIBUTES({"entity", DIO_INSTANCE_UINT32, NULL}), &collection));
    assert_ok(dio_instances_add_many(collection, 2, DIO_VALUES(DIO_UINTS("entity", 70, 4000000001U)), ids));
    assert_ok(dio_instances_set_worlds(collection, ids, 2, worlds, 2, 0));
    add_unlit(placed(-0.5F, -0.5F, 0, 0.3F), RED);
    last_surface()->id = 0xfedcba9876543210U;
    add_unlit(worlds[0], RED);
    last_surface()->transform_count = 0;
    last_surface()->instances = collection;
    last_surface()->id_attribute = "entity";
    dio_texture output = stage.scene.outputs[DIO_OUTPUT_ID] = make_output(DIO_FORMAT_RGBA32_UINT);
    render();
    dio_readback readbacks[3];
    assert_ok(dio_pick_begin(output, 24, 8, &readbacks[0]));
    assert_ok(dio_pick_begin(output, 8, 24, &readbacks[1]));
    assert_ok(dio_pick_begin(output, 24, 24, &readbacks[2]));
    assert_ok(dio_instances_remove(collection, ids[1]));
    render();
    const dio_pick expected[] = {{0, 4000000001U, 2}, {0xfedcba9876543210U, 0, 1}, {0, 0, 0}};
    for (size_t i = 0; i < 3; i++) {
        dio_pick pick = finish_pick(readbacks[i]);
        assert_memory_equal(&pick, &expected[i], sizeof pick);
    }
    last_surface()->id_attribute = "absent";
    assert_fails(try_render(), DIO_RENDER_VALUE, "surfaces[1].id_attribute");
    dio_instances_destroy(collection);
}

static void bloom_spreads_light_and_keeps_its_sum(void **state) {
    add_unlit(placed(0, 0, 0, 0.125F), (dio_rgba){64, 0, 0, 1}); // 16 pixels
    stage.scene.bloom = 0.25F;
    render();
    double sum = 0;
    for (size_t i = 0; i < STAGE_SIZE * STAGE_SIZE; i++) sum += stage.pixels[i].r;
    assert_near(sum, 16 * 64, 8);
    assert_true(at(0, 0).r > 48 && at(0, 0).r < 60 && at(0.3F, 0).r > 0.1F);
}

static void models_draw_among_the_callers_own_draws(void **state) {
    dio_draw wall = callers_wall();
    dio_target target = stage_target(DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_DEPTH24_PLUS, 1);
    add_light(DIO_LIGHT_DIRECTIONAL, PI / 2);
    stage.scene.tone_map = DIO_TONE_MAP_NONE;
    dio_pbr_material materials[2];
    dio_pbr_model models[2];
    dio_frame frame = begin_frame();
    for (size_t i = 0; i < 2; i++) { // the second map makes the first one's array grow
        dio_material *material = add_matte(placed(0, i ? 0.5F : -0.5F, i ? 1 : -1, 0.3F), (dio_rgb){1, 1, 1});
        material->maps[DIO_MAP_BASE_COLOR].image = stage_image(1, 1, (uint8_t[]){i ? 255 : 0, 0, i ? 0 : 255, 255});
        assert_ok(dio_pbr_material_create(material, &materials[i]));
        assert_ok(dio_pbr_model_create(stage.renderer, stage.quad, materials[i], &models[i]));
        assert_ok(dio_pbr_model_prepare(models[i], frame, target, &stage.scene, last_surface()));
    }
    dio_frame_begin_clear_pass(frame, target, WHITE);
    dio_pbr_model_draw(models[0], frame);
    dio_frame_draw(frame, wall, 1);
    dio_pbr_model_draw(models[1], frame);
    assert_ok(dio_frame_submit(frame));
    read_stage(target);
    assert_color(at(-0.1F, 0.5F), 0.004, (float)srgb_of(0.5), 0, 0, 1);
    assert_color(at(0.1F, -0.5F), 0.004, 0, 0, (float)srgb_of(0.5), 1);
    assert_green(at(-0.1F, -0.5F));

    frame = begin_frame();
    assert_fails(dio_pbr_model_draw(models[0], frame), DIO_STATE, "not prepared");
    // The frame's first error stands, in the status as in the message.
    assert_fails(dio_pbr_model_draw((dio_pbr_model){0}, frame), DIO_STATE, "not prepared");
    assert_fails(dio_renderer_render((dio_renderer){0}, frame, target, &stage.scene, NULL), DIO_STATE, "not prepared");
    dio_frame_cancel(frame);
    dio_pbr_features features;
    assert_ok(dio_pbr_features_of(stage.quad, stage.materials, &features));
    assert_true(features.maps == 1 << DIO_MAP_BASE_COLOR && features.has_uv0 && !features.has_tangents);
    for (size_t i = 0; i < 2; i++) {
        dio_pbr_material_destroy(materials[i]);
        dio_pbr_model_destroy(models[i]);
    }
    dio_draw_destroy(wall);
}

STAGE_MAIN(STAGE_TEST(models_draw_among_the_callers_own_draws),
           STAGE_TEST(outputs_are_exact_with_and_without_anti_aliasing),
           STAGE_TEST(a_pick_gives_the_ids_of_its_own_render), STAGE_TEST(bloom_spreads_light_and_keeps_its_sum),
           STAGE_TEST(the_targets_format_chooses_tone_map_and_encoding),
           STAGE_TEST(a_black_background_replaces_the_last_picture_and_keeps_its_alpha),
           STAGE_TEST(depth_is_written_in_every_range_and_with_anti_aliasing),
           STAGE_TEST(the_scene_mixes_with_the_callers_draws_before_and_after),
           STAGE_TEST(edges_are_smooth_and_have_no_dark_rim),
           STAGE_TEST(debug_depth_spans_the_scene_and_lines_are_hidden_by_it))
