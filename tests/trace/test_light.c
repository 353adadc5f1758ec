// The light that the tracer finds, against formulas and against the forward renderer.
#include "tracing.h"

#include <string.h>

static dio_rgba kept[STAGE_PIXELS];

static void keep_pixels(void) {
    memcpy(kept, stage.pixels, sizeof kept);
}

#define assert_grey(actual, tolerance, value) assert_color(actual, tolerance, value, value, value, 1)

static float white_sky(dio_vec3 direction) {
    return 1;
}

// ---- Energy ----

static const char *lobes[16];

static dio_vec3 cell_of(size_t index) {
    size_t row = index / 4;
    return (dio_vec3){(float)(index % 4) / 2 - 0.75F, (float)row / 2 - 0.75F, 0};
}

static dio_material *add_lobe(const char *name, float metallic, float roughness) {
    lobes[stage.scene.surface_count] = name;
    dio_material *material = add_ball(cell_of(stage.scene.surface_count), 0.22F, true);
    material->specular = 1;
    material->metallic = metallic;
    material->roughness = roughness;
    material->clearcoat_roughness = material->sheen_roughness = 0.4F;
    return material;
}

static dio_material *add_glass_lobe(const char *name, float thickness, float roughness) {
    dio_material *material = add_lobe(name, 0, roughness);
    material->transmission = 1;
    material->thickness = thickness;
    return material;
}

// What absorbs nothing cannot be seen in a uniform light.
static void every_white_lobe_vanishes_in_a_white_furnace(void **state) {
    add_lobe("matte", 0, 1)->specular = 0;
    add_lobe("smooth plastic", 0, 0.1F);
    add_lobe("rough plastic", 0, 0.7F);
    add_lobe("mirror", 1, 0);
    add_lobe("rough metal", 1, 0.8F);
    add_lobe("anisotropic metal", 1, 0.4F)->anisotropy = 0.7F;
    add_lobe("clearcoat", 0, 0.6F)->clearcoat = 1;
    add_lobe("sheen", 0, 0.8F)->sheen_color = (dio_rgb){1, 1, 1};
    add_lobe("translucent", 0, 0.5F)->diffuse_transmission = 0.5F;
    add_glass_lobe("thin glass", 0, 0);
    add_glass_lobe("thin rough glass", 0, 0.5F);
    add_glass_lobe("solid glass", 1, 0);
    add_glass_lobe("solid rough glass", 1, 0.5F);
    add_glass_lobe("dispersive glass", 1, 0.1F)->dispersion = 1;
    dio_image tilted = stage_image(1, 1, (const uint8_t[]){230, 128, 204, 255});
    add_lobe("a normal map", 1, 0.1F)->maps[DIO_MAP_NORMAL].image = tilted;
    add_lobe("smoothed normals", 1, 0.1F);
    last_surface()->is_sphere = false;
    add_every_feature();
    light_with_sky(white_sky);
    stage.scene.backdrop = DIO_BACKDROP_ENVIRONMENT;
    tracing.max_bounces = 64;
    trace(384);
    for (size_t i = 0; i < DIO_COUNT_OF(lobes); i++) {
        dio_rgba mean = mean_near(cell_of(i).x, cell_of(i).y, 0.2F);
        float grey = (mean.r + mean.g + mean.b) / 3;
        if (fabsf(grey - 1) > 0.025F || fabsf(mean.r - mean.b) > 0.04F) fail_msg("%s gives %g", lobes[i], grey);
    }
}

// The body under a film is dimmed by the film's brightest channel, so that one keeps all of its light.
static void a_film_gains_no_light_in_a_white_furnace(void **state) {
    for (size_t i = 0; i < 2; i++) {
        dio_material *material = add_ball((dio_vec3){(float)i - 0.5F, 0, 0}, 0.4F, true);
        material->specular = material->iridescence = 1;
        material->metallic = (float)i;
        material->roughness = 0.3F;
    }
    add_every_feature();
    add_light(DIO_LIGHT_AMBIENT, 1);
    trace(64);
    for (size_t i = 0; i < 2; i++) {
        dio_rgba mean = mean_near((float)i - 0.5F, 0, 0.3F);
        assert_grey(mean, 0.05, 0.96F);
        assert_near(fmaxf(fmaxf(mean.r, mean.g), mean.b), 1, 0.02);
    }
}

