#include "studio/environments.h"

#include "base/error.h"
#include "base/precise.h"

enum { BUILT_IN_WIDTH = 256, LEAST_CUBE_SIZE = 64, MOST_CUBE_SIZE = 512 };

// The power of two nearest above a quarter of the panorama's width.
static uint32_t cube_size_for(uint32_t panorama_width) {
    uint32_t size = LEAST_CUBE_SIZE;
    while (size < MOST_CUBE_SIZE && size * 4 < panorama_width) size *= 2;
    return size;
}

// A new image, or null where the panorama can be filtered as it is.
static dio_status make_stand_in(dio_gpu gpu, dio_image panorama, dio_image *out) {
    if (!panorama.id) return dio_studio_image_create(BUILT_IN_WIDTH, out);
    dio_gpu_info info = dio_gpu_info_defaults();
    dio_pixels pixels;
    DIO_TRY(dio_gpu_get_info(gpu, &info));
    DIO_TRY(dio_image_get_pixels(panorama, &pixels));
    double scale = (double)info.max_texture_size / DIO_MAX(pixels.width, pixels.height);
    if (scale >= 1) return DIO_OK;
    return dio_image_resize(panorama, (uint32_t)fmax(round(pixels.width * scale), 1),
                            (uint32_t)fmax(round(pixels.height * scale), 1), NULL, out);
}

static dio_status filter(dio_gpu gpu, dio_image panorama, bool keeps_background, dio_environment *out) {
    dio_image stand_in = {0};
    dio_environment_generator generator = {0};
    dio_pixels pixels = {0};
    DIO_TRY(make_stand_in(gpu, panorama, &stand_in));
    if (stand_in.id) panorama = stand_in;
    dio_status status = dio_image_get_pixels(panorama, &pixels);
    dio_environment_options options = dio_environment_options_defaults();
    options.size = cube_size_for(pixels.width);
    options.background = keeps_background;
    if (!status) status = dio_environment_generator_create(gpu, &generator);
    if (!status) status = dio_environment_from_image(generator, panorama, &options, out);
    dio_environment_generator_destroy(generator);
    dio_image_destroy(stand_in);
    return status;
}

static void forget(dio_kept_environment *slot) {
    if (slot->last_use) dio_environment_destroy(&slot->filtered);
    slot->last_use = 0;
}

// The panorama's own slot, or else the one that has gone unused for longest.
static dio_kept_environment *slot_for(dio_environments *self, dio_image panorama) {
    dio_kept_environment *oldest = self->kept, *own = NULL;
    for (dio_kept_environment *slot = self->kept; slot < self->kept + DIO_KEPT_ENVIRONMENTS; slot++) {
        if (slot->panorama.id && !dio_image_is_live(slot->panorama)) forget(slot);
        if (slot->last_use && slot->panorama.id == panorama.id) own = slot;
        if (slot->last_use < oldest->last_use) oldest = slot;
    }
    return own ? own : oldest;
}

dio_status dio_environment_of_shot(dio_environments *self, dio_gpu gpu, const dio_shot *shot, dio_environment *out) {
    *out = dio_environment_defaults();
    if (shot->environment_intensity == 0) return DIO_OK;
    // The unblurred picture can be large, so it is uploaded only for shots that show it.
    bool shows = shot->background == DIO_BACKGROUND_ENVIRONMENT || shot->glass_shows_environment ||
                 shot->method == DIO_METHOD_TRACE;
    dio_kept_environment *slot = slot_for(self, shot->panorama);
    if (!slot->last_use || slot->panorama.id != shot->panorama.id || (shows && !slot->filtered.background.id)) {
        DIO_TRY(filter(gpu, shot->panorama, shows, out));
        forget(slot);
        *slot = (dio_kept_environment){.panorama = shot->panorama, .filtered = *out};
    }
    slot->last_use = ++self->uses;
    *out = slot->filtered;
    if (!shows) out->background = (dio_texture){0}; // a picture must not depend on the shots before it
    out->up = dio_narrow3(shot->up);
    out->intensity = (float)shot->environment_intensity;
    return DIO_OK;
}

void dio_environments_release(dio_environments *self) {
    for (size_t i = 0; i < DIO_KEPT_ENVIRONMENTS; i++) forget(&self->kept[i]);
}
