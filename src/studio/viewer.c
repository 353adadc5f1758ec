#include "studio/viewer.h"

#include "base/error.h"
#include "base/handle.h"
#include "base/options.h"
#include "base/platform/clock.h"
#include "studio/framing.h"

#include <string.h>

// While an animation plays, the planes and the ground are fitted to this many of its poses, and not to each frame.
enum { PLAYING_POSES = 16 };

static const dio_kind viewer_kind = {"viewer"};

DIO_DEFINE_DEFAULTS(dio_viewer_options, dio_viewer, reserved, .straight_alpha = false);
DIO_DEFINE_DEFAULTS(dio_viewer_state, dio_viewer_state, reserved, .camera = DIO_NO_INDEX);

// ---- Life ----

dio_status dio_viewer_create(dio_studio studio, const dio_viewer_options *given, dio_viewer *out) {
    DIO_REQUIRE(out);
    dio_viewer_options options = dio_viewer_defaults();
    DIO_TRY(dio_read_options(&options, given, "options"));
    const dio_studio_state *device = dio_studio_get(studio);
    if (!device) return DIO_HANDLE;
    dio_live_viewer *self = dio_allocate(1, sizeof *self);
    if (!self) return DIO_OUT_OF_MEMORY;
    self->studio = studio;
    self->painter.straight_alpha = options.straight_alpha;
    self->painter.stats = dio_render_stats_defaults();
    dio_status status = dio_target_create(device->gpu, 1, 1, NULL, &self->painter.picture);
    if (!status) status = dio_handle_create(&viewer_kind, self, &out->id);
    if (!status) return DIO_OK;
    dio_painter_release(&self->painter);
    dio_free(self);
    return status;
}

void dio_viewer_destroy(dio_viewer viewer) {
    dio_live_viewer *self = dio_handle_destroy(&viewer_kind, viewer.id);
    if (!self) return;
    dio_painter_release(&self->painter);
    dio_raycaster_destroy(self->raycaster);
    dio_subject_destroy(self->subject);
    dio_free(self);
}

dio_target dio_viewer_target(dio_viewer viewer) {
    const dio_live_viewer *self = dio_handle_find(&viewer_kind, viewer.id);
    return self ? self->painter.picture : (dio_target){0};
}

dio_subject dio_viewer_subject(dio_viewer viewer) {
    const dio_live_viewer *self = dio_handle_find(&viewer_kind, viewer.id);
    return self ? self->subject : (dio_subject){0};
}

dio_status dio_viewer_open(dio_viewer viewer, dio_live_viewer **out, dio_subject_state **out_subject) {
    *out = dio_handle_get(&viewer_kind, viewer.id, "viewer");
    if (!*out) return DIO_HANDLE;
    if (!(*out)->subject.id) return dio_fail(DIO_STATE, "viewer", "shows no model");
    *out_subject = dio_subject_get((*out)->subject);
    return *out_subject ? DIO_OK : DIO_HANDLE;
}

// ---- The shot and the time ----

// The shot that the subject is staged for: a still of the present time, or the whole animation while that plays.
static dio_shot staged_shot(dio_shot shot, bool playing, double time) {
    shot.float_color = shot.turntable = shot.real_time = false;
    shot.view_count = 0;
    playing = playing && shot.animation != DIO_NO_INDEX;
    shot.frame_count = playing ? PLAYING_POSES : 0;
    shot.time = playing || shot.animation == DIO_NO_INDEX ? 0 : time;
    return shot;
}

static dio_status change_model(dio_live_viewer *self, dio_model model, const dio_shot *staged) {
    dio_subject_state *subject = NULL;
    DIO_TRY(dio_subject_stage(model, staged, &subject));
    dio_status status = dio_measure_subject(subject);
    if (!status && !self->subject.id) status = dio_put_camera_home(self, subject);
    if (status) {
        dio_subject_destroy(subject->handle);
        return status;
    }
    if (self->followed_camera >= dio_model_count(model, DIO_MODEL_CAMERAS)) dio_free_camera(self);
    dio_painter_forget(&self->painter);
    dio_subject_destroy(self->subject);
    self->subject = subject->handle;
    return DIO_OK;
}

// A picture of one sample is the first step towards any other, with or without occlusion, so it can stay until then.
static bool only_asks_to_refine(const dio_shot *last, dio_shot next) {
    if (last->samples != 1 || next.samples == 1 || next.method == DIO_METHOD_TRACE) return false;
    next.samples = 1;
    next.ambient_occlusion = last->ambient_occlusion;
    return memcmp(last, &next, sizeof next) == 0; // NOLINT: it has no padding, and NAN is to equal NAN
}

