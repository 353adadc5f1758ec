// Diorama's side of places.py: a model under a panorama, drawn with the real-time preset. It also writes the filtered
// sky into the folder, so that the peer has the same light.
#include "subject.h"

#include <diorama/diorama.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CUBE_SIZE = 256, TEXEL_BYTES = 8 };

// As in place.f32.
typedef struct place {
    float width, height, fov, exposure;
} place;

static const place *given;
static dio_gpu gpu;
static dio_renderer renderer;
static dio_target target;
static dio_environment environment;
static dio_scene scene;
static dio_lens lens;

static void open_device(void) {
    dio_gpu_options options = dio_gpu_defaults();
    options.frames_in_flight = FRAMES_IN_FLIGHT;
    check(dio_gpu_create(&options, &gpu));
    check(dio_target_create(gpu, (uint32_t)given->width, (uint32_t)given->height, NULL, &target));
    check(dio_renderer_create(gpu, NULL, &renderer));
}

static void load_model(const char *path) {
    dio_model model;
    dio_stage stage;
    dio_dvec3 centre;
    dio_bounds bounds;
    dio_stage_content content = dio_stage_content_defaults();
    check(dio_model_load(path, NULL, &model));
    check(dio_stage_create(model, NULL, &stage));
    check(dio_stage_update(stage, &content));
    check(dio_stage_get_bounds(stage, 0, &centre, &bounds));
    scene.surfaces = content.surfaces;
    scene.surface_count = content.surface_count;
    scene.lights = content.lights;
    scene.light_count = content.light_count;
    scene.light_stride = content.light_stride;
    double across =
        hypotf(hypotf(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y), bounds.max.z - bounds.min.z);
    double away = hypot(hypot(centre.x - data.cameras->x, centre.y - data.cameras->y), centre.z - data.cameras->z);
    lens = (dio_lens){given->fov, across * 1e-4, across + away};
}

static void load_panorama(const char *path) {
    dio_image panorama;
    dio_environment_generator generator;
    dio_environment_options options = dio_environment_options_defaults();
    options.size = CUBE_SIZE;
    check(dio_image_load(path, NULL, &panorama));
    check(dio_environment_generator_create(gpu, &generator));
    check(dio_environment_from_image(generator, panorama, &options, &environment));
    dio_image_destroy(panorama);
    scene.environment = &environment;
    scene.backdrop = DIO_BACKDROP_ENVIRONMENT;
}

// ---- What the peer needs ----

// The faces of each mip in turn, as half floats.
static void write_cube(const char *name, dio_texture cube) {
    dio_texture_info info = dio_texture_info_defaults();
    check(dio_texture_get_info(cube, &info));
    uint8_t *bytes = allocate((size_t)8 * info.width * info.width, TEXEL_BYTES);
    size_t used = 0;
    for (uint32_t i = 0; i < 6 * info.mips; i++) {
        dio_region face = dio_region_of(i / 6, i % 6);
        size_t side = info.width >> face.mip;
        check(dio_texture_read(cube, &face, bytes + used, side * side * TEXEL_BYTES));
        used += side * side * TEXEL_BYTES;
    }
    write_array(name, bytes, used);
    free(bytes);
}

static void write_light(void) {
    const dio_environment *e = &environment;
    const float numbers[] = {(float)lens.near_plane, (float)lens.far_plane, e->texture_scale,
                             e->sun_direction.x,     e->sun_direction.y,    e->sun_direction.z,
                             e->sun_illuminance.r,   e->sun_illuminance.g,  e->sun_illuminance.b};
    write_array("light.f32", numbers, sizeof numbers);
    if (!scene.environment) return;
    write_cube("backdrop.f16", e->specular);
    write_cube("specular.f16", e->sun_radius > 0 ? e->specular_without_sun : e->specular);
    write_cube("diffuse.f16", e->sun_radius > 0 ? e->diffuse_without_sun : e->diffuse);
}

// ---- Requests ----

static void draw(uint32_t number) {
    const dio_vec3 *pose = &data.cameras[number % data.camera_count * 2];
    dio_camera camera = dio_camera_defaults();
    dio_vec3 ahead = {pose[1].x - pose[0].x, pose[1].y - pose[0].y, pose[1].z - pose[0].z};
    camera.origin = (dio_dvec3){pose[0].x, pose[0].y, pose[0].z};
    camera.depth_range = DIO_DEPTH_REVERSED;
    check(dio_look_at((dio_vec3){0}, ahead, (dio_vec3){0, 1, 0}, &camera.view));
    check(dio_perspective_in_range(&lens, given->width / given->height, camera.depth_range, &camera.projection));
    dio_scene now = scene;
    now.camera = &camera;
    dio_frame frame;
    check(dio_frame_begin(gpu, &frame));
    dio_renderer_render(renderer, frame, target, &now, NULL);
    check(dio_frame_submit(frame));
}

static void wait_for_gpu(void) {
    check(dio_gpu_wait(gpu));
}

static void read_picture(uint8_t *rgba) {
    check(dio_texture_read(dio_target_color(target, 0), NULL, rgba, (size_t)given->width * (size_t)given->height * 4));
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    data.folder = argv[1];
    data.cameras = read_array("cameras.f32", 2 * sizeof(dio_vec3), &data.camera_count);
    given = read_array("place.f32", sizeof *given, NULL);
    scene = dio_scene_defaults();
    environment = dio_environment_defaults();
    open_device();
    load_model(argv[2]);
    if (strcmp(argv[3], "none") != 0) load_panorama(argv[3]);
    write_light();
    check(dio_scene_apply_quality(&scene, DIO_QUALITY_REAL_TIME, gpu));
    scene.exposure = given->exposure;
    scene.exposure_adaptation = 0; // the references have a given exposure
    scene.tone_map = DIO_TONE_MAP_NEUTRAL;
    if (getenv("PROBES")) scene.indirect_light = DIO_INDIRECT_PROBES;
    if (getenv("FORWARD")) scene.method = DIO_METHOD_FORWARD;
    if (getenv("DEFERRED")) scene.method = DIO_METHOD_DEFERRED;
    return serve(&(subject){.draw = draw, .wait = wait_for_gpu, .read = read_picture, .gpu = gpu});
}
