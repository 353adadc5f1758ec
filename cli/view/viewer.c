#include "view/viewer.h"

#include "paths.h"
#include "task.h"
#include "tracing.h"

#include <stdlib.h>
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

// ---- The camera ----

bool viewer_measure(viewer *v) {
    return subject_measure(&v->model, v->given.up, &v->reach, &v->level);
}

static bool frame_about(viewer *v, const dio_dvec3 *target) {
    outline shape;
    outline_begin(&shape, v->reach, v->camera.view.axes);
    if (!outline_add(&shape, &v->model.content, 1)) return false;
    viewpoint_frame(&v->camera.view, &shape, aspect_of(v->size), USUAL_FILL, target);
    return true;
}

bool viewer_frame(viewer *v) {
    if (!viewer_measure(v)) return false;
    v->model.camera = DIO_NO_INDEX;
    v->camera.view.near = v->camera.view.far = NAN;
    if (v->camera.view.height > 0) v->camera.view.height = 2 * v->reach.radius / fmin(aspect_of(v->size), 1);
    bool framed = frame_about(v, NULL);
    orbit_around(&v->camera, v->reach.center, v->reach.radius);
    return framed;
}

static bool place_camera(viewer *v) {
    const dio_dvec3 *target = was_given(&v->given, "target") ? &v->given.target : NULL;
    v->camera.view = viewpoint_from_flags(&v->given, v->reach);
    bool placed = was_given(&v->given, "eye") || frame_about(v, target);
    orbit_around(&v->camera, target ? *target : v->reach.center, v->reach.radius);
    return placed;
}

bool viewer_pose(viewer *v) {
    v->changed = true;
    if (!subject_pose(&v->model, v->time, true)) return false;
    if (v->model.camera == DIO_NO_INDEX) return true;
    if (!viewpoint_from_model(&v->given, &v->model, &v->camera.view)) return false;
    orbit_around(&v->camera, v->reach.center, v->reach.radius);
    return true;
}

bool viewer_describe(viewer *v, dio_camera *out_camera, dio_scene *out_scene) {
    sphere reach = v->reach;
    if (v->given.ground && !ground_lay(&v->floor, v->given.up, v->level, NULL, &reach)) return false;
    if (v->playing) reach.radius *= 3; // it is measured only now and then
    if (!viewpoint_to_camera(&v->camera.view, reach, aspect_of(v->size), out_camera)) return false;
    *out_scene = describe_picture(&v->given, DIO_IMAGE_FORMAT_PNG, &v->room, &v->model, out_camera);
    if (v->given.ground) ground_add_to(&v->floor, &v->model.content, out_scene);
    describe_tracing(&v->given, v->reach, &v->tracing, out_scene);
    if (v->layer == LAYER_NORMAL) out_scene->view = DIO_VIEW_DEBUG_NORMALS;
    if (v->layer == LAYER_DEPTH) out_scene->view = DIO_VIEW_DEBUG_DEPTH;
    return true;
}

// ---- Files ----

static uint64_t stamp_files(const viewer *v) {
    uint64_t stamp = 0;
    for (uint32_t i = 0; i < dio_model_count(v->model.model, DIO_MODEL_FILES); i++) {
        stamp = hash_file_state(stamp, dio_model_name(v->model.model, DIO_MODEL_FILES, i));
    }
    return stamp;
}

static void replace_text(char **field, const char *text) {
    char *copy = must(strdup(text));
    free(*field);
    *field = copy;
}

static bool load_model(viewer *v, const char *path) {
    subject next;
    if (!subject_open(&v->given, path, &next) || !subject_measure(&next, v->given.up, &v->reach, &v->level)) {
        subject_close(&next);
        return false;
    }
    dio_renderer_destroy_frame(v->room.renderer, v->model.stage.id);
    subject_close(&v->model);
    v->model = next;
    replace_text(&v->path, path);
    v->loaded_stamp = v->seen_stamp = stamp_files(v);
    v->changed = true;
    *v->notice = '\0';
    if (!v->given.quiet) subject_print_warnings(&next, v->path);
    if (dio_model_count(next.model, DIO_MODEL_WARNINGS)) {
        viewer_notify(v, "Warning: %s", dio_model_name(next.model, DIO_MODEL_WARNINGS, 0));
    }
    return true;
}

static bool open_model(viewer *v, const char *path) {
    static const char *const flags_of_one_model[] = {"animation", "time", "scene", "variant",
                                                     "camera",    "eye",  "target"};
    if (!load_model(v, path)) return false;
    v->time = v->given.time;
    v->playing = v->model.animation != DIO_NO_INDEX && !was_given(&v->given, "time");
    bool placed = place_camera(v) && viewer_pose(v);
    for (size_t i = 0; i < COUNT_OF(flags_of_one_model); i++) forget_flag(&v->given, flags_of_one_model[i]);
    return placed;
}

static bool is_picture(const char *path) {
    const char *ending = strrchr(path, '.');
    dio_image_format format;
    return dio_image_format_from_path(path, &format) == DIO_OK ||
           (ending && (same_ignoring_case(ending, ".hdr") || same_ignoring_case(ending, ".ktx2")));
}

bool viewer_open(viewer *v, const char *path) {
    if (!is_picture(path)) return open_model(v, path);
    if (!studio_relight(&v->room, &v->given, path)) return false;
    v->changed = true;
    viewer_notify(v, "Lit by %s", file_name_of(path));
    return true;
}

static uint32_t if_present(const subject *model, dio_model_list list, uint32_t index) {
    return index < dio_model_count(model->model, list) ? index : DIO_NO_INDEX;
}

bool viewer_reload_if_changed(viewer *v) {
    uint64_t stamp = stamp_files(v), before = v->seen_stamp;
    v->seen_stamp = stamp;
    if (stamp == v->loaded_stamp || stamp != before) return true;
    v->loaded_stamp = stamp; // a broken edit is reported once
    subject old = v->model, *model = &v->model;
    if (!load_model(v, v->path)) return false;
    if (!*v->notice) viewer_notify(v, "Reloaded");
    model->camera = if_present(model, DIO_MODEL_CAMERAS, old.camera);
    return subject_show(model, if_present(model, DIO_MODEL_SCENES, old.scene),
                        if_present(model, DIO_MODEL_VARIANTS, old.variant)) &&
           subject_play(model, if_present(model, DIO_MODEL_ANIMATIONS, old.animation)) && viewer_pose(v) &&
           viewer_measure(v);
}
