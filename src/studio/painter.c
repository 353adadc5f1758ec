#include "studio/painter.h"

#include "base/error.h"
#include "base/platform/clock.h"

enum { REFINED_SAMPLES = 64, REFINED_PATHS = 4096, DIRECTIONS_PER_SAMPLE = 4 };
// In seconds. A browser tells of finished work a frame or two late, so quick drafts overlap for that long.
static const double traced_frame_seconds = 0.04, quick_draft = 0.04, poll_interval = 0.002;

static bool is_traced(const dio_shot *shot) {
    return shot->method == DIO_METHOD_TRACE && dio_first_output(shot) == DIO_SHOT_COLOR;
}

static uint32_t most_samples(const dio_shot *shot) {
    if (shot->samples) return shot->samples;
    return is_traced(shot) ? REFINED_PATHS : REFINED_SAMPLES;
}

// ---- Exposure ----

double dio_painter_exposure(const dio_subject_state *subject) {
    double exposure = dio_needs_meter(subject) ? subject->metered_exposure : subject->shot.exposure;
    return isnan(exposure) ? 1 : exposure;
}

// A model is metered before its first picture, and again wherever the camera comes to rest, since the user may have
// gone round to the side that is lit.
static bool wants_metering(const dio_painter *self, const dio_subject_state *subject) {
    return dio_needs_meter(subject) && (isnan(subject->metered_exposure) || !self->is_view_metered);
}

static bool is_metering_due(const dio_painter *self, const dio_subject_state *subject) {
    bool has_settled =
        self->refinement.shown.samples && dio_refinement_time_to_settle(&self->refinement, dio_now()) == 0;
    return wants_metering(self, subject) && (isnan(subject->metered_exposure) || has_settled);
}

// The exposure only ever falls, so that the picture does not pump.
static dio_status read_meter(dio_painter *self, dio_subject_state *subject) {
    bool is_ready = false;
    double exposure = 1;
    DIO_TRY(dio_meter_poll(&self->meter, &is_ready, &exposure));
    if (!is_ready) return DIO_OK;
    // The meter's pictures have also taken the place of the path tracer's history.
    if (!(exposure >= subject->metered_exposure) || is_traced(&subject->shot)) {
        dio_refinement_restart(&self->refinement, dio_now());
    }
    subject->metered_exposure = fmin(subject->metered_exposure, exposure);
    return DIO_OK;
}

// ---- Pictures ----

// A model's first picture is the quickest one, since the shaders of the others take long to build. The samples that a
// shot names make the picture that a capture would.
static dio_status choose_quality(const dio_painter *self, const dio_studio_state *studio,
                                 const dio_subject_state *subject, dio_scene *scene) {
    const dio_shot *shot = &subject->shot;
    uint32_t samples = self->pending.samples;
    if (samples == 1 && self->samples && shot->samples != 1 && shot->method != DIO_METHOD_TRACE) {
        DIO_TRY(dio_choose_real_time(studio, subject, scene));
        bool is_slow = self->refinement.is_slow || studio->info.adapter.type == DIO_ADAPTER_CPU;
        if (is_slow && scene->indirect_light) scene->indirect_light = DIO_INDIRECT_PROBES;
        return DIO_OK;
    }
    dio_choose_samples(subject, samples, !shot->samples, scene);
    if (samples != shot->samples) {
        scene->occlusion_directions = DIO_MIN(scene->occlusion_directions, DIO_MAX(samples, 4) * DIRECTIONS_PER_SAMPLE);
    }
    return DIO_OK;
}

static dio_status draw(dio_painter *self, dio_studio_state *studio, dio_subject_state *subject, dio_shot_view view) {
    const dio_shot *shot = &subject->shot;
    const dio_shot_output output = dio_first_output(shot);
    const uint32_t shrink = self->pending.shrink;
    dio_description description;
    dio_scene *scene = &description.scene;
    view.exposure = dio_painter_exposure(subject);
    DIO_TRY(dio_describe(studio, subject, &view, &description));
    DIO_TRY(dio_target_resize(self->picture, (view.width + shrink - 1) / shrink, (view.height + shrink - 1) / shrink));
    DIO_TRY(choose_quality(self, studio, subject, scene));
    scene->straight_alpha = self->straight_alpha;
    description.trace.frame_seconds = (float)traced_frame_seconds;
    description.trace.max_samples = most_samples(shot);
    if (output == DIO_SHOT_NORMAL) scene->view = DIO_VIEW_DEBUG_NORMALS;
    if (output == DIO_SHOT_DEPTH) scene->view = DIO_VIEW_DEBUG_DEPTH;
    DIO_TRY(output == DIO_SHOT_ALBEDO || output == DIO_SHOT_ID
                ? dio_false_color_draw(&self->false_color, studio, scene, output, self->picture)
                : dio_studio_submit(studio, self->picture, scene, &self->stats));
    self->pending_samples = is_traced(shot) ? self->stats.trace.sample_count : dio_samples_per_pixel(scene);
    self->has_drawn = true;
    return DIO_OK;
}

