// What every part of the renderer needs to know about the render that is being recorded.
#pragma once

#include <diorama/rehearsal.h>

typedef struct dio_render_call {
    dio_gpu gpu;
    const dio_gpu_info *device;
    dio_frame frame;
    uint64_t serial; // counts the renderer's calls, from 1
    uint64_t frames_dropped;
    // An earlier render has not been submitted. A queue-ordered write would get ahead of its draws, so whatever they
    // read must be changed in frame order, or left alone.
    bool earlier_is_open;
    bool scene_is_open; // that render may be of this scene, and so read what the scene owns
    // The frame will not run. It encodes whatever a later render of the scene might, so that those pipelines are built.
    bool is_rehearsal;
    // These are of the scene, and known once it has been uploaded. The last four are set only if it has
    // `auto_optimize`.
    bool is_too_big_for_rays;
    bool has_many_triangles, has_many_parts, has_nothing_to_defer, is_all_opaque;
} dio_render_call;

static inline bool dio_device_is_lavapipe(const dio_gpu_info *device) {
    return device->adapter.type == DIO_ADAPTER_CPU && device->adapter.backend == DIO_BACKEND_VULKAN;
}

static inline bool dio_frame_is_open(dio_frame frame) {
    return dio_frame_gpu(frame).id != 0;
}

// Work that was encoded into a frame of the caller's, who may yet cancel it. Zeroed, it has not been done.
typedef struct dio_frame_work {
    dio_frame frame;
    uint64_t frames_dropped;
    bool has_run;
} dio_frame_work;

// A rehearsal is not counted among the dropped frames, so its work gets a count that will never be the device's.
static inline dio_frame_work dio_work_encoded(const dio_render_call *call) {
    return (dio_frame_work){call->frame, call->is_rehearsal ? UINT64_MAX : call->frames_dropped, false};
}

// Whether this render's draws will see the work's result.
static inline bool dio_work_holds(dio_frame_work *work, const dio_render_call *call) {
    if (work->has_run || work->frame.id == call->frame.id) return true;
    work->has_run = work->frame.id && work->frames_dropped == call->frames_dropped && !dio_frame_is_open(work->frame);
    return work->has_run;
}

// How a shared mesh or map is used. One that nothing uses is kept a while, since an application that culls by leaving
// surfaces out will soon want it again.
typedef struct dio_usage {
    uint32_t users;
    uint32_t idle_renders;
} dio_usage;

// Counts one more render, and says whether the resource has now been idle for too long.
static inline bool dio_usage_expires(dio_usage *usage) {
    enum { GRACE_RENDERS = 120 };
    usage->idle_renders = usage->users ? 0 : usage->idle_renders + 1;
    return usage->idle_renders > GRACE_RENDERS;
}
