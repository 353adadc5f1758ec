// Threads and what they synchronise with. Per-thread variables are C's own _Thread_local.
#pragma once

#ifdef _WIN32
#include "base/platform/thread_types_windows.h"
#else
#include "base/platform/thread_types_posix.h"
#endif

#include <stdbool.h>
#include <stdint.h>

// ---- Mutexes ----

// A dio_mutex starts as DIO_MUTEX_INIT, and is not recursive. Destroy one that is not static.
void dio_mutex_lock(dio_mutex *mutex);
// Returns whether it took the mutex.
bool dio_mutex_try_lock(dio_mutex *mutex);
void dio_mutex_unlock(dio_mutex *mutex);
void dio_mutex_destroy(dio_mutex *mutex);

// ---- Condition variables ----

// A dio_condition starts as DIO_CONDITION_INIT. A wait may end for no reason, so test the condition in a loop.
void dio_condition_wait(dio_condition *condition, dio_mutex *held);
void dio_condition_signal(dio_condition *condition);
void dio_condition_broadcast(dio_condition *condition);
void dio_condition_destroy(dio_condition *condition);

// ---- Running something once ----

// `once` is a static that starts as DIO_ONCE_INIT. Every caller returns after `function` has.
void dio_call_once(dio_once *once, void (*function)(void));

// ---- Threads ----

// What Linux gives. Windows would give 1 MiB and macOS half of that, which a driver's compiler can overrun.
enum { DIO_THREAD_STACK_BYTES = 8 << 20 };

typedef struct dio_thread {
    dio_native_thread native;
    void (*function)(void *argument);
    void *argument;
} dio_thread;

// Returns false, and raises nothing, if the system has no thread to give. `thread` must stay where it is until it is
// joined. The new thread receives none of the application's signals.
bool dio_thread_start(dio_thread *thread, void (*function)(void *argument), void *argument);
void dio_thread_join(dio_thread *thread);

// How many cores are online; at least 1.
uint32_t dio_core_count(void);

// Has `function` called in the child after each fork, where only the forking thread survives.
void dio_on_fork(void (*function)(void));
