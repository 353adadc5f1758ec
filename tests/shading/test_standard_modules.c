// The standard modules that vgpu also has, against their formulas. tests/chapter has `scene`, `math` and `light`.
#include "base/macros.h"
#include "support/gpu.h"

#include <math.h>
#include <stdio.h>

enum { SIZE = 128, PIXELS = SIZE * SIZE };

// The value of an expression at each pixel, whose number is `i` and whose corner is `p`. The module is `m`.
static const dio_rgba *evaluate(const char *module, const char *expression) {
    char source[1024];
    (void)snprintf(source, sizeof source,
                   "import * as m from \"@vgpu/wgsl-std/%s\"; @fragment fn fs_main(@builtin(position) at: vec4f) -> "
                   "@location(0) vec4f { let p = floor(at.xy); let i = u32(p.y) * %du + u32(p.x); return vec4f(%s); }",
                   module, SIZE, expression);
    dio_target target = make_target(SIZE, SIZE, DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE);
    dio_draw effect = {0};
    assert_ok(dio_effect_create(make_shader(source), NULL, &effect));
    assert_ok(dio_draw_submit(effect, target, 1));
    return read_pixels(target);
}

static void constants_and_corners_have_their_values(void **state) {
    const float pi = (float)DIO_PI, golden = (1 + sqrtf(5)) / 2;
    assert_color(
        *evaluate("constants", "m.tau, m.halfPi + m.quarterPi, m.invPi + m.invTau, m.goldenAngle / m.goldenRatio"),
        1e-6, 2 * pi, 0.75f * pi, 1.5f / pi, 2 * pi / powf(golden, 3));
    const dio_rgba *corners = evaluate(
        "fullscreen", "m.fullscreenTriangleClip(i).xy, m.fullscreenTriangleUv(m.fullscreenTriangleClip(i).xy)");
    assert_color(corners[0], 0, -1, -3, 0, 2);
    assert_color(corners[1], 0, -1, 1, 0, 0);
    assert_color(corners[2], 0, 3, 1, 2, 0);
}

static void colours_follow_their_curves(void **state) {
    const dio_rgba *got = evaluate(
        "color", "m.srgbToLinear4(vec4f(p.x / 127.0)).xw, m.linearToSrgb4(vec4f(m.srgbToLinear(p.x / 127.0))).y,"
                 "m.luminanceThreshold(m.applyExposure(vec3f(p.x), -5.0), 1.0, 2.0).z");
    for (int i = 0; i < SIZE; i++) {
        float x = (float)i / 127, light = (float)i / 32, t = fminf(fmaxf((light - 1) / 2, 0), 1);
        assert_color(got[i], 2e-4, x <= 0.04045f ? x / 12.92f : powf((x + 0.055f) / 1.055f, 2.4f), x, x,
                     light * t * t * (3 - 2 * t));
    }
    assert_color(*evaluate("color", "m.tonemapAces(vec3f(1, 99, 0)), m.tonemapReinhard(vec3f(0, 2, 0)).g"), 1e-5,
                 2.54f / 3.16f, 1, 0, 2 / (1 + 2 * 0.7152f));
}

static void samples_are_spread_as_defined(void **state) {
    const dio_rgba *got = evaluate("sampling", "m.vogelDisk(i, 64u, 0.5), m.hammersley2d(i, 64u)");
    for (uint32_t i = 0; i < 64; i++) {
        float radius = sqrtf(((float)i + 0.5f) / 64), angle = (float)i * 2.3999632f + 0.5f, mirrored = 0;
        for (int bit = 0; bit < 6; bit++) mirrored += ldexpf((float)(i >> bit & 1), -1 - bit);
        assert_color(got[i], 1e-3, radius * cosf(angle), radius * sinf(angle), (float)i / 64, mirrored);
    }
    assert_color(*evaluate("sampling", "m.vogelDisk(1u, i, 0.0).x, m.hammersley2d(1u, i).y, m.radicalInverseVdc(~i), "
                                       "m.radicalInverseVdc(i + 0x10000u)"),
                 0, 0, 0, nextafterf(1, 0), 0x1p-17f);
}

// The values are those of vgpu 0.6.0's own module.
static void hashes_match_vgpus(void **state) {
    assert_color(*evaluate("hash", "m.hash1(p.x + 1.5), m.hash2(p + vec2f(1, 2)).x, m.hash3(vec3f(p, 3)).xz"), 0,
                 0.594962895f, 0.351435065f, 0.734581411f, 0.0483465791f);
}

