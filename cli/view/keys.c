#include "view/keys.h"

#include "failure.h"
#include "render/layers.h"
#include "view/screenshot.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { ALWAYS = -1 };

typedef struct binding {
    const char *keys; // small letters; with two, the first steps back. A capital steps back too
    const char *label, *action;
    bool (*act)(viewer *v, int step);
    void (*describe)(const viewer *v, char *out); // writes OVERLAY_VALUE_SIZE bytes at most
    int needs;                                    // a dio_model_list that must have entries, or ALWAYS
} binding;

// ---- The model ----

// Goes round a list, by way of DIO_NO_INDEX.
static uint32_t step_through(const viewer *v, dio_model_list list, uint32_t index, int step) {
    int64_t places = (int64_t)dio_model_count(v->file.model, list) + 1;
    return (uint32_t)(((uint32_t)(index + 1) + places + step) % places - 1);
}

static void name_entry(const viewer *v, dio_model_list list, uint32_t index, const char *none, char *out) {
    const char *name = index == DIO_NO_INDEX ? none : dio_model_name(v->file.model, list, index);
    if (*name) {
        snprintf(out, OVERLAY_VALUE_SIZE, "%s", name);
    } else {
        snprintf(out, OVERLAY_VALUE_SIZE, "%u", index);
    }
}

static bool play(viewer *v, bool playing, double time) {
    return viewer_apply(v) && ok(dio_viewer_play(v->handle, playing, time));
}

static bool next_animation(viewer *v, int step) {
    v->shot.animation = step_through(v, DIO_MODEL_ANIMATIONS, v->shot.animation, step);
    v->shot.time = 0;
    return play(v, true, 0);
}

static void show_animation(const viewer *v, char *out) {
    name_entry(v, DIO_MODEL_ANIMATIONS, v->shot.animation, "none", out);
}

static bool play_or_pause(viewer *v, int step) {
    if (v->shot.animation == DIO_NO_INDEX) return next_animation(v, step);
    return play(v, !v->state.playing, v->state.time);
}

static bool step_time(viewer *v, int step) {
    if (v->shot.animation == DIO_NO_INDEX && !(next_animation(v, 1) && viewer_apply(v))) return false;
    double time = v->state.time + step / 30.0, duration = v->subject.duration;
    return play(v, false, duration > 0 ? time - duration * floor(time / duration) : 0);
}

static bool next_variant(viewer *v, int step) {
    v->shot.variant = step_through(v, DIO_MODEL_VARIANTS, v->shot.variant, step);
    return true;
}

static void show_variant(const viewer *v, char *out) {
    name_entry(v, DIO_MODEL_VARIANTS, v->shot.variant, "default", out);
}

// ---- The camera ----

static bool frame(viewer *v, int step) {
    (void)step;
    return ok(dio_viewer_frame(v->handle));
}

static bool next_camera(viewer *v, int step) {
    v->shot.camera = step_through(v, DIO_MODEL_CAMERAS, v->state.camera, step);
    return viewer_apply(v) && ok(dio_viewer_reset_camera(v->handle));
}

static void show_camera(const viewer *v, char *out) {
    name_entry(v, DIO_MODEL_CAMERAS, v->state.camera, "free", out);
}

static bool print_camera(viewer *v, int step) {
    (void)step;
    dio_shot_view view = dio_shot_view_defaults();
    if (!ok(dio_viewer_get_state(v->handle, &v->state, &view, NULL))) return false;
    const dio_dvec3 eye = view.eye, target = v->state.pivot, up = v->shot.up;
    const bool is_orthographic = view.ortho_height > 0;
    printf("--size %ux%u --up %.9g,%.9g,%.9g", view.width, view.height, up.x, up.y, up.z);
    if (view.exposure != 1) printf(" --exposure %.9g", view.exposure);
    if (v->state.camera != DIO_NO_INDEX) {
        printf(" --camera %u\n", v->state.camera); // it may roll, which --eye and --target cannot say
    } else {
        printf(" --eye %.12g,%.12g,%.12g --target %.12g,%.12g,%.12g --%s %.9g\n", eye.x, eye.y, eye.z, target.x,
               target.y, target.z, is_orthographic ? "ortho" : "fov", is_orthographic ? view.ortho_height : view.fov);
    }
    fflush(stdout);
    viewer_notify(v, "Printed the flags that give this view");
    return true;
}

