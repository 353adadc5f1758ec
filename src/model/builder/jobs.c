#include "base/platform/thread.h"
#include "base/tasks.h"
#include "model/builder/builder.h"

typedef struct job_queue {
    builder_job_fn job;
    void *context;
    size_t count;
    atomic_size_t next;
    dio_mutex lock;      // over the fields below
    size_t failed_index; // `count` while none has failed
    dio_saved_error error;
} job_queue;

// Jobs differ widely in size, so each thread takes the next one instead of a range.
static void drain_queue(size_t begin, size_t end, void *context) {
    (void)begin, (void)end;
    job_queue *queue = context;
    dio_mute_errors();
    for (size_t index = atomic_fetch_add(&queue->next, 1); index < queue->count;
         index = atomic_fetch_add(&queue->next, 1)) {
        if (queue->job(queue->context, index) == DIO_OK) continue;
        atomic_store(&queue->next, queue->count);
        dio_mutex_lock(&queue->lock);
        if (index < queue->failed_index) {
            queue->failed_index = index;
            dio_save_error(&queue->error);
        }
        dio_mutex_unlock(&queue->lock);
    }
    dio_unmute_errors();
}

dio_status dio_builder_run_jobs(size_t count, builder_job_fn job, void *context) {
    job_queue queue = {.job = job, .context = context, .count = count, .lock = DIO_MUTEX_INIT, .failed_index = count};
    size_t threads = dio_thread_count();
    dio_parallel_for(DIO_MIN(count, threads), 1, drain_queue, &queue);
    dio_mutex_destroy(&queue.lock);
    if (queue.failed_index == count) return DIO_OK;
    return dio_fail_with_fix(queue.error.status, queue.error.path.text, queue.error.fix, "%s", queue.error.message);
}
