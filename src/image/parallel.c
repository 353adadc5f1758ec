#include "image/parallel.h"

#include "base/error.h"
#include "base/platform/thread.h"
#include "base/tasks.h"

typedef struct attempt {
    dio_fallible_range_fn work;
    void *context;
    dio_mutex lock; // over the fields below
    size_t failed_begin;
    dio_saved_error error;
} attempt;

static void try_range(size_t begin, size_t end, void *context) {
    attempt *shared = context;
    dio_mute_errors();
    dio_status status = shared->work(begin, end, shared->context);
    dio_unmute_errors();
    if (!status) return;
    dio_mutex_lock(&shared->lock);
    if (begin < shared->failed_begin) {
        shared->failed_begin = begin;
        dio_save_error(&shared->error);
    }
    dio_mutex_unlock(&shared->lock);
}

dio_status dio_parallel_try(size_t count, size_t grain, dio_fallible_range_fn work, void *context) {
    attempt shared = {.work = work, .context = context, .lock = DIO_MUTEX_INIT, .failed_begin = SIZE_MAX};
    dio_parallel_for(count, grain, try_range, &shared);
    dio_mutex_destroy(&shared.lock);
    if (shared.failed_begin == SIZE_MAX) return DIO_OK;
    return dio_fail_with_fix(shared.error.status, shared.error.path.text, shared.error.fix, "%s", shared.error.message);
}