static void a_closed_glowing_box_sums_the_series_of_its_albedo(void **state) {
    dio_mesh box;
    assert_ok(dio_mesh_box(NULL, &box));
    dio_material *walls = add_matte(placed(0, 0, 4, 6), (dio_rgb){0.8F, 0.5F, 0.2F});
    last_surface()->mesh = box;
    walls->double_sided = true;
    walls->emissive = (dio_rgb){0.2F, 0.5F, 0.8F};
    tracing.max_bounces = 256;
    trace(48);
    assert_grey(mean_of_all(), 0.005, 1); // Le / (1 - a)
    tracing.max_bounces = 2;
    trace(16);
    assert_color(mean_of_all(), 0.004, 1 - 0.512F, 1 - 0.125F, 1 - 0.008F, 1); // Le (1 + a + a a)
    tracing.max_bounces = 0;
    trace(1);
    assert_color(mean_of_all(), 1e-6, 0.2F, 0.5F, 0.8F, 1);
    dio_mesh_destroy(box);
}

// ---- Direct light ----

static void add_swatches(void) {
    for (size_t i = 0; i < 16; i++) {
        dio_material *material = add_matte(placed(cell_of(i).x, cell_of(i).y, 0, 0.25F), (dio_rgb){0.8F, 0.5F, 0.3F});
        material->specular = 1;
        material->roughness = 0.3F + 0.2F * (float)(i % 4);
        material->metallic = (float)(i % 3) / 2;
        if (i < 8) continue;
        material->clearcoat = material->iridescence = material->anisotropy = material->sheen_color.b = 0.6F;
        material->clearcoat_roughness = material->sheen_roughness = 0.4F;
    }
    add_every_feature();
}

static void keep_forward_pixels(void) {
    dio_scene traced = stage.scene;
    stage.scene.method = DIO_METHOD_FORWARD;
    stage.scene.samples = 1;
    render();
    keep_pixels();
    stage.scene = traced;
}

// One sample is the pixel's centre, and one light needs no choice, so nothing here is random.
static void direct_light_is_the_forward_renderers(void **state) {
    add_swatches();
    tracing.max_bounces = 1;
    dio_light *light = add_light(DIO_LIGHT_DIRECTIONAL, 3);
    light->color = (dio_rgb){1, 0.9F, 0.7F};
    light->position = (dio_vec3){-0.4F, 0.3F, 1.2F};
    light->direction = (dio_vec3){0.3F, -0.2F, -1};
    light->range = 3;
    light->inner_cone = 0.3F;
    for (int type = DIO_LIGHT_DIRECTIONAL; type <= DIO_LIGHT_SPOT; type++) {
        light->type = (dio_light_type)type;
        if (type == DIO_LIGHT_POINT) use_perspective(22, DIO_DEPTH_ZERO_TO_ONE);
        keep_forward_pixels();
        trace(1);
        assert_true(mean_of_all().r > 0.1);
        for (size_t i = 0; i < STAGE_PIXELS; i++) { // the forward renderer keeps half floats
            assert_color(stage.pixels[i], 0.003 * (kept[i].r + 0.1), kept[i].r, kept[i].g, kept[i].b, kept[i].a);
        }
    }
}

static void many_lights_add_up_to_the_inverse_square_law(void **state) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    uint64_t seed = 3;
    double expected = 0;
    for (size_t i = 0; i < 100; i++) {
        dio_light *light = add_light(DIO_LIGHT_POINT, random_between(&seed, 10, 200));
        light->position.x = random_between(&seed, -40, 40);
        light->position.z = random_between(&seed, 20, 60);
        expected += light->intensity * light->position.z / pow(dio_length3(light->position), 3) / DIO_PI;
    }
    trace(16);
    assert_grey(mean_of_all(), 0.005 * expected, (float)expected);
}

// A sphere of radiance L gives a floor that faces it pi L (r / d) squared.
static void a_glowing_sphere_lights_a_floor_by_its_solid_angle(void **state) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    dio_material *lamp = add_ball((dio_vec3){0, 0, 40}, 4, true);
    lamp->base_color = (dio_rgba){0, 0, 0, 1};
    lamp->emissive = (dio_rgb){1, 0.5F, 0};
    lamp->emissive_strength = 100;
    add_every_feature();
    trace(32);
    assert_color(mean_of_all(), 0.01, 1, 0.5F, 0, 1);
}

static float sky_of_cosine_to_the_eighth(dio_vec3 direction) {
    return powf(fmaxf(direction.x, 0), 8);
}

// Light of cosine to the n about its normal gives a white floor 2 / (n + 2).
static void a_turned_sky_lights_a_floor_by_its_integral(void **state) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    light_with_sky(sky_of_cosine_to_the_eighth);
    dio_environment turned = *stage.scene.environment;
    turned.rotation = -PI / 2;
    turned.intensity = 5;
    stage.scene.environment = &turned;
    trace(16);
    assert_grey(mean_of_all(), 0.01, 1);
    turned.background = (dio_texture){0}; // which leaves the small cube
    trace(16);
    assert_grey(mean_of_all(), 0.02, 1);
}

