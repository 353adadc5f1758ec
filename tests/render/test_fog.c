// Fog that thins with height, and fog that is lit, against sums along each line of sight.
#include "stage.h"

static const dio_rgba black = {0, 0, 0, 1};

static dio_method last_method(void) {
    return testing_on_gl() ? DIO_METHOD_FORWARD : DIO_METHOD_TRACE;
}

static void render_by(dio_method method) {
    stage.scene.method = method;
    stage.scene.samples = method == DIO_METHOD_TRACE ? 256 : 1;
    render();
}

// From the eye at (0, 0, 5), by the midpoint rule.
static double clarity_to(dio_vec3 point) {
    const dio_scene *s = &stage.scene;
    double depth = 0, length = hypotf(hypotf(point.x, point.y), point.z - 5);
    for (int i = 0; i < 1000; i++)
        depth += s->fog_density * exp(-(point.y * (i + 0.5) / 1000 - s->fog_base) / s->fog_height) * length / 1000;
    return exp(-depth);
}

static void fog_thins_with_height_over_surfaces_and_the_backdrop(void **state) {
    use_perspective(90, DIO_DEPTH_REVERSED);
    add_matte(placed(-6, 0, 0, 6), (dio_rgb){0, 0, 0})->emissive.r = 1;
    stage.scene.background = RED;
    stage.scene.fog_color = (dio_rgb){0, 0, 1};
    stage.scene.fog_density = 0.3F, stage.scene.fog_base = -1.5F, stage.scene.fog_height = 2;
    for (dio_method method = 0; method <= last_method(); method++) {
        render_by(method);
        for (int row = -2; row <= 2; row++) {
            float y = 0.35F * (float)row;
            double wall = clarity_to((dio_vec3){5 * centre_of(-0.5F), 5 * centre_of(y), 0});
            double far = clarity_to((dio_vec3){9 * centre_of(0.5F), 9 * centre_of(y), -4});
            assert_color(at(-0.5F, y), 0.003, (float)wall, 0, (float)(1 - wall), 1);
            assert_color(at(0.5F, y), 0.003, (float)far, 0, (float)(1 - far), 1);
        }
    }
}

// Straight down from far above, the optical depth is the density at the ground times the height.
static void a_thin_layer_shows_from_any_height(void **state) {
    assert_ok(dio_look_at((dio_vec3){0, 5, 0}, (dio_vec3){0}, (dio_vec3){0, 0, -1}, &stage.camera.view));
    add_unlit((dio_mat4){{2, 0, 0, 0, 0, 0, -2, 0, 0, 2, 0, 0, 0, 0, 0, 1}}, RED);
    stage.scene.fog_density = 50, stage.scene.fog_height = 0.02F;
    render();
    assert_near(at(0, 0).r, exp(-1), 0.003);
}

static double phase(double cosine) {
    double g = stage.scene.fog_anisotropy;
    return (1 - g * g) / (4 * PI * pow(1 + g * g - 2 * g * cosine, 1.5));
}

static void use_lit_fog(void) {
    stage.scene.fog_density = 0.1F;
    stage.scene.fog_albedo = (dio_rgb){1, 0.5F, 0};
    stage.scene.fog_distance = 9;
    stage.scene.background = black;
    stage.scene.shadows = true;
    stage.scene.shadow_size = 256;
}

// A roof above the view, over x from -2 to 0 and z from 1 to 3, which is from 2 to 4 units from the eye.
static void add_roof(void) {
    add_matte((dio_mat4){{1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, -1, 2, 2, 1}}, (dio_rgb){0})->double_sided = true;
}

static void a_shadow_cuts_a_shaft_over_walls_veils_and_the_backdrop(void **state) {
    use_lit_fog();
    add_roof();
    add_matte(placed(0, 2.4F, 0, 2), (dio_rgb){0});
    dio_material *veil = add_unlit(placed(0, -2.4F, 0, 2), (dio_rgba){0, 0, 0, 0.5F});
    last_surface()->cast_shadows = stage.surfaces[1].cast_shadows = false;
    add_light(DIO_LIGHT_DIRECTIONAL, 20)->direction = (dio_vec3){0, -1, 0};
    double source = 20 * phase(0), lost = exp(-0.2) - exp(-0.4), near = 1 - exp(-0.5), far = 1 - exp(-0.9);
    for (dio_method method = 0; method <= last_method(); method++) {
        render_by(method);
        assert_color(at(0.5F, 0.7F), 0.003, (float)(source * near), (float)(source * near / 2), 0, 1);
        assert_near(at(0.5F, 0).r, source * far, 0.003);
        assert_near(at(0.5F, -0.7F).r, source * (near + far) * veil->base_color.a, 0.006);
        assert_near(at(-0.5F, 0.7F).r, source * (near - lost), 0.02);
        assert_near(at(-0.5F, 0).r, source * (far - lost), 0.02);
        assert_near(at(-0.5F, -0.7F).r, source * ((near + far) / 2 - lost), 0.02);
    }
}

