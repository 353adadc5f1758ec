// Three frames are under way at once: one renders, the one before is read back, and the one before that is written.
#include "render/captures.h"

#include "progress.h"

#include <stdlib.h>

static const double poll_interval = 0.0005; // seconds

typedef struct pending_frame {
    uint32_t frame;
    dio_capture capture;
} pending_frame;

static bool begin_frame(const sequence *self, uint32_t frame, pending_frame *out) {
    dio_shot_view view = dio_shot_view_defaults();
    out->frame = frame;
    return ok(dio_subject_get_view(self->staged.subject, frame, &view)) &&
           device_begin_capture(self->request->device, self->staged.subject, &view, &out->capture);
}

static void show_samples(dio_capture capture, progress *bar) {
    dio_capture_info info = dio_capture_info_defaults();
    if (dio_capture_get_info(capture, &info, NULL) || info.samples_done <= bar->done) return;
    bar->total = info.samples;
    bar->done = info.samples_done - 1;
    progress_step(bar);
}

// While the GPU draws this picture, another thread can prepare the next. A traced picture keeps the device, since it
// fills the GPU for long, and sharing would only make every model slower.
static bool wait_until_drawn(const render_request *request, dio_capture capture) {
    const bool is_traced = request->given->renderer == DIO_METHOD_TRACE;
    progress bar = progress_begin("samples", 2, !is_traced || !request->shows_samples);
    bool is_ready = false, going = true;
    while ((going = ok(dio_capture_poll(capture, &is_ready))) && !is_ready) {
        show_samples(capture, &bar);
        if (!is_traced) dio_os_mutex_unlock(request->device->lock);
        dio_os_sleep(poll_interval);
        if (!is_traced) dio_os_mutex_lock(request->device->lock);
    }
    progress_erase(&bar);
    return going;
}

static bool take_results(sequence *self, dio_capture capture, drawn_frame *out) {
    dio_capture_info info = dio_capture_info_defaults();
    out->view = dio_shot_view_defaults();
    dio_camera camera = dio_camera_defaults();
    picture_stats *stats = self->stats;
    bool taken = ok(dio_capture_get_info(capture, &info, &stats->counts)) &&
                 ok(dio_capture_get_view(capture, &out->view, &camera));
    for (layer_kind layer = 0; taken && layer <= LAYER_ID; layer++) {
        if (!has_layer(self->staged.shot.outputs, layer)) continue;
        taken = ok(dio_capture_take_image(capture, (dio_shot_output)(1 << layer), &out->images[layer]));
    }
    if (!taken) return false;
    out->projection = camera.projection;
    stats->pictures++;
    stats->samples = info.samples;
    stats->exposure = out->view.exposure;
    stats->coverage_sum += info.coverage;
    stats->empty_pictures += info.is_empty;
    stats->black_pictures += info.is_black;
    stats->paths_per_second = info.paths_per_second;
    return true;
}

// Hands the frame to the thread that writes.
static bool end_frame(sequence *self, pending_frame *pending) {
    if (!pending->capture.id) return true;
    drawn_frame *frame = must(calloc(1, sizeof *frame));
    frame->index = pending->frame;
    bool is_drawn = wait_until_drawn(self->request, pending->capture) && take_results(self, pending->capture, frame);
    device_end_capture(self->request->device, &pending->capture);
    if (!is_drawn) {
        drawn_frame_free(frame);
        free(frame);
        return false;
    }
    if (!writer_take(&self->writer, frame, 1)) return false;
    self->request->notify(RENDER_PICTURE_DONE, self->request->context);
    return true;
}

static bool renew_device_if_needed(sequence *self, pending_frame *earlier) {
    const render_request *request = self->request;
    if (!device_needs_renewal(request->device)) return true;
    return end_frame(self, earlier) && device_renew(request->given, request->device, &self->stats->device_renewals);
}

bool draw_captures(sequence *self) {
    const render_request *request = self->request;
    pending_frame earlier = {0};
    bool going = true;
    for (uint32_t frame = request->frames.index; going && frame < self->staged.info.view_count;
         frame += request->frames.count) {
        pending_frame next = {0};
        going = renew_device_if_needed(self, &earlier) && begin_frame(self, frame, &next) && end_frame(self, &earlier);
        device_end_capture(request->device, &earlier.capture);
        earlier = next;
    }
    going = going && end_frame(self, &earlier);
    device_end_capture(request->device, &earlier.capture);
    return going;
}
