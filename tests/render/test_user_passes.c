// The application's own draws among the renderer's passes.
#include "stage.h"

#include <stdio.h>

#define IMPORTS                                                                                    \
    "import { passView, positionAt, sceneColor, sceneDepth, sceneNormals, sceneVelocity, toClip }" \
    " from \"diorama/render/pass\";\n"

static dio_user_pass passes[3];
static dio_draw draws[3];

static dio_status draw_once(const dio_pass_input *input, void *user) {
    return dio_user_pass_draw(input, *(dio_draw *)user, 1);
}

static dio_shader compile(const char *source) {
    dio_shader shader;
    dio_shader_options options = dio_shader_defaults();
    options.imported_bindings = true;
    assert_ok(dio_shader_create(stage.gpu, source, &options, &shader));
    return shader;
}

static dio_draw *add_pass(dio_pass_point point, uint32_t needs) {
    size_t i = stage.scene.pass_count++;
    passes[i] = dio_user_pass_defaults();
    passes[i].point = point;
    passes[i].needs = needs;
    passes[i].encode = draw_once;
    passes[i].user = &draws[i];
    stage.scene.passes = passes;
    return &draws[i];
}

// A pass that writes this WGSL expression at every pixel.
static void add_effect(dio_pass_point point, uint32_t needs, const char *expression) {
    char source[600];
    (void)snprintf(source, sizeof source,
                   IMPORTS "@fragment fn fs_main(@builtin(position) at: vec4f) -> @location(0) vec4f {"
                           "let pixel = vec2i(at.xy); return %s; }",
                   expression);
    assert_ok(dio_effect_create(compile(source), NULL, add_pass(point, needs)));
}

// A green triangle at z = 0 that covers the view, and is tested against the scene's depth.
static void add_green_wall(dio_pass_point point) {
    static const char source[] =
        IMPORTS "@vertex fn vs_main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {"
                "    return toClip(vec3f(f32(i & 1u) * 8.0 - 2.0, f32(i >> 1u) * 8.0 - 2.0, 0.0)); }"
                "@fragment fn fs_main() -> @location(0) vec4f { return vec4f(0.0, passView.lightScale, 0.0, 1.0); }";
    assert_ok(dio_draw_create(compile(source), (dio_geometry){0}, NULL, add_pass(point, 0)));
}

static void add_glow(dio_mat4 world, dio_rgb color) {
    add_matte(world, (dio_rgb){0})->emissive = color;
}

static void a_draw_after_opaque_is_hidden_by_them_and_seen_through_blended(void **state) {
    add_glow(placed(-0.5F, 0, 1, 0.2F), (dio_rgb){1, 0, 0});
    add_glow(placed(0, 0, -1, 0.2F), (dio_rgb){1, 0, 0});
    add_unlit(placed(0.5F, 0, 1, 0.2F), (dio_rgba){0, 0, 1, 0.5F})->alpha_mode = DIO_ALPHA_BLEND;
    add_green_wall(DIO_PASS_AFTER_OPAQUE);
    for (int way = 0; way < 4; way++) {
        stage.scene.method = way == 1 ? DIO_METHOD_DEFERRED : DIO_METHOD_FORWARD;
        stage.scene.msaa = way == 2;
        stage.scene.samples = way == 3 ? 3 : 1;
        render();
        assert_red(at(-0.5F, 0));
        assert_green(at(0, 0));
        assert_color(at(0.5F, 0), 0.002, 0, 0.5, 0.5, 1);
    }
    if (testing_on_gl()) return;
    stage.scene.method = DIO_METHOD_TRACE;
    render();
    assert_red(at(-0.5F, 0));
    assert_green(at(0, 0));
}

static void passes_run_by_point_and_then_in_order(void **state) {
    add_glow(placed(0, 0, 0, 0.5F), (dio_rgb){1, 1, 1});
    stage.scene.background = BLUE;
    stage.scene.exposure = 0.5F;
    add_effect(DIO_PASS_BEFORE_TONE_MAP, DIO_NEEDS_COLOR, "textureLoad(sceneColor, pixel, 0) * vec4f(3, 3, 3, 1)");
    add_effect(DIO_PASS_BEFORE_TONE_MAP, DIO_NEEDS_COLOR, "textureLoad(sceneColor, pixel, 0) + vec4f(1, 0, 0, 0)");
    add_effect(DIO_PASS_AFTER_TRANSPARENT, DIO_NEEDS_COLOR, "textureLoad(sceneColor, pixel, 0) * vec4f(1, 0, 2, 1)");
    render();
    assert_color(at(0, 0), 0.002, (1 * 3 + 1) / 2.0, 0, 2 * 3 / 2.0, 1);
    assert_color(at(0.9F, 0), 0.002, 1 / 2.0, 0, 3 / 2.0, 1); // the backdrop came after the third
}

static void depth_gives_the_surfaces_position(void **state) {
    add_glow(placed(0, 0, 1.5F, 3), (dio_rgb){0});
    add_effect(DIO_PASS_BEFORE_TONE_MAP, DIO_NEEDS_DEPTH,
               "vec4f(positionAt(at.xy, textureLoad(sceneDepth, pixel, 0).r), 1.0)");
    for (int way = 0; way < 3; way++) {
        stage.scene.msaa = way == 1;
        use_perspective(60, way == 2 ? DIO_DEPTH_REVERSED : DIO_DEPTH_ZERO_TO_ONE);
        render();
        float reach = 3.5F * tanf(PI / 6);
        assert_color(at(0.5F, 0.25F), 0.004, centre_of(0.5F) * reach, centre_of(0.25F) * reach, 1.5, 1);
    }
}

