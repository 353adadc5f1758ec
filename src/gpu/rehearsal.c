#include "gpu/rehearsal.h"

#include "gpu/frame.h"

#include <diorama/rehearsal.h>

// ---- Pipelines ----

static bool take_slow_step(gpu_rehearsal *rehearsal) {
    bool is_allowed = !rehearsal->has_taken_slow_step;
    rehearsal->has_taken_slow_step = true;
    rehearsal->is_unready |= !is_allowed;
    return is_allowed;
}

static dio_status begin_build(gpu_device *device, gpu_program *program, const gpu_pipeline_desc *desc, uint64_t key) {
    void *native = NULL;
    gpu_object *build = NULL;
    DIO_TRY(device->backend->begin_build(device->driver, desc, &native));
    if (!native) return DIO_OK;
    DIO_TRY(dio_object_create(device, GPU_BUILD, native, NULL, 0, &build));
    return dio_cache_object(&program->builds, key, build);
}

// Sets *out_is_postponed unless the pipeline is to be made now.
static dio_status try_postponing(gpu_device *device, gpu_program *program, const gpu_pipeline_desc *desc, uint64_t key,
                                 bool *out_is_postponed) {
    const gpu_backend *backend = device->backend;
    if (!backend->can_build || !backend->can_build(device->driver)) {
        *out_is_postponed = !take_slow_step(&device->rehearsal);
        return DIO_OK;
    }
    const gpu_object *build = dio_table_get(&program->builds, key);
    *out_is_postponed = !build || !backend->has_built(device->driver, build->native);
    device->rehearsal.is_unready |= *out_is_postponed;
    return build ? DIO_OK : begin_build(device, program, desc, key);
}

// NULL if no build was begun, or it came to nothing.
static void *take_built(const gpu_device *device, gpu_program *program, uint64_t key) {
    gpu_object *build = dio_table_remove(&program->builds, key);
    void *native = build ? device->backend->take_built(device->driver, build->native) : NULL;
    dio_release(build);
    return native;
}

dio_status dio_create_pipeline(gpu_invocation *invocation, gpu_pipeline_desc *desc, uint64_t key, bool may_postpone,
                               gpu_object **out) {
    const gpu_wiring *wiring = &invocation->wiring;
    gpu_device *device = wiring->device;
    desc->label = invocation->label;
    desc->group_count = wiring->group_count;
    for (uint32_t i = 0; i < wiring->group_count; i++) desc->group_layouts[i] = wiring->groups[i].layout->native;
    *out = NULL;
    bool is_postponed = false;
    if (may_postpone) DIO_TRY(try_postponing(device, wiring->program, desc, key, &is_postponed));
    if (is_postponed) return DIO_OK;
    void *native = take_built(device, wiring->program, key);
    if (!native) DIO_TRY(device->backend->create_pipeline(device->driver, desc, &native));
    device->counters.pipelines_created++;
    gpu_object_kind kind = desc->compute.module ? GPU_COMPUTE_PIPELINE : GPU_RENDER_PIPELINE;
    DIO_TRY(dio_object_create(device, kind, native, NULL, 0, out));
    return dio_cache_object(&wiring->program->pipelines, key, *out);
}

// ---- The frame ----

dio_status dio_rehearsal_begin(dio_gpu gpu, dio_frame *out) {
    gpu_device *device = NULL;
    DIO_TRY(dio_device_use(gpu, &device));
    if (device->rehearsal.is_open) return dio_fail(DIO_STATE, "gpu", "a rehearsal is already open");
    DIO_TRY(dio_frame_begin(gpu, out));
    dio_frame_find(*out)->recorder.is_rehearsal = true;
    device->rehearsal = (gpu_rehearsal){.is_open = true};
    return DIO_OK;
}

dio_status dio_rehearsal_end(dio_frame rehearsal, bool *out_ready) {
    gpu_frame *frame = NULL;
    dio_status status = dio_frame_get(rehearsal, &frame);
    if (!frame) return status;
    if (!frame->recorder.is_rehearsal) return dio_fail(DIO_STATE, "rehearsal", "the frame is not a rehearsal");
    bool is_ready = !frame->recorder.device->rehearsal.is_unready;
    dio_frame_cancel(rehearsal);
    DIO_TRY(status);
    DIO_REQUIRE(out_ready);
    *out_ready = is_ready;
    return DIO_OK;
}

bool dio_frame_is_rehearsal(dio_frame handle) {
    const gpu_frame *frame = dio_frame_find(handle);
    return frame && frame->recorder.is_rehearsal;
}

bool dio_frame_claim_slow_step(dio_frame handle) {
    return !dio_frame_is_rehearsal(handle) || take_slow_step(&dio_frame_find(handle)->recorder.device->rehearsal);
}
