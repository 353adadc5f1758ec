// Lets builds, and the devices on the CPU, finish before the process exits. They compile and draw on threads of their
// own, with a driver and an LLVM that exit() takes apart under them.
#include "gpu/backend/wgpu/driver.h"

#include "base/platform/exit.h"
#include "base/platform/thread.h"
#include "gpu/forks.h"

static dio_mutex list_lock = DIO_MUTEX_INIT;
static wgpu_driver *first_watched;

// A signal handler may have called exit() on a thread that holds the list's lock, or wgpu's own during a submit.
static void finish_devices(void) {
    if (dio_gpu_is_forked) return;
    dio_wgpu_wait_for_builds();
    if (!dio_mutex_try_lock(&list_lock)) return;
    for (wgpu_driver *driver = first_watched; driver; driver = driver->next_watched) {
        if (!driver->is_submitting && !driver->is_lost) wgpuDevicePoll(driver->handles.device, true, NULL);
    }
    dio_mutex_unlock(&list_lock);
}

void dio_wgpu_watch_exit(void) {
    dio_before_exit(finish_devices);
}

void dio_wgpu_finish_at_exit(wgpu_driver *driver) {
    dio_wgpu_watch_exit();
    dio_mutex_lock(&list_lock);
    driver->next_watched = first_watched;
    first_watched = driver;
    dio_mutex_unlock(&list_lock);
}

void dio_wgpu_forget_at_exit(wgpu_driver *driver) {
    dio_mutex_lock(&list_lock);
    wgpu_driver **link = &first_watched;
    while (*link && *link != driver) link = &(*link)->next_watched;
    if (*link) *link = driver->next_watched;
    dio_mutex_unlock(&list_lock);
}
