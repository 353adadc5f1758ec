// A capture goes through these steps, and each poll takes it as far as it can go without waiting:
//
//     queued -> metering -> drawing -> reading -> ready
//
// It is queued while an earlier capture of its subject has not been drawn. Only the first capture of a subject meters.
// Drawing is one submit. The path tracer and a single real-time picture take many, each after the last has finished.
#include "base/error.h"
#include "base/handle.h"
#include "base/options.h"
#include "base/platform/clock.h"
#include "studio/coverage.h"
#include "studio/meter.h"
#include "studio/node_ids.h"
#include "studio/refinement.h"

enum { COLOR, DEPTH, NORMAL, ALBEDO, ID }; // the bits of dio_shot_output
static const dio_output_kind renderer_output[] = {
    [DEPTH] = DIO_OUTPUT_DEPTH, [NORMAL] = DIO_OUTPUT_NORMAL, [ALBEDO] = DIO_OUTPUT_ALBEDO, [ID] = DIO_OUTPUT_ID};
static const double traced_piece_seconds = 0.25;
enum { STANDING_FRAMES = 60 }; // of a single real-time picture

typedef enum capture_step { QUEUED, METERING, DRAWING, READING, READY, FAILED } capture_step;

typedef struct capture_state {
    dio_studio studio;
    dio_subject subject;
    dio_capture earlier; // of the same subject
    capture_step step;
    dio_saved_error failure;

    dio_shot shot; // as it was drawn
    dio_shot_view view;
    dio_camera camera;
    dio_meter meter;

    dio_readback fence; // of the traced piece or the frame that is under way
    uint32_t piece_samples, frames_done;
    double piece_began, timed_paths, timed_seconds;

    dio_node_ids ids;
    dio_readback readbacks[DIO_SHOT_OUTPUT_COUNT];
    dio_image images[DIO_SHOT_OUTPUT_COUNT];
    dio_capture_info info;
    dio_render_stats stats;
} capture_state;

static const dio_kind capture_kind = {"capture"};

DIO_DEFINE_DEFAULTS(dio_capture_info, dio_capture_info, reserved, .coverage = 0);

// ---- Drawing ----

static uint32_t drawn_outputs(const dio_shot *shot) {
    bool lacks_mask = shot->outputs == DIO_SHOT_COLOR && dio_coverage_needs_mask(shot);
    return shot->outputs | (lacks_mask ? DIO_SHOT_DEPTH : 0);
}

static dio_status fit_target(dio_studio_state *studio, const capture_state *self, int output) {
    dio_format format = dio_studio_float_format(studio);
    if (output == COLOR && !self->shot.float_color) format = DIO_FORMAT_RGBA8_UNORM;
    if (output == ID) format = DIO_FORMAT_RGBA32_UINT;
    return dio_studio_fit_target(studio, self->view.width, self->view.height, format, &studio->targets[output]);
}

static dio_status draw_piece(dio_studio_state *studio, capture_state *self, const dio_scene *scene) {
    self->piece_began = dio_now();
    DIO_TRY(fit_target(studio, self, COLOR));
    DIO_TRY(dio_studio_submit(studio, studio->targets[COLOR], scene, &self->stats));
    return dio_begin_fence(studio->targets[COLOR], &self->fence);
}

static void end_traced_piece(capture_state *self) {
    double seconds = dio_now() - self->piece_began;
    if (self->info.samples_done) { // the first piece also builds the trees and the kernel
        self->timed_paths += (double)self->view.width * self->view.height * self->piece_samples;
        self->timed_seconds += seconds;
        self->info.paths_per_second = self->timed_paths / self->timed_seconds;
    }
    self->info.samples_done += self->piece_samples;
    self->piece_samples = dio_paths_for_time(self->piece_samples, seconds, traced_piece_seconds);
}

static dio_status draw_and_read(dio_studio_state *studio, dio_subject_state *subject, capture_state *self,
                                dio_scene *scene) {
    const uint32_t outputs = drawn_outputs(&self->shot);
    for (int i = 0; i < DIO_SHOT_OUTPUT_COUNT; i++) {
        if (!(outputs >> i & 1)) continue;
        DIO_TRY(fit_target(studio, self, i));
        if (i != COLOR) scene->outputs[renderer_output[i]] = dio_target_color(studio->targets[i], 0);
    }
    if (outputs & DIO_SHOT_ID) DIO_TRY(dio_node_ids_gather(subject, &self->ids));
    scene->samples -= self->info.samples_done;
    dio_target color = outputs & DIO_SHOT_COLOR ? studio->targets[COLOR] : (dio_target){0};
    DIO_TRY(dio_studio_submit_still(studio, color, scene, &self->stats));
    for (int i = 0; i < DIO_SHOT_OUTPUT_COUNT; i++) {
        if (!(outputs >> i & 1)) continue;
        DIO_TRY(dio_readback_from_texture(dio_target_color(studio->targets[i], 0), NULL, &self->readbacks[i]));
    }
    if (isnan(self->view.exposure)) self->view.exposure = color.id ? self->stats.exposure : 1; // which may have adapted
    self->step = READING;
    return DIO_OK;
}