// ---- The picture ----

// Goes round the numbers from `first` to `last`.
static int step_round(int value, int step, int first, int last) {
    int count = last - first + 1;
    return first + (value - first + step + count) % count;
}

static bool next_renderer(viewer *v, int step) {
    v->shot.method = (dio_method)step_round((int)v->shot.method, step, DIO_METHOD_FORWARD, DIO_METHOD_TRACE);
    return true;
}

static void show_renderer(const viewer *v, char *out) {
    snprintf(out, OVERLAY_VALUE_SIZE, "%s", choice_name("renderer", (int)v->shot.method));
}

static layer_kind shown_layer(const viewer *v) {
    layer_kind layer = LAYER_COLOR;
    while (!has_layer(v->shot.outputs, layer)) layer++;
    return layer;
}

static bool next_debug_view(viewer *v, int step) {
    v->shot.outputs = 1u << step_round((int)shown_layer(v), step, 0, LAYER_ID);
    return true;
}

static void show_debug_view(const viewer *v, char *out) {
    layer_kind layer = shown_layer(v);
    snprintf(out, OVERLAY_VALUE_SIZE, "%s", layer == LAYER_COLOR ? "off" : choice_name("output", (int)layer));
}

static bool next_tone_map(viewer *v, int step) {
    v->shot.tone_map = (dio_tone_map)step_round(v->shot.tone_map, step, DIO_TONE_MAP_AUTO, DIO_TONE_MAP_AGX);
    return true;
}

static void show_tone_map(const viewer *v, char *out) {
    dio_tone_map chosen = v->shot.tone_map;
    snprintf(out, OVERLAY_VALUE_SIZE, "%s", chosen == DIO_TONE_MAP_AUTO ? "default" : choice_name("tone-map", chosen));
}

static bool next_background(viewer *v, int step) {
    v->shot.background = (dio_shot_background)step_round((int)v->shot.background, step, 0, DIO_BACKGROUND_COLOR);
    return true;
}

static void show_background(const viewer *v, char *out) {
    dio_shot_background behind = v->shot.background;
    snprintf(out, OVERLAY_VALUE_SIZE, "%s", behind == DIO_BACKGROUND_ENVIRONMENT ? "environment" : "transparent");
    if (behind == DIO_BACKGROUND_COLOR) snprintf(out, OVERLAY_VALUE_SIZE, "#%06x", v->shot.background_hex);
}

static bool toggle_ground(viewer *v, int step) {
    (void)step;
    v->shot.ground = !v->shot.ground;
    return true;
}

static void show_ground(const viewer *v, char *out) {
    snprintf(out, OVERLAY_VALUE_SIZE, "%s", v->shot.ground ? "on" : "off");
}

static double exposure_in_use(const viewer *v) {
    dio_shot_view view = dio_shot_view_defaults();
    return dio_viewer_get_state(v->handle, NULL, &view, NULL) ? 1 : view.exposure;
}

static bool step_exposure(viewer *v, int step) {
    v->shot.exposure = fmin(fmax(exposure_in_use(v) * exp2(step / 2.0), 1e-9), 1e9);
    return true;
}

static void show_exposure(const viewer *v, char *out) {
    snprintf(out, OVERLAY_VALUE_SIZE, "%.3g", exposure_in_use(v));
}

static double light_degrees(const viewer *v) {
    return round(v->shot.environment_rotation / RADIANS_A_DEGREE * 1e6) / 1e6;
}

static bool turn_light(viewer *v, int step) {
    v->shot.environment_rotation = fmod(light_degrees(v) + 15 * step, 360) * RADIANS_A_DEGREE;
    return true;
}

static void show_light_angle(const viewer *v, char *out) {
    snprintf(out, OVERLAY_VALUE_SIZE, "%g", light_degrees(v));
}

