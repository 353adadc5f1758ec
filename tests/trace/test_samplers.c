// Each way of choosing a direction against the density that it claims, by Pearson's chi-square test.
#include "tracing.h"

enum { RINGS = 10, SPOKES = 20, CELLS = RINGS * SPOKES, STEPS = 20, SAMPLES = 40000 };
enum { POINTS = CELLS * STEPS * STEPS };

// Standard deviations. A sound sampler is past this once in 300,000 seeds.
static const double most_surprise = 4.5;

// The last cell counts the samples that gave no direction.
typedef struct histogram {
    double cells[CELLS + 1];
} histogram;

// A probe is given three random numbers and 0, for a direction; or a direction and 1, for its density.
static histogram count_samples(dio_compute probe, dio_vec4 setting) {
    static probe_item items[SAMPLES];
    uint64_t seed = 7;
    for (size_t i = 0; i < SAMPLES; i++) {
        float u[3];
        for (size_t j = 0; j < 3; j++) u[j] = (float)(random_bits(&seed) >> 8) / (1 << 24);
        items[i] = (probe_item){{u[0], u[1], u[2], 0}, setting};
    }
    run_probe(probe, items, SAMPLES);
    histogram counts = {0};
    for (size_t i = 0; i < SAMPLES; i++) {
        dio_vec4 d = items[i].a;
        size_t ring = (size_t)fmin(acos(fmin(fmax(d.z, -1), 1)) / DIO_PI * (double)RINGS, RINGS - 1);
        size_t spoke = (size_t)fmin((atan2f(d.y, d.x) / (2 * DIO_PI) + 0.5) * (double)SPOKES, SPOKES - 1);
        counts.cells[d.x == 0 && d.y == 0 && d.z == 0 ? CELLS : ring * SPOKES + spoke]++;
    }
    return counts;
}

// By the midpoint rule.
static histogram expect_samples(dio_compute probe, dio_vec4 setting) {
    static probe_item items[POINTS];
    static double solid_angles[POINTS];
    const double step = DIO_PI / (RINGS * STEPS);
    for (size_t i = 0; i < POINTS; i++) {
        size_t cell = i / STEPS / STEPS, row = cell / SPOKES * STEPS + i / STEPS % STEPS;
        double polar = ((double)row + 0.5) * step;
        double turn = ((double)(cell % SPOKES * STEPS + i % STEPS) + 0.5) * step - DIO_PI;
        items[i].a = (dio_vec4){(float)(sin(polar) * cos(turn)), (float)(sin(polar) * sin(turn)), (float)cos(polar), 1};
        items[i].b = setting;
        solid_angles[i] = sin(polar) * step * step;
    }
    run_probe(probe, items, POINTS);
    histogram counts = {.cells[CELLS] = SAMPLES};
    for (size_t i = 0; i < POINTS; i++) {
        double count = items[i].a.x * solid_angles[i] * (double)SAMPLES;
        counts.cells[i / STEPS / STEPS] += count;
        counts.cells[CELLS] -= count;
    }
    assert_true(counts.cells[CELLS] > -0.005 * (double)SAMPLES);
    return counts;
}

// Chi-square as a standard normal number (Wilson and Hilferty, 1931). Cells that expect few samples are pooled.
static double surprise(const double *seen, const double *expected, size_t count) {
    const double slack = 0.002 * (double)SAMPLES; // for the pool, which gets the error of the integration
    double sum = 0, freedom = 0, pool_seen = 0, pool_expected = 0;
    for (size_t i = 0; i < count; i++) {
        if (expected[i] < (i == CELLS ? slack : 5)) {
            pool_seen += seen[i];
            pool_expected += expected[i];
        } else {
            sum += pow(seen[i] - expected[i], 2) / expected[i];
            freedom++;
        }
    }
    sum += pow(pool_seen - pool_expected, 2) / (fmax(pool_expected, 0) + slack);
    assert_true(freedom >= 4);
    return (cbrt(sum / freedom) - 1 + 2 / (9 * freedom)) / sqrt(2 / (9 * freedom));
}

static double surprise_of(dio_compute probe, dio_vec4 sampled, dio_vec4 claimed) {
    histogram seen = count_samples(probe, sampled), expected = expect_samples(probe, claimed);
    return surprise(seen.cells, expected.cells, CELLS + 1);
}

static void check_sampler(dio_compute probe, dio_vec4 setting, const char *name) {
    double found = surprise_of(probe, setting, setting);
    if (!(found < most_surprise)) fail_msg("%s is %.1f deviations from its density", name, found);
}

// ---- Materials ----

