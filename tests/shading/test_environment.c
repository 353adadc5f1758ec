// The environment generator against brute-force integration, and lighting by what it makes.
#include "shading/probe.h"

// What `look` takes in place of a roughness.
#define IRRADIANCE (-1.0f)
#define PICTURE (-2.0f)

typedef enum route { FROM_IMAGE, FROM_TEXTURE, ROUTES } route;

static dio_environment_generator shared_generator;

static dio_environment_generator generator(void) {
    if (!shared_generator.id) assert_ok(dio_environment_generator_create(test_gpu(), &shared_generator));
    return shared_generator;
}

static int destroy_generator(void **state) {
    dio_environment_generator_destroy(shared_generator);
    shared_generator.id = 0;
    return 0;
}

#define GENERATOR_TEST(function) cmocka_unit_test_teardown(function, destroy_generator)

static dio_environment from_texels(dio_format format, uint32_t width, uint32_t height, const void *texels,
                                   const dio_environment_options *options) {
    dio_texture_options texture_options = dio_texture_defaults();
    texture_options.format = format;
    dio_texture texture = {0};
    assert_ok(dio_texture_create(test_gpu(), width, height, &texture_options, &texture));
    assert_ok(dio_texture_write(texture, NULL, texels, (size_t)width * height * dio_format_size(format), 0));
    dio_environment environment = dio_environment_defaults();
    assert_ok(dio_environment_from_texture(generator(), texture, options, &environment));
    dio_texture_destroy(texture);
    assert_true(dio_environment_is_complete(&environment));
    return environment;
}

static dio_environment generate(route way, radiance_fn radiance, uint32_t width,
                                const dio_environment_options *options) {
    if (way == FROM_IMAGE) return environment_of(radiance, width, options);
    dio_image image = paint_panorama(radiance, width);
    dio_pixels pixels;
    assert_ok(dio_image_get_pixels(image, &pixels));
    dio_environment environment = from_texels(DIO_FORMAT_RGBA32_FLOAT, width, width / 2, pixels.data, options);
    dio_image_destroy(image);
    return environment;
}

static void look_all(const dio_environment *environment, const probe_input *inputs, size_t count, dio_rgb *out) {
    static dio_draw probe;
    if (!probe.id) {
        probe = probe_create(
            "import * as e from 'diorama/pbr/environment';\n"
            "@group(0) @binding(0) var<uniform> environment: e.Environment;\n"
            "@group(0) @binding(1) var linear: sampler;\n"
            "@group(0) @binding(2) var diffuse: texture_cube<f32>;\n"
            "@group(0) @binding(3) var specular: texture_cube<f32>;\n"
            "@group(0) @binding(4) var picture: texture_2d<f32>;\n"
            "fn probe(a: vec4f, b: vec4f) -> vec3f {\n"
            "    if (a.w == -2.0) { return e.equirectangularRadiance(environment, a.xyz, picture, linear); }\n"
            "    if (a.w == -1.0) { return e.environmentRadiance(environment, a.xyz, 0.0, diffuse, linear); }\n"
            "    return e.environmentRadiance(environment, a.xyz, a.w, specular, linear);\n"
            "}\n");
    }
    dio_environment bound = *environment;
    if (!bound.background.id) bound.background = bound.brdf;
    bind_environment(probe, &bound);
    probe_run(probe, inputs, count, out);
}

static float look(const dio_environment *environment, dio_vec3 direction, float roughness) {
    dio_rgb light;
    look_all(environment, &(probe_input){.a = widened(direction, roughness)}, 1, &light);
    return light.g;
}

static dio_vec3 spiral(int index, int count) {
    return direction_at(1 - (2 * index + 1.0) / count, index * 2.39996323);
}

static float gradient(dio_vec3 d) {
    return 2 + d.x + 0.5f * d.y - 0.25f * d.z;
}

