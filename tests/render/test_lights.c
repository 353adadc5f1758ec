// Lights against their formulas, on a white matte wall.
#include "stage.h"

static const dio_rgb white = {1, 1, 1};

// KHR_lights_punctual's falloff and cone, times Lambert's cosine over pi, on a wall that faces +Z.
static double radiance_from(const dio_light *light, double x, double y, double z) {
    double dx = x - light->position.x, dy = y - light->position.y, dz = z - light->position.z;
    double distance = sqrt(dx * dx + dy * dy + dz * dz), cone = 1;
    double window = light->range > 0 ? fmax(1 - pow(distance / light->range, 4), 0) : 1;
    if (light->type == DIO_LIGHT_SPOT) {
        dio_vec3 axis = light->direction;
        double cosine = (dx * axis.x + dy * axis.y + dz * axis.z) / distance / hypotf(hypotf(axis.x, axis.y), axis.z);
        double inner = cosf(light->inner_cone), outer = cosf(light->outer_cone);
        cone = pow(fmin(fmax((cosine - outer) / (inner - outer), 0), 1), 2);
    }
    return light->intensity * window * cone / (distance * distance) * fmax(-dz / distance, 0) / PI;
}

// `spread` is how far the view reaches from its axis at the wall.
static void assert_wall_is_lit_by_formula(float spread) {
    double brightest = 0;
    for (int row = 0; row < STAGE_SIZE; row++) {
        for (int column = 0; column < STAGE_SIZE; column++) {
            float x = ((float)column + 0.5F) / STAGE_SIZE * 2 - 1, y = ((float)row + 0.5F) / STAGE_SIZE * 2 - 1;
            double expected = 0;
            for (size_t i = 0; i < stage.scene.light_count; i++) {
                expected += radiance_from(&stage.scene.lights[i], x * spread, y * spread, 0);
            }
            assert_near(at(x, y).r, expected, 0.002 + expected * 0.01);
            brightest = fmax(brightest, expected);
        }
    }
    assert_true(brightest > 0.2);
}

static void directional_and_ambient_lights_have_their_units(void **state) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 0.5F, 0.25F});
    add_light(DIO_LIGHT_DIRECTIONAL, PI);
    render();
    assert_color(at(0, 0), 0.003, 1, 0.5F, 0.25F, 1);
    stage.lights[0].direction = (dio_vec3){0, -sqrtf(3) * 7, -7}; // 60 degrees off
    add_light(DIO_LIGHT_AMBIENT, 0.5F);
    add_light(DIO_LIGHT_AMBIENT, 2)->color = (dio_rgb){1, 0, 0};
    render();
    assert_color(at(0, 0), 0.01, 3, 0.5F, 0.25F, 1);
}

static void point_and_spot_lights_follow_their_formulas(void **state) {
    add_matte(placed(0, 0, 0, 1), white);
    add_light(DIO_LIGHT_POINT, 1)->position = (dio_vec3){-0.5F, 0.2F, 0.7F};
    dio_light *spot = add_light(DIO_LIGHT_SPOT, 3);
    spot->position = (dio_vec3){0.2F, 0, 1};
    spot->direction.x = 0.3F;
    spot->inner_cone = 0.2F;
    spot->outer_cone = 0.5F;
    spot->range = 1.5F;
    render();
    assert_wall_is_lit_by_formula(1);
}

// The target is far larger than a cluster, and is reduced by taking single pixels.
static void render_large(void) {
    enum { FACTOR = 7, SIDE = STAGE_SIZE * FACTOR };
    static dio_rgba large[SIDE][SIDE];
    assert_ok(dio_target_resize(stage.target, SIDE, SIDE));
    assert_ok(try_render());
    assert_ok(dio_texture_read_colors(dio_target_color(stage.target, 0), NULL, large[0], SIDE * SIDE));
    for (size_t i = 0; i < STAGE_SIZE * STAGE_SIZE; i++) {
        stage.pixels[i] = large[i / STAGE_SIZE * FACTOR + FACTOR / 2][i % STAGE_SIZE * FACTOR + FACTOR / 2];
    }
}