// The steps between pixels are small, so a seam would show. The positions lie on both sides of the origin.
static void gradient_noise_is_bounded_centred_and_smooth(void **state) {
    for (int kind = 0; kind < 2; kind++) {
        const char *module = kind ? "noise/simplex" : "noise/perlin", *name = module + 6,
                   *capital = kind ? "Simplex" : "Perlin";
        char text[512];
        (void)snprintf(
            text, sizeof text,
            "m.%s2d(p * 0.73 - 40.0), m.%s3d(vec3f(p * 0.73, p.x * 0.31) - 40.0), "
            "m.%s2d(vec2f(f32(i) * vec2f(0.002, 0.0013) - 9.0)), m.%s3d(f32(i) * vec3f(0.002, 0.0013, -0.0007) - 9.0)",
            name, name, name, name);
        const float *got = &evaluate(module, text)->r;
        for (size_t channel = 0; channel < 2; channel++) {
            double sum = 0, squares = 0, largest = 0, steepest = 0;
            for (const float *value = got + channel; value < got + 4 * (PIXELS - 1); value += 4) {
                sum += *value, squares += *value * *value, largest = fmax(largest, fabsf(*value));
                steepest = fmax(steepest, fabsf(value[6] - value[2]));
            }
            assert_true(largest > 0.75 && largest < 1 && 50 * fabs(sum) < (double)PIXELS &&
                        20 * squares > (double)PIXELS);
            assert_true(steepest > 0.001 && steepest < 0.02);
        }
        (void)snprintf(text, sizeof text,
                       "m.fbm%s2d(p * 0.3, 2, 3.0, 0.5) * 1.5, m.%s2d(p * 0.3) + m.%s2d(p * 0.3 * 3.0) / 2.0, "
                       "m.fbm%s3d(p.xyx * 0.3, -4, 3.0, 0.5), m.%s3d(p.xyx * 0.3)",
                       capital, name, name, capital, name);
        const dio_rgba *fractal = evaluate(module, text);
        for (size_t i = 0; i < PIXELS; i += 97)
            assert_color(fractal[i], 1e-4, fractal[i].g, fractal[i].g, fractal[i].a, fractal[i].a);
    }
}

// Along a line, a distance changes no faster than the position does, and the nearest cell changes only at a border.
static void cellular_noise_measures_distances(void **state) {
    const char *const expressions[] = {
        "m.voronoi2d(p * 0.02 - 1.0).f1, m.voronoi2d(p * 0.02 - 1.0).f2, vec2f(m.voronoi2d(p * 0.02 - 1.0).cell)",
        "m.voronoi3d(vec3f(0.3, p * 0.02 - 1.0)).f1, m.voronoi3d(vec3f(0.3, p * 0.02 - 1.0)).f2, "
        "vec2f(m.voronoi3d(vec3f(0.3, p * 0.02 - 1.0)).cell.yz)",
    };
    for (size_t kind = 0; kind < 2; kind++) {
        const dio_rgba *got = evaluate("noise", expressions[kind]);
        size_t borders = 0;
        for (size_t i = 0; i < PIXELS - SIZE; i++) {
            dio_rgba here = got[i], next = got[i + SIZE];
            bool is_border = here.b != next.b || here.a != next.a;
            assert_true(here.r <= here.g && fabsf(here.r - next.r) < 0.0201f &&
                        (!is_border || here.g - here.r < 0.0401f));
            borders += is_border;
        }
        assert_true(borders > SIZE);
    }
}

// 2049 is no half float, and rounds to 2048.
static void half_floats_need_a_device_that_has_them(void **state) {
    static const char source[] = "enable f16; @group(0) @binding(0) var<uniform> given: vec4h;"
                                 "@fragment fn fs_main() -> @location(0) vec4f { return vec4f(given * 2.0h); }";
    dio_shader shader = {0};
    if (!test_gpu_info()->has_f16) {
        assert_true(testing_on_gl());
        assert_fails(dio_shader_create(test_gpu(), source, NULL, &shader), DIO_UNSUPPORTED, "has_f16");
        return;
    }
    dio_target target = make_target(1, 1, DIO_FORMAT_RGBA32_FLOAT, DIO_FORMAT_NONE);
    dio_draw effect = {0};
    assert_ok(dio_effect_create(make_shader(source), NULL, &effect));
    assert_ok(dio_draw_set(effect, DIO_VALUES(DIO_FLOATS("given", 2049, 0.25f, -3, 1))));
    assert_ok(dio_draw_submit(effect, target, 1));
    assert_color(read_pixel(target, 0, 0), 0, 4096, 0.5f, -6, 2);
}

GPU_TEST_MAIN(TEST(constants_and_corners_have_their_values), TEST(colours_follow_their_curves),
              TEST(samples_are_spread_as_defined), TEST(hashes_match_vgpus),
              TEST(gradient_noise_is_bounded_centred_and_smooth), TEST(cellular_noise_measures_distances),
              TEST(half_floats_need_a_device_that_has_them))