static bool stands_still(const dio_shot *shot) {
    return shot->real_time && shot->outputs & DIO_SHOT_COLOR && !shot->view_count && !shot->frame_count;
}

static dio_status draw(dio_studio_state *studio, dio_subject_state *subject, capture_state *self) {
    if (self->fence.id) {
        bool is_ready = false;
        DIO_TRY(dio_readback_poll(self->fence, &is_ready));
        if (!is_ready) return DIO_OK;
        dio_readback_destroy(self->fence);
        self->fence = (dio_readback){0};
        if (!self->shot.real_time) end_traced_piece(self);
    }
    dio_description description;
    DIO_TRY(dio_describe(studio, subject, &self->view, &description));
    self->shot = subject->shot;
    self->view = description.view;
    self->camera = description.camera;
    if (self->shot.samples) dio_choose_samples(subject, self->shot.samples, false, &description.scene);
    self->info.samples = dio_samples_per_pixel(&description.scene);
    description.trace.restart = self->info.samples_done == 0;
    bool is_traced = self->shot.method == DIO_METHOD_TRACE && self->shot.outputs & DIO_SHOT_COLOR;
    if (is_traced && self->info.samples_done + self->piece_samples < self->info.samples) {
        description.scene.samples = self->piece_samples;
        return draw_piece(studio, self, &description.scene);
    }
    if (stands_still(&self->shot)) {
        description.camera.is_cut = self->frames_done == 0;
        if (++self->frames_done < STANDING_FRAMES) return draw_piece(studio, self, &description.scene);
    }
    return draw_and_read(studio, subject, self, &description.scene);
}

// ---- Reading ----

static dio_status make_images(capture_state *self) {
    dio_image mask = {0};
    for (int i = 0; i < DIO_SHOT_OUTPUT_COUNT; i++) {
        dio_readback readback = self->readbacks[i];
        if (!readback.id) continue;
        DIO_TRY(i == ID
                    ? dio_node_ids_to_image(&self->ids, readback, self->view.width, self->view.height, &self->images[i])
                    : dio_readback_get_image(readback, &self->images[i]));
        dio_readback_destroy(readback);
        self->readbacks[i] = (dio_readback){0};
        if (i != COLOR) mask = self->images[i];
    }
    DIO_TRY(dio_measure_coverage(&self->shot, self->images[COLOR], mask, &self->info));
    self->info.samples_done = self->info.samples;
    return DIO_OK;
}

static dio_status read_images(capture_state *self) {
    for (int i = 0; i < DIO_SHOT_OUTPUT_COUNT; i++) {
        bool is_ready = true;
        if (self->readbacks[i].id) DIO_TRY(dio_readback_poll(self->readbacks[i], &is_ready));
        if (!is_ready) return DIO_OK;
    }
    DIO_TRY(make_images(self));
    self->step = READY;
    return DIO_OK;
}

// ---- Steps ----

static dio_status choose_exposure(dio_studio_state *studio, dio_subject_state *subject, capture_state *self) {
    bool is_metered = isnan(self->view.exposure) && dio_needs_meter(subject);
    if (is_metered && isnan(subject->metered_exposure)) {
        bool is_ready = false;
        if (!self->meter.view_count) DIO_TRY(dio_meter_add_sequence(&self->meter, studio, subject));
        DIO_TRY(dio_meter_poll(&self->meter, &is_ready, &subject->metered_exposure));
        if (!is_ready) return DIO_OK;
    }
    if (is_metered) self->view.exposure = subject->metered_exposure;
    self->step = DRAWING;
    return DIO_OK;
}

static dio_status take_steps(capture_state *self) {
    if (self->step < READING) {
        dio_studio_state *studio = dio_studio_get(self->studio);
        dio_subject_state *subject = studio ? dio_subject_get(self->subject) : NULL;
        if (!subject) return DIO_HANDLE;
        if (self->step == METERING) DIO_TRY(choose_exposure(studio, subject, self));
        if (self->step == DRAWING) DIO_TRY(draw(studio, subject, self));
        return DIO_OK; // what was just submitted cannot have arrived
    }
    return self->step == READING ? read_images(self) : DIO_OK;
}

// The capture whose turn it is: this one, or the earliest of its subject that has not been drawn.
static capture_state *first_in_line(capture_state *self) {
    while (self->step == QUEUED) {
        capture_state *earlier = dio_handle_find(&capture_kind, self->earlier.id);
        if (!earlier || earlier->step >= READING) break;
        self = earlier;
    }
    return self;
}

static dio_status advance(capture_state *self) {
    for (capture_state *next = NULL; next != self && self->step != FAILED;) {
        next = first_in_line(self);
        if (next->step == QUEUED) next->step = METERING;
        if (take_steps(next)) {
            dio_save_error(&next->failure);
            next->step = FAILED;
        }
        if (next->step < READING) break;
    }
    return self->step == FAILED ? dio_restore_error(&self->failure) : DIO_OK;
}