static void thousands_of_lights_all_arrive(void **state) {
    static dio_light lights[4096];
    uint64_t seed = 5;
    for (size_t i = 0; i < 4096; i++) {
        dio_light *light = &lights[i];
        *light = dio_light_defaults();
        light->type = i % 3 ? DIO_LIGHT_POINT : DIO_LIGHT_SPOT;
        light->position =
            (dio_vec3){random_between(&seed, -3, 3), random_between(&seed, -3, 3), random_between(&seed, 0.1F, 0.3F)};
        light->direction.x = random_between(&seed, -2, 2);
        light->outer_cone = random_between(&seed, 0.3F, 2);
        light->range = i == 100 ? 0 : random_between(&seed, 0.2F, i % 200 ? 0.5F : 9);
        light->intensity = 0.02F;
    }
    add_matte(placed(0, 0, 0, 3), white);
    stage.scene.lights = lights;
    stage.scene.light_count = 256;
    render_large();
    assert_wall_is_lit_by_formula(1);
    stage.scene.light_count = 4096;
    use_perspective(50, DIO_DEPTH_REVERSED);
    render_large();
    assert_wall_is_lit_by_formula(5 * tanf(25 * PI / 180));
}

// Red over +X and blue over -X.
static dio_environment two_tone_environment(void) {
    static float texels[16][32][4];
    for (size_t i = 0; i < 16 * 32; i++) {
        bool is_plus_x = i % 32 >= 8 && i % 32 < 24;
        float *texel = texels[i / 32][i % 32];
        texel[0] = is_plus_x;
        texel[2] = is_plus_x ? 0 : 1;
        texel[3] = 1;
    }
    dio_image image;
    dio_environment_generator generator;
    dio_environment environment = dio_environment_defaults();
    dio_environment_options options = dio_environment_options_defaults();
    options.size = 16;
    assert_ok(dio_image_create(&(dio_pixels){32, 16, DIO_PIXEL_FLOAT32, texels}, &image));
    assert_ok(dio_environment_generator_create(stage.gpu, &generator));
    assert_ok(dio_environment_from_image(generator, image, &options, &environment));
    dio_environment_generator_destroy(generator);
    dio_image_destroy(image);
    return environment;
}

static void an_environment_lights_the_scene_and_can_be_its_backdrop(void **state) {
    dio_environment environment = two_tone_environment();
    add_matte(placed(0, 0, 0, 0.5F), white);
    use_perspective(60, DIO_DEPTH_ZERO_TO_ONE);
    stage.scene.environment = &environment;
    stage.scene.backdrop = DIO_BACKDROP_ENVIRONMENT;
    environment.intensity = 2;
    render();
    assert_color(at(0, 0), 0.04, 1, 0, 1, 1);
    assert_color(at(0.8F, 0), 0.01, 2, 0, 0, 1);
    assert_color(at(-0.8F, 0), 0.01, 0, 0, 2, 1);
    environment.rotation = PI / 2; // +X turns to -Z
    render();
    assert_color(at(0, 0), 0.06, 0, 0, 2, 1);
    assert_color(at(-0.8F, 0), 0.01, 2, 0, 0, 1);
    environment.up = (dio_vec3){0, 0, 3}; // and then -Z tilts to +Y
    render();
    assert_color(at(0, 0), 0.04, 1, 0, 1, 1);
    assert_color(at(0, 0.8F), 0.01, 2, 0, 0, 1);
    assert_color(at(0, -0.8F), 0.01, 0, 0, 2, 1);

    dio_environment incomplete = environment;
    incomplete.brdf = (dio_texture){0};
    stage.scene.environment = &incomplete;
    render();
    assert_color(at(0, 0), 0, 0, 0, 0, 1);
    assert_empty(at(0.8F, 0));
    incomplete.brdf = environment.diffuse;
    assert_fails(try_render(), DIO_RENDER_VALUE, "environment.brdf");
    dio_environment_destroy(&environment);
}

static void fog_thickens_with_distance(void **state) {
    add_unlit(placed(0, 0, 2, 0.5F), RED);
    stage.scene.fog_color = (dio_rgb){0, 0, 1};
    stage.scene.fog_density = 0.2F;
    render();
    assert_color(at(0, 0), 0.002, (float)(exp(-0.6)), 0, (float)(1 - exp(-0.6)), 1);
    assert_empty(at(0.8F, 0));
}

STAGE_MAIN(STAGE_TEST(directional_and_ambient_lights_have_their_units),
           STAGE_TEST(point_and_spot_lights_follow_their_formulas), STAGE_TEST(thousands_of_lights_all_arrive),
           STAGE_TEST(an_environment_lights_the_scene_and_can_be_its_backdrop), STAGE_TEST(fog_thickens_with_distance))