static bool capture_view(viewer *v, dio_image *out) {
    dio_shot_view view = dio_shot_view_defaults();
    dio_capture capture = {0};
    bool captured = ok(dio_viewer_get_state(v->handle, NULL, &view, NULL)) &&
                    ok(dio_capture_begin(v->device.studio, dio_viewer_subject(v->handle), &view, &capture)) &&
                    ok(dio_capture_wait(capture)) &&
                    ok(dio_capture_take_image(capture, (dio_shot_output)v->shot.outputs, out));
    dio_capture_destroy(capture);
    dio_image taken = *out;
    captured = captured && convert_to_bytes(shown_layer(v), taken, out);
    if (out->id != taken.id) dio_image_destroy(taken);
    return captured;
}

static bool save_screenshot(viewer *v, int step) {
    (void)step;
    char *path = NULL;
    dio_image picture = {0};
    bool saved = capture_view(v, &picture) && write_screenshot(&v->file, picture, &path);
    if (saved) viewer_notify(v, "Saved %s", path);
    dio_image_destroy(picture);
    free(path);
    return saved;
}

static const binding bindings[] = {
    {"", "Drag", "Orbit", NULL, NULL, ALWAYS},
    {"", "Right drag", "Pan", NULL, NULL, ALWAYS},
    {"", "Wheel", "Zoom", NULL, NULL, ALWAYS},
    {"f", "F", "Frame", frame, NULL, ALWAYS},
    {"c", "C", "Camera", next_camera, show_camera, DIO_MODEL_CAMERAS},
    {"a", "A", "Animation", next_animation, show_animation, DIO_MODEL_ANIMATIONS},
    {" ", "Space", "Play or pause", play_or_pause, NULL, DIO_MODEL_ANIMATIONS},
    {",.", ", .", "Step", step_time, NULL, DIO_MODEL_ANIMATIONS},
    {"v", "V", "Variant", next_variant, show_variant, DIO_MODEL_VARIANTS},
    {"r", "R", "Renderer", next_renderer, show_renderer, ALWAYS},
    {"d", "D", "Debug view", next_debug_view, show_debug_view, ALWAYS},
    {"b", "B", "Background", next_background, show_background, ALWAYS},
    {"g", "G", "Ground", toggle_ground, show_ground, ALWAYS},
    {"t", "T", "Tone map", next_tone_map, show_tone_map, ALWAYS},
    {"-+=", "- +", "Exposure", step_exposure, show_exposure, ALWAYS},
    {"[]", "[ ]", "Turn the light", turn_light, show_light_angle, ALWAYS},
    {"s", "S", "Screenshot", save_screenshot, NULL, ALWAYS},
    {"p", "P", "Print camera", print_camera, NULL, ALWAYS},
};
_Static_assert(COUNT_OF(bindings) + 2 <= OVERLAY_MOST_ROWS, "every key has a row, and so do Q and H");

static bool applies(const viewer *v, const binding *key) {
    return v->file.path && (key->needs == ALWAYS || dio_model_count(v->file.model, (dio_model_list)key->needs) > 0);
}

void press_key(viewer *v, char typed) {
    char small = (char)tolower((unsigned char)typed);
    if (small == 'q') v->closing = true;
    if (small == 'h' || small == '?') v->keys_hidden = !v->keys_hidden;
    for (const binding *key = bindings; key < bindings + COUNT_OF(bindings); key++) {
        if (!strchr(key->keys, small) || !applies(v, key)) continue;
        bool back = small != typed || (key->keys[1] && key->keys[0] == small);
        if (!key->act(v, back ? -1 : 1) || !viewer_apply(v)) viewer_complain(v);
    }
}

void list_keys(const viewer *v, overlay *words) {
    for (const binding *key = bindings; key < bindings + COUNT_OF(bindings) && !v->keys_hidden; key++) {
        if (!applies(v, key)) continue;
        overlay_row *row = &words->rows[words->row_count++];
        *row = (overlay_row){key->label, key->action, ""};
        if (key->describe) key->describe(v, row->value);
    }
    if (!v->keys_hidden) words->rows[words->row_count++] = (overlay_row){"Q", "Quit", ""};
    if (v->file.path) words->rows[words->row_count++] = (overlay_row){"H", v->keys_hidden ? "Keys" : "Hide keys", ""};
}
