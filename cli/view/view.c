// `diorama view`: the loop that takes input, and draws only when there is something new to show.
#include "commands.h"
#include "options/shot.h"
#include "paths.h"
#include "stats.h"
#include "task.h"
#include "view/keys.h"
#include "view/screen.h"

#include <stdlib.h>
#include <string.h>

static const double watch_interval = 0.25; // seconds

typedef struct session {
    viewer v;
    screen display;
    dio_input input;
    picture_stats stats;
    double last_watch;
} session;

// ---- Showing ----

static void write_count(char out[32], uint64_t count, const char *thing) {
    double scale = count >= 999500 ? 1e6 : count >= 10000 ? 1e3 : 1;
    const char *suffix = scale == 1e6 ? "M" : scale == 1e3 ? "k" : "";
    snprintf(out, 32, "%.*g%s %s%s", scale == 1 ? 4 : 3, (double)count / scale, suffix, thing, count == 1 ? "" : "s");
}

static void write_heading(const viewer *v, overlay *words) {
    char triangles[32], materials[32];
    write_count(triangles, v->subject.triangle_count, "triangle");
    write_count(materials, dio_model_count(v->file.model, DIO_MODEL_MATERIALS), "material");
    words->is_empty = !v->file.path;
    snprintf(words->title, sizeof words->title, "%s", v->file.path ? file_name_of(v->file.path) : "Drop a model here");
    if (v->file.path) {
        snprintf(words->subtitle, sizeof words->subtitle, "%s, %s", triangles, materials);
    } else {
        snprintf(words->subtitle, sizeof words->subtitle,
                 "A .glb, .gltf or .stl file, and then any panorama to light it");
    }
}

static bool show(session *s, bool must) {
    const viewer *v = &s->v;
    overlay words;
    memset(&words, 0, sizeof words);
    words.width = v->shot.width;
    words.height = v->shot.height;
    words.scale = s->input.scale;
    write_heading(v, &words);
    list_keys(v, &words);
    if (seconds_now() < v->notice_until) {
        snprintf(words.notice, sizeof words.notice, "%s", v->notice);
        words.notice_is_error = v->notice_is_error;
    }
    double progress = v->subject.duration > 0 ? fmin(v->state.time / v->subject.duration, 1) : -1;
    return screen_show(&s->display, &words, progress, must);
}

// Returns whether the picture has changed. A model that cannot be drawn is no reason to close the window.
static bool draw_if_due(session *s) {
    viewer *v = &s->v;
    dio_shot_view view = dio_shot_view_defaults();
    double started = seconds_now();
    if (!ok(dio_viewer_update(v->handle, NULL)) || !ok(dio_viewer_wait(v->handle))) viewer_complain(v);
    if (dio_viewer_get_state(v->handle, &v->state, &view, &s->stats.counts) || !v->state.has_drawn) return false;
    s->stats.pictures++;
    s->stats.samples = v->state.samples;
    s->stats.exposure = view.exposure;
    s->stats.render_seconds += seconds_now() - started;
    return true;
}

// ---- Input ----

static bool open_file(session *s, const char *path) {
    viewer_notify(&s->v, "Loading %s", file_name_of(path));
    if (!show(s, false) || !viewer_open(&s->v, path)) return false;
    if (!s->v.file.path) return true;
    char *title = text_printf("%s - Diorama", file_name_of(s->v.file.path));
    dio_window_set_title(s->display.window, title);
    free(title);
    s->stats.load_seconds = s->v.file.load_seconds;
    return true;
}

static bool wait_for_input(session *s, double seconds) {
    dio_shot *shot = &s->v.shot;
    if (!ok(dio_window_wait(s->display.window, seconds, &s->input))) return false;
    if (shot->width == s->input.width && shot->height == s->input.height) return true;
    shot->width = s->input.width;
    shot->height = s->input.height;
    return viewer_apply(&s->v);
}

