// From light to pixels: the range of brightness, unlit colours, bright edges, and fog.
#include "stage.h"

#include <string.h>

static dio_method last_method(void) {
    return testing_on_gl() ? DIO_METHOD_DEFERRED : DIO_METHOD_TRACE;
}

static void use_eight_bits(void) {
    stage.target = stage_target(DIO_FORMAT_RGBA8_UNORM, DIO_FORMAT_NONE, 1);
}

static void assert_picture_is(const dio_rgba *expected) {
    for (size_t i = 0; i < sizeof stage.pixels / sizeof *stage.pixels; i++) {
        assert_color(stage.pixels[i], 1.01 / 255, expected[i].r, expected[i].g, expected[i].b, 1);
    }
}

static dio_environment environment_of(dio_image panorama) {
    dio_environment_generator generator;
    dio_environment sky = dio_environment_defaults();
    dio_environment_options options = dio_environment_options_defaults();
    options.size = options.brdf_size = 16;
    assert_ok(dio_environment_generator_create(stage.gpu, &generator));
    assert_ok(dio_environment_from_image(generator, panorama, &options, &sky));
    dio_environment_generator_destroy(generator);
    return sky;
}

static void render_with_light_times(float k) {
    stage.lights[0].intensity = 2 * k;
    stage.lights[1].intensity = 0.5F * k;
    stage.lights[2].intensity = 0.1F * k;
    stage.materials[1].emissive = (dio_rgb){0, 0.2F * k, 0};
    stage.scene.background = (dio_rgba){0.1F * k, 0.2F * k, 0.3F * k, 1};
    stage.scene.fog_color = (dio_rgb){0.5F * k, 0, 0};
    stage.scene.exposure = 1 / k;
    render();
}

static void light_times_k_at_exposure_one_over_k_is_one_picture(void **state) {
    add_matte(placed(0, 0, 0, 0.8F), (dio_rgb){0.8F, 0.5F, 0.2F});
    add_matte(placed(-0.4F, 0, 1, 0.3F), (dio_rgb){0.3F, 0.3F, 0.3F})->specular = 1;
    add_matte(placed(0.4F, 0, 1, 0.3F), (dio_rgb){1, 1, 1})->transmission = 1;
    add_light(DIO_LIGHT_DIRECTIONAL, 0);
    add_light(DIO_LIGHT_POINT, 0)->position = (dio_vec3){0, 0, 2};
    add_light(DIO_LIGHT_AMBIENT, 0);
    stage.scene.fog_density = 0.02F;
    stage.scene.bloom = 0.1F;
    use_eight_bits();
    for (dio_method method = DIO_METHOD_FORWARD; method <= last_method(); method++) {
        dio_rgba expected[STAGE_SIZE * STAGE_SIZE];
        stage.scene.method = method;
        render_with_light_times(1);
        memcpy(expected, stage.pixels, sizeof expected);
        const float factors[] = {1e-9F, 1e-4F, 683, 1e9F};
        for (size_t k = 0; k < 4; k++) {
            render_with_light_times(factors[k]);
            assert_picture_is(expected);
        }
    }
}

// A dim sky with a small sun.
static void render_under_sky_times(float k) {
    static dio_rgba texels[16][32];
    for (size_t i = 0; i < sizeof texels / sizeof **texels; i++)
        texels[i / 32][i % 32] = (dio_rgba){0.1F * k, 0.2F * k, 0.4F * k, 1};
    texels[6][0] = (dio_rgba){60 * k, 50 * k, 40 * k, 1};
    dio_image panorama;
    assert_ok(dio_image_create(&(dio_pixels){32, 16, DIO_PIXEL_FLOAT32, texels}, &panorama));
    dio_environment sky = environment_of(panorama);
    dio_image_destroy(panorama);
    stage.scene.environment = &sky;
    stage.scene.exposure = 1 / k;
    render();
    dio_environment_destroy(&sky);
    stage.scene.environment = NULL;
}

static void so_is_a_panorama_times_k(void **state) {
    add_matte(placed(0, 0, 0, 0.5F), (dio_rgb){0.8F, 0.5F, 0.2F});
    stage.scene.backdrop = DIO_BACKDROP_ENVIRONMENT;
    stage.scene.ambient_occlusion = true;
    stage.scene.occlusion_directions = 16;
    use_eight_bits();
    for (dio_method method = DIO_METHOD_FORWARD; method <= last_method(); method += 2) {
        dio_rgba expected[STAGE_SIZE * STAGE_SIZE];
        stage.scene.method = method;
        render_under_sky_times(1);
        memcpy(expected, stage.pixels, sizeof expected);
        const float factors[] = {0x1p-30F, 0x1p13F, 0x1p30F};
        for (size_t k = 0; k < 3; k++) {
            render_under_sky_times(factors[k]);
            assert_picture_is(expected);
        }
    }
}

