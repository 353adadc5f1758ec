#include <diorama/loop.h>

#include "base/options.h"
#include "base/platform/clock.h"
#include "gpu/device.h"

#ifdef __EMSCRIPTEN__
#include "gpu/backend/browser/pacing.h"
#endif

#include <math.h>

DIO_DEFINE_DEFAULTS(dio_loop_options, dio_loop, frame_limit, .frame_limit = UINT64_MAX);

// A callback may destroy the device, so the loop keeps only its handle.
typedef struct frame_loop {
    dio_gpu gpu;
    dio_loop_options options;
    dio_clock clock;
    double last_start; // of a frame, on the wall clock
} frame_loop;

static dio_status check_seconds(double seconds, const char *path) {
    return seconds >= 0 && isfinite(seconds) ? DIO_OK
                                             : dio_fail(DIO_ARGUMENT, path, "%g is negative or not finite", seconds);
}

#ifndef __EMSCRIPTEN__
static dio_status dio_await_device(dio_gpu gpu) {
    return dio_gpu_wait(gpu);
}

static void dio_await_frame(double moment) {
    dio_sleep_until(moment);
}
#endif

static void advance_clock(frame_loop *loop, gpu_loop_state *state) {
    bool is_first = loop->clock.frame_count == 0;
    double now = dio_now(), step = loop->options.fixed_step > 0 ? loop->options.fixed_step : now - loop->last_start;
    loop->clock.delta_time = state->has_step ? state->step : is_first ? 0 : step;
    loop->clock.time += loop->clock.delta_time;
    loop->last_start = now;
    state->has_step = false;
}

static dio_status run_frame(frame_loop *loop) {
    dio_frame frame = {0};
    DIO_TRY(dio_frame_begin(loop->gpu, &frame));
    dio_status status = dio_frame_fail(frame, loop->options.frame(frame, &loop->clock, loop->options.user));
    loop->clock.frame_count++;
    if (!status) return dio_frame_submit(frame);
    dio_frame_cancel(frame);
    return status;
}

static dio_status run_frames(frame_loop *loop) {
    DIO_TRY(dio_await_device(loop->gpu));
    if (loop->options.start) DIO_TRY(loop->options.start(loop->gpu, loop->options.user));
    while (loop->clock.frame_count < loop->options.frame_limit) {
        double interval = loop->options.max_fps > 0 ? 1 / loop->options.max_fps : 0;
        if (loop->clock.frame_count) dio_await_frame(loop->last_start + interval);
        gpu_device *device = NULL;
        DIO_TRY(dio_device_use(loop->gpu, &device));
        if (device->loop.is_stopping) break;
        advance_clock(loop, &device->loop);
        DIO_TRY(run_frame(loop));
        device = dio_device_find(loop->gpu);
        if (device && device->loop.is_stopping) break; // without waiting for a frame that will not come
    }
    return DIO_OK;
}

dio_status dio_loop_run(dio_gpu gpu, const dio_loop_options *options) {
    gpu_device *device = dio_device_get(gpu);
    if (!device) return dio_last_status();
    frame_loop loop = {.gpu = gpu, .options = dio_loop_defaults()};
    DIO_TRY(dio_read_options(&loop.options, options, "options"));
    if (!loop.options.frame) return dio_fail(DIO_ARGUMENT, "options.frame", "is NULL");
    DIO_TRY(check_seconds(loop.options.max_fps, "options.max_fps"));
    DIO_TRY(check_seconds(loop.options.fixed_step, "options.fixed_step"));
    if (device->loop.is_running) return dio_fail(DIO_STATE, "gpu", "the device's loop is already running");
    device->loop.is_running = true;
    dio_status status = run_frames(&loop);
    device = dio_device_find(gpu);
    if (device) device->loop = (gpu_loop_state){0};
    return loop.options.finish ? loop.options.finish(gpu, status, loop.options.user) : status;
}

void dio_loop_stop(dio_gpu gpu) {
    gpu_device *device = dio_device_find(gpu);
    if (device && device->loop.is_running) device->loop.is_stopping = true;
}

dio_status dio_loop_advance(dio_gpu gpu, double seconds) {
    gpu_device *device = dio_device_get(gpu);
    if (!device) return dio_last_status();
    DIO_TRY(check_seconds(seconds, "seconds"));
    device->loop.has_step = true;
    device->loop.step = seconds;
    return DIO_OK;
}
