#include "gpu/frame.h"

typedef struct gpu_timer {
    gpu_child child;
    gpu_object *object;
    uint64_t started_in; // a recorder's serial
    bool is_running;
} gpu_timer;

static void release_timer(gpu_child *child) {
    dio_release(((gpu_timer *)child)->object);
}

static const gpu_kind timer_child = {{"timer"}, release_timer};

static dio_status build(gpu_timer *timer) {
    gpu_device *device = timer->child.device;
    void *native = NULL;
    DIO_TRY(device->backend->create_timer(device->driver, 1, &native));
    return dio_object_create(device, GPU_TIMER, native, NULL, 0, &timer->object);
}

dio_status dio_timer_create(dio_gpu gpu, dio_timer *out) {
    DIO_REQUIRE(out);
    gpu_device *device = NULL;
    DIO_TRY(dio_device_use(gpu, &device));
    if (!device->info.has_timers) return dio_fail(DIO_UNSUPPORTED, "gpu", "the device has no timers");
    gpu_timer *timer = dio_child_create(device, &timer_child, sizeof *timer);
    return timer ? dio_child_finish(&timer->child, build(timer), &out->id) : dio_last_status();
}

static dio_status mark(gpu_frame *frame, dio_timer handle, bool starts) {
    gpu_recorder *recorder = &frame->recorder;
    gpu_timer *timer = dio_child_get(recorder->device, &timer_child, handle.id, "timer");
    if (!timer) return dio_last_status();
    bool was_started = timer->started_in == recorder->serial;
    if (starts ? was_started : !was_started || !timer->is_running) {
        return dio_fail(DIO_STATE, "timer", "it %s in this frame", starts ? "was already started" : "is not running");
    }
    DIO_TRY(dio_between_passes(frame));
    DIO_EMIT(recorder, GPU_TIMESTAMP, timestamp) = (gpu_timestamp){dio_hold(recorder, timer->object), !starts, !starts};
    timer->started_in = recorder->serial;
    timer->is_running = starts;
    frame->running_timers = starts ? frame->running_timers + 1 : frame->running_timers - 1;
    return DIO_OK;
}

dio_status dio_frame_start_timer(dio_frame handle, dio_timer timer) {
    DIO_ENCODE(handle, mark(frame, timer, true));
}

dio_status dio_frame_stop_timer(dio_frame handle, dio_timer timer) {
    DIO_ENCODE(handle, mark(frame, timer, false));
}

dio_status dio_timer_read(dio_timer handle, double *out_seconds) {
    DIO_REQUIRE(out_seconds);
    const gpu_timer *timer = dio_child_get(NULL, &timer_child, handle.id, "timer");
    if (!timer) return dio_last_status();
    gpu_device *device = timer->child.device;
    DIO_TRY(dio_gpu_poll(device->handle, NULL));
    const double *seconds = device->backend->timer_intervals(device->driver, timer->object->native);
    *out_seconds = seconds ? *seconds : -1;
    return DIO_OK;
}

void dio_timer_destroy(dio_timer timer) {
    dio_child_destroy(&timer_child, timer.id);
}