// The left button orbits. The others pan, and so does the left one with Shift.
static bool steer(const viewer *v, const dio_input *input) {
    const dio_vec2 none = {0, 0}, left = input->drag[DIO_BUTTON_LEFT];
    bool is_shifted = dio_key_is(input, DIO_KEY_SHIFT, DIO_HELD | DIO_RELEASED);
    dio_vec2 slide = is_shifted ? left : none;
    slide.x += input->drag[DIO_BUTTON_RIGHT].x + input->drag[DIO_BUTTON_MIDDLE].x;
    slide.y += input->drag[DIO_BUTTON_RIGHT].y + input->drag[DIO_BUTTON_MIDDLE].y;
    return ok(dio_viewer_steer(v->handle, is_shifted ? none : left, slide, input->wheel.y));
}

static void take_input(session *s) {
    viewer *v = &s->v;
    const dio_input *input = &s->input;
    v->closing = input->close_requested || dio_key_pressed(input, DIO_KEY_ESCAPE);
    if (v->file.path && !steer(v, input)) viewer_complain(v);
    for (size_t i = 0; i < input->dropped_file_count; i++) {
        if (!open_file(s, input->dropped_files[i])) viewer_complain(v);
    }
    for (const char *typed = input->text; *typed; typed++) press_key(v, *typed);
}

static void watch_files(session *s) {
    if (!s->v.file.path || seconds_now() - s->last_watch < watch_interval) return;
    s->last_watch = seconds_now();
    if (!viewer_reload_if_changed(&s->v)) viewer_complain(&s->v);
}

static bool run_loop(session *s) {
    for (bool exposed = true; !s->v.closing; exposed = s->input.needs_redraw) {
        watch_files(s);
        bool is_drawing = s->v.file.path && !s->input.minimized;
        bool has_drawn = is_drawing && draw_if_due(s);
        double due = is_drawing ? s->v.state.wait_seconds : INFINITY;
        if (!show(s, has_drawn || exposed) || !wait_for_input(s, fmin(due, watch_interval))) return false;
        take_input(s);
    }
    return true;
}

static void print_stats(const session *s) {
    json_t *object = picture_stats_to_json(s->v.given, &s->v.device, &s->stats);
    add_pass_times(&s->v.device, object);
    print_json(object);
}

static bool run_window(session *s) {
    viewer *v = &s->v;
    const settings *given = v->given;
    v->shot = shot_from_flags(given, FORMAT_PNG);
    v->shot.panorama = v->device.panorama;
    if (given->stats) start_timing_passes(&v->device);
    bool ran = ok(dio_viewer_create(v->device.studio, NULL, &v->handle)) &&
               screen_open(v->device.gpu, given->size, dio_viewer_target(v->handle), &s->display) &&
               wait_for_input(s, 0) && (!given->input_count || open_file(s, given->inputs[0])) && run_loop(s);
    screen_close(&s->display);
    dio_viewer_destroy(v->handle);
    if (ran && given->stats) print_stats(s);
    return ran;
}

int run_view(settings *given) {
    if (!check_camera_flags(given)) return report_failure(EXIT_USAGE);
    if (given->layers & (given->layers - 1)) {
        set_failure("a window shows one --output at a time");
        return report_failure(EXIT_USAGE);
    }
    session *s = must(calloc(1, sizeof *s));
    s->v.given = given;
    s->v.state = dio_viewer_state_defaults();
    s->v.subject = dio_subject_info_defaults();
    s->input = dio_input_defaults();
    s->stats = (picture_stats){.counts = dio_render_stats_defaults(), .exposure = 1, .coverage_sum = NAN};
    bool ran = device_open(given, &s->v.device) && run_window(s);
    device_close(&s->v.device);
    model_file_close(&s->v.file);
    free(s);
    return ran ? EXIT_SUCCESS : report_failure(EXIT_FAILURE);
}
