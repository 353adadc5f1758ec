// How near temporal anti-aliasing comes to a still. For each model, the camera turns round it while its first animation
// plays. The picture after 16 such frames, and one plain sample of the same moment, are compared with 64 samples.
// So are two pictures of surfaces drawn at half the width and height: one upscaled, and one that is smoothed at that
// size and then enlarged with a bilinear filter. Usage: bench-temporal FOLDER MODEL... The folder gets the pictures.
#include <diorama/diorama.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 480, FRAMES = 16, BYTES = WIDTH * HEIGHT * 4 };

static const double turn = 0.01; // radians in a frame, which is one revolution in ten seconds

static dio_gpu gpu;
static dio_renderer renderer;
static dio_target target, half_target;
static dio_environment environment;

static void check(dio_status status) {
    if (!status) return;
    (void)fprintf(stderr, "%s: %s\n", dio_last_error()->path, dio_last_error()->message);
    exit(1);
}

static void open_device(void) {
    dio_image panorama;
    dio_environment_generator generator;
    environment = dio_environment_defaults();
    check(dio_gpu_create(NULL, &gpu));
    check(dio_target_create(gpu, WIDTH, HEIGHT, NULL, &target));
    check(dio_target_create(gpu, WIDTH / 2, HEIGHT / 2, NULL, &half_target));
    check(dio_renderer_create(gpu, NULL, &renderer));
    check(dio_studio_image_create(256, &panorama));
    check(dio_environment_generator_create(gpu, &generator));
    check(dio_environment_from_image(generator, panorama, NULL, &environment));
    dio_image_destroy(panorama);
}

typedef struct take {
    dio_model model;
    dio_stage stage;
    dio_dvec3 centre;
    dio_bounds bounds; // about the centre
} take;

static void draw(const take *t, dio_scene scene, dio_target into, int frame_number) {
    dio_playback playback = dio_playback_defaults();
    if (dio_model_count(t->model, DIO_MODEL_ANIMATIONS)) playback.animation = 0;
    playback.time = frame_number / 60.0;
    dio_stage_content content = dio_stage_content_defaults();
    check(dio_stage_animate(t->stage, 0, &playback, 1, 0));
    check(dio_stage_update(t->stage, &content));

    dio_camera camera = dio_camera_defaults();
    camera.origin = t->centre;
    dio_framing_options framing = dio_framing_defaults();
    framing.yaw += turn * frame_number;
    check(dio_camera_frame_bounds(&camera, t->bounds, (double)WIDTH / HEIGHT, &framing));
    scene.surfaces = content.surfaces;
    scene.surface_count = content.surface_count;
    scene.camera = &camera;
    scene.environment = &environment;
    scene.background = (dio_rgba){0.2F, 0.2F, 0.2F, 1};

    dio_frame frame;
    check(dio_frame_begin(gpu, &frame));
    dio_renderer_render(renderer, frame, into, &scene, NULL);
    if (into.id != target.id) dio_frame_blit(frame, dio_target_color(into, 0), NULL, dio_target_color(target, 0), NULL);
    check(dio_frame_submit(frame));
}

static void draw_all_frames(const take *t, dio_scene scene, dio_target into) {
    dio_renderer_destroy_frame(renderer, 0);
    for (int i = 0; i <= FRAMES; i++) draw(t, scene, into, i);
}

static void keep_picture(const char *folder, int model_number, const char *name, uint8_t *out) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/temporal-%d-%s.png", folder, model_number, name);
    dio_image image;
    check(dio_texture_read(dio_target_color(target, 0), NULL, out, BYTES));
    check(dio_target_read_image(target, &image));
    check(dio_image_save(image, path, NULL));
    dio_image_destroy(image);
}

static double decibels(const uint8_t *a, const uint8_t *b) {
    double sum = 0;
    for (size_t i = 0; i < BYTES; i++) sum += (a[i] - b[i]) * (a[i] - b[i]);
    return 10 * log10(255.0 * 255 * 3 * WIDTH * HEIGHT / sum);
}

static void measure(const char *folder, int model_number, const char *path) {
    static uint8_t smoothed[BYTES], single[BYTES], still[BYTES], upscaled[BYTES], bilinear[BYTES];
    take t;
    check(dio_model_load(path, NULL, &t.model));
    check(dio_stage_create(t.model, NULL, &t.stage));
    check(dio_stage_get_bounds(t.stage, 0, &t.centre, &t.bounds));
    dio_scene scene = dio_scene_defaults();
    draw(&t, scene, target, FRAMES);
    keep_picture(folder, model_number, "single", single);
    scene.temporal_antialiasing = true;
    draw_all_frames(&t, scene, target);
    keep_picture(folder, model_number, "smoothed", smoothed);
    draw_all_frames(&t, scene, half_target);
    keep_picture(folder, model_number, "bilinear", bilinear);
    scene.resolution_scale = 0.5F;
    draw_all_frames(&t, scene, target);
    keep_picture(folder, model_number, "upscaled", upscaled);
    scene.samples = 64;
    draw(&t, scene, target, FRAMES);
    keep_picture(folder, model_number, "still", still);
    double before = decibels(single, still), after = decibels(smoothed, still);
    (void)printf("%.1f\t%.1f\t%.1f\t%.1f\t%.1f\t%s\n", before, after, after - before, decibels(bilinear, still),
                 decibels(upscaled, still), path);
    dio_stage_destroy(t.stage);
    dio_model_destroy(t.model);
}

int main(int argc, char **argv) {
    open_device();
    (void)puts("single\ttemporal\tgain\tbilinear\tupscaled\tmodel");
    for (int i = 2; i < argc; i++) measure(argv[1], i - 1, argv[i]);
    dio_environment_destroy(&environment);
    dio_gpu_destroy(gpu);
    return 0;
}
