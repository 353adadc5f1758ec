// `diorama view`: the loop that takes input, and draws only when there is something new to show.
#include "commands.h"
#include "paths.h"
#include "task.h"
#include "tracing.h"
#include "view/inspection.h"
#include "view/keys.h"
#include "view/refinement.h"
#include "view/screen.h"

#include <stdlib.h>
#include <string.h>

enum { REFINED_SAMPLES = 64, REFINED_PATHS = 4096 };
static const double traced_frame_seconds = 1.0 / 30;
static const double watch_interval = 0.25; // seconds

typedef struct session {
    viewer v;
    screen display;
    inspection inspecting;
    dio_input input;
    refinement refining;
    picture_stats stats;
    double last_tick, last_watch;
} session;

// ---- Showing ----

static void write_count(char out[32], uint64_t count, const char *thing) {
    double scale = count >= 999500 ? 1e6 : count >= 10000 ? 1e3 : 1;
    const char *suffix = scale == 1e6 ? "M" : scale == 1e3 ? "k" : "";
    snprintf(out, 32, "%.*g%s %s%s", scale == 1 ? 4 : 3, (double)count / scale, suffix, thing, count == 1 ? "" : "s");
}

static void write_heading(const viewer *v, overlay *words) {
    char triangles[32], materials[32];
    write_count(triangles, v->model.content.triangle_count, "triangle");
    write_count(materials, dio_model_count(v->model.model, DIO_MODEL_MATERIALS), "material");
    words->is_empty = !v->path;
    snprintf(words->title, sizeof words->title, "%s", v->path ? file_name_of(v->path) : "Drop a model here");
    if (v->path) {
        snprintf(words->subtitle, sizeof words->subtitle, "%s, %s", triangles, materials);
    } else {
        snprintf(words->subtitle, sizeof words->subtitle, "A .glb or .gltf file, and then any panorama to light it");
    }
}

static bool show(session *s, bool must) {
    const viewer *v = &s->v;
    overlay words;
    memset(&words, 0, sizeof words);
    words.width = v->size.width;
    words.height = v->size.height;
    words.scale = s->input.scale;
    write_heading(v, &words);
    list_keys(v, &words);
    if (seconds_now() < v->notice_until) {
        snprintf(words.notice, sizeof words.notice, "%s", v->notice);
        words.notice_is_error = v->notice_is_error;
    }
    double progress = v->model.duration > 0 ? fmod(v->time / v->model.duration, 1) : -1;
    return screen_show(&s->display, &words, progress, must);
}

static bool is_tracing(const viewer *v) {
    return v->given.renderer == DIO_METHOD_TRACE && v->layer == LAYER_COLOR;
}

static uint32_t most_paths(const viewer *v) {
    return v->given.samples ? v->given.samples : REFINED_PATHS;
}

static bool draw_picture(session *s, quality wanted) {
    viewer *v = &s->v;
    dio_camera camera;
    dio_scene scene;
    dio_frame frame;
    extent size = {(v->size.width + wanted.shrink - 1) / wanted.shrink,
                   (v->size.height + wanted.shrink - 1) / wanted.shrink};
    if (!viewer_describe(v, &camera, &scene) || !ok(dio_target_resize(s->display.picture, size.width, size.height))) {
        return false;
    }
    if (viewer_shows_an_output(v))
        return inspect_layer(&s->inspecting, &v->room, scene, v->layer, s->display.picture, size);
    if (!ok(dio_frame_begin(v->room.gpu, &frame))) return false;
    choose_samples(&v->model, wanted.samples, !v->given.samples, &scene); // --samples gives the picture of `render`
    scene.straight_alpha = false;
    v->tracing.frame_seconds = (float)traced_frame_seconds;
    v->tracing.max_samples = most_paths(v);
    s->stats.samples = samples_per_pixel(&scene);
    dio_renderer_render(v->room.renderer, frame, s->display.picture, &scene, &s->stats.counts);
    return ok(dio_frame_submit(frame)) && ok(dio_gpu_wait(v->room.gpu));
}

// Returns whether one was due. A model that cannot be drawn is no reason to close the window.
static bool draw_if_due(session *s) {
    double started = seconds_now();
    if (s->v.changed) refinement_restart(&s->refining, started);
    s->v.changed = false;
    s->refining.accumulates = is_tracing(&s->v);
    if (!s->v.path || s->input.minimized || refinement_wait(&s->refining, started) > 0) return false;
    quality wanted = refinement_next(&s->refining);
    bool is_drawn = draw_picture(s, wanted);
    if (!is_drawn) {
        viewer_complain(&s->v);
        s->v.playing = false;
        wanted = (quality){1, s->refining.most_samples};
    }
    refinement_record(&s->refining, wanted, seconds_now() - started);
    if (s->refining.accumulates) {
        const dio_trace_stats *traced = &s->stats.counts.trace;
        bool is_done = !is_drawn || (traced->sample_count >= most_paths(&s->v) && traced->resolution_scale == 1);
        uint32_t next = samples_for_time(wanted.samples, seconds_now() - started, traced_frame_seconds);
        s->refining.next_paths = is_done ? 0 : traced->resolution_scale == 1 ? next : 1;
        s->stats.samples = traced->sample_count;
    }
    s->stats.pictures++;
    s->stats.render_seconds += seconds_now() - started;
    return true;
}

