// The units of lights, and the values of the tone maps, encodings and fog.
#include "shading/probe.h"

#include <diorama/renderer.h>

// A light of intensity 8 at (0, 0, 2) that points down. `light` is range, cone scale, cone offset and whether it is
// directional. The result is the illuminance, and the x and z of the direction to it.
static dio_rgb incidence(dio_vec3 position, dio_vec4 light) {
    static dio_draw probe;
    if (!probe.id) {
        probe =
            probe_create("import { Light, lightAt } from 'diorama/pbr/lights';\n"
                         "fn probe(at: vec4f, l: vec4f) -> vec3f {\n"
                         "    let light = Light(vec3f(0, 0, 2), l.x, vec3f(0, 0, -1), l.w > 0.0, vec3f(8), l.y, l.z);\n"
                         "    let incidence = lightAt(light, at.xyz);\n"
                         "    return vec3f(incidence.illuminance.r, incidence.toLight.xz);\n"
                         "}\n");
    }
    return probe_once(probe, widened(position, 0), light);
}

static void a_directional_light_is_in_lux(void **state) {
    assert_rgb(incidence((dio_vec3){50, 0, 90}, (dio_vec4){0, 0, 1, 1}), 8, 0, 1, 0);
}

static void a_point_light_is_in_candela(void **state) {
    assert_rgb(incidence((dio_vec3){3, 0, -2}, (dio_vec4){0, 0, 1, 0}), 8.0 / 25, -0.6, 0.8, 1e-5);
    assert_near(incidence((dio_vec3){3, 0, -2}, (dio_vec4){10, 0, 1, 0}).r, 8.0 / 25 * (1 - pow(0.5, 4)), 1e-5);
    assert_near(incidence((dio_vec3){3, 0, -2}, (dio_vec4){4.9f, 0, 1, 0}).r, 0, 0);
    dio_rgb on_the_light = incidence((dio_vec3){0, 0, 2}, (dio_vec4){0, 0, 1, 0});
    assert_true(isfinite(on_the_light.r + on_the_light.g + on_the_light.b));
}

static void a_spot_fades_between_its_cones(void **state) {
    double scale = 1 / (cos(0.3) - cos(0.6));
    dio_vec4 spot = {0, (float)scale, (float)(-cos(0.6) * scale), 0};
    for (int i = 0; i < 8; i++) {
        double angle = 0.1 * i;
        double fade = fmin(fmax((cos(angle) - cos(0.6)) * scale, 0), 1);
        dio_vec3 position = {(float)(2 * sin(angle)), 0, (float)(2 - 2 * cos(angle))};
        assert_near(incidence(position, spot).r, 2 * fade * fade, 1e-4);
    }
}

static dio_rgb output(dio_vec3 color, dio_tone_map tone_map, dio_encoding encoding) {
    static dio_draw probe;
    if (!probe.id) {
        probe = probe_create("import { encode, toneMap } from 'diorama/pbr/output';\n"
                             "fn probe(color: vec4f, how: vec4f) -> vec3f {\n"
                             "    return encode(toneMap(color.rgb, u32(how.x)), u32(how.y));\n"
                             "}\n");
    }
    return probe_once(probe, widened(color, 0), (dio_vec4){(float)tone_map, (float)encoding, 0, 0});
}

static dio_rgb mapped(float red, float green, float blue, dio_tone_map tone_map) {
    return output((dio_vec3){red, green, blue}, tone_map, DIO_ENCODING_LINEAR);
}

static void none_and_reinhard(void **state) {
    assert_rgb(mapped(0.25f, 7, 0, DIO_TONE_MAP_NONE), 0.25, 7, 0, 0);
    assert_rgb(mapped(0.25f, 7, 0, DIO_TONE_MAP_REINHARD), 0.2, 0.875, 0, 1e-6);
}

static void neutral_keeps_colors_below_its_knee(void **state) {
    assert_rgb(mapped(0.54f, 0.24f, 0.09f, DIO_TONE_MAP_NEUTRAL), 0.5, 0.2, 0.05, 1e-6);
    assert_rgb(mapped(0.04f, 0.04f, 0.5f, DIO_TONE_MAP_NEUTRAL), 0.01, 0.01, 0.47, 1e-6);
    double peak = 1 - 0.24 * 0.24 / (4 + 0.24 - 0.76);
    double whiteness = 1 - 1 / (0.15 * (4 - peak) + 1);
    assert_rgb(mapped(4, 1, 0, DIO_TONE_MAP_NEUTRAL), peak, peak * (0.25 + 0.75 * whiteness), peak * whiteness, 1e-5);
}

