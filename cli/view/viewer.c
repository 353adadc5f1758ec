#include "view/viewer.h"

#include "options/shot.h"
#include "paths.h"
#include "task.h"

#include <string.h>

static const double notice_seconds = 3, error_seconds = 10;

void viewer_notify(viewer *v, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(v->notice, sizeof v->notice, format, arguments);
    va_end(arguments);
    v->notice_until = seconds_now() + notice_seconds;
    v->notice_is_error = false;
}

void viewer_complain(viewer *v) {
    report_failure(EXIT_FAILURE);
    viewer_notify(v, "%s", failure_text());
    v->notice_until = seconds_now() + error_seconds;
    v->notice_is_error = true;
}

static bool read_state(viewer *v) {
    return ok(dio_viewer_get_state(v->handle, &v->state, NULL, NULL)) &&
           ok(dio_subject_get_info(dio_viewer_subject(v->handle), &v->subject));
}

bool viewer_apply(viewer *v) {
    return !v->file.path || (ok(dio_viewer_show(v->handle, v->file.model, &v->shot)) && read_state(v));
}

// ---- Files ----

static uint64_t stamp_files(const model_file *file) {
    uint64_t stamp = 0;
    for (uint32_t i = 0; i < dio_model_count(file->model, DIO_MODEL_FILES); i++) {
        stamp = hash_file_state(stamp, dio_model_name(file->model, DIO_MODEL_FILES, i));
    }
    return stamp;
}

static void report_warnings(viewer *v) {
    json_t *warnings = model_names(&v->file, DIO_MODEL_WARNINGS);
    add_subject_warnings(&v->subject, warnings);
    if (!v->given->quiet) print_warnings(v->file.path, warnings);
    *v->notice = '\0';
    if (json_array_size(warnings)) viewer_notify(v, "Warning: %s", json_string_value(json_array_get(warnings, 0)));
    json_decref(warnings);
}

// On success the viewer has taken the file, and *next is the one that it had.
static bool replace_model(viewer *v, model_file *next, const dio_shot *shot) {
    if (!ok(dio_viewer_show(v->handle, next->model, shot))) {
        name_in_failure(next->path);
        return false;
    }
    model_file last = v->file;
    v->file = *next;
    *next = last;
    v->shot = *shot;
    v->loaded_stamp = v->seen_stamp = stamp_files(&v->file);
    if (!read_state(v)) return false;
    report_warnings(v);
    return true;
}

// The flags that name a part of a model, or a place in it, are about the first one alone.
static void forget_last_model(dio_shot *shot) {
    shot->scene = shot->variant = shot->animation = shot->camera = DIO_NO_INDEX;
    shot->eye.x = shot->target.x = DIO_AUTOMATIC;
    shot->time = 0;
}

static bool open_model(viewer *v, const char *path) {
    const bool is_first = !v->file.path;
    dio_shot shot = v->shot;
    model_file next;
    if (!is_first) forget_last_model(&shot);
    bool opened = model_file_open(v->given, path, &next) && (!is_first || choose_from_model(v->given, &next, &shot)) &&
                  replace_model(v, &next, &shot);
    model_file_close(&next);
    bool plays = is_first && !was_given(v->given, "time");
    return opened && ok(dio_viewer_play(v->handle, plays, shot.time)) && ok(dio_viewer_reset_camera(v->handle));
}

static bool open_panorama(viewer *v, const char *path) {
    dio_shot shot = v->shot;
    shot.environment_intensity = v->given->environment_intensity;
    if (!ok(dio_image_load(path, NULL, &shot.panorama))) return false;
    if (!ok(dio_studio_prepare(v->device.studio, &shot))) {
        dio_image_destroy(shot.panorama);
        return false;
    }
    dio_image_destroy(v->device.panorama);
    v->device.panorama = shot.panorama;
    v->shot = shot;
    viewer_notify(v, "Lit by %s", file_name_of(path));
    return viewer_apply(v);
}

static bool is_picture(const char *path) {
    const char *ending = strrchr(path, '.');
    dio_image_format format;
    return dio_image_format_from_path(path, &format) == DIO_OK ||
           (ending && (same_ignoring_case(ending, ".hdr") || same_ignoring_case(ending, ".ktx2")));
}

bool viewer_open(viewer *v, const char *path) {
    return is_picture(path) ? open_panorama(v, path) : open_model(v, path);
}

static void keep_if_present(dio_model model, dio_model_list list, uint32_t *index) {
    if (*index >= dio_model_count(model, list)) *index = DIO_NO_INDEX;
}

bool viewer_reload_if_changed(viewer *v) {
    uint64_t stamp = stamp_files(&v->file), before = v->seen_stamp;
    v->seen_stamp = stamp;
    if (stamp == v->loaded_stamp || stamp != before) return true;
    v->loaded_stamp = stamp; // a broken edit is reported once
    dio_shot shot = v->shot;
    model_file next;
    bool reloaded = model_file_open(v->given, v->file.path, &next);
    keep_if_present(next.model, DIO_MODEL_SCENES, &shot.scene);
    keep_if_present(next.model, DIO_MODEL_VARIANTS, &shot.variant);
    keep_if_present(next.model, DIO_MODEL_ANIMATIONS, &shot.animation);
    keep_if_present(next.model, DIO_MODEL_CAMERAS, &shot.camera);
    reloaded = reloaded && replace_model(v, &next, &shot);
    model_file_close(&next);
    if (reloaded && !*v->notice) viewer_notify(v, "Reloaded");
    return reloaded;
}
