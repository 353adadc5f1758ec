#include "base/tasks.h"

#include "base/error.h"
#include "base/platform/thread.h"
#include "base/thread_pool.h"

// More tasks than threads, so that a slow or late thread does not hold up the rest.
enum { TASKS_PER_THREAD = 4 };

static dio_mutex system_lock = DIO_MUTEX_INIT;
static dio_task_system application_system;
static _Thread_local bool inside_task;

typedef struct batch {
    dio_range_fn work;
    void *context;
    size_t count, items_per_task;
} batch;

static dio_task_system current_system(void) {
    dio_mutex_lock(&system_lock);
    dio_task_system system = application_system;
    dio_mutex_unlock(&system_lock);
    return system.run ? system : dio_thread_pool();
}

static void run_range(uint32_t index, void *context) {
    const batch *job = context;
    size_t begin = index * job->items_per_task;
    bool was_inside = inside_task;
    inside_task = true;
    job->work(begin, begin + DIO_MIN(job->items_per_task, job->count - begin), job->context);
    inside_task = was_inside;
}

void dio_parallel_for(size_t count, size_t grain, dio_range_fn work, void *context) {
    grain = DIO_MAX(grain, 1);
    dio_task_system system = {.thread_count = 1};
    if (count > grain && !inside_task) system = current_system();
    if (system.thread_count == 1) {
        if (count) work(0, count, context);
        return;
    }
    size_t most_tasks = (size_t)system.thread_count * TASKS_PER_THREAD;
    batch job = {work, context, count, dio_round_up((count - 1) / most_tasks + 1, grain)};
    system.run(run_range, &job, (uint32_t)((count - 1) / job.items_per_task + 1), system.user);
}

uint32_t dio_thread_count(void) {
    return inside_task ? 1 : current_system().thread_count;
}

dio_status dio_set_task_system(const dio_task_system *system) {
    if (system && !(system->run && system->thread_count)) {
        return dio_fail(DIO_ARGUMENT, "system", "needs a run function and a thread_count above 0");
    }
    dio_mutex_lock(&system_lock);
    application_system = system ? *system : (dio_task_system){0};
    dio_mutex_unlock(&system_lock);
    return DIO_OK;
}
