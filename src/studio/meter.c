#include "studio/meter.h"

#include "base/error.h"

#include <stdlib.h>

enum { SIDE = 64, PIXELS = SIDE * SIDE, OCCLUSION_DIRECTIONS = 32, PATHS = 32 };

// A view is washed out where the lights alone bring this share of the model to this many times white. A small share
// must be far brighter, since the shade of a lamp is meant to glow, and exposing for it would leave the rest black.
static const struct {
    double share, light;
} washed_out[] = {{0.4, 1.5}, {0.2, 8}, {0.1, 30}};
// The exposure then leaves this share of it, its highlights, above white.
static const double highlight_share = 0.05;
static const double steps_per_stop = 3; // rounding to these keeps adapters that differ slightly in agreement

bool dio_needs_meter(const dio_subject_state *subject) {
    const dio_shot *shot = &subject->shot;
    return isnan(shot->exposure) && (shot->outputs & DIO_SHOT_COLOR) && !shot->float_color && !shot->real_time &&
           shot->lights && subject->content.light_count > 0;
}

// ---- Rendering ----

// A rough exposure, which keeps the brightest light within a float of 16 bits.
static double rough_exposure(const dio_subject_state *subject) {
    const dio_ball model = subject->extent.framed;
    double lux = 0;
    for (size_t i = 0; i < subject->content.light_count; i++) {
        dio_light light = dio_stage_light_at(&subject->content, i);
        double distance = dio_dlength(dio_dsub(dio_dadd(light.origin, dio_widen3(light.position)), model.center));
        bool is_near = light.type == DIO_LIGHT_POINT || light.type == DIO_LIGHT_SPOT;
        lux = fmax(lux, light.intensity / (is_near ? pow(fmax(distance, model.radius), 2) : 1));
    }
    return fmax(1 / fmax(lux / 100, 1), 1e-30);
}

// The meter uses the shot's own method, and keeps the light that surfaces bounce, which may be all that a room has.
static void choose_quality(const dio_shot *shot, dio_description *description) {
    dio_scene *scene = &description->scene;
    scene->samples = shot->method == DIO_METHOD_TRACE ? PATHS : 1;
    scene->occlusion_directions = shot->samples == 1 || !scene->indirect_light ? 0 : OCCLUSION_DIRECTIONS;
    if (shot->samples == 1) scene->indirect_light = DIO_INDIRECT_NONE;
    scene->shadow_size = 8 * SIDE;
    description->trace.restart = description->trace.denoise = true;
}

static dio_status read_picture(const dio_studio_state *studio, const dio_scene *scene, dio_readback *out) {
    DIO_TRY(dio_studio_submit(studio, studio->meter_target, scene, NULL));
    return dio_readback_from_texture(dio_target_color(studio->meter_target, 0), NULL, out);
}

dio_status dio_meter_add_view(dio_meter *meter, dio_studio_state *studio, dio_subject_state *subject,
                              const dio_shot_view *view) {
    dio_description description;
    dio_scene *scene = &description.scene;
    DIO_TRY(dio_describe(studio, subject, view, &description));
    DIO_TRY(dio_studio_fit_target(studio, SIDE, SIDE, dio_studio_float_format(studio), &studio->meter_target));
    const uint32_t index = meter->view_count++;
    meter->scales[index] = rough_exposure(subject);
    scene->surface_count = subject->surfaces.list.count; // without the ground
    scene->glass_shows_environment = false;
    scene->bloom = 0;
    scene->backdrop = DIO_BACKDROP_EXACT_COLOR;
    scene->background = (dio_rgba){0, 0, 0, 0};
    scene->tone_map = DIO_TONE_MAP_NONE;
    scene->encoding = DIO_ENCODING_LINEAR;
    scene->exposure = (float)meter->scales[index];
    choose_quality(&subject->shot, &description);
    DIO_TRY(read_picture(studio, scene, &meter->lit[index]));
    scene->light_count = 0;
    return read_picture(studio, scene, &meter->unlit[index]);
}

dio_status dio_meter_add_sequence(dio_meter *meter, dio_studio_state *studio, dio_subject_state *subject) {
    const uint64_t views = dio_subject_view_count(subject), metered = DIO_MIN(views, DIO_MOST_METERED_VIEWS);
    for (uint64_t i = 0; i < metered; i++) {
        dio_shot_view view;
        DIO_TRY(dio_subject_view(subject, (uint32_t)(i * views / metered), &view));
        DIO_TRY(dio_meter_add_view(meter, studio, subject, &view));
    }
    return DIO_OK;
}

// ---- Reading ----

typedef struct reading {
    dio_rgba lit[PIXELS], unlit[PIXELS];
    float added[PIXELS]; // by the lights, in the brightest channel, for each pixel of the model
} reading;

static int brightest_first(const void *a, const void *b) {
    float x = *(const float *)a, y = *(const float *)b;
    return (x < y) - (x > y);
}

static double exposure_for(reading *pixels, double scale) {
    size_t count = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        dio_rgba lit = pixels->lit[i], unlit = pixels->unlit[i];
        float added = fmaxf(lit.r - unlit.r, fmaxf(lit.g - unlit.g, lit.b - unlit.b));
        if (lit.a > 0.25F && isfinite(added)) pixels->added[count++] = added;
    }
    if (!count) return 1;
    qsort(pixels->added, count, sizeof *pixels->added, brightest_first);
    bool is_washed_out = false;
    for (size_t i = 0; i < DIO_COUNT_OF(washed_out); i++) {
        is_washed_out |= pixels->added[(size_t)(washed_out[i].share * (double)count)] / scale >= washed_out[i].light;
    }
    if (!is_washed_out) return 1;
    double stops = log2(scale / pixels->added[(size_t)(highlight_share * (double)count)]);
    double exposure = exp2(floor(stops * steps_per_stop) / steps_per_stop);
    double digits = pow(10, 2 - floor(log10(exposure))); // three are kept, so that it is easily written down
    return round(exposure * digits) / digits;
}

static dio_status read_exposure(const dio_meter *meter, reading *pixels, double *out) {
    double least = 1;
    for (uint32_t i = 0; i < meter->view_count; i++) {
        DIO_TRY(dio_readback_get_colors(meter->lit[i], pixels->lit, PIXELS));
        DIO_TRY(dio_readback_get_colors(meter->unlit[i], pixels->unlit, PIXELS));
        least = fmin(least, exposure_for(pixels, meter->scales[i]));
    }
    *out = least;
    return DIO_OK;
}

dio_status dio_meter_poll(dio_meter *meter, bool *out_ready, double *out_exposure) {
    *out_ready = true;
    for (uint32_t i = 0; *out_ready && i < meter->view_count; i++) {
        DIO_TRY(dio_readback_poll(meter->lit[i], out_ready));
        if (*out_ready) DIO_TRY(dio_readback_poll(meter->unlit[i], out_ready));
    }
    if (!*out_ready) return DIO_OK;
    reading *pixels = dio_allocate_raw(1, sizeof *pixels);
    dio_status status = pixels ? read_exposure(meter, pixels, out_exposure) : DIO_OUT_OF_MEMORY;
    dio_free(pixels);
    dio_meter_release(meter);
    return status;
}

void dio_meter_release(dio_meter *meter) {
    for (uint32_t i = 0; i < meter->view_count; i++) {
        dio_readback_destroy(meter->lit[i]);
        dio_readback_destroy(meter->unlit[i]);
    }
    *meter = (dio_meter){0};
}
