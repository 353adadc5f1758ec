#include "batch/worker.h"

#include "shoot.h"
#include "task.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { LEAST_LANES = 2, MOST_LANES = 8 };

// Each lane is a thread that loads a model, renders it when the device is free, and writes the picture. So loading and
// encoding overlap the rendering of other models.
typedef struct worker {
    const settings *given;
    const plan *work;
    atomic_size_t next;
    size_t end;
    studio room;
    pthread_mutex_t opening; // held until the studio is open
    FILE *channel;
} worker;

typedef struct turn {
    worker *self;
    size_t index;
} turn;

static void send_message(worker *self, json_t *message) {
    char *line = json_line(must(message));
    flockfile(self->channel);
    bool sent = fprintf(self->channel, "%s\n", line) > 0 && fflush(self->channel) == 0;
    funlockfile(self->channel);
    if (!sent) _exit(EXIT_FAILURE);
    free(line);
    json_decref(message);
}

static _Noreturn void die(worker *self) {
    send_message(self, json_pack("{ss so}", "event", "dying", "error", json_text(failure_text())));
    _exit(EXIT_FAILURE);
}

static void tell_progress(shoot_event event, void *context) {
    const turn *now = context;
    const char *name = event == SHOOT_WAITING ? "waiting" : "working";
    send_message(now->self, json_pack("{ss sI}", "event", name, "job", (json_int_t)now->index));
}

static void wait_for_studio(turn *now) {
    tell_progress(SHOOT_WAITING, now);
    pthread_mutex_lock(&now->self->opening);
    pthread_mutex_unlock(&now->self->opening);
    tell_progress(SHOOT_WORKING, now);
}

// Only a new process can be trusted with a new device.
static void die_if_device_is_lost(worker *self) {
    dio_os_mutex_lock(self->room.lock);
    if (!ok(dio_gpu_poll(self->room.gpu, NULL))) die(self);
    dio_os_mutex_unlock(self->room.lock);
}

static bool render_model(turn *now, const job *item, subject *model, json_t *outcome) {
    worker *self = now->self;
    output files;
    picture_stats stats;
    if (!output_plan(self->given, item->output, &files) || !make_folders_for(item->output)) return false;
    wait_for_studio(now);
    if (!shoot_pictures(&(shoot){self->given, &self->room, model, &files, {0, 1}, tell_progress, now}, &stats)) {
        die_if_device_is_lost(self);
        return false;
    }
    char *first_file = output_path_of(&files, 0);
    json_object_set_new(outcome, "output", json_text(first_file));
    json_object_update_new(outcome, picture_stats_to_json(self->given, &self->room, &stats));
    free(first_file);
    return true;
}

static void do_job(worker *self, size_t index) {
    const job *item = &self->work->jobs[index];
    turn now = {self, index};
    tell_progress(SHOOT_WORKING, &now);
    json_t *outcome = must(json_pack("{ss}", "status", "ok"));
    subject model;
    if (!subject_open(self->given, item->model, &model) || !render_model(&now, item, &model, outcome)) {
        json_object_update_new(outcome, json_pack("{ss so}", "status", "failed", "error", json_text(failure_text())));
    }
    json_object_set_new(outcome, "warnings", subject_warnings(&model));
    json_t *files = subject_names(&model, DIO_MODEL_FILES);
    json_array_remove(files, 0); // the model's own
    json_object_set_new(outcome, "files", files);
    subject_close(&model);
    send_message(self, json_pack("{ss sI so}", "event", "done", "job", (json_int_t)index, "outcome", outcome));
}

static void *run_lane(void *context) {
    worker *self = context;
    for (size_t index; (index = atomic_fetch_add(&self->next, 1)) < self->end;) {
        if (self->work->jobs[index].state != JOB_FINISHED) do_job(self, index);
    }
    return NULL;
}

// The supervisor never writes, so the read returns only when it is gone.
static void *outlive_no_supervisor(void *channel) {
    char byte;
    while (read((int)(intptr_t)channel, &byte, 1) < 0 && errno == EINTR) continue;
    _exit(EXIT_FAILURE);
}

static size_t count_lanes(const settings *given) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    if (given->jobs) return given->jobs;
    return cores < LEAST_LANES ? LEAST_LANES : cores > MOST_LANES ? MOST_LANES : (size_t)cores;
}

void run_worker(const settings *given, const plan *work, const job *alone, int channel) {
    size_t first = alone ? (size_t)(alone - work->jobs) : 0;
    worker self = {.given = given, .work = work, .next = first, .end = alone ? first + 1 : work->count};
    self.channel = must(fdopen(channel, "w"));
    pthread_t watcher, *lanes = must(calloc(count_lanes(given), sizeof *lanes));
    if (pthread_create(&watcher, NULL, outlive_no_supervisor, (void *)(intptr_t)channel) == 0) pthread_detach(watcher);

    pthread_mutex_init(&self.opening, NULL);
    pthread_mutex_lock(&self.opening);
    size_t started = 0, wanted = alone ? 0 : count_lanes(given) - 1; // this thread is a lane too
    while (started < wanted && pthread_create(&lanes[started], NULL, run_lane, &self) == 0) started++;
    if (!studio_open(given, &self.room)) die(&self);
    send_message(&self, json_pack("{ss}", "event", "ready"));
    pthread_mutex_unlock(&self.opening);

    run_lane(&self);
    while (started) pthread_join(lanes[--started], NULL);
    free(lanes);
    studio_close(&self.room);
    exit(EXIT_SUCCESS);
}
