#include "options/shot.h"

#include "failure.h"

#include <string.h>

static bool same_point(dio_dvec3 a, dio_dvec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// With --views, the angles are only defaults for the views that are given by angles.
static bool check_orbit_flags(const settings *given) {
    static const char *const names[] = {"distance", "azimuth", "elevation"};
    for (uint32_t i = 0; i < given->listed_view_count; i++) {
        if (given->listed_views[i].is_on_orbit) return true;
    }
    for (size_t i = 0; i < (given->views ? COUNT_OF(names) : 1); i++) {
        if (was_given(given, names[i]))
            return fail("--%s needs --views that are given by angles, such as ring:8", names[i]);
    }
    return true;
}

bool check_camera_flags(const settings *given) {
    if (same_point(given->up, (dio_dvec3){0, 0, 0})) return fail("--up must not be 0,0,0");
    if (was_given(given, "eye") && was_given(given, "target") && same_point(given->target, given->eye)) {
        return fail("--eye and --target must differ");
    }
    if (was_given(given, "near") && given->near <= 0 && given->ortho == 0) {
        return fail("--near must be above 0, except with --ortho");
    }
    if (was_given(given, "near") && was_given(given, "far") && given->near >= given->far) {
        return fail("--near must be less than --far");
    }
    return check_orbit_flags(given);
}

unsigned drawn_layers(const settings *given) {
    unsigned layers = given->layers;
    if (has_layer(layers, LAYER_MASK) || writes_dataset(given, DATASET_COLMAP)) layers |= 1u << LAYER_DEPTH;
    if (has_layer(layers, LAYER_CAMERA_NORMAL)) layers |= 1u << LAYER_NORMAL;
    return layers;
}

static void describe_picture(const settings *given, file_format format, dio_shot *shot) {
    shot->width = given->size.width;
    shot->height = given->size.height;
    shot->outputs = drawn_layers(given) & ((1u << (LAYER_ID + 1)) - 1);
    if (!shot->outputs) shot->outputs = DIO_SHOT_DEPTH; // flow alone is no output of a shot's
    shot->method = (dio_method)given->renderer;
    if (given->real_time && !was_given(given, "renderer")) shot->method = DIO_METHOD_DEFERRED;
    shot->samples = given->samples;
    shot->real_time = given->real_time;
    shot->float_color = holds_floats(format);
    shot->glass_shows_environment = given->glass_shows_environment;
    shot->bloom = given->bloom;
    shot->clay = given->clay;
    if (was_given(given, "point-size")) shot->point_size = given->point_size;
    shot->double_sided = given->double_sided;
    if (was_given(given, "exposure")) shot->exposure = given->exposure;
    if (was_given(given, "tone-map")) shot->tone_map = (dio_tone_map)given->tone_map;
    if (was_given(given, "encoding")) shot->encoding = (dio_encoding)given->encoding;

    shot->background = given->background.kind;
    if (shot->background == DIO_BACKGROUND_COLOR) shot->background_hex = given->background.rgb;
    if (shot->background == DIO_BACKGROUND_TRANSPARENT && !holds_alpha(format)) {
        shot->background = DIO_BACKGROUND_COLOR;
        shot->background_hex = holds_floats(format) ? 0x000000 : 0xFFFFFF;
    }
}

static void describe_camera(const settings *given, dio_shot *shot) {
    if (was_given(given, "eye")) shot->eye = given->eye;
    if (was_given(given, "target")) shot->target = given->target;
    if (was_given(given, "near")) shot->near_plane = given->near;
    if (was_given(given, "far")) shot->far_plane = given->far;
    shot->up = given->up;
    shot->azimuth = given->azimuth * RADIANS_A_DEGREE;
    shot->elevation = given->elevation * RADIANS_A_DEGREE;
    shot->fov = given->fov;
    shot->ortho_height = given->ortho;
    shot->frame_all = given->frame_all;
}

static void describe_light(const settings *given, dio_shot *shot) {
    shot->environment_intensity = strcmp(given->environment, "none") == 0 ? 0 : given->environment_intensity;
    shot->environment_rotation = given->environment_rotation * RADIANS_A_DEGREE;
    if (was_given(given, "lights")) shot->lights = given->lights;
    shot->shadows = given->shadows;
    shot->ambient_occlusion = given->ambient_occlusion;
    if (was_given(given, "indirect")) shot->indirect_light = (dio_indirect_light)given->indirect_light;
    shot->ground = given->ground;
}

static void describe_tracing(const settings *given, dio_shot *shot) {
    shot->seed = given->seed;
    shot->bounces = given->bounces;
    shot->denoise = given->denoise;
    shot->indirect_limit = given->indirect_limit;
    shot->aperture = given->aperture;
    if (was_given(given, "focus")) shot->focus = given->focus;
}

dio_shot shot_from_flags(const settings *given, file_format format) {
    dio_shot shot = dio_shot_defaults();
    describe_picture(given, format, &shot);
    describe_camera(given, &shot);
    describe_light(given, &shot);
    describe_tracing(given, &shot);
    shot.time = given->time;
    shot.turntable = given->turntable;
    shot.frame_count = given->views ? 0 : sequence_length(given);
    return shot;
}
