#include "gpu/frame.h"

#include "base/options.h"
#include "gpu/rehearsal.h"

#include <string.h>

typedef struct gpu_compute {
    gpu_invocation invocation;
    const char *entry_name;
    const dio_wgsl_entry *entry;
    uint64_t state_key;
} gpu_compute;

DIO_DEFINE_DEFAULTS(dio_compute_options, dio_compute, constant_count, .label = NULL);

static const gpu_kind compute_child = {{"compute"}, dio_invocation_release};

static dio_status adopt_program(gpu_invocation *invocation, gpu_program *program) {
    gpu_compute *compute = (gpu_compute *)invocation;
    const dio_wgsl_entry *entry = NULL;
    DIO_TRY(dio_find_entry(program, DIO_WGSL_COMPUTE, compute->entry_name, &entry));
    if (!entry) return dio_fail(DIO_SHADER_ENTRY, "shader", "it has no @compute function");
    DIO_TRY(dio_invocation_wire(invocation, program, &entry, 1));
    compute->entry = entry;
    compute->state_key = dio_invocation_hash(invocation, entry, NULL);
    return DIO_OK;
}

static dio_status find_pipeline(gpu_compute *compute, bool may_postpone, gpu_object **out) {
    const gpu_wiring *wiring = &compute->invocation.wiring;
    uint64_t key = dio_hash(compute->state_key, &wiring->layouts_key, sizeof wiring->layouts_key);
    *out = dio_table_get(&wiring->program->pipelines, key);
    if (*out) return DIO_OK;
    gpu_pipeline_desc desc = {.compute = dio_invocation_stage(&compute->invocation, compute->entry)};
    return dio_create_pipeline(&compute->invocation, &desc, key, may_postpone, out);
}

static dio_status build(gpu_compute *compute, const gpu_shader *shader, const dio_compute_options *options) {
    gpu_invocation *invocation = &compute->invocation;
    dio_copy_label(invocation->label, options->label, "the compute");
    DIO_TRY(dio_keep_string(&invocation->arena, options->entry, &compute->entry_name));
    DIO_TRY(dio_invocation_init(invocation, shader, options->constants, options->constant_count, adopt_program));
    DIO_TRY(dio_wiring_resolve(&invocation->wiring, false));
    gpu_object *pipeline = NULL;
    return find_pipeline(compute, invocation->child.device->rehearsal.is_open, &pipeline);
}

dio_status dio_compute_create(dio_shader handle, const dio_compute_options *given, dio_compute *out) {
    DIO_REQUIRE(out);
    const gpu_shader *shader = dio_child_get(NULL, &dio_shader_child, handle.id, "shader");
    if (!shader) return dio_last_status();
    if (!shader->child.device->info.has_compute) return dio_fail(DIO_UNSUPPORTED, "gpu", "the device has no compute");
    dio_compute_options options = dio_compute_defaults();
    DIO_TRY(dio_read_options(&options, given, "options"));
    gpu_compute *compute = dio_child_create(shader->child.device, &compute_child, sizeof *compute);
    if (!compute) return dio_last_status();
    return dio_child_finish(&compute->invocation.child, build(compute, shader, &options), &out->id);
}

void dio_compute_destroy(dio_compute compute) {
    dio_child_destroy(&compute_child, compute.id);
}

dio_status dio_compute_set(dio_compute compute, const dio_value *values, size_t count) {
    return dio_invocation_set(&compute_child, compute.id, values, count);
}

dio_status dio_compute_find(dio_compute compute, const char *name, dio_slot *out) {
    return dio_invocation_find(&compute_child, compute.id, name, out);
}

dio_status dio_compute_set_slot(dio_compute compute, dio_slot slot, dio_value value) {
    return dio_invocation_set_slot(&compute_child, compute.id, slot, value);
}

bool dio_compute_uses(dio_compute compute, const char *name) {
    return dio_invocation_uses(&compute_child, compute.id, name);
}

// ---- Dispatches. Neighbouring ones share a pass. ----

static dio_status bind(gpu_frame *frame, dio_compute handle) {
    gpu_recorder *recorder = &frame->recorder;
    gpu_compute *compute = dio_invocation_get(recorder->device, &compute_child, handle.id);
    if (!compute) return dio_last_status();
    DIO_TRY(dio_wiring_ready(&compute->invocation.wiring));
    gpu_object *pipeline = NULL;
    DIO_TRY(find_pipeline(compute, recorder->is_rehearsal, &pipeline));
    if (frame->open != GPU_COMPUTE_PASS || dio_pass_is_full(frame)) {
        DIO_TRY(dio_between_passes(frame));
        dio_emit_sized(recorder, GPU_BEGIN_COMPUTE, 0);
        dio_note_pass(frame, GPU_COMPUTE_PASS);
    }
    DIO_TRY(dio_recorder_prepare(recorder));
    DIO_TRY(dio_prepare_groups(recorder, &compute->invocation));
    if (pipeline) dio_emit_pipeline_and_groups(recorder, pipeline, &compute->invocation.wiring);
    recorder->counts.dispatches++;
    return DIO_OK;
}

static dio_status dispatch(gpu_frame *frame, dio_compute compute, const uint32_t counts[3]) {
    DIO_TRY(bind(frame, compute));
    uint32_t limit = frame->recorder.device->info.max_workgroups;
    if (counts[0] > limit || counts[1] > limit || counts[2] > limit) {
        return dio_fail(DIO_LIMIT, "dispatch", "%u by %u by %u workgroups are over the device's %u along an axis",
                        counts[0], counts[1], counts[2], limit);
    }
    memcpy(DIO_EMIT(&frame->recorder, GPU_DISPATCH, numbers), counts, 3 * sizeof *counts);
    return DIO_OK;
}

dio_status dio_frame_dispatch(dio_frame handle, dio_compute compute, uint32_t x, uint32_t y, uint32_t z) {
    uint32_t counts[] = {x, y, z};
    DIO_ENCODE(handle, dispatch(frame, compute, counts));
}

static dio_status dispatch_indirect(gpu_frame *frame, dio_compute compute, dio_buffer counts, size_t offset) {
    DIO_TRY(bind(frame, compute));
    gpu_object *storage = NULL;
    DIO_TRY(dio_find_indirect(frame->recorder.device, counts, offset, 12, &storage));
    DIO_EMIT(&frame->recorder, GPU_DISPATCH_INDIRECT, buffer) =
        (gpu_buffer_binding){dio_hold(&frame->recorder, storage), offset, 0};
    return DIO_OK;
}

dio_status dio_frame_dispatch_indirect(dio_frame handle, dio_compute compute, dio_buffer counts, size_t offset) {
    DIO_ENCODE(handle, dispatch_indirect(frame, compute, counts, offset));
}

dio_status dio_compute_dispatch(dio_compute handle, uint32_t x, uint32_t y, uint32_t z) {
    const gpu_child *compute = dio_child_get(NULL, &compute_child, handle.id, "compute");
    if (!compute) return dio_last_status();
    dio_frame frame = {0};
    DIO_TRY(dio_frame_begin(compute->device->handle, &frame));
    dio_frame_dispatch(frame, handle, x, y, z);
    return dio_frame_submit(frame);
}
