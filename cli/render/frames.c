#include "render/frames.h"

#include "render/captures.h"
#include "render/many_views.h"

#include <stdlib.h>

static const double turntable_fps = 24;

static double seconds_a_frame(const settings *given, const dio_subject_info *subject) {
    if (given->fps > 0) return 1 / given->fps;
    if (subject->duration == 0) return 1 / turntable_fps;
    return fmin(fmax(subject->duration / subject->view_count, 0.001), 1000);
}

static void warn_of_pictures(uint32_t count, uint32_t total, const char *what, json_t *warnings) {
    if (!count) return;
    char *text = total == 1 ? text_printf("the picture is %s", what)
                            : text_printf("%u of %u pictures are %s", count, total, what);
    json_array_append_new(warnings, json_string(text));
    free(text);
}

static void add_warnings(const sequence *self, json_t *warnings) {
    const picture_stats *stats = self->stats;
    add_subject_warnings(&self->staged.info, warnings);
    if (!self->staged.info.instance_count) return;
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
    bool staged = stage_shot(request->given, request->device, request->model, request->files->format, &self->staged);
    if (!staged) name_in_failure(request->model->path);
    self->stats->load_seconds = request->model->load_seconds + seconds_now() - started;
    return staged;
}

static bool draw(sequence *self) {
    const render_request *request = self->request;
    request->notify(RENDER_WAITING, request->context);
    dio_os_mutex_lock(request->device->lock);
    request->notify(RENDER_WORKING, request->context);
    double started = seconds_now();
    bool is_drawn = self->staged.composition.id ? draw_many_views(self) : draw_captures(self);
    staging_free(&self->staged); // which is now the device's
    self->stats->render_seconds = seconds_now() - started;
    dio_os_mutex_unlock(request->device->lock);
    return is_drawn;
}

bool render_frames(const render_request *request, render_result *out, json_t *warnings) {
    *out = (render_result){.stats = {.counts = dio_render_stats_defaults(), .exposure = 1}};
    sequence self = {request, .stats = &out->stats, .writer = {.files = request->files, .model = request->model}};
    bool going = stage_model(&self);
    self.writer.space = self.staged.space;
    self.writer.shown_seconds = seconds_a_frame(request->given, &self.staged.info);
    going = writer_finish(&self.writer, going && draw(&self));
    if (going) add_warnings(&self, warnings);
    out->stats.write_seconds = self.writer.spent_seconds;
    out->written_state = self.writer.written_state;
    out->piped = self.writer.piped;
    staging_free(&self.staged);
    return going;
}
