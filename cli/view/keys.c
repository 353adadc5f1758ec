#include "view/keys.h"

#include "failure.h"
#include "layers.h"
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
    int64_t places = (int64_t)dio_model_count(v->model.model, list) + 1;
    return (uint32_t)(((uint32_t)(index + 1) + places + step) % places - 1);
}

static void name_entry(const viewer *v, dio_model_list list, uint32_t index, const char *none, char *out) {
    const char *name = index == DIO_NO_INDEX ? none : dio_model_name(v->model.model, list, index);
    if (*name) {
        snprintf(out, OVERLAY_VALUE_SIZE, "%s", name);
    } else {
        snprintf(out, OVERLAY_VALUE_SIZE, "%u", index);
    }
}

static bool next_animation(viewer *v, int step) {
    v->time = 0;
    bool chosen = subject_play(&v->model, step_through(v, DIO_MODEL_ANIMATIONS, v->model.animation, step));
    v->playing = v->model.animation != DIO_NO_INDEX;
    return chosen;
}

static void show_animation(const viewer *v, char *out) {
    name_entry(v, DIO_MODEL_ANIMATIONS, v->model.animation, "none", out);
}

static bool play_or_pause(viewer *v, int step) {
    if (v->model.animation == DIO_NO_INDEX) return next_animation(v, step);
    v->playing = !v->playing;
    return true;
}

static bool step_time(viewer *v, int step) {
    if (v->model.animation == DIO_NO_INDEX && !next_animation(v, 1)) return false;
    v->playing = false;
    v->time += step / 30.0 + (v->time + step / 30.0 < 0 ? v->model.duration : 0);
    return true;
}

static bool next_variant(viewer *v, int step) {
    return subject_show(&v->model, v->model.scene, step_through(v, DIO_MODEL_VARIANTS, v->model.variant, step));
}

static void show_variant(const viewer *v, char *out) {
    name_entry(v, DIO_MODEL_VARIANTS, v->model.variant, "default", out);
}

// ---- The camera ----

static bool frame(viewer *v, int step) {
    (void)step;
    return viewer_frame(v);
}

static bool next_camera(viewer *v, int step) {
    v->model.camera = step_through(v, DIO_MODEL_CAMERAS, v->model.camera, step);
    if (v->model.camera != DIO_NO_INDEX) return true;
    v->camera.view = viewpoint_from_flags(&v->given, v->reach);
    return viewer_frame(v);
}

static void show_camera(const viewer *v, char *out) {
    name_entry(v, DIO_MODEL_CAMERAS, v->model.camera, "free", out);
}

static bool print_camera(viewer *v, int step) {
    (void)step;
    const viewpoint *view = &v->camera.view;
    dio_dvec3 eye = view->eye, target = orbit_pivot(&v->camera), up = view->axes.up;
    printf("--size %ux%u --eye %.12g,%.12g,%.12g --target %.12g,%.12g,%.12g --up %.6f,%.6f,%.6f --%s %.9g\n",
           v->size.width, v->size.height, eye.x, eye.y, eye.z, target.x, target.y, target.z, up.x, up.y, up.z,
           view->height > 0 ? "ortho" : "fov", view->height > 0 ? view->height : view->fov);
    fflush(stdout);
    viewer_notify(v, "Printed the flags that give this view");
    return true;
}

// ---- The picture ----

static bool next_renderer(viewer *v, int step) {
    (void)step;
    choose_next(&v->given, "renderer");
    return true;
}

static void show_renderer(const viewer *v, char *out) {
    snprintf(out, OVERLAY_VALUE_SIZE, "%s", chosen_name(&v->given, "renderer"));
}

static bool next_debug_view(viewer *v, int step) {
    v->layer = (layer_kind)(((int)v->layer + LAYER_COUNT + step) % LAYER_COUNT);
    return true;
}

