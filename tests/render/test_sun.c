// The sun of a panorama: finding it, and its light and shadow on a white matte wall at z = 0.
#include "stage.h"

#define WIDTH 512 // not enumerators, since they also divide floats
#define HEIGHT 256
static const float sky = 0.25F;
static const dio_vec3 slanted = {-0.35777F, 0.26833F, 0.89443F}; // (-0.4, 0.3, 1)
static dio_environment environment;

// An even sky, and a disc whose light above the sky's is `lux` in red, half of that in green, and a quarter in blue.
static void make_environment(dio_vec3 centre, float radius, float lux) {
    static dio_rgba pixels[WIDTH * HEIGHT];
    double solid_angle = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int row = i / WIDTH;
        double polar = PI * (row + 0.5) / HEIGHT, azimuth = 2 * PI * ((i % WIDTH + 0.5) / WIDTH - 0.5);
        double cosine = sin(polar) * (cos(azimuth) * centre.x + sin(azimuth) * centre.z) + cos(polar) * centre.y;
        pixels[i].r = cosine > cosf(radius) ? 1 : 0;
        solid_angle += pixels[i].r * sin(polar) * (PI / HEIGHT) * (PI / HEIGHT);
    }
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        float light = pixels[i].r * lux / (float)solid_angle;
        pixels[i] = (dio_rgba){sky + light, sky + light / 2, sky + light / 4, 1};
    }
    dio_image image;
    dio_environment_generator generator;
    dio_environment_options options = dio_environment_options_defaults();
    options.size = WIDTH / 4;
    dio_environment_destroy(&environment);
    environment = dio_environment_defaults();
    assert_ok(dio_image_create(&(dio_pixels){WIDTH, HEIGHT, DIO_PIXEL_FLOAT32, pixels}, &image));
    assert_ok(dio_environment_generator_create(stage.gpu, &generator));
    assert_ok(dio_environment_from_image(generator, image, &options, &environment));
    dio_environment_generator_destroy(generator);
    dio_image_destroy(image);
    stage.scene.environment = &environment;
    stage.scene.shadows = true;
    stage.scene.shadow_size = 256;
}

static int clear_stage_and_sky(void **state) {
    dio_environment_destroy(&environment);
    return clear_stage(state);
}

static void a_sun_is_found_wherever_it_stands(void **state) {
    const dio_vec3 places[] = {slanted, {0, 1, 0}, {-1, 0, 0}}; // also at the pole, and across the picture's seam
    for (size_t i = 0; i < 3; i++) {
        make_environment(places[i], 0.05F, 8);
        dio_vec3 found = environment.sun_direction;
        assert_near(found.x, places[i].x, 0.003);
        assert_near(found.y, places[i].y, 0.003);
        assert_near(found.z, places[i].z, 0.003);
        assert_near(environment.sun_radius, 0.05, 0.008);
        assert_near(environment.sun_illuminance.r, 8, 0.01);
        assert_near(environment.sun_illuminance.b, 2, 0.01);
    }
}

static void a_wide_or_faint_source_is_no_sun(void **state) {
    make_environment(slanted, 0.3F, 8);
    assert_true(environment.sun_radius == 0 && !environment.specular_without_sun.id);
    make_environment(slanted, 0.02F, 0.1F); // of a sky that gives 3.14
    assert_true(environment.sun_radius == 0);
}

static void it_casts_a_shadow_and_turns_with_the_sky(void **state) {
    make_environment(slanted, 0.02F, PI);
    add_matte(placed(0, 0, 0, 1.5F), (dio_rgb){1, 1, 1});
    add_unseen_caster(placed(0, 0, 1, 0.25F));
    environment.intensity = 2;
    float lit = slanted.z;
    render();
    assert_color(at(0.4F, -0.3F), 0.005, 2 * sky, 2 * sky, 2 * sky, 1);
    assert_color(at(-0.4F, 0.3F), 0.01, 2 * (sky + lit), 2 * (sky + lit / 2), 2 * (sky + lit / 4), 1);

    environment.rotation = 2 * atanf(0.4F); // to (0.4, 0.3, 1)
    render();
    assert_near(at(-0.4F, -0.3F).r, 2 * sky, 0.005);
    environment.up = (dio_vec3){1, 0, 0}; // and on to (0.3, -0.4, 1)
    render();
    assert_near(at(-0.3F, 0.4F).r, 2 * sky, 0.005);

    stage.scene.shadows = false; // the whole cubes give the same light
    render();
    assert_near(at(-0.3F, 0.4F).r, 2 * (sky + lit), 0.02);
}

