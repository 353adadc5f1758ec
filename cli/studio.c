#include "studio.h"

#include "dvec.h"
#include "task.h"

#include <string.h>

enum { STUDIO_WIDTH = 256, LEAST_CUBE_SIZE = 64, MOST_CUBE_SIZE = 512 };
enum { SUBMITS_AHEAD = 6 }; // a picture and its readback are two

typedef struct panorama {
    const char *source;
    dio_image image; // null for "none"
} panorama;

static bool load_panorama(void *context) {
    panorama *sky = context;
    if (strcmp(sky->source, "none") == 0) return true;
    if (strcmp(sky->source, "studio") == 0) return ok(dio_studio_image_create(STUDIO_WIDTH, &sky->image));
    return ok(dio_image_load(sky->source, NULL, &sky->image));
}

// The power of two nearest above a quarter of the panorama's width.
static uint32_t cube_size_for(uint32_t panorama_width) {
    uint32_t size = LEAST_CUBE_SIZE;
    while (size < MOST_CUBE_SIZE && size * 4 < panorama_width) size *= 2;
    return size;
}

static bool filter_panorama(const studio *room, const settings *given, panorama *sky, dio_environment *out) {
    dio_environment_generator generator = {0};
    dio_environment_options options = dio_environment_options_defaults();
    dio_pixels pixels;
    if (!ok(dio_image_shrink_to_fit(&sky->image, room->info.max_texture_size, NULL)) ||
        !ok(dio_image_get_pixels(sky->image, &pixels))) {
        return false;
    }
    options.size = cube_size_for(pixels.width);
    options.intensity = (float)given->environment_intensity;
    options.rotation = (float)radians(fmod(given->environment_rotation, 360));
    options.background = given->background.kind == BACKGROUND_ENVIRONMENT || given->glass_shows_environment ||
                         given->command == COMMAND_VIEW || given->renderer == DIO_METHOD_TRACE;
    bool filtered = ok(dio_environment_generator_create(room->gpu, &generator)) &&
                    ok(dio_environment_from_image(generator, sky->image, &options, out));
    dio_environment_generator_destroy(generator);
    return filtered;
}

static bool use_panorama(studio *room, const settings *given, panorama *sky) {
    double started = seconds_now();
    dio_environment made = dio_environment_defaults();
    if (sky->image.id && !filter_panorama(room, given, sky, &made)) return false;
    dio_environment_destroy(&room->environment);
    room->environment = made;
    room->environment_seconds = seconds_now() - started;
    return true;
}

bool studio_relight(studio *room, const settings *given, const char *source) {
    panorama sky = {.source = source};
    bool lit = load_panorama(&sky) && use_panorama(room, given, &sky);
    dio_image_destroy(sky.image);
    return lit;
}

bool studio_allows(const studio *room, extent size) {
    uint32_t limit = room->info.max_texture_size;
    return (size.width <= limit && size.height <= limit) ||
           fail("a size of %ux%u is past this adapter's limit of %u pixels a side", size.width, size.height, limit);
}

static bool open_device(const settings *given, studio *room) {
    double started = seconds_now();
    dio_gpu_options options = dio_gpu_defaults();
    options.backend = (dio_backend)given->backend;
    if (given->command != COMMAND_VIEW) options.frames_in_flight = SUBMITS_AHEAD;
    if (was_given(given, "adapter")) options.adapter = (int32_t)given->adapter;
    dio_status status = dio_gpu_create(&options, &room->gpu);
    if (status) return fail("%s. %s", dio_last_error()->message, dio_last_error()->fix);
    if (!ok(dio_gpu_get_info(room->gpu, &room->info)) || !studio_allows(room, given->size)) return false;
    bool created = ok(dio_renderer_create(room->gpu, NULL, &room->renderer));
    room->device_seconds = seconds_now() - started;
    return created;
}

bool studio_open(const settings *given, studio *out) {
    *out = (studio){.info = dio_gpu_info_defaults(), .environment = dio_environment_defaults()};
    if (!ok(dio_os_mutex_create(&out->lock))) return false;
    panorama sky = {.source = given->environment};
    task loading = {0};
    task_start(&loading, load_panorama, &sky);
    bool has_device = open_device(given, out);
    bool opened = task_finish(&loading) && has_device && use_panorama(out, given, &sky);
    dio_image_destroy(sky.image);
    return opened;
}

void studio_close(studio *room) {
    dio_renderer_destroy(room->renderer);
    dio_gpu_destroy(room->gpu);
    dio_os_mutex_destroy(room->lock);
}
