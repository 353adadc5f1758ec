#include "batch/worker.h"

#include "batch/path_text.h"
#include "batch/render_job.h"
#include "child.h"
#include "failure.h"
#include "options/views.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { LEAST_THREADS = 2, MOST_THREADS = 8, LEAST_JOBS_FOR_TWO_DEVICES = 8 }; // without --jobs

// ---- In the supervisor ----

static json_t *list_jobs(const plan *work, const job *only_job) {
    json_t *jobs = must(json_array());
    for (const job *item = work->jobs; item < work->jobs + work->count; item++) {
        if (only_job ? item != only_job : item->state != JOB_PENDING) continue;
        json_array_append_new(jobs, json_pack("[Iooi]", (json_int_t)(item - work->jobs), path_to_json(item->model),
                                              path_to_json(item->output), (int)item->known));
    }
    return jobs;
}

void send_jobs(const settings *given, const plan *work, const job *only_job, dio_process worker) {
    child_send(worker, json_pack("{so ss*}", "jobs", list_jobs(work, only_job), "views", given->views_text));
}

// ---- In the worker ----

// Each thread loads a model, renders it when the device is free, and writes the picture. So loading and encoding
// overlap the rendering of other models.
typedef struct worker {
    settings *given;
    dio_process supervisor;
    const json_t *jobs;
    atomic_size_t next;
    batch_renderer *renderer, *second_renderer;
} worker;

// The threads that share a device.
typedef struct crew {
    worker *self;
    batch_renderer *renderer;
} crew;

typedef struct running_job {
    worker *self;
    json_int_t index;
} running_job;

static void send_progress(bool is_working, void *context) {
    const running_job *current = context;
    tell_parent(current->self->supervisor,
                json_pack("{ss sI}", "event", is_working ? "working" : "waiting", "job", current->index));
}

static void do_job(worker *self, batch_renderer *renderer, const json_t *order) {
    running_job current = {self, json_integer_value(json_array_get(order, 0))};
    job item = {.model = path_from_json(json_array_get(order, 1)),
                .output = path_from_json(json_array_get(order, 2)),
                .known = (provenance)json_integer_value(json_array_get(order, 3))};
    send_progress(true, &current);
    json_t *outcome = render_job(renderer, &item, send_progress, &current);
    if (!outcome) die_telling_parent(self->supervisor);
    tell_parent(self->supervisor, json_pack("{ss sI so}", "event", "done", "job", current.index, "outcome", outcome));
    free(item.model);
    free(item.output);
}

static void do_jobs(void *context) {
    const crew *own = context;
    worker *self = own->self;
    for (size_t index; (index = atomic_fetch_add(&self->next, 1)) < json_array_size(self->jobs);) {
        do_job(self, own->renderer, json_array_get(self->jobs, index));
    }
}

static size_t count_threads(const worker *self) {
    size_t cores = dio_os_core_count(), jobs = json_array_size(self->jobs);
    size_t usual = cores < LEAST_THREADS ? LEAST_THREADS : cores > MOST_THREADS ? MOST_THREADS : cores;
    size_t wanted = self->given->jobs ? self->given->jobs : usual;
    return wanted < jobs ? wanted : jobs;
}

static void open_device(worker *self) {
    if (!batch_renderer_open(self->renderer)) die_telling_parent(self->supervisor);
    tell_parent(self->supervisor, json_pack("{ss}", "event", "ready"));
    batch_renderer_release_jobs(self->renderer);
}

// Lavapipe compiles shaders and transforms vertices on one thread, while the other cores are idle. A second device
// fills those gaps.
static bool wants_second_device(const worker *self) {
    return !self->given->jobs && dio_os_core_count() > 1 && json_array_size(self->jobs) >= LEAST_JOBS_FOR_TWO_DEVICES &&
           batch_renderer_is_on_lavapipe(self->renderer);
}

// If it fails, as for want of memory, the first one does all the work.
static bool open_second_device(worker *self) {
    batch_renderer *renderer = NULL;
    if (self->second_renderer) return true;
    if (!batch_renderer_create(self->given, &renderer)) die_telling_parent(self->supervisor);
    const bool is_open = batch_renderer_open(renderer);
    batch_renderer_release_jobs(renderer);
    if (!is_open) batch_renderer_destroy(renderer);
    self->second_renderer = is_open ? renderer : NULL;
    return is_open;
}

// The supervisor has printed the warnings.
static void set_up(worker *self, const char *views) {
    json_t *warnings = must(json_array());
    if (views) self->given->views_text = text_printf("%s", views);
    if (!read_views(self->given, warnings) || !batch_renderer_create(self->given, &self->renderer)) {
        die_telling_parent(self->supervisor);
    }
    json_decref(warnings);
}

// The first time, the other threads start loading while this one opens the device.
static void do_jobs_on_threads(json_t *orders, void *context) {
    worker *self = context;
    const bool is_first = !self->renderer;
    if (is_first) set_up(self, json_string_value(json_object_get(orders, "views")));
    self->jobs = json_object_get(orders, "jobs");
    self->next = 0;
    const size_t count = count_threads(self);
    crew first = {self, self->renderer}, second = {self, NULL};
    dio_os_thread *threads = must(calloc(count + LEAST_THREADS, sizeof *threads));
    size_t started = 0;
    while (started + 1 < count) dio_os_thread_start(do_jobs, &first, &threads[started++]); // fewer will do
    if (is_first) open_device(self);
    if (wants_second_device(self) && open_second_device(self)) {
        second.renderer = self->second_renderer;
        for (size_t i = 0; i < LEAST_THREADS; i++) dio_os_thread_start(do_jobs, &second, &threads[started++]);
    }
    do_jobs(&first);
    for (size_t i = 0; i < started; i++) dio_os_thread_join(threads[i]);
    free(threads);
    tell_parent(self->supervisor, json_pack("{ss}", "event", "idle"));
}

int run_worker(settings *given, dio_process supervisor) {
    worker self = {.given = given, .supervisor = supervisor};
    obey_parent(supervisor, do_jobs_on_threads, &self);
    if (self.second_renderer) batch_renderer_destroy(self.second_renderer);
    if (self.renderer) batch_renderer_destroy(self.renderer);
    return EXIT_SUCCESS;
}