// A cosine lobe keeps two thirds of a linear function's slope.
static void check_orientation(route way) {
    dio_environment_options options = dio_environment_options_defaults();
    options.intensity = 3;
    options.rotation = (float)(DIO_PI / 2);
    dio_environment environment = generate(way, gradient, 300, &options);
    for (int i = 0; i < 24; i++) {
        dio_vec3 d = spiral(i, 24);
        // A quarter turn counter-clockwise from above carries +X to -Z.
        dio_vec3 turned = {d.z, d.y, -d.x};
        if (way == FROM_IMAGE) assert_near(look(&environment, turned, PICTURE), 3 * gradient(d), 0.02);
        assert_near(look(&environment, turned, 0), 3 * gradient(d), 0.02);
        assert_near(look(&environment, turned, IRRADIANCE), 3 * (2 + (gradient(d) - 2) * 2 / 3), 0.04);
    }
    if (way == FROM_IMAGE) assert_near(look(&environment, (dio_vec3){0, 1, 0}, PICTURE), 7.5, 0.1);
    dio_environment_destroy(&environment);
    assert_false(dio_environment_is_complete(&environment));
}

static void the_panorama_is_oriented_and_rotated(void **state) {
    for (route way = 0; way < ROUTES; way++) check_orientation(way);
}

