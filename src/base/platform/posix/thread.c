#include "base/platform/thread.h"

#include <signal.h>
#include <unistd.h>

void dio_mutex_lock(dio_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

bool dio_mutex_try_lock(dio_mutex *mutex) {
    return pthread_mutex_trylock(mutex) == 0;
}

void dio_mutex_unlock(dio_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void dio_mutex_destroy(dio_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

void dio_condition_wait(dio_condition *condition, dio_mutex *held) {
    pthread_cond_wait(condition, held);
}

void dio_condition_signal(dio_condition *condition) {
    pthread_cond_signal(condition);
}

void dio_condition_broadcast(dio_condition *condition) {
    pthread_cond_broadcast(condition);
}

void dio_condition_destroy(dio_condition *condition) {
    pthread_cond_destroy(condition);
}

void dio_call_once(dio_once *once, void (*function)(void)) {
    pthread_once(once, function);
}

static void *run_thread(void *context) {
    const dio_thread *thread = context;
    thread->function(thread->argument);
    return NULL;
}

static bool create(dio_thread *thread) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    pthread_attr_setstacksize(&attributes, DIO_THREAD_STACK_BYTES);
    bool started = pthread_create(&thread->native, &attributes, run_thread, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

bool dio_thread_start(dio_thread *thread, void (*function)(void *argument), void *argument) {
    thread->function = function;
    thread->argument = argument;
    // A thread inherits its signal mask, so the signals are blocked here while it starts.
    sigset_t all, previous;
    sigfillset(&all);
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}; // blocked, they bypass a crash handler
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&all, faults[i]);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    bool started = create(thread);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}

void dio_thread_join(dio_thread *thread) {
    pthread_join(thread->native, NULL);
}

uint32_t dio_core_count(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores < 1 ? 1 : (uint32_t)cores;
}

void dio_on_fork(void (*function)(void)) {
    pthread_atfork(NULL, NULL, function);
}