static double aces_curve(double c) {
    c /= 0.6;
    return (c * (c + 0.0245786) - 0.000090537) / (c * (0.983729 * c + 0.432951) + 0.238081);
}

static void aces_is_hills_fit(void **state) {
    double grey = aces_curve(0.18);
    assert_rgb(mapped(0.18f, 0.18f, 0.18f, DIO_TONE_MAP_ACES), grey, grey, grey, 1e-4);
    double r = aces_curve(0.59719 * 0.9 + 0.35458 * 0.3 + 0.04823 * 0.1);
    double g = aces_curve(0.076 * 0.9 + 0.90834 * 0.3 + 0.01566 * 0.1);
    double b = aces_curve(0.0284 * 0.9 + 0.13383 * 0.3 + 0.83777 * 0.1);
    assert_rgb(mapped(0.9f, 0.3f, 0.1f, DIO_TONE_MAP_ACES), 1.60475 * r - 0.53108 * g - 0.07367 * b,
               -0.10208 * r + 1.10813 * g - 0.00605 * b, -0.00327 * r - 0.07276 * g + 1.07602 * b, 1e-5);
}

// The curve is made to pass through a display's middle at middle grey, and the fit is within 1% of it there.
static void agx_keeps_middle_grey_and_whitens_a_bright_primary(void **state) {
    double grey = pow(0.5, 2.2);
    assert_rgb(mapped(0.18f, 0.18f, 0.18f, DIO_TONE_MAP_AGX), grey, grey, grey, 4e-3);
    assert_rgb(mapped(0, 0, 300, DIO_TONE_MAP_AGX), 1, 1, 1, 4e-3);
}

static void every_curve_runs_from_black_to_white(void **state) {
    for (dio_tone_map curve = DIO_TONE_MAP_REINHARD; curve <= DIO_TONE_MAP_AGX; curve++) {
        assert_rgb(mapped(0, -1, 0, curve), 0, 0, 0, 1e-6);
        assert_rgb(mapped(3e38f, 3e38f, 3e38f, curve), 1, 1, 1, curve == DIO_TONE_MAP_AGX ? 4e-3 : 1e-4);
    }
}

static void encodings(void **state) {
    dio_vec3 color = {0.002f, 0.2140411f, 1};
    assert_rgb(output(color, DIO_TONE_MAP_NONE, DIO_ENCODING_SRGB), 0.02584, 0.5, 1, 1e-4);
    assert_rgb(output(color, DIO_TONE_MAP_NONE, DIO_ENCODING_GAMMA_2_2), pow(0.002, 1 / 2.2), pow(0.2140411, 1 / 2.2),
               1, 1e-4);
    assert_rgb(output((dio_vec3){0, -1, 0}, DIO_TONE_MAP_NONE, DIO_ENCODING_GAMMA_2_2), 0, 0, 0, 1e-6);
}

static void fog_is_exponential_in_distance(void **state) {
    dio_draw probe = probe_create("import { applyFog } from 'diorama/pbr/output';\n"
                                  "fn probe(color: vec4f, fog: vec4f) -> vec3f {\n"
                                  "    return applyFog(color.rgb, fog.rgb, fog.w, color.w);\n"
                                  "}\n");
    assert_rgb(probe_once(probe, (dio_vec4){1, 0, 2, 6}, (dio_vec4){0, 1, 2, 0.25f}), exp(-1.5), 1 - exp(-1.5), 2,
               1e-5);
}

GPU_TEST_MAIN(TEST(a_directional_light_is_in_lux), TEST(a_point_light_is_in_candela),
              TEST(a_spot_fades_between_its_cones), TEST(none_and_reinhard), TEST(neutral_keeps_colors_below_its_knee),
              TEST(aces_is_hills_fit), TEST(agx_keeps_middle_grey_and_whitens_a_bright_primary),
              TEST(every_curve_runs_from_black_to_white), TEST(encodings), TEST(fog_is_exponential_in_distance))