// ---- Input ----

static bool open_file(session *s, const char *path) {
    viewer_notify(&s->v, "Loading %s", file_name_of(path));
    if (!show(s, false) || !viewer_open(&s->v, path)) return false;
    if (!s->v.path) return true;
    char *title = text_printf("%s - Diorama", file_name_of(s->v.path));
    dio_window_set_title(s->display.window, title);
    free(title);
    s->stats.load_seconds = s->v.model.load_seconds;
    s->last_tick = seconds_now();
    return true;
}

static bool wait_for_input(session *s, double seconds) {
    if (!ok(dio_window_wait(s->display.window, seconds, &s->input))) return false;
    s->v.size = (extent){s->input.width, s->input.height};
    return true;
}

static void take_input(session *s) {
    viewer *v = &s->v;
    const dio_input *input = &s->input;
    v->closing = input->close_requested || dio_key_pressed(input, DIO_KEY_ESCAPE);
    v->changed = v->changed || input->resized;
    if (v->path && orbit_steer(&v->camera, input, v->given.up, v->reach.radius)) {
        if (v->model.camera != DIO_NO_INDEX) v->camera.view.near = v->camera.view.far = NAN;
        v->model.camera = DIO_NO_INDEX;
        v->changed = true;
    }
    for (size_t i = 0; i < input->dropped_file_count; i++) {
        if (!open_file(s, input->dropped_files[i])) viewer_complain(v);
    }
    for (const char *typed = input->text; *typed; typed++) press_key(v, *typed);
}

static bool let_time_pass(session *s) {
    viewer *v = &s->v;
    double now = seconds_now(), passed = now - s->last_tick;
    s->last_tick = now;
    v->playing = v->playing && v->model.duration > 0;
    if (v->playing) v->time += passed;
    if (v->playing && !viewer_pose(v)) return false;
    if (!v->path || now - s->last_watch < watch_interval) return true;
    s->last_watch = now;
    return viewer_reload_if_changed(v) && (!v->playing || viewer_measure(v));
}

static bool run_loop(session *s) {
    for (bool exposed = true; !s->v.closing; exposed = s->input.needs_redraw) {
        if (!let_time_pass(s)) {
            viewer_complain(&s->v);
            s->v.playing = false;
        }
        bool drawn = draw_if_due(s);
        bool drawing = s->v.path && !s->input.minimized;
        double due = !drawing ? INFINITY : s->v.playing ? 0 : refinement_wait(&s->refining, seconds_now());
        if (!show(s, drawn || exposed) || !wait_for_input(s, fmin(due, watch_interval))) return false;
        take_input(s);
    }
    return true;
}

static bool run_window(session *s) {
    const settings *given = &s->v.given;
    bool ran = screen_open(s->v.room.gpu, given->size, &s->display) && wait_for_input(s, 0) &&
               (!given->input_count || open_file(s, given->inputs[0])) && run_loop(s);
    screen_close(&s->display);
    if (ran && given->stats) print_json(picture_stats_to_json(given, &s->v.room, &s->stats));
    return ran;
}

int run_view(settings *given) {
    if (!check_camera_flags(given)) return report_failure(EXIT_USAGE);
    if (given->layers & (given->layers - 1)) {
        set_failure("a window shows one --output at a time");
        return report_failure(EXIT_USAGE);
    }
    session *s = must(calloc(1, sizeof *s));
    s->v.given = *given;
    if (!was_given(given, "tone-map")) s->v.given.tone_map = DIO_TONE_MAP_NEUTRAL;
    if (given->background.kind != BACKGROUND_COLOR) s->v.given.background.rgb = 0xFFFFFF;
    while (!has_layer(given->layers, s->v.layer)) s->v.layer++;
    s->input = dio_input_defaults();
    s->stats.counts = dio_render_stats_defaults();
    s->refining.most_samples = given->samples ? given->samples : REFINED_SAMPLES;
    s->refining.is_insistent = given->samples > 0;
    bool ran = studio_open(given, &s->v.room) && run_window(s);
    studio_close(&s->v.room);
    subject_close(&s->v.model);
    ground_free(&s->v.floor);
    free(s->v.path);
    free(s);
    return ran ? EXIT_SUCCESS : report_failure(EXIT_FAILURE);
}
