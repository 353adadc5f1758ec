// The platform's threads, mutexes and clock, behind handles for applications.
#include "base/error.h"
#include "base/handle.h"
#include "base/memory.h"
#include "base/platform/clock.h"
#include "base/platform/thread.h"

#include <diorama/platform.h>

static const dio_kind thread_kind = {"thread"}, mutex_kind = {"mutex"};

dio_status dio_os_thread_start(void (*function)(void *user), void *user, dio_os_thread *out) {
    DIO_REQUIRE(function);
    DIO_REQUIRE(out);
    dio_thread *thread = dio_allocate(1, sizeof *thread);
    if (!thread) return DIO_OUT_OF_MEMORY;
    uint64_t id = 0;
    dio_status status = dio_handle_create(&thread_kind, thread, &id);
    if (!status && !dio_thread_start(thread, function, user)) {
        dio_handle_destroy(&thread_kind, id);
        status = dio_fail_with_fix(DIO_LIMIT, "", "Do the work on the calling thread.", "cannot start a thread");
    }
    if (status) {
        dio_free(thread);
        return status;
    }
    out->id = id;
    return DIO_OK;
}

void dio_os_thread_join(dio_os_thread thread) {
    dio_thread *state = dio_handle_destroy(&thread_kind, thread.id);
    if (!state) return;
    dio_thread_join(state);
    dio_free(state);
}

dio_status dio_os_mutex_create(dio_os_mutex *out) {
    DIO_REQUIRE(out);
    dio_mutex *mutex = dio_allocate(1, sizeof(dio_mutex));
    if (!mutex) return DIO_OUT_OF_MEMORY;
    *mutex = (dio_mutex)DIO_MUTEX_INIT;
    dio_status status = dio_handle_create(&mutex_kind, mutex, &out->id);
    if (status) dio_free(mutex);
    return status;
}

void dio_os_mutex_lock(dio_os_mutex mutex) {
    dio_mutex *state = dio_handle_find(&mutex_kind, mutex.id);
    if (state) dio_mutex_lock(state);
}

void dio_os_mutex_unlock(dio_os_mutex mutex) {
    dio_mutex *state = dio_handle_find(&mutex_kind, mutex.id);
    if (state) dio_mutex_unlock(state);
}

void dio_os_mutex_destroy(dio_os_mutex mutex) {
    dio_mutex *state = dio_handle_destroy(&mutex_kind, mutex.id);
    if (!state) return;
    dio_mutex_destroy(state);
    dio_free(state);
}

uint32_t dio_os_core_count(void) {
    return dio_core_count();
}

double dio_os_seconds(void) {
    return dio_now();
}

void dio_os_sleep(double seconds) {
    if (seconds > 0) dio_sleep_until(dio_now() + seconds);
}