static void normals_and_velocity_are_those_of_the_surfaces(void **state) {
    add_matte(placed(0, 0, 0, 0.5F), (dio_rgb){1, 1, 1})->roughness = 0.25F;
    add_effect(DIO_PASS_AFTER_TRANSPARENT, DIO_NEEDS_NORMALS | DIO_NEEDS_VELOCITY,
               "vec4f(textureLoad(sceneNormals, pixel, 0).zw, textureLoad(sceneVelocity, pixel, 0).x, 1.0)");
    render();
    stage.worlds[0].m[12] = 0.25F;
    render();
    assert_color(at(0.2F, 0), 0.003, 1, 0.25, 0.25 / 2, 1);
    assert_color(at(-0.9F, 0), 0, 0, 0, 0, 1);
}

static void light_scale_makes_any_exposure_alike(void **state) {
    add_green_wall(DIO_PASS_AFTER_OPAQUE);
    stage.target = stage_target(DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_NONE, 1);
    stage.scene.exposure = 1024;
    render();
    assert_color(at(0, 0), 0, 0, 1024, 0, 1);
}

// Forward, deferred, with temporal anti-aliasing, with many samples, and with MSAA where its depth can be read.
static bool choose_way(int way) {
    stage.scene.method = way == 1 ? DIO_METHOD_DEFERRED : DIO_METHOD_FORWARD;
    stage.scene.temporal_antialiasing = way == 2;
    stage.scene.samples = way == 3 ? 3 : 1;
    stage.scene.msaa = way == 4;
    return way < (testing_on_gl() ? 4 : 5);
}

// The tone map whitens bright green, which it would not do to an unlit surface.
static void a_hidden_unlit_surface_does_not_show_through_a_draw(void **state) {
    add_unlit(placed(-0.5F, 0, -1, 0.3F), RED);
    add_unlit(placed(0, 0.6F, 1, 0.2F), BLUE);
    add_green_wall(DIO_PASS_AFTER_OPAQUE);
    stage.target = stage_target(DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE, 1);
    stage.scene.exposure = 4;
    for (int way = 0; choose_way(way); way++) {
        render();
        dio_rgba elsewhere = at(0.5F, 0);
        assert_true(elsewhere.r > 0.1F);
        assert_color(at(-0.5F, 0), 0.004, elsewhere.r, elsewhere.g, elsewhere.b, 1);
        assert_blue(at(0, 0.6F));
    }
}

// The camera sees from z = 4 to z = -4.
static void the_target_gets_the_depth_of_a_draw(void **state) {
    add_glow(placed(-0.5F, 0, 2, 0.3F), (dio_rgb){1, 0, 0});
    add_green_wall(DIO_PASS_AFTER_TRANSPARENT);
    stage.target = stage_target(DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_DEPTH32_FLOAT, 1);
    dio_shader shader = make_shader("@group(0) @binding(0) var depth: texture_2d<f32>;"
                                    "@fragment fn fs_main(@builtin(position) at: vec4f) -> @location(0) vec4f {"
                                    "    return vec4f(textureLoad(depth, vec2i(at.xy), 0).r, 0.0, 0.0, 1.0); }");
    dio_target depths = stage_target(DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE, 1);
    dio_draw show_depth;
    assert_ok(dio_effect_create(shader, NULL, &show_depth));
    assert_ok(dio_draw_set(show_depth, DIO_VALUES(DIO_RESOURCE("depth", dio_target_depth(stage.target)))));
    for (int way = 0; choose_way(way); way++) {
        render();
        dio_frame frame = begin_frame();
        dio_frame_begin_pass(frame, depths, NULL);
        dio_frame_draw(frame, show_depth, 1);
        assert_ok(dio_frame_submit(frame));
        read_stage(depths);
        assert_color(at(-0.5F, 0), 1e-5, 0.25, 0, 0, 1);
        assert_color(at(0.5F, 0), 1e-5, 0.5, 0, 0, 1);
    }
}

static dio_status render_inside(const dio_pass_input *input, void *user) {
    return dio_renderer_render(stage.renderer, input->frame, stage.target, &stage.scene, NULL);
}

static void a_failure_ends_the_render_and_no_later_one(void **state) {
    add_glow(placed(0, 0, 0, 0.5F), (dio_rgb){1, 0, 0});
    add_effect(DIO_PASS_AFTER_OPAQUE, 0, "textureLoad(sceneColor, pixel, 0)");
    assert_int_not_equal(try_render(), DIO_OK); // it did not say that it needs the colour
    passes[0].encode = render_inside;
    assert_fails(try_render(), DIO_STATE, "renderer");
    passes[0].encode = NULL;
    assert_fails(try_render(), DIO_RENDER_VALUE, "passes[0].encode");
    stage.scene.pass_count = 0;
    render();
    assert_red(at(0, 0));
}

STAGE_MAIN(STAGE_TEST(a_draw_after_opaque_is_hidden_by_them_and_seen_through_blended),
           STAGE_TEST(passes_run_by_point_and_then_in_order), STAGE_TEST(depth_gives_the_surfaces_position),
           STAGE_TEST(normals_and_velocity_are_those_of_the_surfaces), STAGE_TEST(light_scale_makes_any_exposure_alike),
           STAGE_TEST(a_hidden_unlit_surface_does_not_show_through_a_draw),
           STAGE_TEST(the_target_gets_the_depth_of_a_draw), STAGE_TEST(a_failure_ends_the_render_and_no_later_one))