static void a_lamp_has_a_halo(void **state) {
    use_lit_fog();
    add_light(DIO_LIGHT_POINT, 5)->position = (dio_vec3){-1.2F, 0, 1};
    for (dio_method method = 0; method <= last_method(); method += DIO_METHOD_TRACE) {
        render_by(method);
        for (int column = -1; column <= 1; column++) {
            float x = 0.7F * (float)column;
            double sum = 0, aside = hypot(centre_of(x) + 1.2, centre_of(0));
            for (int i = 0; i < 9000; i++) {
                double t = (i + 0.5) / 1000, away = hypot(aside, 4 - t);
                sum += 0.1 * exp(-0.1 * t) * phase((4 - t) / away) * 5 / (away * away) / 1000;
            }
            assert_near(at(x, 0).r, sum, 0.05 * sum);
        }
    }
}

static void fog_as_white_as_an_even_sky_is_unseen_and_is_dark_under_a_roof(void **state) {
    use_lit_fog();
    add_light(DIO_LIGHT_AMBIENT, 2);
    stage.scene.background = (dio_rgba){2, 2, 2, 1};
    render();
    assert_near(at(0, 0).r, 2, 0.005);
    add_roof();
    stage.scene.indirect_light = DIO_INDIRECT_PROBES;
    render();
    assert_near(at(0.5F, 0).r, 2, 0.005);
    assert_near(at(-0.5F, 0).r, 2 * (1 - exp(-0.2) + exp(-0.4)), 0.04);
}

static void in_real_time_the_map_of_the_sky_catches_up_with_a_roof_that_has_moved(void **state) {
    use_lit_fog();
    add_light(DIO_LIGHT_AMBIENT, 2);
    add_roof();
    stage.scene.indirect_light = DIO_INDIRECT_PROBES;
    stage.scene.temporal_antialiasing = true;
    render();
    stage.worlds[0].m[12] += 0.5F;
    for (int frame = 1; frame <= 10; frame++) {
        render();
        assert_int_equal(stage.stats.drawn_shadow_map_count, frame == 8);
    }
}

static void clear_glass_does_not_change_the_fog(void **state) {
    add_unlit(placed(0, 0, -2, 2), RED);
    dio_material *glass = add_matte(placed(-1, 0, 2, 1), (dio_rgb){1, 1, 1});
    glass->transmission = 1, glass->roughness = 0;
    stage.scene.fog_density = 0.1F, stage.scene.fog_color = (dio_rgb){0, 0, 1};
    for (dio_method method = 0; method <= last_method(); method += DIO_METHOD_TRACE) {
        render_by(method);
        assert_color(at(-0.5F, 0), 0.005, expf(-0.7F), 0, 1 - expf(-0.7F), 1);
    }
}

static void settings_out_of_range_are_named(void **state) {
    stage.scene.fog_albedo.g = 1.5F;
    assert_fails(try_render(), DIO_RENDER_VALUE, "fog_albedo");
    stage.scene.fog_albedo.g = 1, stage.scene.fog_anisotropy = NAN;
    assert_fails(try_render(), DIO_RENDER_VALUE, "fog_anisotropy");
    stage.scene.fog_anisotropy = 0, stage.scene.fog_distance = 0;
    assert_fails(try_render(), DIO_RENDER_VALUE, "fog_distance");
}

STAGE_MAIN(STAGE_TEST(in_real_time_the_map_of_the_sky_catches_up_with_a_roof_that_has_moved),
           STAGE_TEST(fog_thins_with_height_over_surfaces_and_the_backdrop),
           STAGE_TEST(a_thin_layer_shows_from_any_height),
           STAGE_TEST(a_shadow_cuts_a_shaft_over_walls_veils_and_the_backdrop), STAGE_TEST(a_lamp_has_a_halo),
           STAGE_TEST(fog_as_white_as_an_even_sky_is_unseen_and_is_dark_under_a_roof),
           STAGE_TEST(clear_glass_does_not_change_the_fog), STAGE_TEST(settings_out_of_range_are_named))
