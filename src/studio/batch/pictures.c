// A batch's colour at the qualities that captures draw, and the exposure and the ground that all of its views share.
#include "base/error.h"
#include "studio/batch/batch.h"
#include "studio/batch/warp.h"
#include "studio/framing.h"
#include "studio/meter.h"

// ---- What the views share ----

// Those that the shot's own sequence would be metered at, or else its automatic camera.
static dio_status metered_views(const dio_batch_state *self, dio_shot_view *out, size_t *out_count) {
    const dio_shot *shot = &self->shot;
    *out_count = shot->view_count ? DIO_MIN(shot->view_count, DIO_MOST_METERED_VIEWS) : 1;
    if (!shot->view_count) return dio_place_camera(self->composition->subject, out);
    for (size_t i = 0; i < *out_count; i++) {
        DIO_TRY(dio_read_shot_view(dio_listed_view(shot, i * shot->view_count / *out_count), shot, &out[i]));
    }
    return DIO_OK;
}

static dio_status read_meter(const dio_batch_state *self, dio_meter *meter, double *out) {
    dio_shot_view views[DIO_MOST_METERED_VIEWS];
    size_t count = 0;
    DIO_TRY(metered_views(self, views, &count));
    for (size_t i = 0; i < count; i++) {
        DIO_TRY(dio_composition_pose(self->composition, &(dio_composition_moment){.time = views[i].time}));
        DIO_TRY(dio_meter_add_view(meter, self->studio, self->composition->subject, &views[i]));
    }
    for (bool is_ready = false; !is_ready;) {
        DIO_TRY(dio_gpu_wait(self->studio->gpu));
        DIO_TRY(dio_meter_poll(meter, &is_ready, out));
    }
    return DIO_OK;
}

// It is kept while objects only move, so that the steps of a simulation do not flicker.
static dio_status choose_exposure(dio_batch_state *self) {
    dio_composition_state *composition = self->composition;
    const dio_shot *shot = &self->shot;
    self->exposure = shot->real_time && !shot->float_color ? NAN : 1;
    if (!self->options.color || !dio_needs_meter(composition->subject)) return DIO_OK;
    const uint64_t facts[] = {shot->method, shot->samples == 1,     shot->shadows,    shot->ambient_occlusion,
                              shot->lights, (uintptr_t)shot->views, shot->view_count, shot->clay};
    const uint64_t key = dio_hash(dio_hash(0, facts, sizeof facts), &shot->up, sizeof shot->up) | 1;
    if (key != composition->metered_for) {
        dio_meter meter = {0};
        dio_status status = read_meter(self, &meter, &composition->exposure);
        dio_meter_release(&meter);
        DIO_TRY(status);
        composition->metered_for = key;
    }
    self->exposure = composition->exposure;
    return DIO_OK;
}

dio_status dio_batch_survey(dio_batch_state *self) {
    dio_subject_state *subject = self->composition->subject;
    self->ground = dio_shot_view_defaults();
    if (self->shot.ground && self->options.color) {
        DIO_TRY(dio_measure_subject(subject));
        dio_ground_fit(self->shot.up, subject->extent.framed, subject->extent.floor, &self->ground);
    }
    DIO_TRY(choose_exposure(self));
    // In real time, several views are frames of a sequence, and one alone is a camera that stands still.
    if (self->shot.real_time && self->options.view_count > 1) subject->shot.frame_count = 1;
    for (size_t i = 0; self->options.exposures && i < self->options.view_count; i++) {
        dio_shot_view view;
        DIO_TRY(dio_batch_view(self, i, &view));
        self->options.exposures[i] = isnan(view.exposure) ? 1 : view.exposure;
    }
    return DIO_OK;
}

// ---- Captures ----

static dio_status begin_capture(dio_batch_state *self, const dio_shot_view *view) {
    const dio_composition_moment moment = dio_batch_moment(self, self->views_captured, view);
    const dio_shot_view pinhole = dio_pinhole_for(view, self->studio->info.max_texture_size);
    DIO_TRY(dio_composition_pose(self->composition, &moment));
    return dio_capture_begin(self->studio->handle, self->composition->subject->handle, &pinhole, &self->capture);
}

static dio_status take_picture(dio_batch_state *self, const dio_shot_view *view) {
    const size_t size = (size_t)self->width * self->height * (self->shot.float_color ? sizeof(dio_rgba) : 4);
    dio_shot_view drawn = dio_shot_view_defaults();
    dio_image image;
    dio_pixels pixels;
    DIO_TRY(dio_capture_get_view(self->capture, &drawn, NULL));
    DIO_TRY(dio_capture_take_image(self->capture, DIO_SHOT_COLOR, &image));
    dio_status status = dio_image_get_pixels(image, &pixels);
    if (!status) dio_warp_to_lens(&drawn, &pixels, view, (char *)self->options.color + self->views_captured * size);
    dio_image_destroy(image);
    if (self->options.exposures) self->options.exposures[self->views_captured] = drawn.exposure;
    return status;
}

dio_status dio_batch_capture(dio_batch_state *self) {
    dio_shot_view view;
    bool is_ready = false;
    DIO_TRY(dio_batch_view(self, self->views_captured, &view));
    if (!self->capture.id) DIO_TRY(begin_capture(self, &view));
    DIO_TRY(dio_gpu_wait(self->studio->gpu));
    DIO_TRY(dio_capture_poll(self->capture, &is_ready));
    if (!is_ready) return DIO_OK;
    DIO_TRY(take_picture(self, &view));
    dio_capture_destroy(self->capture);
    self->capture = (dio_capture){0};
    self->views_captured++;
    return DIO_OK;
}
