#include "support/test.h"

#include "base/tasks.h"

#include <pthread.h>
#include <string.h>

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

enum { COUNT = 10007, GRAIN = 16 };

static void visit(size_t begin, size_t end, void *visits) {
    if (begin % GRAIN != 0) return;
    for (size_t i = begin; i < end; i++) ((unsigned char *)visits)[i]++;
}

static void visit_nested(size_t begin, size_t end, void *visits) {
    dio_parallel_for(end - begin, GRAIN, visit, (unsigned char *)visits + begin);
}

static bool visits_each_once(size_t count, dio_range_fn work) {
    unsigned char visits[COUNT + 1] = {0};
    dio_parallel_for(count, GRAIN, work, visits);
    for (size_t i = 0; i <= COUNT; i++) {
        if (visits[i] != (i < count)) return false;
    }
    return true;
}

static void every_item_is_visited_once_at_any_thread_count(void **state) {
    size_t allocations = allocations_made();
    for (uint32_t threads = 1; threads <= 8; threads *= 2) {
        assert_ok(dio_set_thread_count(threads));
        for (size_t count = 0; count <= COUNT; count = count * 3 + 1) assert_true(visits_each_once(count, visit));
        assert_true(visits_each_once(COUNT, visit_nested));
    }
    assert_int_equal(allocations_made(), allocations);
    assert_fails(dio_set_thread_count(65), DIO_ARGUMENT, "count");
}

static void *run_batches(void *failed) {
    for (int i = 0; i < 200; i++) *(bool *)failed |= !visits_each_once(COUNT, visit);
    return NULL;
}

static void two_threads_run_batches_at_once(void **state) {
    bool failed[2] = {0};
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, run_batches, &failed[0]), 0);
    run_batches(&failed[1]);
    pthread_join(other, NULL);
    assert_false(failed[0] || failed[1]);
}

static void a_forked_child_can_run_batches(void **state) {
#ifdef _WIN32
    skip();
#else
    assert_true(visits_each_once(COUNT, visit));
    pid_t child = fork();
    if (child == 0) _exit(visits_each_once(COUNT, visit) && dio_set_thread_count(1) == DIO_OK ? 0 : 1);
    int outcome = -1;
    waitpid(child, &outcome, 0);
    assert_int_equal(outcome, 0);
#endif
}

static void run_backwards(dio_task_fn task, void *context, uint32_t count, void *tasks_run) {
    *(uint32_t *)tasks_run += count;
    while (count--) task(count, context);
}

static void the_applications_task_system_is_used(void **state) {
    uint32_t tasks_run = 0;
    assert_ok(dio_set_task_system(&(dio_task_system){run_backwards, 3, &tasks_run}));
    assert_true(visits_each_once(COUNT, visit));
    assert_ok(dio_set_task_system(NULL));
    assert_true(tasks_run >= 3);
}

TEST_MAIN(TEST(every_item_is_visited_once_at_any_thread_count), TEST(two_threads_run_batches_at_once),
          TEST(a_forked_child_can_run_batches), TEST(the_applications_task_system_is_used))