dio_status dio_viewer_show(dio_viewer viewer, dio_model model, const dio_shot *given) {
    dio_live_viewer *self = dio_handle_get(&viewer_kind, viewer.id, "viewer");
    if (!self) return DIO_HANDLE;
    dio_shot shot;
    DIO_TRY(dio_read_shot(given, &shot));
    if (shot.animation == DIO_NO_INDEX && shot.time > 0 && dio_model_count(model, DIO_MODEL_ANIMATIONS)) {
        shot.animation = 0;
    }
    if (!self->subject.id) self->time = shot.time;
    const dio_shot staged = staged_shot(shot, self->playing, self->time);
    dio_subject_state *subject = dio_subject_is_live(self->subject.id) ? dio_subject_get(self->subject) : NULL;
    bool is_same_model = subject && subject->model.id == model.id;
    DIO_TRY(is_same_model ? dio_subject_set_shot(subject, &staged) : change_model(self, model, &staged));
    DIO_TRY(dio_subject_size_points(dio_subject_get(self->subject)));
    self->painter.is_stale |= !is_same_model || !only_asks_to_refine(&self->shot, shot);
    self->shot = shot;
    self->raycaster_time = NAN;
    self->camera.view.width = shot.width;
    self->camera.view.height = shot.height;
    return DIO_OK;
}

dio_status dio_viewer_play(dio_viewer viewer, bool playing, double time) {
    dio_live_viewer *self = NULL;
    dio_subject_state *subject = NULL;
    DIO_TRY(dio_viewer_open(viewer, &self, &subject));
    if (!(time >= 0 && time <= 1e30)) return dio_fail(DIO_ARGUMENT, "time", "must be 0 or more, not %g", time);
    const dio_shot staged = staged_shot(self->shot, playing, time);
    DIO_TRY(dio_subject_set_shot(subject, &staged));
    self->playing = playing && subject->duration > 0;
    self->time = time;
    self->last_update = dio_now();
    self->painter.is_stale = true;
    return DIO_OK;
}

// ---- Frames ----

static void let_time_pass(dio_live_viewer *self, const dio_subject_state *subject) {
    double now = dio_now(), passed = now - self->last_update;
    self->last_update = now;
    self->playing = self->playing && subject->duration > 0;
    if (!self->playing) return;
    self->time = fmod(self->time + passed, subject->duration);
    self->painter.is_stale = true;
}

static dio_shot_view present_view(const dio_live_viewer *self, const dio_subject_state *subject) {
    dio_shot_view view = self->camera.view;
    view.time = self->time;
    view.animation = subject->shot.animation;
    view.exposure = dio_painter_exposure(subject);
    view.environment_rotation = self->shot.environment_rotation;
    view.fades_ground = false; // the user may zoom in on the shadow
    return view;
}

dio_status dio_viewer_update(dio_viewer viewer, dio_viewer_state *out) {
    dio_live_viewer *self = NULL;
    dio_subject_state *subject = NULL;
    DIO_TRY(dio_viewer_open(viewer, &self, &subject));
    dio_studio_state *studio = dio_studio_get(self->studio);
    if (!studio) return DIO_HANDLE;
    let_time_pass(self, subject);
    dio_status status = self->painter.is_stale ? dio_follow_camera(self, subject) : DIO_OK;
    if (status) dio_free_camera(self);
    const dio_shot_view view = present_view(self, subject);
    if (!status) status = dio_painter_update(&self->painter, studio, subject, &view);
    if (status) self->playing = false;
    return status ? status : dio_viewer_get_state(viewer, out, NULL, NULL);
}

dio_status dio_viewer_wait(dio_viewer viewer) {
    dio_live_viewer *self = NULL;
    dio_subject_state *subject = NULL;
    DIO_TRY(dio_viewer_open(viewer, &self, &subject));
    return dio_painter_wait(&self->painter, subject);
}

dio_status dio_viewer_get_state(dio_viewer viewer, dio_viewer_state *out, dio_shot_view *out_view,
                                dio_render_stats *out_stats) {
    dio_live_viewer *self = NULL;
    dio_subject_state *subject = NULL;
    DIO_TRY(dio_viewer_open(viewer, &self, &subject));
    const dio_shot_view view = present_view(self, subject);
    dio_viewer_state state = dio_viewer_state_defaults();
    state.pivot = dio_orbit_pivot(&self->camera);
    state.time = self->time;
    state.wait_seconds = self->playing ? 0 : dio_painter_wait_seconds(&self->painter, subject);
    state.samples = self->painter.samples;
    state.camera = self->followed_camera;
    state.playing = self->playing;
    state.has_drawn = self->painter.has_drawn;
    if (out) DIO_TRY(dio_write_result(out, &state, "out"));
    if (out_view) DIO_TRY(dio_write_result(out_view, &view, "out_view"));
    return out_stats ? dio_write_result(out_stats, &self->painter.stats, "out_stats") : DIO_OK;
}
