// The vignette, against the cos^4 law.
#include "stage.h"

#define TOLERANCE 0.002 // of half floats near 1

static const dio_viewport whole = {0, 0, STAGE_SIZE, STAGE_SIZE};
static const dio_rgba orange = {1, 0.5F, 0.25F, 1};

// The film is as far behind the lens as makes the squared tangent at its corners equal to the setting.
static float falloff(dio_viewport box, uint32_t x, uint32_t y) {
    double radius = hypot(x + 0.5 - box.width / 2.0, y + 0.5 - box.height / 2.0);
    double corner = hypot(box.width, box.height) / 2;
    return (float)pow(cos(atan(sqrt((double)stage.scene.vignette) * radius / corner)), 4);
}

// `light` is premultiplied, and would fill the box if there were no vignette.
static void assert_falls_off(dio_viewport box, dio_rgba light) {
    for (uint32_t y = 0; y < box.height; y++) {
        for (uint32_t x = 0; x < box.width; x++) {
            float share = falloff(box, x, y);
            dio_rgba pixel = stage.pixels[(box.y + y) * STAGE_SIZE + box.x + x];
            assert_color(pixel, TOLERANCE, light.r * share, light.g * share, light.b * share, light.a);
        }
    }
}

static void is_off_by_default(void **state) {
    add_unlit(placed(0, 0, 0, 2), RED);
    render();
    assert_red(at(0.99F, 0.99F));
}

static void follows_the_law_with_every_method(void **state) {
    add_unlit(placed(0, 0, 0, 2), orange);
    dio_method last = test_gpu_info()->has_compute ? DIO_METHOD_TRACE : DIO_METHOD_DEFERRED;
    for (dio_method method = DIO_METHOD_FORWARD; method <= last; method++) {
        stage.scene.method = method;
        for (int quarters = 1; quarters <= 4; quarters += 3) {
            stage.scene.vignette = (float)quarters / 4;
            render();
            assert_falls_off(whole, orange);
        }
    }
}

static void darkens_a_background_and_keeps_its_alpha(void **state) {
    stage.scene.background = (dio_rgba){1, 0.5F, 0.25F, 0.5F};
    stage.scene.vignette = 1;
    render();
    assert_falls_off(whole, (dio_rgba){0.5F, 0.25F, 0.125F, 0.5F});
}

static void leaves_an_exact_background_alone(void **state) {
    stage.scene.backdrop = DIO_BACKDROP_EXACT_COLOR;
    stage.scene.background = GREEN;
    stage.scene.vignette = 1;
    render();
    assert_green(at(0.99F, 0.99F));
}

static void is_round_about_the_centre_of_a_wide_viewport(void **state) {
    stage.scene.background = orange;
    stage.scene.vignette = 1;
    dio_render_view view = dio_render_view_defaults();
    view.camera = &stage.camera;
    view.target = stage.target;
    view.viewport = (dio_viewport){3, 17, 28, 11};
    dio_frame frame = begin_frame();
    assert_ok(dio_renderer_render_views(stage.renderer, frame, &stage.scene, &view, 1, 0, NULL));
    assert_ok(dio_frame_submit(frame));
    read_stage(stage.target);
    assert_falls_off(view.viewport, orange);
}

// Bloom leaves an even picture as it is, but would blur a falloff that came before it.
static void comes_after_bloom(void **state) {
    stage.scene.background = orange;
    stage.scene.bloom = stage.scene.vignette = 1;
    render();
    assert_falls_off(whole, orange);
}

// The sRGB curve is that of IEC 61966-2-1.
static void darkens_linear_light(void **state) {
    stage.scene.background = WHITE;
    stage.scene.encoding = DIO_ENCODING_SRGB;
    stage.scene.vignette = 1;
    render();
    assert_near(stage.pixels[0].g, 1.055 * pow(falloff(whole, 0, 0), 1 / 2.4) - 0.055, TOLERANCE);
}

static void leaves_debug_views_alone(void **state) {
    add_matte(placed(0, 0, 0, 2), (dio_rgb){1, 1, 1});
    stage.scene.view = DIO_VIEW_DEBUG_NORMALS;
    stage.scene.vignette = 1;
    render();
    assert_color(at(0.99F, 0.99F), TOLERANCE, 0.5F, 0.5F, 1, 1); // (normal + 1) / 2
}

static void refuses_a_setting_out_of_range(void **state) {
    const float settings[] = {-0.01F, 1.01F, NAN, INFINITY};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        stage.scene.vignette = settings[i];
        assert_fails(try_render(), DIO_RENDER_VALUE, "scene.vignette");
    }
}

STAGE_MAIN(STAGE_TEST(is_off_by_default), STAGE_TEST(follows_the_law_with_every_method),
           STAGE_TEST(darkens_a_background_and_keeps_its_alpha), STAGE_TEST(leaves_an_exact_background_alone),
           STAGE_TEST(is_round_about_the_centre_of_a_wide_viewport), STAGE_TEST(comes_after_bloom),
           STAGE_TEST(darkens_linear_light), STAGE_TEST(leaves_debug_views_alone),
           STAGE_TEST(refuses_a_setting_out_of_range))
