// Each scene of scenes.c against its stored picture, and against stored ceilings on its draws and pipelines.
//
// DIORAMA_REFERENCES=exact allows no difference, and prints each picture's: use it for a change that must keep every
// pixel, on the driver that recorded them. DIORAMA_REFERENCES=record stores them anew, as `make references` does.
// A picture that fails is saved beside the test program, to be looked at.
#include "scenes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PIXEL_COUNT = PICTURE_WIDTH * PICTURE_HEIGHT, PATH_SIZE = 1024 };

// Drivers round differently, which moves many pixels by a step or two, and break ties on edges differently, which
// changes a few pixels altogether. So far pixels are counted, and the mean is taken over the rest.
enum { FAR_STEPS = 24 };
static const double max_far_share = 0.01, max_mean_steps = 0.75;

typedef struct picture {
    uint8_t pixels[PIXEL_COUNT][4];
} picture;

typedef struct difference {
    int largest; // in steps of 1/255
    double mean_steps, far_share;
} difference;

static test_world world;
static const char *program_path;

static bool mode_is(const char *name) {
    const char *mode = getenv("DIORAMA_REFERENCES");
    return mode && strcmp(mode, name) == 0;
}

// Scales the textures that do not hold colours, so that each fills the range of a PNG.
static dio_rgba as_color(dio_rgba texel, dio_format format) {
    switch (format) {
    case DIO_FORMAT_RGBA32_FLOAT: return (dio_rgba){texel.r / 8, texel.g / 8, texel.b / 8, texel.a}; // depth
    case DIO_FORMAT_RGBA16_FLOAT:
        return (dio_rgba){texel.r / 2 + 0.5F, texel.g / 2 + 0.5F, texel.b / 2 + 0.5F, texel.a};
    case DIO_FORMAT_RG16_FLOAT: return (dio_rgba){texel.r * 4 + 0.5F, texel.g * 4 + 0.5F, 0.5F, 1};     // velocity
    case DIO_FORMAT_RGBA32_UINT: return (dio_rgba){fmodf(texel.r, 4) / 3, texel.b / 4, texel.a / 5, 1}; // a dio_pick
    default: return texel;
    }
}

static uint8_t to_byte(float value) {
    assert_true(isfinite(value));
    return (uint8_t)lroundf(fminf(fmaxf(value, 0), 1) * 255);
}

static void read_picture(picture *out) {
    static dio_rgba texels[PIXEL_COUNT];
    dio_texture_info info = dio_texture_info_defaults();
    assert_ok(dio_texture_get_info(world.shown, &info));
    assert_ok(dio_texture_read_colors(world.shown, NULL, texels, PIXEL_COUNT));
    for (size_t i = 0; i < PIXEL_COUNT; i++) {
        dio_rgba color = as_color(texels[i], info.format);
        memcpy(out->pixels[i], (uint8_t[]){to_byte(color.r), to_byte(color.g), to_byte(color.b), to_byte(color.a)}, 4);
    }
}

static const char *stored_path(const char *name, const char *ending) {
    static char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/pictures/%s.%s", REFERENCES_DIR, name, ending);
    return path;
}

static void save_picture(const picture *saved, const char *path) {
    assert_ok(dio_pixels_save(&(dio_pixels){PICTURE_WIDTH, PICTURE_HEIGHT, DIO_PIXEL_UINT8, saved}, path, NULL));
}

static void load_picture(const char *name, picture *out) {
    dio_image image;
    dio_pixels pixels;
    assert_ok(dio_image_load(stored_path(name, "png"), NULL, &image));
    assert_ok(dio_image_get_pixels(image, &pixels));
    assert_true(pixels.width == PICTURE_WIDTH && pixels.height == PICTURE_HEIGHT);
    memcpy(out, pixels.data, sizeof *out);
    dio_image_destroy(image);
}

static difference compare(const picture *a, const picture *b) {
    difference result = {0};
    for (size_t i = 0; i < PIXEL_COUNT; i++) {
        int steps = 0;
        for (size_t channel = 0; channel < 4; channel++) {
            int apart = abs(a->pixels[i][channel] - b->pixels[i][channel]);
            if (apart > steps) steps = apart;
        }
        if (steps > result.largest) result.largest = steps;
        if (steps > FAR_STEPS) {
            result.far_share += 1 / (double)PIXEL_COUNT;
        } else {
            result.mean_steps += steps / (double)PIXEL_COUNT;
        }
    }
    return result;
}

static bool is_tolerable(difference found, dio_method method) {
    // A path that is rounded differently may go somewhere else, which changes the noise.
    double slack = method == DIO_METHOD_TRACE ? 3 : 1;
    return found.mean_steps <= slack * max_mean_steps && found.far_share <= slack * max_far_share;
}

