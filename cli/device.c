#include "device.h"

#include "options/shot.h"
#include "paths.h"
#include "task.h"

enum { SUBMITS_AHEAD = 6 }; // a picture and its readback are two
// Beyond those that one picture needs. They hold some 50 MB, and take longer to compile than a device does to open.
enum { MOST_NEW_SHAPES = 256 };
static const double renewal_poll_interval = 0.001; // seconds

// ---- Panoramas ----

static void forget_panoramas(device *self) {
    const char *path;
    json_t *id;
    json_object_foreach(self->view_panoramas, path, id) dio_image_destroy(device_view_panorama(self, path));
    json_object_clear(self->view_panoramas);
    dio_image_destroy(self->panorama);
    self->panorama = (dio_image){0};
    self->light_state = 0;
}

static bool load_view_panorama(const char *path, device *self) {
    dio_image image;
    if (!path || !names_a_file(path) || json_object_get(self->view_panoramas, path)) return true;
    if (!ok(dio_image_load(path, NULL, &image))) return false;
    json_object_set_new_nocheck(self->view_panoramas, path, json_integer((json_int_t)image.id));
    return true;
}

bool device_load_panoramas(const settings *given, device *self) {
    const uint64_t state = hash_view_environments(hash_file_identity(0, given->environment), given);
    if (state == self->light_state) return true;
    forget_panoramas(self);
    bool loaded = !names_a_file(given->environment) || ok(dio_image_load(given->environment, NULL, &self->panorama));
    for (uint32_t i = 0; loaded && i < given->listed_view_count; i++) {
        loaded = load_view_panorama(given->listed_views[i].environment, self);
    }
    if (loaded) self->light_state = state;
    return loaded;
}

dio_image device_view_panorama(const device *self, const char *environment) {
    return (dio_image){(uint64_t)json_integer_value(json_object_get(self->view_panoramas, environment))};
}

typedef struct panorama_job {
    const settings *given;
    device *self;
} panorama_job;

static bool load_panoramas(void *context) {
    const panorama_job *job = context;
    return device_load_panoramas(job->given, job->self);
}

// ---- The device ----

// Such as that OpenGL stands in for Vulkan, which changes what can be drawn.
static void print_device_warning(dio_severity severity, const dio_error *error, void *user) {
    (void)user;
    if (severity != DIO_SEVERITY_WARNING || error->status != DIO_GPU_UNAVAILABLE) return;
    print_warning(error->path, error->message);
}

static bool open_gpu(const settings *given, device *self) {
    double started = seconds_now();
    dio_gpu_options options = dio_gpu_defaults();
    options.backend = (dio_backend)given->backend;
    if (given->command != COMMAND_VIEW) options.frames_in_flight = SUBMITS_AHEAD;
    if (was_given(given, "adapter")) options.adapter = (int32_t)given->adapter;
    if (!was_given(given, "quiet")) dio_set_message_callback(print_device_warning, NULL);
    dio_status status = dio_gpu_create(&options, &self->gpu);
    dio_set_message_callback(NULL, NULL);
    if (status) return fail("%s. %s", dio_last_error()->message, dio_last_error()->fix);
    bool opened = ok(dio_studio_create(self->gpu, &self->studio));
    self->open_seconds += seconds_now() - started;
    return opened;
}

static bool prepare_studio(const settings *given, device *self) {
    double started = seconds_now();
    dio_shot shot = shot_from_flags(given, FORMAT_PNG);
    shot.panorama = self->panorama;
    bool prepared = ok(dio_studio_prepare(self->studio, &shot));
    self->environment_seconds += seconds_now() - started;
    return prepared;
}

bool device_open(const settings *given, device *out) {
    *out = (device){.info = dio_gpu_info_defaults(), .view_panoramas = must(json_object())};
    panorama_job job = {given, out};
    task loading = {0};
    task_start(&loading, load_panoramas, &job);
    bool has_gpu =
        ok(dio_os_mutex_create(&out->lock)) && open_gpu(given, out) && ok(dio_gpu_get_info(out->gpu, &out->info));
    return task_finish(&loading) && has_gpu && prepare_studio(given, out);
}

void device_close(device *self) {
    dio_gpu_destroy(self->gpu); // with the studio
    forget_panoramas(self);
    json_decref(self->view_panoramas);
    dio_os_mutex_destroy(self->lock);
}

bool device_is_lost(const device *self) {
    dio_os_mutex_lock(self->lock);
    bool is_lost = !ok(dio_gpu_poll(self->gpu, NULL));
    dio_os_mutex_unlock(self->lock);
    return is_lost;
}

static uint64_t count_shapes(const device *self) {
    dio_gpu_counters counters = dio_gpu_counters_defaults();
    return dio_gpu_get_counters(self->gpu, &counters) ? 0 : counters.texture_shapes;
}

bool device_begin_capture(device *self, dio_subject subject, const dio_shot_view *view, dio_capture *out) {
    if (!ok(dio_capture_begin(self->studio, subject, view, out))) return false;
    self->captures++;
    return true;
}

void device_end_capture(device *self, dio_capture *capture) {
    if (!capture->id) return;
    dio_capture_destroy(*capture);
    *capture = (dio_capture){0};
    self->captures--;
    device_note_pictures(self);
}

void device_note_pictures(device *self) {
    if (!self->first_shapes) self->first_shapes = count_shapes(self);
}

bool device_needs_renewal(const device *self) {
    return self->first_shapes && count_shapes(self) > self->first_shapes + MOST_NEW_SHAPES;
}

bool device_renew(const settings *given, device *self, uint32_t *renewals) {
    while (self->captures && device_needs_renewal(self)) {
        dio_os_mutex_unlock(self->lock);
        dio_os_sleep(renewal_poll_interval);
        dio_os_mutex_lock(self->lock);
    }
    if (!device_needs_renewal(self)) return true;
    dio_gpu_destroy(self->gpu);
    self->first_shapes = 0;
    ++*renewals;
    if (!open_gpu(given, self)) return false;
    return (!self->times_passes || ok(dio_gpu_set_label_timing(self->gpu, true))) && prepare_studio(given, self);
}
