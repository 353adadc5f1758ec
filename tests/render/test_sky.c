// The physical sky: its light against formulas and against photons followed through the same air, and a scene under it.
#include "stage.h"

#include <diorama/sky.h>

#include <string.h>

static dio_sky sky;
static dio_sky_options options;

static dio_vec3 towards(double elevation, double azimuth) {
    double up = elevation * PI / 180, round = azimuth * PI / 180;
    return (dio_vec3){(float)(cos(up) * cos(round)), (float)sin(up), (float)(cos(up) * sin(round))};
}

static void use_sky(dio_vec3 sun) {
    if (!sky.id) options = dio_sky_defaults();
    options.sun_direction = sun;
    assert_ok(sky.id ? dio_sky_set(sky, &options) : dio_sky_create(stage.gpu, &options, &sky));
    stage.scene.environment = dio_sky_environment(sky);
    stage.scene.backdrop = DIO_BACKDROP_ENVIRONMENT;
}

static void look_along(dio_vec3 direction, double fov) {
    use_perspective(fov, DIO_DEPTH_ZERO_TO_ONE);
    assert_ok(dio_look_at((dio_vec3){0}, direction, (dio_vec3){0, 1, 0}, &stage.camera.view));
}

// ---- An independent model: photons of one colour, in kilometres from the Earth's centre ----

static const double earth = 6360, rayleigh[] = {8.67e-3, 13.56e-3, 26.5e-3}, ozone[] = {2.31e-3, 1.88e-3, 0.2e-3};
typedef struct medium {
    double air, haze, extinction;
} medium;