static void shadows_follow_the_flags_and_glass_tints_them(void **state) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){1, 1, 1});
    dio_material *caster = add_matte(placed(0, 0, 6, 0.5F), (dio_rgb){1, 0.5F, 0.25F}); // behind the camera
    add_every_feature();
    dio_light *sun = add_light(DIO_LIGHT_DIRECTIONAL, PI);
    tracing.max_bounces = 1;
    trace(1);
    assert_grey(at(0, 0), 0, 0);
    assert_grey(at(0.7F, 0), 0.003, 1);
    bool *flags[] = {&sun->cast_shadows, &stage.surfaces[1].cast_shadows, &stage.surfaces[0].receive_shadows};
    for (size_t i = 0; i < DIO_COUNT_OF(flags); i++) {
        *flags[i] = false;
        trace(1);
        assert_grey(at(0, 0), 0.003, 1);
        *flags[i] = true;
    }
    caster->base_color.a = 0.25F;
    trace(1);
    assert_grey(at(0, 0), 0.003, 0.75F);
    caster->base_color.a = caster->transmission = 1;
    trace(1);
    assert_color(at(0, 0), 0.003, 1, 0.5F, 0.25F, 1);
}

// ---- Glass ----

static dio_material *add_glass_ball(float ior) {
    dio_material *glass = add_ball((dio_vec3){0, 0, 0}, 1, true);
    glass->transmission = glass->thickness = 1;
    glass->roughness = 0;
    glass->ior = ior;
    add_every_feature();
    return glass;
}

static void a_volume_absorbs_by_the_length_of_the_path(void **state) {
    dio_material *glass = add_glass_ball(1);
    glass->attenuation_color = (dio_rgb){0.9F, 0.5F, 0.2F};
    glass->attenuation_distance = 0.8F;
    add_unlit(placed(0, 0, -2, 2), WHITE);
    trace(64);
    for (size_t i = 0; i < 2; i++) {
        float x = 0.5F * (float)i, chord = 2 * sqrtf(1 - powf(centre_of(x), 2) - powf(centre_of(0), 2)) / 0.8F;
        assert_color(at(x, 0), 0.003, powf(0.9F, chord), powf(0.5F, chord), powf(0.2F, chord), 1);
    }
}

// Seen from afar under an even sky, the mean over a ball's disc is its albedo for light from all round.
static void a_thick_volume_has_its_multiscatter_colour(void **state) {
    dio_material *wax = add_glass_ball(1);
    wax->attenuation_color = (dio_rgb){0.2F, 0.3F, 0.1F};
    wax->attenuation_distance = 0.01F;
    wax->multiscatter_color = (dio_rgb){0.7F, 0.4F, 0.1F};
    light_with_sky(white_sky);
    stage.scene.glass_shows_environment = true;
    for (int forwards = 0; forwards < 2; forwards++) {
        wax->scatter_anisotropy = 0.5F * (float)forwards;
        trace(16);
        dio_rgba mean = mean_of_all();
        assert_color(mean, 0.025, 0.7F * mean.a, 0.4F * mean.a, 0.1F * mean.a, PI / 4);
    }
    // A matte ball of that colour gives two thirds of it on average, under a light from the camera.
    const dio_environment *sky = stage.scene.environment;
    stage.scene.environment = NULL;
    add_light(DIO_LIGHT_DIRECTIONAL, PI);
    trace(16);
    assert_near(mean_of_all().g, 0.4 * 2 / 3 * PI / 4, 0.025);
    add_matte(placed(0, 0, -2, 0.3F), (dio_rgb){1, 1, 1});
    stage.surfaces[0].hidden_from_camera = true;
    trace(16);
    assert_near(at(0, 0).g, 0, 0.02); // it casts a shadow
    stage.surfaces[0].hidden_from_camera = false;
    stage.scene.surface_count--;
    stage.scene.light_count = 0;
    stage.scene.environment = sky;
    wax->attenuation_distance = 1;
    wax->multiscatter_color = (dio_rgb){1, 1, 1};
    trace(16);
    assert_color(mean_near(0, 0, 0.8F), 0.02, 1, 1, 1, 1);
    wax->attenuation_distance = 0.002F; // no light is lost, however long its walk
    trace(8);
    assert_color(mean_near(0, 0, 0.8F), 0.02, 1, 1, 1, 1);
}