// What must arrive before the capture can advance; null if nothing.
static dio_readback awaited(capture_state *self) {
    const capture_state *next = first_in_line(self);
    if (next->step == METERING) return dio_meter_fence(&next->meter);
    for (int i = DIO_SHOT_OUTPUT_COUNT - 1; i >= 0; i--) {
        if (next->readbacks[i].id) return next->readbacks[i];
    }
    return next->fence;
}

// ---- The interface ----

static capture_state *get(dio_capture capture) {
    return dio_handle_get(&capture_kind, capture.id, "capture");
}

// Keeps the line whole: the capture after this one now waits for the one before.
static void leave_line(const capture_state *self, dio_capture handle) {
    if (self->step >= READING || !dio_subject_is_live(self->subject.id)) return;
    dio_capture *link = &dio_subject_get(self->subject)->last_capture;
    for (capture_state *later; link->id != handle.id && (later = dio_handle_find(&capture_kind, link->id));) {
        link = &later->earlier;
    }
    if (link->id == handle.id) *link = self->earlier;
}

void dio_capture_destroy(dio_capture capture) {
    capture_state *self = dio_handle_destroy(&capture_kind, capture.id);
    if (!self) return;
    leave_line(self, capture);
    dio_meter_release(&self->meter);
    dio_readback_destroy(self->fence);
    dio_node_ids_release(&self->ids);
    for (int i = 0; i < DIO_SHOT_OUTPUT_COUNT; i++) {
        dio_readback_destroy(self->readbacks[i]);
        dio_image_destroy(self->images[i]);
    }
    dio_free(self);
}

dio_status dio_capture_begin(dio_studio studio, dio_subject subject, const dio_shot_view *view, dio_capture *out) {
    DIO_REQUIRE(out);
    dio_subject_state *staged = dio_studio_get(studio) ? dio_subject_get(subject) : NULL;
    if (!staged) return DIO_HANDLE;
    capture_state start = {studio, subject, staged->last_capture, .piece_samples = 1};
    DIO_TRY(view ? dio_read_shot_view(view, &staged->shot, &start.view) : dio_subject_view(staged, 0, &start.view));
    if (dio_is_distorted(&start.view)) return dio_fail(DIO_UNSUPPORTED, "view.distortion", "needs a batch to draw it");
    start.stats = dio_render_stats_defaults();
    start.info = dio_capture_info_defaults();

    dio_capture handle = {0};
    capture_state *self = dio_duplicate(&start, 1, sizeof start);
    dio_status status = self ? dio_handle_create(&capture_kind, self, &handle.id) : DIO_OUT_OF_MEMORY;
    if (status) {
        dio_free(self);
        return status;
    }
    status = advance(self);
    if (status) {
        dio_capture_destroy(handle);
        return status;
    }
    *out = staged->last_capture = handle;
    return DIO_OK;
}

dio_status dio_capture_poll(dio_capture capture, bool *out_ready) {
    DIO_REQUIRE(out_ready);
    capture_state *self = get(capture);
    if (!self) return DIO_HANDLE;
    DIO_TRY(advance(self));
    *out_ready = self->step == READY;
    return DIO_OK;
}

dio_status dio_capture_wait(dio_capture capture) {
    capture_state *self = get(capture);
    if (!self) return DIO_HANDLE;
    for (;;) {
        DIO_TRY(advance(self));
        if (self->step == READY) return DIO_OK;
        dio_readback next = awaited(self);
        if (next.id) DIO_TRY(dio_readback_wait(next));
    }
}

static dio_status check_ready(const capture_state *self) {
    if (!self) return DIO_HANDLE;
    return self->step == READY ? DIO_OK : dio_fail(DIO_STATE, "capture", "is not ready");
}

dio_status dio_capture_take_image(dio_capture capture, dio_shot_output output, dio_image *out) {
    DIO_REQUIRE(out);
    capture_state *self = get(capture);
    DIO_TRY(check_ready(self));
    for (int i = 0; i < DIO_SHOT_OUTPUT_COUNT; i++) {
        if ((uint32_t)output != 1U << i || !(self->shot.outputs & output) || !self->images[i].id) continue;
        *out = self->images[i];
        self->images[i] = (dio_image){0};
        return DIO_OK;
    }
    return dio_fail(DIO_STATE, "output", "is not one of the shot's, or has been taken");
}

dio_status dio_capture_get_info(dio_capture capture, dio_capture_info *out, dio_render_stats *out_stats) {
    const capture_state *self = get(capture);
    if (!self) return DIO_HANDLE;
    if (out) DIO_TRY(dio_write_result(out, &self->info, "out"));
    return out_stats ? dio_write_result(out_stats, &self->stats, "out_stats") : DIO_OK;
}

dio_status dio_capture_get_view(dio_capture capture, dio_shot_view *out, dio_camera *out_camera) {
    const capture_state *self = get(capture);
    DIO_TRY(check_ready(self));
    if (out) DIO_TRY(dio_write_result(out, &self->view, "out"));
    return out_camera ? dio_write_result(out_camera, &self->camera, "out_camera") : DIO_OK;
}
