#include "task.h"

static void run_task(void *argument) {
    task *job = argument;
    job->failed = !job->work(job->context);
    if (job->failed) snprintf(job->failure, sizeof job->failure, "%s", failure_text());
}

void task_start(task *job, bool (*work)(void *context), void *context) {
    job->work = work;
    job->context = context;
    if (dio_os_thread_start(run_task, job, &job->thread)) run_task(job);
}

bool task_finish(task *job) {
    dio_os_thread_join(job->thread);
    bool failed = job->failed;
    job->failed = false;
    return !failed || fail("%s", job->failure);
}

double seconds_now(void) {
    return dio_os_seconds();
}
