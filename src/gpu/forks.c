#include "gpu/forks.h"

#include "base/platform/thread.h"

#include <stdatomic.h>

bool dio_gpu_is_forked;
static atomic_int open_devices;

static void note_fork(void) {
    dio_gpu_is_forked = atomic_load(&open_devices) > 0;
}

static void watch_for_forks(void) {
    dio_on_fork(note_fork);
}

void dio_count_device(int change) {
    static dio_once once = DIO_ONCE_INIT;
    dio_call_once(&once, watch_for_forks);
    atomic_fetch_add(&open_devices, change);
}