static void check_picture(const char *name, const picture *rendered) {
    static picture stored;
    load_picture(name, &stored);
    difference found = compare(rendered, &stored);
    bool passes = mode_is("exact") ? found.largest == 0 : is_tolerable(found, world.scene.method);
    if (!passes || mode_is("exact")) {
        printf("%s: largest difference %d, mean %.3f, %.2f%% of pixels far off\n", name, found.largest,
               found.mean_steps, 100 * found.far_share);
    }
    if (passes) return;
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s.%s.png", program_path, name);
    save_picture(rendered, path);
    fail_msg("%s differs from %s", path, stored_path(name, "png"));
}

static dio_gpu_counters counters_of_world(void) {
    dio_gpu_counters counters = dio_gpu_counters_defaults();
    assert_ok(dio_gpu_get_counters(world.gpu, &counters));
    return counters;
}

static void save_costs(const char *name) {
    dio_gpu_counters counters = counters_of_world();
    FILE *file = fopen(stored_path(name, "txt"), "w");
    assert_non_null(file);
    fprintf(file, "draws %llu\npipelines %llu\n", (unsigned long long)counters.draws,
            (unsigned long long)counters.pipelines_created);
    assert_int_equal(fclose(file), 0);
}

static void check_ceiling(FILE *file, const char *what, uint64_t count) {
    char line[64];
    assert_non_null(fgets(line, sizeof line, file));
    assert_memory_equal(line, what, strlen(what));
    unsigned long long ceiling = strtoull(line + strlen(what), NULL, 10);
    if (count > ceiling) fail_msg("%llu %s, where %llu were enough", (unsigned long long)count, what, ceiling);
}

static void check_costs(const char *name) {
    dio_gpu_counters counters = counters_of_world();
    FILE *file = fopen(stored_path(name, "txt"), "r");
    assert_non_null(file);
    check_ceiling(file, "draws", counters.draws);
    check_ceiling(file, "pipelines", counters.pipelines_created);
    fclose(file);
}

static void scene_matches_its_reference(void **state) {
    static picture rendered;
    const reference_scene *scene = *state;
    bool has_compute = test_gpu_info()->has_compute;
    if (scene->method != DIO_METHOD_FORWARD && !has_compute) skip();
    // Outside `make test-full`, each back end draws a third of the scenes.
    bool is_sampled = (size_t)(scene - reference_scenes) % 3 == has_compute;
    if (!is_sampled && !testing_in_full() && !getenv("DIORAMA_REFERENCES")) skip();
    open_world(&world);
    world.scene.method = scene->method;
    if (scene->method == DIO_METHOD_TRACE) world.scene.samples = 16;
    scene->build(&world);
    if (world.scene.occlusion_directions && !has_compute) skip();
    render_world(&world);
    assert_int_equal(world.stats.method, scene->method);
    read_picture(&rendered);
    if (mode_is("record")) {
        save_picture(&rendered, stored_path(scene->name, "png"));
        save_costs(scene->name);
    }
    check_picture(scene->name, &rendered);
    if (has_compute) check_costs(scene->name); // without compute, culling takes other draws
}

static int close_scene(void **state) {
    close_world(&world);
    return 0;
}

// A tolerance under which one scene could stand for another would miss the loss of what that scene is there to show.
static void the_tolerance_tells_the_scenes_apart(void **state) {
    static picture pictures[REFERENCE_SCENE_COUNT];
    for (size_t i = 0; i < REFERENCE_SCENE_COUNT; i++) {
        const reference_scene *scene = &reference_scenes[i];
        load_picture(scene->name, &pictures[i]);
        for (size_t j = 0; j < i; j++) {
            if (reference_scenes[j].build == scene->build) continue;
            if (!is_tolerable(compare(&pictures[i], &pictures[j]), scene->method)) continue;
            fail_msg("%s would pass for %s", scene->name, reference_scenes[j].name);
        }
    }
}

int main(int argc, char **argv) {
    struct CMUnitTest tests[REFERENCE_SCENE_COUNT + 1];
    for (size_t i = 0; i < REFERENCE_SCENE_COUNT; i++) {
        tests[i] = (struct CMUnitTest){.name = reference_scenes[i].name,
                                       .test_func = scene_matches_its_reference,
                                       .teardown_func = close_scene,
                                       .initial_state = (void *)&reference_scenes[i]};
    }
    tests[REFERENCE_SCENE_COUNT] = (struct CMUnitTest)TEST(the_tolerance_tells_the_scenes_apart);
    program_path = argv[0];
    begin_tests(argc, argv);
    open_test_gpu();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_test_gpu();
    return end_tests(failures);
}