// Faces are laid out as in WebGPU's specification, "Cube Texture Coordinates".
static dio_environment from_cube(radiance_fn radiance, uint32_t size) {
    static dio_rgba texels[6 * 100 * 100];
    for (uint32_t i = 0; i < 6 * size * size; i++) {
        uint32_t row = i / size % size;
        float s = 2 * ((float)(i % size) + 0.5f) / (float)size - 1, t = 2 * ((float)row + 0.5f) / (float)size - 1;
        const dio_vec3 faces[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
        float light = radiance(dio_normalize3(faces[i / (size * size)]));
        texels[i] = (dio_rgba){light, light, light, 1};
    }
    dio_texture_options options = dio_texture_defaults();
    options.format = DIO_FORMAT_RGBA32_FLOAT;
    options.kind = DIO_TEXTURE_CUBE;
    dio_texture cube = {0};
    assert_ok(dio_texture_create(test_gpu(), size, size, &options, &cube));
    assert_ok(dio_texture_write(cube, NULL, texels, sizeof *texels * 6 * size * size, 0));
    dio_environment environment = dio_environment_defaults();
    assert_ok(dio_environment_from_texture(generator(), cube, NULL, &environment));
    dio_texture_destroy(cube);
    return environment;
}

// In a cube of 99 texels this is the middle one of +Y, whose solid angle is (2 / 99)^2.
static float one_texel(dio_vec3 d) {
    return d.y > 0.99999f ? 99 * 99 / 4.0f : 0;
}

static void a_cube_map_of_any_size_is_filtered(void **state) {
    dio_environment environment = from_cube(gradient, 48);
    for (int i = 0; i < 24; i++) {
        dio_vec3 d = spiral(i, 24);
        assert_near(look(&environment, d, 0), gradient(d), 0.015);
        assert_near(look(&environment, d, IRRADIANCE), 2 + (gradient(d) - 2) * 2 / 3, 0.015);
    }
    dio_environment_destroy(&environment);
    environment = from_cube(one_texel, 99);
    assert_near(look(&environment, (dio_vec3){0.6f, 0.8f, 0}, IRRADIANCE), 0.8 / DIO_PI, 0.015);
    dio_environment_destroy(&environment);
}

// The weight of light at this cosine from the axis of a GGX lobe seen head on; not normalised.
static double lobe_weight(double cosine, double roughness) {
    double half_cosine_squared = (1 + cosine) / 2;
    return fmax(cosine, 0) / pow(half_cosine_squared * (pow(roughness, 4) - 1) + 1, 2);
}

static double lobe_integral(double roughness) {
    double sum = 0;
    for (int i = 0; i < 4000; i++) {
        double angle = DIO_PI / 2 * (i + 0.5) / 4000;
        sum += lobe_weight(cos(angle), roughness) * sin(angle) * DIO_PI * DIO_PI / 4000;
    }
    return sum;
}

static float window_light(dio_vec3 d) {
    return 0.3f + 0.2f * d.y + 12 * expf(25 * (dio_dot3(d, (dio_vec3){0.48f, 0.6f, 0.64f}) - 1));
}

static void check_against_brute_force(route way, double tolerance) {
    enum { SAMPLES = 6000 };
    dio_environment environment = generate(way, window_light, 256, NULL);
    const float roughnesses[] = {0.25f, 0.5f, 0.75f, 1, IRRADIANCE};
    for (size_t r = 0; r < DIO_COUNT_OF(roughnesses); r++) {
        double roughness = fabsf(roughnesses[r]);
        double squared_error = 0;
        for (int i = 0; i < 40; i++) {
            dio_vec3 axis = spiral(i, 40);
            double sum = 0;
            double total = 0;
            for (int j = 0; j < SAMPLES; j++) {
                dio_vec3 d = spiral(j, SAMPLES);
                double weight = lobe_weight(dio_dot3(axis, d), roughness);
                sum += weight * window_light(d);
                total += weight;
            }
            squared_error += pow(look(&environment, axis, roughnesses[r]) / (sum / total) - 1, 2) / 40;
        }
        // The last mip has only 4 x 4 texels.
        assert_near(sqrt(squared_error), 0, tolerance + (roughnesses[r] == 1 ? 0.025 : 0));
    }
    dio_environment_destroy(&environment);
}

static void filtering_matches_brute_force(void **state) {
    check_against_brute_force(FROM_IMAGE, 0.015);
    check_against_brute_force(FROM_TEXTURE, 0.04);
}

static dio_vec3 sun_direction;

// One pixel of a panorama 512 wide, far too bright for a 16-bit float.
static float tiny_sun(dio_vec3 d) {
    return dio_length3(dio_sub3(d, sun_direction)) < 1e-4f ? 2e6f : 0;
}

static void check_glow(const dio_environment *environment, float roughness, double flux, double slack) {
    enum { COUNT = 20000 };
    static probe_input inputs[COUNT];
    static dio_rgb got[COUNT];
    for (int i = 0; i < COUNT; i++) inputs[i].a = widened(spiral(i, COUNT), roughness);
    look_all(environment, inputs, COUNT, got);
    double scale = flux / lobe_integral(fabsf(roughness));
    double total = 0;
    double worst = 1;
    double misplaced = 0;
    for (int i = 0; i < COUNT; i++) {
        double cosine = dio_dot3(spiral(i, COUNT), sun_direction);
        double expected = scale * lobe_weight(cosine, fabsf(roughness));
        total += got[i].g * 4 * DIO_PI / (double)COUNT;
        misplaced += fabs(got[i].g - expected) * 4 * DIO_PI / (double)COUNT;
        if (cosine > 0.5) worst = fmax(worst, fmax(got[i].g / expected, expected / got[i].g));
    }
    assert_near(total / flux, 1, 0.025 * slack);
    assert_near(misplaced / flux, 0, 0.08 * slack + (roughness == 0.25f ? 0.06 : 0));
    // A speckle, or the gap between two, would be wrong by orders of magnitude.
    assert_true(worst < 0.5 + slack);
}

static void check_tiny_suns(route way, double slack) {
    // In the middle of a face, on an edge, in a corner, and beside the panorama's seam.
    const uint32_t pixels[][2] = {{250, 120}, {320, 110}, {192, 78}, {0, 40}};
    for (size_t i = 0; i < DIO_COUNT_OF(pixels); i++) {
        sun_direction = panorama_direction(pixels[i][0], pixels[i][1], 512);
        double flux = 2e6 * pow(2 * DIO_PI / 512, 2) * sqrt(1 - pow(sun_direction.y, 2));
        dio_environment environment = generate(way, tiny_sun, 512, NULL);
        for (int level = 1; level <= 4; level++) check_glow(&environment, (float)level / 4, flux, slack);
        check_glow(&environment, IRRADIANCE, flux, slack);
        assert_true(isfinite(look(&environment, sun_direction, 0) + look(&environment, sun_direction, PICTURE)));
        dio_environment_destroy(&environment);
    }
}

static void a_tiny_sun_keeps_its_energy_and_leaves_no_speckles(void **state) {
    check_tiny_suns(FROM_IMAGE, 1);
    check_tiny_suns(FROM_TEXTURE, 4);
}

// The split sum stands for the true integral of the very lobes that direct light uses.
static void image_based_light_is_near_the_true_integral(void **state) {
    dio_environment environment = environment_of(window_light, 256, NULL);
    light_with(&environment);
    dio_material materials[] = {dielectric(0.5f, 0.5f), dielectric(0.9f, 0.4f), dielectric(0.9f, 0.9f),
                                dielectric(0.9f, 0.3f), dielectric(0.1f, 1),    dielectric(0.1f, 1),
                                dielectric(0.5f, 1)};
    materials[1].metallic = materials[2].metallic = materials[3].metallic = 1;
    materials[3].anisotropy = 0.7f;
    materials[4].clearcoat = 1;
    materials[4].clearcoat_roughness = 0.3f;
    materials[5].sheen_color = (dio_rgb){1, 1, 1};
    materials[5].sheen_roughness = 0.6f;
    materials[6].diffuse_transmission = 0.7f;
    for (size_t m = 0; m < DIO_COUNT_OF(materials); m++) {
        double squared_error = 0;
        for (int i = 0; i < 12; i++) {
            dio_vec3 view = spiral(i, 28);
            double exact = integrate_direct(&materials[m], view, window_light).g;
            squared_error += pow(shade(&materials[m], IMAGE_BASED, view, view).g / exact - 1, 2) / 12;
        }
        assert_near(sqrt(squared_error), 0, materials[m].sheen_color.r > 0 ? 0.2 : 0.12);
    }
    dio_environment_destroy(&environment);
}

static dio_environment from_texel(dio_format format, const void *texel, const dio_environment_options *options) {
    return from_texels(format, 1, 1, texel, options);
}

static void expect_uniform(dio_environment environment, double radiance) {
    const float roughnesses[] = {0, 0.5f, 1, IRRADIANCE};
    for (int i = 0; i < 4; i++)
        assert_near(look(&environment, spiral(i, 4), roughnesses[i]), radiance, 0.005 * radiance);
    dio_environment_destroy(&environment);
}

static void sources_of_every_kind(void **state) {
    const uint8_t grey[] = {188, 188, 188, 255};
    double decoded = pow((188 / 255.0 + 0.055) / 1.055, 2.4);
    dio_environment_options options = dio_environment_options_defaults();
    options.size = 12;
    options.irradiance_size = options.sheen_size = options.brdf_size = options.sample_count = 1;
    expect_uniform(from_texel(DIO_FORMAT_RGBA8_UNORM, grey, &options), 188 / 255.0);
    expect_uniform(from_texel(DIO_FORMAT_RGBA32_FLOAT, (const float[]){300, 300, 300, 1}, &options), 300);
    expect_uniform(from_texel(DIO_FORMAT_RGBA32_FLOAT, (const float[]){1, -2, 1, 1}, &options), 0);
    expect_uniform(from_texel(DIO_FORMAT_RGBA32_FLOAT, (const float[]){1, NAN, 1, 1}, &options), 0);

    dio_image image = {0};
    dio_environment environment = dio_environment_defaults();
    assert_ok(dio_image_create(&(dio_pixels){1, 1, DIO_PIXEL_UINT8, grey}, &image));
    assert_ok(dio_environment_from_image(generator(), image, &options, &environment));
    dio_image_destroy(image);
    expect_uniform(environment, decoded);

    options.srgb = true;
    options.size = 1;
    expect_uniform(from_texel(DIO_FORMAT_RGBA8_UNORM, grey, &options), decoded);
    expect_uniform(from_texel(DIO_FORMAT_RGBA8_SRGB, grey, &options), decoded);
    options.eight_bit = true;
    expect_uniform(from_texel(DIO_FORMAT_RGBA32_FLOAT, (const float[]){9, 9, 9, 1}, &options), 1);
}

static void a_second_environment_builds_no_pipeline(void **state) {
    dio_environment_options options = dio_environment_options_defaults();
    dio_gpu_counters counters[2] = {dio_gpu_counters_defaults(), dio_gpu_counters_defaults()};
    for (uint32_t i = 0; i < 2; i++) {
        options.size = 8u << i;
        options.sample_count = 4 + i;
        dio_environment environment = generate(FROM_TEXTURE, gradient, 16u << i, &options);
        dio_environment_destroy(&environment);
        assert_ok(dio_gpu_get_counters(test_gpu(), &counters[i]));
    }
    assert_int_equal(counters[1].pipelines_created, counters[0].pipelines_created);
}

static void bad_arguments_are_named(void **state) {
    dio_image image = paint_panorama(gradient, 8);
    dio_environment out = dio_environment_defaults();
    dio_environment_options options = dio_environment_options_defaults();
    options.sample_count = 1025;
    assert_fails(dio_environment_from_image(generator(), image, &options, &out), DIO_RENDER_VALUE, "sample_count");
    options = dio_environment_options_defaults();
    options.size = 0;
    assert_fails(dio_environment_from_image(generator(), image, &options, &out), DIO_RENDER_VALUE, "options.size");
    options = dio_environment_options_defaults();
    options.rotation = NAN;
    assert_fails(dio_environment_from_image(generator(), image, &options, &out), DIO_RENDER_VALUE, "rotation");
    assert_fails(dio_environment_from_image(generator(), image, NULL, NULL), DIO_ARGUMENT, "out");
    assert_fails(dio_environment_from_image(generator(), image, NULL, &(dio_environment){0}), DIO_OPTIONS, "out");
    assert_fails(dio_environment_from_image(generator(), (dio_image){0}, NULL, &out), DIO_HANDLE, "image");
    assert_fails(dio_environment_from_image((dio_environment_generator){0}, image, NULL, &out), DIO_HANDLE,
                 "generator");
    assert_int_equal(out.diffuse.id, 0);

    assert_ok(dio_environment_from_image(generator(), image, NULL, &out));
    dio_texture layers = {0};
    dio_texture_options array = dio_texture_defaults();
    array.kind = DIO_TEXTURE_ARRAY;
    array.layers = 2;
    assert_ok(dio_texture_create(test_gpu(), 4, 4, &array, &layers));
    assert_fails(dio_environment_from_texture(generator(), layers, NULL, &out), DIO_ARGUMENT, "2D");
    assert_fails(dio_studio_image_create(7, &image), DIO_ARGUMENT, "width");
    dio_environment_destroy(&out);
    dio_environment_destroy(NULL);
    dio_image_destroy(image);
}

static void running_out_of_memory_leaves_nothing_behind(void **state) {
    dio_image image = paint_panorama(gradient, 8);
    dio_environment_options options = dio_environment_options_defaults();
    options.size = options.irradiance_size = options.sheen_size = options.brdf_size = options.sample_count = 1;
    bool failed = true;
    for (size_t successes = 0; failed; successes += 1 + successes / 8) {
        dio_environment out = dio_environment_defaults();
        dio_environment_generator ready = generator();
        fail_allocation_after(successes);
        dio_status status = dio_environment_from_image(ready, image, &options, &out);
        failed = stop_failing_allocations();
        assert_true(status == DIO_OK || (failed && status == DIO_OUT_OF_MEMORY));
        assert_int_equal(dio_environment_is_complete(&out), status == DIO_OK);
        dio_environment_destroy(&out);
    }
    dio_image_destroy(image);
}

static void the_studio_shows_white_as_white(void **state) {
    dio_image studio = {0};
    dio_environment environment = dio_environment_defaults();
    assert_ok(dio_studio_image_create(128, &studio));
    assert_ok(dio_environment_from_image(generator(), studio, NULL, &environment));
    dio_image_destroy(studio);
    float brightest = 0;
    for (int i = 0; i < 40; i++) {
        float light = look(&environment, spiral(i, 40), IRRADIANCE);
        assert_true(light > 0.25f);
        brightest = fmaxf(brightest, light);
    }
    assert_near(brightest, 1.25, 0.25);
    assert_near(look(&environment, (dio_vec3){0, 0, 1}, IRRADIANCE), 0.9, 0.1);
    // The three faces of a box that the usual camera sees are told apart.
    float top = look(&environment, (dio_vec3){0, 1, 0}, IRRADIANCE);
    assert_near(look(&environment, (dio_vec3){0, 0, 1}, IRRADIANCE) / top, 0.72, 0.08);
    assert_near(look(&environment, (dio_vec3){1, 0, 0}, IRRADIANCE) / top, 0.45, 0.08);
    dio_environment_destroy(&environment);
}

static void environments_outlive_their_generator(void **state) {
    dio_environment environment = from_texel(DIO_FORMAT_RGBA32_FLOAT, (const float[]){2, 2, 2, 1}, NULL);
    dio_environment_generator_destroy(shared_generator);
    expect_uniform(environment, 2);
}

GPU_TEST_MAIN(GENERATOR_TEST(the_panorama_is_oriented_and_rotated), GENERATOR_TEST(filtering_matches_brute_force),
              GENERATOR_TEST(a_tiny_sun_keeps_its_energy_and_leaves_no_speckles),
              GENERATOR_TEST(image_based_light_is_near_the_true_integral), GENERATOR_TEST(sources_of_every_kind),
              GENERATOR_TEST(a_cube_map_of_any_size_is_filtered),
              GENERATOR_TEST(a_second_environment_builds_no_pipeline), GENERATOR_TEST(bad_arguments_are_named),
              GENERATOR_TEST(running_out_of_memory_leaves_nothing_behind),
              GENERATOR_TEST(the_studio_shows_white_as_white), GENERATOR_TEST(environments_outlive_their_generator))
