// Three frames are under way at once: one renders, the one before is read back, and the one before that is written.
#include "render/frames.h"

#include "options/shot.h"
#include "progress.h"
#include "render/layers.h"
#include "render/sidecar.h"
#include "task.h"

#include <stdlib.h>

static const double turntable_fps = 24;
static const double poll_interval = 0.0005; // seconds

// ---- Writing, on a thread of its own ----

typedef struct frame_writer {
    const render_request *request;
    double shown_seconds; // of each frame of a movie
    double spent_seconds;
    // The frame in hand.
    uint32_t frame;
    dio_image images[LAYER_COUNT];
    json_t *sidecar;
} frame_writer;

static void forget_frame(frame_writer *writer) {
    for (layer_kind layer = 0; layer < LAYER_COUNT; layer++) {
        dio_image_destroy(writer->images[layer]);
        writer->images[layer] = (dio_image){0};
    }
    json_decref(writer->sidecar);
    writer->sidecar = NULL;
}

static bool write_files(frame_writer *writer) {
    output *files = writer->request->files;
    if (writer->sidecar && writer->images[LAYER_ID].id &&
        !describe_ids(writer->request->model->model, writer->images[LAYER_ID], writer->sidecar)) {
        return false;
    }
    for (layer_kind layer = 0; layer < LAYER_COUNT; layer++) {
        dio_image *image = &writer->images[layer];
        if (!image->id) continue;
        if (!holds_floats(output_format_of(files, layer)) && !convert_to_bytes(layer, image)) return false;
        if (!output_write(files, writer->frame, layer, *image, writer->shown_seconds)) return false;
    }
    return !writer->sidecar || output_write_sidecar(files, writer->frame, writer->sidecar);
}

static bool write_frame(void *context) {
    frame_writer *writer = context;
    double started = seconds_now();
    bool written = write_files(writer);
    forget_frame(writer);
    writer->spent_seconds += seconds_now() - started;
    return written;
}

static double seconds_a_frame(const settings *given, const dio_subject_info *subject) {
    if (given->fps > 0) return 1 / given->fps;
    if (subject->duration == 0) return 1 / turntable_fps;
    return fmin(fmax(subject->duration / subject->view_count, 0.001), 1000);
}

// ---- Rendering ----

typedef struct sequence {
    const render_request *request;
    dio_subject subject;
    dio_subject_info info;
    picture_stats *stats;
    task writing;
    frame_writer writer;
} sequence;

typedef struct pending_frame {
    uint32_t frame;
    dio_capture capture;
} pending_frame;