static double dot(dio_dvec3 a, dio_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static dio_dvec3 along(dio_dvec3 from, dio_dvec3 way, double distance) {
    return (dio_dvec3){from.x + way.x * distance, from.y + way.y * distance, from.z + way.z * distance};
}

static double uniform(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (double)(state >> 11) / 9007199254740992.0;
}

static dio_dvec3 any_direction(void) {
    double y = 2 * uniform() - 1, turn = 2 * PI * uniform(), level = sqrt(1 - y * y);
    return (dio_dvec3){level * cos(turn), y, level * sin(turn)};
}

static medium medium_at(double altitude, int channel) {
    double air = rayleigh[channel] * exp(-altitude / 8), haze = 0.04 / 1.2 * exp(-altitude / 1.2);
    return (medium){air, 0.9 * haze, air + haze + ozone[channel] * fmax(1 - fabs(altitude - 25) / 15, 0)};
}

// Moves until that optical depth is used up, and returns what is left of it. It also stops in space, and on the land.
static double fly(dio_dvec3 *at, dio_dvec3 way, double depth, int channel) {
    for (;;) {
        double altitude = sqrt(dot(*at, *at)) - earth, step = 0.1 + 0.3 * fmax(altitude, 0);
        if (altitude < 0 || altitude > 100) return depth;
        dio_dvec3 middle = along(*at, way, step / 2);
        double extinction = medium_at(fmax(sqrt(dot(middle, middle)) - earth, 0), channel).extinction;
        *at = along(*at, way, fmin(step, depth / extinction));
        depth -= extinction * step;
        if (depth <= 0) return 0;
    }
}

static double sunlight_at(dio_dvec3 at, dio_dvec3 sun, int channel) {
    double depth = 100 - fly(&at, sun, 100, channel);
    return dot(at, at) < earth * earth ? 0 : exp(-depth);
}

static double scattering(medium m, double cosine) {
    const double g = 0.76, shape = 1 + cosine * cosine;
    double of_haze = 3 / (8 * PI) * (1 - g * g) * shape / ((2 + g * g) * pow(1 + g * g - 2 * g * cosine, 1.5));
    return (m.air * 3 / (16 * PI) * shape + m.haze * of_haze) / m.extinction;
}

static double follow_photon(dio_dvec3 way, dio_dvec3 sun, int channel) {
    dio_dvec3 at = {0, earth + 0.2, 0};
    double light = 0, weight = 1;
    for (int bounce = 0; bounce < 12; bounce++) {
        fly(&at, way, -log(1 - uniform()), channel);
        double radius = sqrt(dot(at, at));
        if (radius > earth + 100) break;
        dio_dvec3 next = any_direction(), up = along((dio_dvec3){0}, at, 1 / radius);
        if (radius < earth) {
            at = along((dio_dvec3){0}, up, earth + 1e-6);
            light += weight * 0.15 / PI * fmax(dot(up, sun), 0) * sunlight_at(at, sun, channel);
            next = along(next, up, 1);
            next = along((dio_dvec3){0}, next, 1 / sqrt(dot(next, next)));
            weight *= 0.15;
        } else {
            medium m = medium_at(radius - earth, channel);
            light += weight * scattering(m, dot(way, sun)) * sunlight_at(at, sun, channel);
            weight *= 4 * PI * scattering(m, dot(way, next));
        }
        way = next;
    }
    return light;
}

static double true_radiance(dio_vec3 way, dio_vec3 sun, int channel) {
    const int photons = 12000;
    double sum = 0;
    for (int i = 0; i < photons; i++)
        sum += follow_photon((dio_dvec3){way.x, way.y, way.z}, (dio_dvec3){sun.x, sun.y, sun.z}, channel);
    return options.intensity * sum / photons;
}

// ---- Tests ----

static void its_colours_are_those_of_photons_in_the_same_air(void **state) {
    const double suns[] = {60, 4}, views[][2] = {{35, 130}, {8, 50}, {15, 210}, {-30, 0}};
    for (size_t s = 0; s < 2; s++) {
        use_sky(towards(suns[s], 30));
        for (size_t v = 0; v < 4; v++) {
            dio_vec3 way = towards(views[v][0], views[v][1]);
            look_along(way, 0.1);
            render();
            double red = at(0, 0).r / true_radiance(way, options.sun_direction, 0);
            double blue = at(0, 0).b / true_radiance(way, options.sun_direction, 2);
            print_message("sun at %g, view at %g: %.2f in red, %.2f in blue\n", suns[s], views[v][0], red, blue);
            assert_near(red, 1, 0.2);
            assert_near(blue, 1, 0.2);
        }
    }
}

// Straight up, each layer's optical depth is its coefficient times its scale height.
static void the_sun_dims_by_beers_law_and_sets(void **state) {
    use_sky((dio_vec3){0, 7, 0});
    dio_rgb lux = stage.scene.environment->sun_illuminance;
    double haze = 0.04 * exp(-0.2 / 1.2), thickness = 8 * exp(-0.2 / 8);
    assert_near(lux.r, exp(-rayleigh[0] * thickness - haze - ozone[0] * 15), 0.002);
    assert_near(lux.b, exp(-rayleigh[2] * thickness - haze - ozone[2] * 15), 0.002);
    dio_vec3 low = towards(2, 0);
    assert_ok(dio_sky_move_sun(sky, low));
    double red = sunlight_at((dio_dvec3){0, earth + 0.2, 0}, (dio_dvec3){low.x, low.y, low.z}, 0);
    assert_near(stage.scene.environment->sun_illuminance.r, red, 0.02 * red);
    assert_ok(dio_sky_move_sun(sky, towards(-0.3, 0)));
    assert_true(stage.scene.environment->sun_illuminance.r == 0);
}

// Brown, "Natural Illumination Charts", 1952: about 120,000 lux at noon, 730 at sunset and 3.4 at the end of civil
// twilight. Real evenings differ from these by a factor of two or three.
static void level_ground_gets_the_measured_light_from_noon_to_dusk(void **state) {
    const double measured[][3] = {{90, 120000, 1.1}, {0, 730, 2}, {-6, 3.4, 3}};
    for (size_t i = 0; i < 3; i++) {
        use_sky(towards(measured[i][0], 0));
        dio_rgb lux = dio_sky_illuminance(sky);
        double found = (0.2126 * lux.r + 0.7152 * lux.g + 0.0722 * lux.b) * 128000 / options.intensity;
        print_message("sun at %g: %.1f lux\n", measured[i][0], found);
        assert_near(log(found / measured[i][1]), 0, log(measured[i][2]));
    }
}

static void its_sun_lights_a_floor_and_casts_a_shadow_by_every_method(void **state) {
    use_sky((dio_vec3){-0.5F, 1, 0});
    dio_environment tilted = *stage.scene.environment;
    tilted.up = (dio_vec3){0, 0, 1}; // so the stage's wall is level ground
    stage.scene.environment = &tilted;
    add_matte(placed(0, 0, 0, 1.5F), (dio_rgb){1, 1, 1});
    add_unseen_caster(placed(0, 0, 1, 0.1F));
    stage.scene.shadow_size = 256;
    double all = dio_sky_illuminance(sky).b / PI, of_sun = 4 * tilted.sun_illuminance.b / sqrt(1.25) / PI;
    render();
    assert_near(at(0.5F, 0).b, all, 0.01 * all);
    stage.scene.shadows = true;
    for (dio_method method = 0; method <= (testing_on_gl() ? DIO_METHOD_FORWARD : DIO_METHOD_TRACE); method++) {
        stage.scene.method = method;
        stage.scene.samples = method == DIO_METHOD_TRACE ? 256 : 1;
        render();
        assert_near(at(-0.7F, 0.7F).b, all, 0.02 * all);
        assert_near(at(0.5F, 0).b, all - of_sun, 0.02 * all);
    }
}

static void the_disc_gives_the_suns_light_at_any_size(void **state) {
    use_sky(towards(1.5, -70));
    for (int fov = 1; fov < 20; fov *= 4) {
        look_along(options.sun_direction, fov);
        render();
        double sum = 0, pixel = 2 * tan((double)fov * PI / 360) / STAGE_SIZE,
               lux = 4 * stage.scene.environment->sun_illuminance.r;
        for (size_t i = 0; i < STAGE_SIZE * STAGE_SIZE; i++) sum += stage.pixels[i].r > 20 ? stage.pixels[i].r : 0;
        assert_near(sum * pixel * pixel, lux, 0.1 * lux);
    }
}

static void a_moving_sun_soon_gives_the_same_picture_and_builds_nothing(void **state) {
    static dio_rgba expected[STAGE_SIZE * STAGE_SIZE];
    add_matte(placed(1, 0, -4, 0.7F), (dio_rgb){1, 1, 1})->metallic = 0.5F;
    look_along((dio_vec3){0, 0, -1}, 60);
    use_sky(towards(-2, 100));
    render();
    memcpy(expected, stage.pixels, sizeof expected);
    use_sky(towards(20, 0));
    dio_gpu_counters before = test_gpu_counters();
    assert_ok(dio_sky_move_sun(sky, towards(10, 50)));
    for (int i = 0; i < 32; i++) assert_ok(dio_sky_move_sun(sky, towards(-2, 100)));
    render();
    assert_memory_equal(stage.pixels, expected, sizeof expected);
    assert_int_equal(test_gpu_counters().pipelines_created, before.pipelines_created);
    uint64_t version = dio_texture_version(stage.scene.environment->specular);
    for (int i = 0; i < 32; i++) assert_ok(dio_sky_move_sun(sky, towards(-2, i)));
    assert_int_equal(dio_texture_version(stage.scene.environment->specular), version);
}

// After sunset the light falls by more than a tenth over the calls that it takes to redraw the sky.
static void dusk_falls_a_little_in_every_frame(void **state) {
    add_matte(placed(0, 0, 0, 1.5F), (dio_rgb){1, 1, 1});
    use_sky(towards(-3, 0));
    stage.scene.exposure = 1000;
    float before = 0, lux_before = 0;
    for (int i = 0; i < 40; i++) {
        assert_ok(dio_sky_move_sun(sky, towards(-3 - 0.01 * i, 0)));
        render();
        float now = at(0, 0).g, lux = dio_sky_illuminance(sky).g;
        if (i) assert_near(now / before, 0.99, 0.02);
        if (i) assert_near(lux / lux_before, 0.99, 0.009);
        before = now, lux_before = lux;
    }
    use_sky(towards(-3.39, 0));
    assert_near(lux_before / dio_sky_illuminance(sky).g, 1, 0.02);
}

static void the_night_has_its_own_colour(void **state) {
    use_sky(towards(0, 0));
    options.night_color = (dio_rgb){0.001F, 0.002F, 0.004F};
    use_sky((dio_vec3){0, -1, 0});
    assert_near(dio_sky_illuminance(sky).g, 0.002 * PI, 1e-5);
    options.night_color = (dio_rgb){0};
}

static void bad_options_are_named_and_change_nothing(void **state) {
    use_sky(towards(40, 0));
    float lux = dio_sky_illuminance(sky).g;
    dio_sky_options bad = options;
    bad.sun_direction = towards(5, 0), bad.haze = NAN;
    assert_fails(dio_sky_set(sky, &bad), DIO_RENDER_VALUE, "haze");
    assert_int_equal(dio_sky_move_sun(sky, (dio_vec3){0}), DIO_RENDER_VALUE);
    assert_int_equal(dio_sky_move_sun(sky, (dio_vec3){INFINITY, 1, 0}), DIO_RENDER_VALUE);
    assert_true(dio_sky_illuminance(sky).g == lux);
    dio_sky_destroy(sky);
    assert_null(dio_sky_environment(sky));
    assert_int_equal(dio_sky_move_sun(sky, options.sun_direction), DIO_HANDLE);
    sky = (dio_sky){0};
}

STAGE_MAIN(STAGE_TEST(dusk_falls_a_little_in_every_frame), STAGE_TEST(its_colours_are_those_of_photons_in_the_same_air),
           STAGE_TEST(the_sun_dims_by_beers_law_and_sets),
           STAGE_TEST(level_ground_gets_the_measured_light_from_noon_to_dusk),
           STAGE_TEST(its_sun_lights_a_floor_and_casts_a_shadow_by_every_method),
           STAGE_TEST(the_disc_gives_the_suns_light_at_any_size),
           STAGE_TEST(a_moving_sun_soon_gives_the_same_picture_and_builds_nothing),
           STAGE_TEST(the_night_has_its_own_colour), STAGE_TEST(bad_options_are_named_and_change_nothing))
