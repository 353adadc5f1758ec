#include "gpu/frame.h"

#include "gpu/buffer.h"
#include "gpu/forks.h"
#include "gpu/groups.h"
#include "gpu/scratch.h"

#include <string.h>

static const dio_kind frame_kind = {"frame"};

// ---- While it is open ----

dio_status dio_frame_get(dio_frame handle, gpu_frame **out) {
    DIO_TRY(dio_check_not_forked());
    *out = dio_handle_get(&frame_kind, handle.id, "frame");
    if (DIO_UNLIKELY(!*out)) return DIO_HANDLE;
    return DIO_UNLIKELY((*out)->error.status) ? dio_restore_error(&(*out)->error) : DIO_OK;
}

gpu_frame *dio_frame_find(dio_frame handle) {
    return dio_handle_find(&frame_kind, handle.id);
}

dio_status dio_frame_stick(gpu_frame *frame, dio_status status) {
    if (frame->error.status) return dio_restore_error(&frame->error);
    if (dio_last_error()->status != status) dio_raise(status, "frame", NULL, "code that was encoding the frame failed");
    dio_save_error(&frame->error);
    return status;
}

dio_status dio_frame_fail(dio_frame handle, dio_status status) {
    if (status && !dio_handle_find(&frame_kind, handle.id)) return status;
    DIO_ENCODE(handle, status);
}

dio_gpu dio_frame_gpu(dio_frame handle) {
    const gpu_frame *frame = dio_handle_find(&frame_kind, handle.id);
    return frame ? frame->recorder.device->handle : (dio_gpu){0};
}

dio_status dio_suspend_pass(gpu_frame *frame) {
    DIO_TRY(dio_recorder_prepare(&frame->recorder));
    if (frame->open == GPU_NO_PASS || frame->open == GPU_SUSPENDED_PASS) return DIO_OK;
    bool is_render = frame->open == GPU_RENDER_PASS;
    dio_emit_sized(&frame->recorder, is_render ? GPU_END_PASS : GPU_END_COMPUTE, 0);
    frame->open = is_render ? GPU_SUSPENDED_PASS : GPU_NO_PASS;
    frame->recorder.bound = (gpu_bound_state){0};
    return DIO_OK;
}

dio_status dio_between_passes(gpu_frame *frame) {
    DIO_TRY(dio_suspend_pass(frame));
    frame->open = GPU_NO_PASS;
    return DIO_OK;
}

static dio_status resume_pass(gpu_frame *frame) {
    gpu_recorder *recorder = &frame->recorder;
    gpu_render_pass *pass = &frame->pass;
    DIO_TRY(dio_recorder_prepare(recorder));
    pass->begun.keeps_color = pass->begun.keeps_depth = true;
    DIO_EMIT(recorder, GPU_BEGIN_PASS, pass) = pass->begun;
    memcpy(DIO_EMIT(recorder, GPU_SET_VIEWPORT, viewport), pass->viewport, sizeof pass->viewport);
    memcpy(DIO_EMIT(recorder, GPU_SET_SCISSOR, numbers), pass->scissor, sizeof pass->scissor);
    DIO_EMIT(recorder, GPU_SET_STENCIL_REFERENCE, numbers)[0] = pass->stencil_reference;
    pass->has_blend_constant = false;
    dio_note_pass(frame, GPU_RENDER_PASS);
    return DIO_OK;
}

dio_status dio_within_pass(gpu_frame *frame) {
    if (DIO_UNLIKELY(dio_pass_is_full(frame))) DIO_TRY(dio_suspend_pass(frame));
    if (DIO_UNLIKELY(frame->open == GPU_SUSPENDED_PASS)) DIO_TRY(resume_pass(frame));
    if (DIO_UNLIKELY(frame->open != GPU_RENDER_PASS)) {
        return dio_fail_with_fix(DIO_STATE, "frame",
                                 "Call dio_frame_begin_pass first, and again after a copy or dispatch.",
                                 "no pass is open");
    }
    return dio_recorder_prepare(&frame->recorder);
}

dio_status dio_frame_end_pass(dio_frame handle) {
    DIO_ENCODE(handle, dio_between_passes(frame));
}

// ---- Beginning and ending ----

