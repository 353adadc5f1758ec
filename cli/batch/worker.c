#include "batch/worker.h"

#include "batch/path_text.h"
#include "batch/render_job.h"
#include "failure.h"
#include "options/views.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { LEAST_THREADS = 2, MOST_THREADS = 8 }; // without --jobs

// ---- Starting, in the supervisor ----

static json_t *list_jobs(const plan *work, const job *only_job) {
    json_t *jobs = must(json_array());
    for (const job *item = work->jobs; item < work->jobs + work->count; item++) {
        if (only_job ? item != only_job : item->state != JOB_PENDING) continue;
        json_array_append_new(jobs, json_pack("[Iooi]", (json_int_t)(item - work->jobs), path_to_json(item->model),
                                              path_to_json(item->output), (int)item->known));
    }
    return jobs;
}

bool start_worker(const settings *given, const plan *work, const job *only_job, dio_process *out) {
    size_t count = 0;
    while (given->arguments[count]) count++;
    const char **arguments = must(calloc(count + 3, sizeof *arguments));
    arguments[0] = "diorama";
    arguments[1] = "batch";
    for (size_t i = 0; i < count; i++) arguments[i + 2] = given->arguments[i];
    bool started = ok(dio_process_start_self(arguments, out));
    free(arguments);
    if (!started) return false;

    json_t *orders = must(json_pack("{so ss*}", "jobs", list_jobs(work, only_job), "views", given->views_text));
    char *text = json_line(orders);
    dio_process_send(*out, text); // if the worker has died already, the supervisor finds out how
    free(text);
    json_decref(orders);
    return true;
}

// ---- In the worker ----

// Each thread loads a model, renders it when the device is free, and writes the picture. So loading and encoding
// overlap the rendering of other models.
typedef struct worker {
    const settings *given;
    dio_process supervisor;
    const json_t *jobs;
    atomic_size_t next;
    batch_renderer *renderer;
} worker;

typedef struct running_job {
    worker *self;
    json_int_t index;
} running_job;

static void send_message(const worker *self, json_t *message) {
    char *text = json_line(must(message));
    if (dio_process_send(self->supervisor, text)) _Exit(EXIT_FAILURE);
    free(text);
    json_decref(message);
}

static _Noreturn void die(const worker *self) {
    send_message(self, json_pack("{ss so}", "event", "dying", "error", json_text(failure_text())));
    _Exit(EXIT_FAILURE);
}

static void send_progress(bool is_working, void *context) {
    const running_job *current = context;
    send_message(current->self,
                 json_pack("{ss sI}", "event", is_working ? "working" : "waiting", "job", current->index));
}

static void do_job(worker *self, const json_t *order) {
    running_job current = {self, json_integer_value(json_array_get(order, 0))};
    job item = {.model = path_from_json(json_array_get(order, 1)),
                .output = path_from_json(json_array_get(order, 2)),
                .known = (provenance)json_integer_value(json_array_get(order, 3))};
    send_progress(true, &current);
    json_t *outcome = render_job(self->renderer, &item, send_progress, &current);
    if (!outcome) die(self); // only a new process can be trusted with a new device
    send_message(self, json_pack("{ss sI so}", "event", "done", "job", current.index, "outcome", outcome));
    free(item.model);
    free(item.output);
}

static void do_jobs(void *context) {
    worker *self = context;
    for (size_t index; (index = atomic_fetch_add(&self->next, 1)) < json_array_size(self->jobs);) {
        do_job(self, json_array_get(self->jobs, index));
    }
}

static size_t count_threads(const worker *self) {
    size_t cores = dio_os_core_count(), jobs = json_array_size(self->jobs);
    size_t usual = cores < LEAST_THREADS ? LEAST_THREADS : cores > MOST_THREADS ? MOST_THREADS : cores;
    size_t wanted = self->given->jobs ? self->given->jobs : usual;
    return wanted < jobs ? wanted : jobs;
}

// The other threads start loading while this one opens the device.
static void do_jobs_on_threads(worker *self) {
    const size_t count = count_threads(self);
    dio_os_thread *threads = must(calloc(count + 1, sizeof *threads));
    for (size_t i = 1; i < count; i++) dio_os_thread_start(do_jobs, self, &threads[i]); // fewer will do
    if (!batch_renderer_open(self->renderer)) die(self);
    send_message(self, json_pack("{ss}", "event", "ready"));
    batch_renderer_release_jobs(self->renderer);
    do_jobs(self);
    for (size_t i = 1; i < count; i++) dio_os_thread_join(threads[i]);
    free(threads);
}

// The supervisor sends nothing more, so this returns from waiting only when it is gone.
static void exit_with_supervisor(void *supervisor) {
    const char *message = NULL;
    dio_process_receive(*(const dio_process *)supervisor, INFINITY, &message);
    _Exit(EXIT_FAILURE);
}

int run_worker(settings *given, dio_process supervisor) {
    static dio_process watched; // the thread that reads it runs until the process ends
    const char *text = NULL;
    if (!ok(dio_process_receive(supervisor, INFINITY, &text))) return report_failure(EXIT_FAILURE);
    json_t *orders = must(json_loads(text, 0, NULL));
    worker self = {.given = given, .supervisor = supervisor, .jobs = json_object_get(orders, "jobs")};
    const char *views = json_string_value(json_object_get(orders, "views"));
    if (views) given->views_text = text_printf("%s", views);
    given->quiet = true; // the supervisor prints the warnings
    watched = supervisor;
    dio_os_thread_start(exit_with_supervisor, &watched, &(dio_os_thread){0});
    if (!read_views(given) || !batch_renderer_create(given, &self.renderer)) die(&self);
    do_jobs_on_threads(&self);
    batch_renderer_destroy(self.renderer);
    json_decref(orders);
    return EXIT_SUCCESS;
}
