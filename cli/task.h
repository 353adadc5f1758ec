// Work on another thread, and the clock.
#pragma once

#include "failure.h"

#include <diorama/platform.h>

// Starts zeroed.
typedef struct task {
    bool (*work)(void *context);
    void *context;
    dio_os_thread thread;
    bool failed;
    char failure[FAILURE_SIZE];
} task;

// Where no thread can be had, the work is done before this returns.
void task_start(task *job, bool (*work)(void *context), void *context);

// Waits, and takes over the work's result and reason. True for a task that was never started.
bool task_finish(task *job);

// Monotonic.
double seconds_now(void);