static void show_debug_view(const viewer *v, char *out) {
    snprintf(out, OVERLAY_VALUE_SIZE, "%s", v->layer == LAYER_COLOR ? "off" : choice_name("output", (int)v->layer));
}

static bool next_tone_map(viewer *v, int step) {
    (void)step;
    choose_next(&v->given, "tone-map");
    return true;
}

static void show_tone_map(const viewer *v, char *out) {
    snprintf(out, OVERLAY_VALUE_SIZE, "%s", chosen_name(&v->given, "tone-map"));
}

static bool next_background(viewer *v, int step) {
    const int count = BACKGROUND_COLOR + 1;
    v->given.background.kind = (background_kind)(((int)v->given.background.kind + count + step) % count);
    return true;
}

static void show_background(const viewer *v, char *out) {
    background behind = v->given.background;
    snprintf(out, OVERLAY_VALUE_SIZE, "%s", behind.kind == BACKGROUND_ENVIRONMENT ? "environment" : "transparent");
    if (behind.kind == BACKGROUND_COLOR) snprintf(out, OVERLAY_VALUE_SIZE, "#%06x", behind.rgb);
}

static bool toggle_ground(viewer *v, int step) {
    (void)step;
    v->given.ground = !v->given.ground;
    return true;
}

static void show_ground(const viewer *v, char *out) {
    snprintf(out, OVERLAY_VALUE_SIZE, "%s", v->given.ground ? "on" : "off");
}

static bool step_exposure(viewer *v, int step) {
    v->given.exposure = fmin(fmax(v->given.exposure * exp2(step / 2.0), 1e-9), 1e9);
    return true;
}

static void show_exposure(const viewer *v, char *out) {
    snprintf(out, OVERLAY_VALUE_SIZE, "%.3g", v->given.exposure);
}

static bool turn_light(viewer *v, int step) {
    v->given.environment_rotation = fmod(v->given.environment_rotation + 15 * step, 360);
    v->room.environment.rotation = (float)radians(v->given.environment_rotation);
    return true;
}

static void show_light_angle(const viewer *v, char *out) {
    snprintf(out, OVERLAY_VALUE_SIZE, "%g", v->given.environment_rotation);
}

static bool save_screenshot(viewer *v, int step) {
    (void)step;
    char *path = NULL;
    dio_camera camera;
    dio_scene scene;
    capture pending = {0};
    captured pixels = {0};
    id_table ids = {0};
    layer_kind layer = viewer_shows_an_output(v) ? v->layer : LAYER_COLOR;
    bool saved = viewer_describe(v, &camera, &scene) && (layer != LAYER_ID || id_table_build(&v->model, &ids)) &&
                 capture_begin(&v->room, scene, v->size, 1u << layer, false, &pending, NULL) &&
                 capture_finish(&pending, &pixels) && develop_layer(&pixels, layer, &ids, false) &&
                 write_screenshot(&v->model, v->path, pixels.images[layer], &path);
    id_table_free(&ids);
    if (saved) viewer_notify(v, "Saved %s", path);
    capture_cancel(&pending);
    captured_free(&pixels);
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
    return v->path && (key->needs == ALWAYS || dio_model_count(v->model.model, (dio_model_list)key->needs) > 0);
}

void press_key(viewer *v, char typed) {
    char small = (char)tolower((unsigned char)typed);
    if (small == 'q') v->closing = true;
    if (small == 'h' || small == '?') v->keys_hidden = !v->keys_hidden;
    for (const binding *key = bindings; key < bindings + COUNT_OF(bindings); key++) {
        if (!strchr(key->keys, small) || !applies(v, key)) continue;
        bool back = small != typed || (key->keys[1] && key->keys[0] == small);
        if (!key->act(v, back ? -1 : 1) || !viewer_pose(v) || !viewer_measure(v)) viewer_complain(v);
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
    if (v->path) words->rows[words->row_count++] = (overlay_row){"H", v->keys_hidden ? "Keys" : "Hide keys", ""};
}
