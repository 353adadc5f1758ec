// Callbacks that run when a device is destroyed. Each is one of the device's children.
#include "gpu/device.h"

typedef struct gpu_cleanup {
    gpu_child child;
    dio_cleanup_fn callback; // NULL once cancelled
    void *user;
} gpu_cleanup;

static void run_cleanup(gpu_child *child) {
    const gpu_cleanup *cleanup = (gpu_cleanup *)child;
    if (cleanup->callback) cleanup->callback(cleanup->user);
}

static const gpu_kind cleanup_child = {{"cleanup"}, run_cleanup};

dio_status dio_gpu_on_destroy(dio_gpu gpu, dio_cleanup_fn callback, void *user, dio_cleanup *out) {
    DIO_REQUIRE(callback);
    DIO_REQUIRE(out);
    gpu_device *device = dio_device_get(gpu);
    gpu_cleanup *cleanup = device ? dio_child_create(device, &cleanup_child, sizeof *cleanup) : NULL;
    if (!cleanup) return dio_last_status();
    cleanup->callback = callback;
    cleanup->user = user;
    out->id = cleanup->child.id;
    return DIO_OK;
}

void dio_cleanup_cancel(dio_cleanup handle) {
    gpu_cleanup *cleanup = dio_child_find(&cleanup_child, handle.id);
    if (!cleanup) return;
    cleanup->callback = NULL;
    dio_child_destroy(&cleanup_child, handle.id);
}
