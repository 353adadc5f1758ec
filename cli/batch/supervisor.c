#include "batch/supervisor.h"

#include "batch/worker.h"
#include "child.h"
#include "failure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ACTIVE_JOBS = 64 }; // the limit of --jobs

// A job that the worker has begun.
typedef struct active_job {
    job *item;
    double deadline; // INFINITY while it waits for the device
    bool is_loaded;  // from then on, its time may be spent on other models' pictures
} active_job;

// One list of jobs in the hands of a worker.
typedef struct worker_run {
    const settings *given;
    plan *work;
    outcome_fn record;
    void *context;
    job *only_job; // if it is to try one alone

    dio_process process;
    active_job active[MOST_ACTIVE_JOBS];
    size_t active_count, finished_count;
    double last_message_time;
    bool is_ready;            // its device is open
    bool is_idle;             // it has done them all
    bool must_stop;           // the batch cannot go on
    char cause[FAILURE_SIZE]; // of its death, if known
} worker_run;

json_t *failed_outcome(const char *status, const char *error) {
    return must(json_pack("{ss so s[]}", "status", status, "error", json_text(error), "warnings"));
}

static void finish_job(worker_run *run, job *item, json_t *outcome) {
    item->state = JOB_FINISHED;
    run->finished_count++;
    run->must_stop = run->must_stop || !run->record(item, outcome, run->context);
}

static void fail_job(worker_run *run, job *item, const char *status) {
    json_t *outcome = failed_outcome(status, run->cause);
    finish_job(run, item, outcome);
    json_decref(outcome);
}

// ---- Messages ----

static void update_job(worker_run *run, const char *event, job *item, json_t *outcome) {
    size_t slot = 0;
    while (slot < run->active_count && run->active[slot].item != item) slot++;
    if (slot == MOST_ACTIVE_JOBS) return;
    if (slot == run->active_count) run->active[run->active_count++] = (active_job){.item = item};
    bool is_working = strcmp(event, "working") == 0;
    run->active[slot].deadline = is_working ? run->last_message_time + run->given->timeout : INFINITY;
    run->active[slot].is_loaded |= !is_working;
    if (!outcome) return;
    run->active[slot] = run->active[--run->active_count];
    finish_job(run, item, outcome);
}

static void handle_message(worker_run *run, const char *text) {
    json_t *message = json_loads(text, 0, NULL), *outcome = NULL;
    const char *event = "", *error = NULL;
    json_int_t index = -1;
    run->last_message_time = dio_os_seconds();
    json_unpack(message, "{ss s?I s?o s?s}", "event", &event, "job", &index, "outcome", &outcome, "error", &error);
    if (strcmp(event, "ready") == 0) run->is_ready = true;
    if (strcmp(event, "idle") == 0) run->is_idle = true;
    if (error) snprintf(run->cause, sizeof run->cause, "%s", error);
    if (index >= 0 && (size_t)index < run->work->count) update_job(run, event, &run->work->jobs[index], outcome);
    json_decref(message);
}

// Its `item` is NULL if the deadline is that of the worker as a whole.
static active_job earliest_deadline(const worker_run *run) {
    active_job first = {.deadline = run->last_message_time + run->given->timeout + CHILD_START_ALLOWANCE};
    for (size_t i = 0; i < run->active_count; i++) {
        if (run->active[i].deadline < first.deadline) first = run->active[i];
    }
    return first;
}

// Until the worker is idle, ends or is overdue. Returns the job that ran out of time, if any.
static active_job receive_messages(worker_run *run) {
    while (!run->must_stop && !run->is_idle) {
        active_job first = earliest_deadline(run);
        const char *message = NULL;
        if (dio_process_receive(run->process, first.deadline - dio_os_seconds(), &message)) break;
        if (!message) {
            if (!first.item) snprintf(run->cause, sizeof run->cause, "the rendering process stopped answering");
            return first;
        }
        handle_message(run, message);
    }
    return (active_job){0};
}

// ---- A worker's start and end ----

static void end_worker(worker_run *run) {
    char *end = child_end(&run->process);
    if (!*run->cause) snprintf(run->cause, sizeof run->cause, "%s", end);
    free(end);
}

// A crash, or a delay on the device, counts against a model only if that model was alone in the worker. Otherwise the
// unfinished jobs become suspects. Fails if the worker got nowhere, since the next would do no better.
static bool settle_unfinished_jobs(worker_run *run, active_job overdue, bool worker_said_why) {
    if (overdue.item && (run->only_job || !overdue.is_loaded)) {
        snprintf(run->cause, sizeof run->cause, "gave up after the --timeout of %g s", run->given->timeout);
        fail_job(run, overdue.item, "timeout");
        return true;
    }
    if (!run->is_ready && (worker_said_why || !run->active_count)) return fail("%s", run->cause);
    if (run->only_job && run->only_job->state != JOB_FINISHED) fail_job(run, run->only_job, "crashed");
    for (size_t i = 0; i < run->active_count && !run->only_job; i++) run->active[i].item->state = JOB_SUSPECT;
    return run->active_count || run->finished_count || fail("%s", run->cause);
}

// A worker that is left from earlier jobs may have died since, which says nothing of these.
static bool run_one_worker(worker_run *run) {
    const bool is_new = !run->process.id;
    if (is_new && !child_start("batch", run->given, &run->process)) return false;
    send_jobs(run->given, run->work, run->only_job, run->process);
    run->is_ready = !is_new;
    run->last_message_time = dio_os_seconds();
    active_job overdue = receive_messages(run);
    if (run->is_idle) return true;
    bool worker_said_why = *run->cause;
    end_worker(run);
    if (!is_new && !run->active_count && !run->finished_count) return true;
    return !run->must_stop && settle_unfinished_jobs(run, overdue, worker_said_why) && !run->must_stop;
}

static job *first_in_state(plan *work, job_state state) {
    for (size_t i = 0; i < work->count; i++) {
        if (work->jobs[i].state == state) return &work->jobs[i];
    }
    return NULL;
}

bool supervise(const settings *given, plan *work, dio_process *worker, outcome_fn record, void *context) {
    for (;;) {
        job *suspect = first_in_state(work, JOB_SUSPECT);
        if (!suspect && !first_in_state(work, JOB_PENDING)) return true;
        if (suspect) child_dismiss(worker); // so that nothing but this model can be the cause
        worker_run run = {.given = given,
                          .work = work,
                          .record = record,
                          .context = context,
                          .only_job = suspect,
                          .process = *worker};
        const bool going = run_one_worker(&run);
        *worker = run.process;
        if (!going) return false;
    }
}