// The setting is an instance, the view's cosine, and whether the view is from inside.
static const char material_probe[] =
    "import { readFactors } from 'diorama/render/material_row';\n"
    "import { evaluateBsdf, prepareBsdf, sampleBsdf, Wall } from 'diorama/trace/bsdf';\n"
    "import { IS_VOLUME, isSet, readInstance } from 'diorama/trace/scene';\n"
    "@group(0) @binding(10) var brdfTable: texture_2d<f32>;\n"
    "@group(0) @binding(11) var brdfSampler: sampler;\n"
    "fn probe(a: vec4f, b: vec4f) -> vec4f {\n"
    "    let instance = readInstance(u32(b.x));\n"
    "    var material = readFactors(instance.materialTexel).material;\n"
    "    material.normal = vec3f(0.0, 0.0, 1.0);\n"
    "    material.clearcoatNormal = normalize(vec3f(0.1, 0.2, 1.0));\n"
    "    material.anisotropyDirection = vec3f(1.0, 0.0, 0.0);\n"
    "    let wall = Wall(isSet(instance.flags, IS_VOLUME), b.z != 0.0, material.ior, vec3f(1.0));\n"
    "    let view = vec3f(vec2f(0.8, 0.6) * sqrt(1.0 - b.y * b.y), b.y);\n"
    "    let bsdf = prepareBsdf(material, instance.flags & 0xffu, view, wall, b.y > 0.5, brdfTable, brdfSampler);\n"
    "    if a.w == 0.0 { return vec4f(sampleBsdf(bsdf, a.xyz), 0.0); }\n"
    "    return vec4f(evaluateBsdf(bsdf, a.xyz).density);\n"
    "}\n";

static dio_material *add_dielectric(float roughness) {
    dio_material *material = add_matte(placed(0, 0, 0, 1), (dio_rgb){0.5F, 0.4F, 0.3F});
    material->specular = 1;
    material->roughness = roughness;
    return material;
}

static void each_lobe_is_sampled_with_its_density(void **state) {
    static const char *const names[] = {"matte",       "plastic",    "metal",       "rougher metal",
                                        "anisotropic", "clearcoat",  "sheen",       "film",
                                        "translucent", "thin glass", "solid glass", "everything"};
    add_dielectric(1)->specular = 0;
    add_dielectric(0.4F);
    add_dielectric(0.5F)->metallic = 1;
    add_dielectric(0.53F)->metallic = 1;
    dio_material *material = add_dielectric(0.4F);
    material->metallic = 1, material->anisotropy = 0.8F;
    material = add_dielectric(0.7F);
    material->clearcoat = 1, material->clearcoat_roughness = 0.4F;
    material = add_dielectric(0.7F);
    material->sheen_color.g = 1, material->sheen_roughness = 0.5F;
    add_dielectric(0.5F)->iridescence = 1;
    add_dielectric(0.6F)->diffuse_transmission = 0.6F;
    add_dielectric(0.5F)->transmission = 1;
    material = add_dielectric(0.7F);
    material->transmission = material->thickness = 1;
    material = add_dielectric(0.7F);
    material->transmission = material->thickness = material->diffuse_transmission = material->clearcoat = 0.5F;
    material->clearcoat_roughness = material->anisotropy = material->metallic = material->sheen_color.r = 0.4F;
    add_every_feature();
    trace(1);

    dio_compute probe = make_probe(material_probe);
    for (size_t i = 0; i < DIO_COUNT_OF(names); i++) {
        check_sampler(probe, (dio_vec4){(float)i, 0.85F, 0, 0}, names[i]);
        check_sampler(probe, (dio_vec4){(float)i, 0.4F, 0, 0}, names[i]);
    }
    check_sampler(probe, (dio_vec4){10, 0.9F, 1, 0}, "glass from inside");
    check_sampler(probe, (dio_vec4){10, 0.5F, 1, 0}, "glass from inside, past the critical angle");
    // The test can tell a roughness of 0.5 from one of 0.53.
    assert_true(surprise_of(probe, (dio_vec4){2, 0.85F, 0, 0}, (dio_vec4){3, 0.85F, 0, 0}) > most_surprise);
    dio_compute_destroy(probe);
}

// ---- Lights ----

static float sky_with_a_glow(dio_vec3 d) {
    return 0.3F + 0.2F * d.y + 20 * powf(fmaxf(0.6F * d.x + 0.48F * d.y + 0.64F * d.z, 0), 12);
}

static void the_sky_is_sampled_with_its_density(void **state) {
    light_with_sky(sky_with_a_glow);
    ((dio_environment *)stage.scene.environment)->rotation = 1;
    add_every_feature();
    trace(1);
    dio_compute probe = make_probe("import { sampleSky, skyDensity } from 'diorama/trace/lights';\n"
                                   "fn probe(a: vec4f, b: vec4f) -> vec4f {\n"
                                   "    let chosen = sampleSky(a.xy);\n"
                                   "    return select(vec4f(skyDensity(a.xyz)), chosen.direction.xyzz, a.w == 0.0);\n"
                                   "}\n");
    check_sampler(probe, (dio_vec4){0}, "the sky");
    dio_compute_destroy(probe);
}