// Past a straight edge, what shows of a disc is a segment of it.
static void its_shadow_is_as_soft_as_it_is_wide(void **state) {
    make_environment((dio_vec3){0, 0, 1}, 0.06F, PI);
    add_matte(placed(0, 0, 0, 1.5F), (dio_rgb){1, 1, 1});
    add_unseen_caster(placed(-1, 0, 3, 1));
    render();
    for (int step = -4; step < 4; step++) {
        float x = centre_of(0.0625F * (float)step), mean = 0;
        double t = fmax(fmin(x / (3 * environment.sun_radius), 1), -1);
        for (int row = -4; row < 4; row++) mean += (at(x, 0.0625F * (float)row).r - sky) / 8;
        assert_near(mean, 0.5 + (asin(t) + t * sqrt(1 - t * t)) / PI, 0.06);
    }
}

// The light above the sky's that reaches a camera with a narrow view, in lux.
static double illuminance_at_camera(double fov, float *out_peak) {
    double pixel = 2 * tan(fov * PI / 360) / STAGE_SIZE, sum = 0;
    use_perspective(fov, DIO_DEPTH_ZERO_TO_ONE);
    render();
    for (int i = 0; i < STAGE_SIZE * STAGE_SIZE; i++) sum += (stage.pixels[i].r - sky) * pixel * pixel;
    *out_peak = at(0, 0).r;
    return sum;
}

static void a_mirror_shows_it_about_as_wide_as_it_is(void **state) {
    make_environment((dio_vec3){0, 0, 1}, 0.04F, 1);
    dio_material *mirror = add_matte(placed(0, 0, 0, 3), (dio_rgb){1, 1, 1});
    mirror->metallic = 1;
    mirror->roughness = 0;
    float peak, disc = 1 / (PI * 0.04F * 0.04F);
    assert_near(illuminance_at_camera(20, &peak), 1, 0.05);
    assert_true(peak > disc && peak < 2.2F * disc);
}

static void glass_and_the_backdrop_show_it_once(void **state) {
    make_environment((dio_vec3){0, 0, -1}, 0.04F, 1);
    dio_material *glass = add_matte(placed(0, 0, 0, 3), (dio_rgb){1, 1, 1});
    glass->transmission = 1;
    glass->roughness = 0;
    stage.scene.backdrop = DIO_BACKDROP_ENVIRONMENT;
    float peak;
    assert_near(illuminance_at_camera(20, &peak), 1, 0.1);
    dio_texture_destroy(environment.background);
    environment.background = (dio_texture){0};
    stage.scene.surface_count = 0;
    assert_near(illuminance_at_camera(20, &peak), 1, 0.1);
}

static void a_sun_without_its_cubes_is_refused(void **state) {
    make_environment(slanted, 0.02F, PI);
    dio_environment partial = environment;
    partial.diffuse_without_sun = (dio_texture){0};
    stage.scene.environment = &partial;
    assert_int_equal(try_render(), DIO_RENDER_VALUE);
}

#define SUN_TEST(function) cmocka_unit_test_setup_teardown(function, set_stage, clear_stage_and_sky)
STAGE_MAIN(SUN_TEST(a_sun_is_found_wherever_it_stands), SUN_TEST(a_wide_or_faint_source_is_no_sun),
           SUN_TEST(it_casts_a_shadow_and_turns_with_the_sky), SUN_TEST(a_mirror_shows_it_about_as_wide_as_it_is),
           SUN_TEST(its_shadow_is_as_soft_as_it_is_wide), SUN_TEST(glass_and_the_backdrop_show_it_once),
           SUN_TEST(a_sun_without_its_cubes_is_refused))
