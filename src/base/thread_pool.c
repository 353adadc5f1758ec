#include "base/thread_pool.h"

#include "base/error.h"
#include "base/platform/thread.h"

#include <stdatomic.h>

enum { MAX_THREADS = 64, MAX_DEFAULT_THREADS = 16 };

// A page's program has one thread unless it is built for more, and then need not download the pool.
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
enum { HAS_THREADS = false };
#else
enum { HAS_THREADS = true };
#endif

static dio_mutex owner_lock = DIO_MUTEX_INIT; // held by the one thread whose batch is running
static dio_thread workers[MAX_THREADS];
static uint32_t worker_count;
static _Atomic uint32_t wanted_threads; // 0 until it is set or first needed

typedef struct shared_state {
    dio_mutex lock;
    dio_condition work_arrived, work_done;
    dio_task_fn task;
    void *context;
    uint32_t count, next, unfinished;
    bool stopping;
} shared_state;

#define IDLE_STATE {.lock = DIO_MUTEX_INIT, .work_arrived = DIO_CONDITION_INIT, .work_done = DIO_CONDITION_INIT}
static shared_state shared = IDLE_STATE;

// Called, and returns, with the shared lock held.
static void run_waiting_tasks(void) {
    while (shared.next < shared.count) {
        uint32_t index = shared.next++;
        dio_mutex_unlock(&shared.lock);
        shared.task(index, shared.context);
        dio_mutex_lock(&shared.lock);
        if (--shared.unfinished == 0) dio_condition_signal(&shared.work_done);
    }
}

static void worker_main(void *unused) {
    (void)unused;
    dio_mutex_lock(&shared.lock);
    for (run_waiting_tasks(); !shared.stopping; run_waiting_tasks()) {
        dio_condition_wait(&shared.work_arrived, &shared.lock);
    }
    dio_mutex_unlock(&shared.lock);
}

// A forked child has none of its parent's threads, and their locks may have been held.
static void forget_workers(void) {
    owner_lock = (dio_mutex)DIO_MUTEX_INIT; // NOLINT(misc-non-copyable-objects)
    shared = (shared_state)IDLE_STATE;
    worker_count = 0;
}

static void watch_for_forks(void) {
    dio_on_fork(forget_workers);
}

static uint32_t thread_count(void) {
    uint32_t count = atomic_load(&wanted_threads);
    if (count) return count;
    uint32_t cores = dio_core_count(), chosen = DIO_MIN(cores, MAX_DEFAULT_THREADS);
    return atomic_compare_exchange_strong(&wanted_threads, &count, chosen) ? chosen : count;
}

// A thread that cannot be started is no error: the others do its share.
static void start_workers(void) {
    static dio_once once = DIO_ONCE_INIT;
    uint32_t wanted = thread_count() - 1;
    if (worker_count >= wanted) return;
    dio_call_once(&once, watch_for_forks);
    while (worker_count < wanted && dio_thread_start(&workers[worker_count], worker_main, NULL)) worker_count++;
}

static void stop_workers(void) {
    dio_mutex_lock(&shared.lock);
    shared.stopping = true;
    dio_condition_broadcast(&shared.work_arrived);
    dio_mutex_unlock(&shared.lock);
    while (worker_count) dio_thread_join(&workers[--worker_count]);
    shared.stopping = false;
}

static void run(dio_task_fn task, void *context, uint32_t count, void *user) {
    (void)user;
    if (!HAS_THREADS || !dio_mutex_try_lock(&owner_lock)) {
        for (uint32_t i = 0; i < count; i++) task(i, context);
        return;
    }
    start_workers();
    dio_mutex_lock(&shared.lock);
    shared.task = task;
    shared.context = context;
    shared.count = shared.unfinished = count;
    shared.next = 0;
    dio_condition_broadcast(&shared.work_arrived);
    run_waiting_tasks();
    while (shared.unfinished) dio_condition_wait(&shared.work_done, &shared.lock);
    dio_mutex_unlock(&shared.lock);
    dio_mutex_unlock(&owner_lock);
}

dio_task_system dio_thread_pool(void) {
    return (dio_task_system){.run = run, .thread_count = thread_count()};
}

dio_status dio_set_thread_count(uint32_t count) {
    if (count > MAX_THREADS) return dio_fail(DIO_ARGUMENT, "count", "is %u; the most is %d", count, MAX_THREADS);
    dio_mutex_lock(&owner_lock);
    stop_workers();
    atomic_store(&wanted_threads, count);
    dio_mutex_unlock(&owner_lock);
    return DIO_OK;
}