static dio_status begin_picture(dio_painter *self, dio_studio_state *studio, dio_subject_state *subject,
                                const dio_shot_view *view) {
    self->pending = dio_refinement_next(&self->refinement);
    self->began = dio_now();
    DIO_TRY(draw(self, studio, subject, *view));
    self->submitted = self->last_seen_busy = dio_now();
    return dio_begin_fence(self->picture, &self->fence);
}

static void forget_fence(dio_painter *self) {
    dio_readback_destroy(self->fence);
    self->fence = (dio_readback){0};
}

static void end_picture(dio_painter *self, const dio_shot *shot, double seconds) {
    forget_fence(self);
    dio_refinement_record(&self->refinement, self->pending, seconds);
    self->samples = self->pending_samples;
    if (!self->refinement.accumulates) return;
    bool is_full_size = self->stats.trace.resolution_scale == 1;
    uint32_t next = dio_paths_for_time(self->pending.samples, dio_now() - self->submitted, traced_frame_seconds);
    self->refinement.next_paths = !is_full_size ? 1 : self->samples < most_samples(shot) ? next : 0;
}

// The picture stays stale, so that a draft which is timed follows.
static bool may_overlap_a_draft(const dio_painter *self) {
    bool is_quick = fmax(self->refinement.last_draft_seconds, self->last_seen_busy - self->submitted) < quick_draft;
    return self->is_stale && is_quick && self->samples && self->pending.samples == 1;
}

static dio_status advance(dio_painter *self, dio_studio_state *studio, dio_subject_state *subject,
                          const dio_shot_view *view) {
    if (self->fence.id) {
        bool is_ready = false;
        DIO_TRY(dio_readback_poll(self->fence, &is_ready));
        if (!is_ready) self->last_seen_busy = dio_now();
        if (!is_ready) return may_overlap_a_draft(self) ? draw(self, studio, subject, *view) : DIO_OK;
        end_picture(self, &subject->shot, self->last_seen_busy - self->submitted);
    }
    if (self->meter.view_count) DIO_TRY(read_meter(self, subject));
    if (self->meter.view_count) return DIO_OK;
    if (self->is_stale) dio_refinement_restart(&self->refinement, dio_now());
    self->is_view_metered &= !self->is_stale;
    self->is_stale = false;
    self->refinement.accumulates = is_traced(&subject->shot);
    self->refinement.most_samples = most_samples(&subject->shot);
    self->refinement.is_insistent = subject->shot.samples > 0;
    if (is_metering_due(self, subject)) {
        self->is_view_metered = true;
        return dio_meter_add_view(&self->meter, studio, subject, view);
    }
    return dio_refinement_wait(&self->refinement, dio_now()) > 0 ? DIO_OK : begin_picture(self, studio, subject, view);
}

dio_status dio_painter_update(dio_painter *self, dio_studio_state *studio, dio_subject_state *subject,
                              const dio_shot_view *view) {
    self->has_drawn = false;
    dio_status status = advance(self, studio, subject, view);
    if (!status) return DIO_OK;
    forget_fence(self);
    dio_meter_release(&self->meter);
    dio_refinement_stop(&self->refinement);
    self->refinement.most_samples = most_samples(&subject->shot);
    subject->metered_exposure = fmin(subject->metered_exposure, 1);
    self->is_view_metered = true;
    self->is_stale = false;
    return status;
}

dio_status dio_painter_wait(dio_painter *self, const dio_subject_state *subject) {
    if (self->meter.view_count) return dio_readback_wait(dio_meter_fence(&self->meter));
    if (!self->fence.id) return DIO_OK;
    DIO_TRY(dio_readback_wait(self->fence));
    end_picture(self, &subject->shot, dio_now() - self->began);
    return DIO_OK;
}

double dio_painter_wait_seconds(const dio_painter *self, const dio_subject_state *subject) {
    if (self->fence.id || self->meter.view_count) return poll_interval;
    if (self->is_stale || self->refinement.most_samples != most_samples(&subject->shot)) return 0;
    double now = dio_now(), wait = dio_refinement_wait(&self->refinement, now);
    return wants_metering(self, subject) ? fmin(wait, dio_refinement_time_to_settle(&self->refinement, now)) : wait;
}

void dio_painter_forget(dio_painter *self) {
    forget_fence(self);
    dio_meter_release(&self->meter);
    self->samples = self->pending_samples = 0;
}

void dio_painter_release(dio_painter *self) {
    dio_painter_forget(self);
    dio_false_color_release(&self->false_color);
    dio_target_destroy(self->picture);
}