// The setting is the point that is lit. A direction's density is the sum over all that lies along it.
static const char emitter_probe[] =
    "import { emitterDensity, sampleEmitter } from 'diorama/trace/lights';\n"
    "import { NO_INSTANCE, readInstance } from 'diorama/trace/scene';\n"
    "import { placeOf } from 'diorama/trace/shapes';\n"
    "import { FAR, Query, Ray, traverse } from 'diorama/trace/traverse';\n"
    "fn probe(a: vec4f, b: vec4f) -> vec4f {\n"
    "    if a.w == 0.0 { return sampleEmitter(b.xyz, a.xyz).direction.xyzz; }\n"
    "    var sum = 0.0;\n"
    "    for (var near = 0.0;;) {\n"
    "        let hit = traverse(Ray(b.xyz, near, a.xyz, FAR), Query()).hit;\n"
    "        if hit.instance == NO_INSTANCE { break; }\n"
    "        sum += emitterDensity(hit.instance, placeOf(hit, readInstance(hit.instance)), a.xyz, hit.distance);\n"
    "        near = hit.distance * 1.0001;\n"
    "    }\n"
    "    return vec4f(sum);\n"
    "}\n";

static void emitters_are_sampled_with_their_density(void **state) {
    add_ball((dio_vec3){0.5F, 0, 0}, 3, true)->emissive.r = 0.1F;
    stage.worlds[0].m[5] = 2; // an ellipsoid round all the rest
    add_ball((dio_vec3){0, 0.2F, 0}, 1, false)->emissive.g = 0.5F;
    stage.worlds[1].m[0] = -1.7F;
    stage.worlds[1].m[9] = 0.4F;
    add_matte(placed(0.2F, 0, 0.6F, 0.7F), (dio_rgb){0})->emissive.b = 2;
    add_every_feature();
    trace(1);
    dio_compute probe = make_probe(emitter_probe);
    check_sampler(probe, with_w(dio_scale3(traced_anchor(), -1), 0), "the emitters");
    dio_compute_destroy(probe);
}

static void punctual_lights_are_chosen_by_the_light_that_they_give(void **state) {
    enum { LIGHTS = 6 };
    double seen[LIGHTS] = {0}, expected[LIGHTS], total = 0;
    for (size_t i = 0; i < LIGHTS; i++) { // round the eye, which the probe takes for the origin
        float turn = 2 * PI * ((float)i + 0.5F) / (float)LIGHTS - PI, distance = 1 + (float)(i % 3);
        add_light(DIO_LIGHT_POINT, (float)i + 1)->position =
            (dio_vec3){distance * cosf(turn), distance * sinf(turn), 5};
        total += expected[i] = ((double)i + 1) / (distance * distance);
    }
    for (size_t i = 0; i < LIGHTS; i++) expected[i] *= (double)SAMPLES / total;
    add_every_feature();
    trace(1);
    dio_compute probe = make_probe("import { samplePunctual } from 'diorama/trace/lights';\n"
                                   "fn probe(a: vec4f, b: vec4f) -> vec4f {\n"
                                   "    return samplePunctual(b.xyz, a.xy).direction.xyzz;\n"
                                   "}\n");
    histogram counts = count_samples(probe, (dio_vec4){0});
    for (size_t i = 0; i < CELLS; i++) seen[(2 * (i % SPOKES) + 1) * LIGHTS / SPOKES / 2] += counts.cells[i];
    assert_true(surprise(seen, expected, LIGHTS) < most_surprise);
    dio_compute_destroy(probe);
}

// 256 points of a (0, 2)-sequence have one in each cell of every grid of 256 cells with sides that are powers of 2.
static void pairs_of_random_numbers_are_stratified(void **state) {
    enum { BITS = 8, COUNT = 1 << BITS, DIMENSIONS = 8 };
    static probe_item items[DIMENSIONS][COUNT];
    add_every_feature();
    trace(1);
    for (size_t i = 0; i < DIMENSIONS; i++) {
        for (size_t j = 0; j < COUNT; j++) items[i][j].a = (dio_vec4){(float)j, (float)i, 0, 0};
    }
    dio_compute probe = make_probe("import { firstSequence, randomPair } from 'diorama/trace/random';\n"
                                   "fn probe(a: vec4f, b: vec4f) -> vec4f {\n"
                                   "    return randomPair(firstSequence(3u, 4u, u32(a.x)), u32(a.y)).xyxy;\n"
                                   "}\n");
    run_probe(probe, items[0], sizeof items / sizeof **items);
    for (size_t i = 0; i < DIMENSIONS; i++) {
        for (size_t columns = 1; columns <= COUNT; columns *= 2) {
            bool is_taken[COUNT] = {0};
            size_t rows = COUNT / columns;
            for (size_t j = 0; j < COUNT; j++) {
                size_t cell =
                    (size_t)(items[i][j].a.y * (float)rows) * columns + (size_t)(items[i][j].a.x * (float)columns);
                assert_false(is_taken[cell]);
                is_taken[cell] = true;
            }
        }
    }
    dio_compute_destroy(probe);
}

STAGE_MAIN(TRACE_TEST(each_lobe_is_sampled_with_its_density), TRACE_TEST(the_sky_is_sampled_with_its_density),
           TRACE_TEST(emitters_are_sampled_with_their_density),
           TRACE_TEST(punctual_lights_are_chosen_by_the_light_that_they_give),
           TRACE_TEST(pairs_of_random_numbers_are_stratified))
