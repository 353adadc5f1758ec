// Timestamps, and their way back to the CPU.
#include "gpu/backend/wgpu/driver.h"

#include <string.h>

struct wgpu_timer {
    WGPUQuerySet queries;
    WGPUBuffer resolved;
    wgpu_mappable result;
    bool is_measuring; // in the list that is being replayed
    bool has_result;
    uint32_t interval_count; // of the latest measurement
    double intervals[];
};

dio_status dio_wgpu_create_timer(gpu_driver *context, uint32_t intervals, void **out) {
    wgpu_driver *driver = context;
    wgpu_timer *timer = dio_allocate(1, sizeof *timer + intervals * sizeof(double));
    if (!timer) return DIO_OUT_OF_MEMORY;
    size_t size = (intervals + 1) * sizeof(uint64_t);
    dio_status status = dio_wgpu_create_mappable(driver, WGPUMapMode_Read, size, &timer->result);
    if (status) {
        dio_free(timer);
        return status;
    }
    WGPUBufferDescriptor resolved = {.usage = WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc, .size = size};
    WGPUQuerySetDescriptor queries = {.type = WGPUQueryType_Timestamp, .count = intervals + 1};
    dio_wgpu_push_scope(driver);
    timer->resolved = wgpuDeviceCreateBuffer(driver->handles.device, &resolved);
    timer->queries = wgpuDeviceCreateQuerySet(driver->handles.device, &queries);
    return dio_wgpu_created(driver, GPU_TIMER, timer, "timer", out);
}

const double *dio_wgpu_timer_intervals(gpu_driver *context, void *object) {
    wgpu_driver *driver = context;
    wgpu_timer *timer = object;
    const char *bytes = dio_wgpu_mapped_bytes(driver, &timer->result);
    if (bytes) {
        double seconds_a_tick = wgpuQueueGetTimestampPeriod(driver->handles.queue) * 1e-9;
        for (size_t i = 0; i < timer->interval_count; i++) {
            uint64_t ticks[2];
            memcpy(ticks, bytes + i * sizeof *ticks, sizeof ticks);
            timer->intervals[i] = ticks[1] > ticks[0] ? (double)(ticks[1] - ticks[0]) * seconds_a_tick : 0;
        }
        timer->has_result = true;
    }
    if (timer->result.state != WGPU_MAPPING) dio_wgpu_unmap(driver, &timer->result);
    return timer->has_result ? timer->intervals : NULL;
}

// WebGPU writes timestamps only at the ends of passes, so each is an empty pass. Its end waits for earlier work.
void dio_wgpu_encode_timestamp(wgpu_driver *driver, WGPUCommandEncoder encoder, const gpu_timestamp *stamp) {
    wgpu_timer *timer = stamp->timer;
    if (stamp->index == 0) {
        dio_wgpu_timer_intervals(driver, timer);
        timer->is_measuring = timer->result.state == WGPU_UNMAPPED;
    }
    if (!timer->is_measuring) return;
    WGPUComputePassTimestampWrites writes = {timer->queries, WGPU_QUERY_SET_INDEX_UNDEFINED, stamp->index};
    WGPUComputePassEncoder pass =
        wgpuCommandEncoderBeginComputePass(encoder, &(WGPUComputePassDescriptor){.timestampWrites = &writes});
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    if (!stamp->is_last) return;
    timer->interval_count = stamp->index;
    wgpuCommandEncoderResolveQuerySet(encoder, timer->queries, 0, stamp->index + 1, timer->resolved, 0);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, timer->resolved, 0, timer->result.buffer, 0,
                                         (stamp->index + 1) * sizeof(uint64_t));
}

void dio_wgpu_read_timer(wgpu_driver *driver, wgpu_timer *timer) {
    if (timer->is_measuring) dio_wgpu_begin_mapping(driver, &timer->result, WGPUMapMode_Read);
}

void dio_wgpu_free_timer(wgpu_driver *driver, wgpu_timer *timer) {
    dio_wgpu_free_mappable(driver, &timer->result);
    wgpuBufferRelease(timer->resolved);
    wgpuQuerySetRelease(timer->queries);
    dio_free(timer);
}