// Where a ray at height x meets the plane z = -2, after Snell's law at both walls of the unit ball.
static float landing(float x, float ior) {
    float incidence = asinf(x), turn = 2 * (incidence - asinf(x / ior));
    return sinf(incidence - turn) - (2 - cosf(incidence - turn)) * tanf(turn);
}

// The wall behind is as bright as its x, plus 2. With no specular lobe, all of the light goes through.
static void glass_bends_each_colour_by_its_own_index(void **state) {
    static const dio_rgba ramp[] = {{0, 0, 0, 1}, {4, 4, 4, 1}, {4, 4, 4, 1}, {0, 0, 0, 1}};
    dio_material *glass = add_glass_ball(1.5F);
    dio_mesh_data wall = quad_data();
    wall.colors = ramp;
    add_unlit(placed(0, 0, -2, 2), WHITE);
    last_surface()->mesh = stage_mesh(&wall);
    const float x = 0.7F, spread = (1.5F - 1) * 0.025F * 8; // KHR_materials_dispersion
    assert_ok(dio_orthographic(&(dio_view_box){x - 1e-3, x + 1e-3, -1e-3, 1e-3, 1, 9}, &stage.camera.projection));
    trace(4);
    assert_grey(mean_of_all(), 0.005, 2 + landing(x, 1.5F));
    glass->dispersion = 8;
    trace(48);
    assert_color(mean_of_all(), 0.015, 2 + landing(x, 1.5F - spread), 2 + landing(x, 1.5F),
                 2 + landing(x, 1.5F + spread), 1);
}

// ---- Noise ----

static void set_a_ball_on_a_floor(void) {
    add_matte(placed(0, 0, 0, 1), (dio_rgb){0.8F, 0.8F, 0.8F});
    add_ball((dio_vec3){0, 0, 0.5F}, 0.5F, false)->base_color = (dio_rgba){0.8F, 0.2F, 0.2F, 1};
    add_light(DIO_LIGHT_AMBIENT, 1);
}

// Independent samples would divide it by 2 for each fourfold.
static void the_error_falls_faster_than_the_root_of_the_samples(void **state) {
    set_a_ball_on_a_floor();
    tracing.seed = 99;
    trace(1024);
    keep_pixels();
    tracing.seed = 0;
    trace(1);
    for (uint32_t samples = 4; samples <= 64; samples *= 4) {
        double before = error_from(kept);
        trace(samples);
        assert_true(error_from(kept) < before / 2.2);
    }

    trace(4);
    double noisy = error_from(kept);
    tracing.denoise = true;
    trace(4);
    assert_true(error_from(kept) < 0.7 * noisy);
}

static void the_same_input_gives_the_same_bytes_however_it_is_batched(void **state) {
    set_a_ball_on_a_floor();
    add_every_feature();
    trace(12);
    keep_pixels();
    dio_renderer_destroy_frame(stage.renderer, 0);
    trace(5);
    stage.scene.samples = 7;
    render();
    assert_memory_equal(kept, stage.pixels, sizeof kept);
    tracing.seed = 1;
    trace(12);
    assert_true(error_from(kept) > 0.005);
}

static void the_limit_dims_only_light_that_has_bounced(void **state) {
    set_a_ball_on_a_floor();
    tracing.max_bounces = 1;
    trace(8);
    dio_rgba direct = mean_of_all();
    tracing.max_bounces = 8;
    trace(8);
    assert_true(mean_of_all().r > direct.r + 0.05);
    tracing.indirect_limit = 1e-3F;
    trace(8);
    assert_near(mean_of_all().r, direct.r, 1e-3);
}

STAGE_MAIN(TRACE_TEST(every_white_lobe_vanishes_in_a_white_furnace),
           TRACE_TEST(a_film_gains_no_light_in_a_white_furnace),
           TRACE_TEST(a_closed_glowing_box_sums_the_series_of_its_albedo),
           TRACE_TEST(direct_light_is_the_forward_renderers), TRACE_TEST(many_lights_add_up_to_the_inverse_square_law),
           TRACE_TEST(a_glowing_sphere_lights_a_floor_by_its_solid_angle),
           TRACE_TEST(a_turned_sky_lights_a_floor_by_its_integral),
           TRACE_TEST(shadows_follow_the_flags_and_glass_tints_them),
           TRACE_TEST(a_volume_absorbs_by_the_length_of_the_path),
           TRACE_TEST(a_thick_volume_has_its_multiscatter_colour), TRACE_TEST(glass_bends_each_colour_by_its_own_index),
           TRACE_TEST(the_error_falls_faster_than_the_root_of_the_samples),
           TRACE_TEST(the_same_input_gives_the_same_bytes_however_it_is_batched),
           TRACE_TEST(the_limit_dims_only_light_that_has_bounced))