static void floats_hold_light_beyond_the_range_of_halves(void **state) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    dio_light *sun = add_light(DIO_LIGHT_DIRECTIONAL, 0);
    for (int exponent = -9; exponent <= 9; exponent += 6) {
        float radiance = powf(10, (float)exponent);
        sun->intensity = PI * radiance;
        render();
        assert_near(at(0, 0).g / radiance, 1, 0.002);
    }
}

static void unlit_colours_come_out_as_typed(void **state) {
    dio_rgb typed = dio_srgb_hex(0x40ff80);
    add_unlit(placed(-0.5F, 0, 0, 0.3F), (dio_rgba){typed.r, typed.g, typed.b, 1});
    add_matte(placed(0.5F, 0, 0, 0.3F), (dio_rgb){0})->emissive = (dio_rgb){1, 1, 1};
    stage.scene.exposure = 0.5F;
    stage.scene.background = (dio_rgba){0, 0, 0, 1};
    use_eight_bits();
    double lit = 1.055 * pow(0.5 - 0.04, 1 / 2.4) - 0.055; // Khronos PBR Neutral, then sRGB
    for (dio_method method = DIO_METHOD_FORWARD; method <= last_method(); method++) {
        for (int way = 0; way < 4; way++) {
            stage.scene.method = method;
            stage.scene.samples = way == 1 ? 2 : 1;
            stage.scene.msaa = way == 2;
            stage.scene.temporal_antialiasing = way == 3;
            render();
            assert_color(at(-0.5F, 0), 1e-6, 0x40 / 255.0F, 1, 0x80 / 255.0F, 1);
            assert_near(at(0.5F, 0).r, lit, 0.003);
        }
    }
}

// Averaged as light, a quarter of a pixel at 100 times white would still be white.
static void msaa_smooths_an_edge_however_bright(void **state) {
    dio_material *glow = add_matte(placed(-1, 0, 0, 1), (dio_rgb){0});
    stage.worlds[0].m[12] += 1.0F / STAGE_SIZE;
    glow->emissive = (dio_rgb){100, 100, 100};
    stage.scene.background = (dio_rgba){0, 0, 0, 1};
    stage.scene.msaa = true;
    use_eight_bits();
    render();
    assert_near(at(-0.1F, 0).g, 1, 0.01);
    assert_true(at(0.01F, 0).g > 0.3F && at(0.01F, 0).g < 0.9F);
}

static void fog_covers_the_sky_as_it_would_a_wall_at_the_far_plane(void **state) {
    dio_environment sky = environment_of(stage_image(2, 1, (uint8_t[]){0, 0, 255, 255, 0, 0, 255, 255}));
    stage.scene.environment = &sky;
    stage.scene.backdrop = DIO_BACKDROP_ENVIRONMENT;
    stage.scene.fog_color = (dio_rgb){1, 0, 0};
    stage.scene.fog_density = 0.1F;
    add_unlit(placed(-0.5F, 0, -3.999F, 0.3F), BLUE);
    float left = expf(-0.1F * 9);
    for (dio_method method = DIO_METHOD_FORWARD; method <= last_method(); method++) {
        stage.scene.method = method;
        render();
        assert_color(at(-0.5F, 0), 0.004, 1 - left, 0, left, 1);
        assert_color(at(0.5F, 0), 0.004, 1 - left, 0, left, 1);
    }
    dio_environment_destroy(&sky);
}

static void a_line_that_is_not_finite_costs_only_itself(void **state) {
    const float y = centre_of(0);
    const dio_line lines[] = {{{NAN, 0.5F, 0}, {1, 0.5F, 0}, RED},
                              {{-1, y, 0}, {1, y, 0}, GREEN},
                              {{-1, -0.5F, 0}, {1, -0.5F, 0}, {INFINITY, 0, 0, 1}}};
    stage.scene.lines = lines;
    stage.scene.line_count = 3;
    render();
    size_t drawn = 0;
    for (size_t i = 0; i < (size_t)STAGE_SIZE * STAGE_SIZE; i++) drawn += stage.pixels[i].a > 0;
    assert_green(at(0, 0));
    assert_true(drawn + 1 >= STAGE_SIZE && drawn <= STAGE_SIZE);
}

STAGE_MAIN(STAGE_TEST(light_times_k_at_exposure_one_over_k_is_one_picture), STAGE_TEST(so_is_a_panorama_times_k),
           STAGE_TEST(floats_hold_light_beyond_the_range_of_halves), STAGE_TEST(unlit_colours_come_out_as_typed),
           STAGE_TEST(msaa_smooths_an_edge_however_bright),
           STAGE_TEST(fog_covers_the_sky_as_it_would_a_wall_at_the_far_plane),
           STAGE_TEST(a_line_that_is_not_finite_costs_only_itself))
