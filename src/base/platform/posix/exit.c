#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for syscall
#include "base/platform/exit.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

static _Atomic(void (*)(void)) exit_function;

static void run_exit_function(void) {
    void (*function)(void) = atomic_load(&exit_function);
    if (function) function();
}

#ifdef __GLIBC__

#include <sys/syscall.h>

// atexit handlers run newest first, so ours would come after the destructor of every static that a library makes later.
// But exit() first destroys its own thread's thread_local objects, and this is how C++ registers one (Itanium C++ ABI).
// NOLINTBEGIN(bugprone-reserved-identifier)
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);
extern void *__dso_handle;
// NOLINTEND(bugprone-reserved-identifier)

static void run_as_destructor(void *unused) {
    (void)unused;
    run_exit_function();
}

// Any other thread's destructors also run when it merely ends. This is a constructor too, since the main thread may
// never call the library.
__attribute__((constructor)) static void watch_main_thread(void) {
    static bool is_watched;
    if (syscall(SYS_gettid) != getpid() || is_watched) return; // glibc has gettid() only since 2.30
    is_watched = true;
    __cxa_thread_atexit_impl(run_as_destructor, NULL, (void *)&__dso_handle);
}

#else

static void watch_main_thread(void) {
}

#endif

void dio_before_exit(void (*function)(void)) {
    watch_main_thread();
    if (!atomic_exchange(&exit_function, function)) (void)atexit(run_exit_function);
}
