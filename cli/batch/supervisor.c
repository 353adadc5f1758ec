#include "batch/supervisor.h"

#include "batch/worker.h"
#include "task.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_IN_HAND = 64, READ_SIZE = 1 << 16 };
static const double start_allowance = 60; // seconds, on top of --timeout, for a worker that says nothing at all

typedef struct in_hand {
    job *item;
    double deadline; // INFINITY while it waits for the device
    bool is_loaded;  // from then on, its time may be spent on other models' pictures
} in_hand;

// The life of one worker.
typedef struct shift {
    const settings *given;
    plan *work;
    outcome_fn record;
    void *context;

    job *alone;
    pid_t process;
    int channel;
    char *unread;
    size_t unread_size;
    in_hand held[MOST_IN_HAND];
    size_t held_count, finished_count;
    double last_heard;
    bool ready, stopped;      // `stopped`: the batch cannot go on
    char cause[FAILURE_SIZE]; // of its death, if known
} shift;

static void finish_job(shift *s, job *item, json_t *outcome) {
    item->state = JOB_FINISHED;
    s->finished_count++;
    s->stopped = s->stopped || !s->record(item, outcome, s->context);
}

static void condemn(shift *s, job *item, const char *status, const char *cause) {
    json_t *outcome = must(json_pack("{ss so s[]}", "status", status, "error", json_text(cause), "warnings"));
    finish_job(s, item, outcome);
    json_decref(outcome);
}

// ---- Listening ----

static void hear_of_job(shift *s, const char *event, job *item, json_t *outcome) {
    size_t slot = 0;
    while (slot < s->held_count && s->held[slot].item != item) slot++;
    if (slot == MOST_IN_HAND) return;
    if (slot == s->held_count) s->held[s->held_count++] = (in_hand){.item = item};
    bool is_working = strcmp(event, "working") == 0;
    s->held[slot].deadline = is_working ? s->last_heard + s->given->timeout : INFINITY;
    s->held[slot].is_loaded |= !is_working;
    if (!outcome) return;
    s->held[slot] = s->held[--s->held_count];
    finish_job(s, item, outcome);
}

static void hear(shift *s, const char *line, size_t length) {
    json_t *message = json_loadb(line, length, 0, NULL), *outcome = NULL;
    const char *event = "", *error = NULL;
    json_int_t index = -1;
    json_unpack(message, "{ss s?I s?o s?s}", "event", &event, "job", &index, "outcome", &outcome, "error", &error);
    if (strcmp(event, "ready") == 0) s->ready = true;
    if (error) snprintf(s->cause, sizeof s->cause, "%s", error);
    if (index >= 0 && (size_t)index < s->work->count) hear_of_job(s, event, &s->work->jobs[index], outcome);
    json_decref(message);
}

// False once the worker has closed its end.
static bool read_messages(shift *s) {
    s->unread = must(realloc(s->unread, s->unread_size + READ_SIZE));
    ssize_t got = read(s->channel, s->unread + s->unread_size, READ_SIZE);
    if (got <= 0) return got < 0 && errno == EINTR;
    s->last_heard = seconds_now();
    char *line = s->unread, *end = line + s->unread_size + got;
    for (char *feed; (feed = memchr(line, '\n', (size_t)(end - line))); line = feed + 1) {
        hear(s, line, (size_t)(feed - line));
    }
    s->unread_size = (size_t)(end - line);
    memmove(s->unread, line, s->unread_size);
    return true;
}

static in_hand most_urgent(const shift *s) {
    in_hand first = {.deadline = s->last_heard + s->given->timeout + start_allowance};
    for (size_t i = 0; i < s->held_count; i++) {
        if (s->held[i].deadline < first.deadline) first = s->held[i];
    }
    return first;
}

// Until the worker ends or is overdue. Returns the job that ran out of time, if any.
static in_hand listen_to_worker(shift *s) {
    while (!s->stopped) {
        in_hand urgent = most_urgent(s);
        double left = urgent.deadline - seconds_now();
        int waiting = poll(&(struct pollfd){s->channel, POLLIN, 0}, 1, (int)ceil(fmin(fmax(left, 0), 60) * 1000));
        if (waiting > 0 && !read_messages(s)) break;
        if (waiting != 0 || left > 0) continue;
        if (!urgent.item) snprintf(s->cause, sizeof s->cause, "the rendering process stopped answering");
        return urgent;
    }
    return (in_hand){0};
}

// ---- A worker's start and end ----

static bool start_worker(shift *s) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) return fail("cannot make a socket: %s", strerror(errno));
    fflush(NULL);
    s->process = fork();
    if (s->process == 0) {
        close(ends[0]);
        run_worker(s->given, s->work, s->alone, ends[1]);
    }
    if (s->process < 0) set_failure("cannot start the rendering process: %s", strerror(errno));
    if (s->process < 0) close(ends[0]);
    close(ends[1]);
    s->channel = ends[0];
    s->last_heard = seconds_now();
    return s->process > 0;
}

static void end_worker(shift *s) {
    int status = 0;
    kill(s->process, SIGKILL); // this changes nothing for one that is already on its way out
    while (waitpid(s->process, &status, 0) < 0 && errno == EINTR) continue;
    close(s->channel);
    free(s->unread);
    if (*s->cause) return;
    if (WIFSIGNALED(status)) {
        snprintf(s->cause, sizeof s->cause, "the rendering process died: %s", strsignal(WTERMSIG(status)));
    } else {
        snprintf(s->cause, sizeof s->cause, "the rendering process ended with status %d", WEXITSTATUS(status));
    }
}

// A death, or a delay on the device, is laid at a model's door only if that model was alone in the worker.
static bool assign_blame(shift *s, in_hand overdue, bool said_why) {
    if (overdue.item && (s->alone || !overdue.is_loaded)) {
        snprintf(s->cause, sizeof s->cause, "gave up after the --timeout of %g s", s->given->timeout);
        condemn(s, overdue.item, "timeout", s->cause);
        return true;
    }
    if (!s->ready && (said_why || !s->held_count)) return fail("%s", s->cause);
    if (s->alone && s->alone->state != JOB_FINISHED) condemn(s, s->alone, "crashed", s->cause);
    for (size_t i = 0; i < s->held_count && !s->alone; i++) s->held[i].item->state = JOB_SUSPECT;
    return s->held_count || s->finished_count || fail("%s", s->cause);
}

static bool run_shift(shift s) {
    if (!start_worker(&s)) return false;
    in_hand overdue = listen_to_worker(&s);
    bool said_why = *s.cause;
    end_worker(&s);
    return !s.stopped && assign_blame(&s, overdue, said_why) && !s.stopped;
}

static job *first_in_state(plan *work, job_state state) {
    for (size_t i = 0; i < work->count; i++) {
        if (work->jobs[i].state == state) return &work->jobs[i];
    }
    return NULL;
}

bool supervise(const settings *given, plan *work, outcome_fn record, void *context) {
    signal(SIGCHLD,
           SIG_DFL); // were it ignored, as a parent may leave it, a worker's id could be reused before the kill
    for (;;) {
        job *suspect = first_in_state(work, JOB_SUSPECT);
        if (!suspect && !first_in_state(work, JOB_PENDING)) return true;
        shift next = {.given = given, .work = work, .record = record, .context = context, .alone = suspect};
        if (!run_shift(next)) return false;
    }
}