static gpu_frame *find_idle_frame(gpu_device *device) {
    for (size_t i = 0; i < device->frames.count; i++) {
        if (!device->frames.items[i]->id) return device->frames.items[i];
    }
    if (dio_array_reserve(&device->frames, device->frames.count + 1)) return NULL;
    gpu_frame *frame = dio_allocate(1, sizeof *frame);
    if (frame) device->frames.items[device->frames.count++] = frame;
    return frame;
}

dio_status dio_frame_begin(dio_gpu gpu, dio_frame *out) {
    DIO_REQUIRE(out);
    gpu_device *device = NULL;
    DIO_TRY(dio_device_use(gpu, &device));
    gpu_frame *frame = find_idle_frame(device);
    if (!frame) return DIO_OUT_OF_MEMORY;
    DIO_TRY(dio_handle_create(&frame_kind, frame, &frame->id));
    dio_recorder_begin(&frame->recorder, device);
    frame->open = GPU_NO_PASS;
    frame->running_timers = 0;
    frame->error.status = DIO_OK;
    out->id = frame->id;
    return DIO_OK;
}

static void add_counts(dio_gpu_counters *total, const dio_gpu_counters *counts) {
    total->passes += counts->passes;
    total->draws += counts->draws;
    total->dispatches += counts->dispatches;
    total->writes += counts->writes;
    total->bytes_uploaded += counts->bytes_uploaded;
    total->uniform_bytes += counts->uniform_bytes;
}

static void close_frame(gpu_frame *frame, bool has_run) {
    gpu_device *device = frame->recorder.device;
    if (has_run) {
        add_counts(&device->counters, &frame->recorder.counts);
    } else if (frame->recorder.is_rehearsal) {
        frame->recorder.is_rehearsal = device->rehearsal.is_open = false;
    } else {
        device->counters.frames_dropped++;
    }
    dio_handle_destroy(&frame_kind, frame->id);
    frame->id = 0;
    dio_close_labels(frame, has_run);
    dio_recorder_clear(&frame->recorder);
    dio_sweep_scratches(device);
    dio_sweep_groups(device);
}

static dio_status run(gpu_frame *frame, bool may_wait) {
    if (frame->error.status) return dio_restore_error(&frame->error);
    if (frame->recorder.is_rehearsal) return dio_fail(DIO_STATE, "frame", "a rehearsal cannot be submitted");
    if (frame->running_timers) return dio_fail(DIO_STATE, "frame", "a timer was started and not stopped");
    DIO_TRY(dio_between_passes(frame));
    DIO_TRY(dio_end_labels(frame));
    const gpu_recorder *recorder = &frame->recorder;
    for (size_t i = 0; i < recorder->held.count; i++) DIO_TRY(dio_check_borrowed(recorder->held.items[i]));
    for (size_t i = 0; i < recorder->uniform_buffers.count && recorder->uniforms.count; i++) {
        gpu_object *buffer = recorder->uniform_buffers.items[i];
        DIO_TRY(dio_upload(buffer, 0, recorder->uniforms.items, DIO_MIN(recorder->uniforms.count, buffer->size)));
    }
    gpu_command_list list = dio_recorded(recorder);
    list.may_wait = may_wait;
    return recorder->device->backend->submit(recorder->device->driver, &list);
}

static dio_status submit(dio_frame handle, bool is_upload) {
    DIO_TRY(dio_check_not_forked());
    gpu_frame *frame = dio_handle_get(&frame_kind, handle.id, "frame");
    if (!frame) return DIO_HANDLE;
    dio_status status = run(frame, is_upload);
    frame->recorder.device->counters.frames_submitted += status == DIO_OK && !is_upload;
    close_frame(frame, status == DIO_OK);
    return status;
}

dio_status dio_frame_submit(dio_frame handle) {
    return submit(handle, false);
}

dio_status dio_submit_with_uploads(dio_frame handle) {
    return submit(handle, true);
}

void dio_frame_cancel(dio_frame handle) {
    gpu_frame *frame = dio_handle_find(&frame_kind, handle.id);
    if (frame && !dio_gpu_is_forked) close_frame(frame, false);
}

void dio_free_frames(gpu_device *device) {
    for (size_t i = 0; i < device->frames.count; i++) {
        gpu_frame *frame = device->frames.items[i];
        dio_handle_destroy(&frame_kind, frame->id);
        dio_close_labels(frame, false);
        dio_recorder_free(&frame->recorder);
        dio_free(frame);
    }
    dio_free(device->frames.items);
}