static bool begin_frame(const sequence *self, uint32_t frame, pending_frame *out) {
    dio_shot_view view = dio_shot_view_defaults();
    out->frame = frame;
    return ok(dio_subject_get_view(self->subject, frame, &view)) &&
           device_begin_capture(self->request->device, self->subject, &view, &out->capture);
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

static bool take_results(sequence *self, dio_capture capture) {
    dio_capture_info info = dio_capture_info_defaults();
    dio_shot_view view = dio_shot_view_defaults();
    dio_camera camera = dio_camera_defaults();
    picture_stats *stats = self->stats;
    bool taken =
        ok(dio_capture_get_info(capture, &info, &stats->counts)) && ok(dio_capture_get_view(capture, &view, &camera));
    for (layer_kind layer = 0; taken && layer < LAYER_COUNT; layer++) {
        if (!has_layer(self->request->given->layers, layer)) continue;
        taken = ok(dio_capture_take_image(capture, (dio_shot_output)(1 << layer), &self->writer.images[layer]));
    }
    if (!taken) return false;
    if (self->request->files->has_sidecar) self->writer.sidecar = describe_view(&view, &camera);
    stats->pictures++;
    stats->samples = info.samples;
    stats->exposure = view.exposure;
    stats->coverage_sum += info.coverage;
    stats->empty_pictures += info.is_empty;
    stats->black_pictures += info.is_black;
    stats->paths_per_second = info.paths_per_second;
    return true;
}

// Hands the frame to the thread that writes.
static bool end_frame(sequence *self, pending_frame *pending) {
    if (!pending->capture.id) return true;
    bool ended = wait_until_drawn(self->request, pending->capture) && task_finish(&self->writing) &&
                 take_results(self, pending->capture);
    device_end_capture(self->request->device, &pending->capture);
    if (!ended) return false;
    self->writer.frame = pending->frame;
    task_start(&self->writing, write_frame, &self->writer);
    self->request->notify(RENDER_PICTURE_DONE, self->request->context);
    return true;
}

static bool renew_device_if_needed(sequence *self, pending_frame *earlier) {
    const render_request *request = self->request;
    if (!device_needs_renewal(request->device)) return true;
    return end_frame(self, earlier) && device_renew(request->given, request->device, &self->stats->device_renewals);
}

static bool render_each_frame(sequence *self) {
    const render_request *request = self->request;
    request->notify(RENDER_WAITING, request->context);
    dio_os_mutex_lock(request->device->lock);
    request->notify(RENDER_WORKING, request->context);
    double started = seconds_now();
    pending_frame earlier = {0};
    bool going = true;
    for (uint32_t frame = request->frames.index; going && frame < self->info.view_count;
         frame += request->frames.count) {
        pending_frame next = {0};
        going = renew_device_if_needed(self, &earlier) && begin_frame(self, frame, &next) && end_frame(self, &earlier);
        device_end_capture(request->device, &earlier.capture);
        earlier = next;
    }
    going = going && end_frame(self, &earlier);
    device_end_capture(request->device, &earlier.capture);
    dio_subject_destroy(self->subject); // which is now the device's
    self->subject = (dio_subject){0};
    self->stats->render_seconds = seconds_now() - started;
    dio_os_mutex_unlock(request->device->lock);
    return going;
}

// ---- The whole ----

static void warn_of_pictures(uint32_t count, uint32_t total, const char *what, json_t *warnings) {
    if (!count) return;
    char *text = total == 1 ? text_printf("the picture is %s", what)
                            : text_printf("%u of %u pictures are %s", count, total, what);
    json_array_append_new(warnings, json_string(text));
    free(text);
}

static void add_warnings(const sequence *self, json_t *warnings) {
    const picture_stats *stats = self->stats;
    add_subject_warnings(&self->info, warnings);
    if (!self->info.instance_count) return;
    warn_of_pictures(stats->empty_pictures, stats->pictures,
                     "empty: the model is out of view or like its background, or its faces point away "
                     "(--double-sided draws their backs)",
                     warnings);
    warn_of_pictures(stats->black_pictures, stats->pictures,
                     "all black where the model is: no light reaches it, or its colours or occlusion maps are black",
                     warnings);
}

static bool stage_model(sequence *self) {
    const render_request *request = self->request;
    double started = seconds_now();
    dio_shot shot = shot_from_flags(request->given, request->files->format);
    shot.panorama = request->device->panorama;
    bool staged = choose_from_model(request->given, request->model, &shot) &&
                  ok(dio_subject_create(request->model->model, &shot, &self->subject)) &&
                  ok(dio_subject_get_info(self->subject, &self->info));
    if (!staged) name_in_failure(request->model->path);
    self->stats->load_seconds = request->model->load_seconds + seconds_now() - started;
    return staged;
}

bool render_frames(const render_request *request, picture_stats *out_stats, json_t *warnings) {
    *out_stats = (picture_stats){.counts = dio_render_stats_defaults(), .exposure = 1};
    sequence self = {request, .info = dio_subject_info_defaults(), .stats = out_stats, .writer.request = request};
    bool going = stage_model(&self);
    self.writer.shown_seconds = seconds_a_frame(request->given, &self.info);
    going = going && render_each_frame(&self);
    going = task_finish(&self.writing) && going;
    if (going) add_warnings(&self, warnings);
    out_stats->write_seconds = self.writer.spent_seconds;
    forget_frame(&self.writer);
    dio_subject_destroy(self.subject);
    return output_finish(request->files, going);
}
