#include <diorama/bundle.h>

#include "base/options.h"
#include "gpu/frame.h"
#include "gpu/geometry.h"

// What one recorded call leans on, beside the objects that the recorder holds.
typedef struct dependency {
    dio_draw draw;
    uint64_t rebinds;
    dio_geometry geometry;
} dependency;

// Commands that fit one pass's budget, and so make one bundle of the back end's.
typedef struct piece {
    size_t start, size; // in the recorder's commands
    gpu_object *object;
} piece;

typedef struct gpu_bundle {
    gpu_child child;
    gpu_keyed_signature signature;
    gpu_recorder recorder;
    DIO_ARRAY(dependency) dependencies;
    bool writes_depth;
    uint64_t draws;
    DIO_ARRAY(piece) pieces;
    // From the first replay on, the first piece's object, which takes over the recorder's references.
    gpu_object *sealed;
    uint64_t checked_epoch, checked_rebinds; // the device's, when it was last found fresh
} gpu_bundle;

static void release_bundle(gpu_child *child) {
    gpu_bundle *bundle = (gpu_bundle *)child;
    for (size_t i = 0; i < bundle->pieces.count; i++) dio_release(bundle->pieces.items[i].object);
    dio_free(bundle->pieces.items);
    dio_recorder_free(&bundle->recorder);
    dio_free(bundle->dependencies.items);
}

static const gpu_kind bundle_child = {{"bundle"}, release_bundle};

static dio_status get_bundle(const gpu_device *device, dio_bundle handle, gpu_bundle **out) {
    if (!dio_child_find(&bundle_child, handle.id) && dio_handle_is_dead(handle.id)) {
        return dio_fail(DIO_BUNDLE_DISPOSED, "bundle", "the bundle was destroyed");
    }
    *out = dio_child_get(device, &bundle_child, handle.id, "bundle");
    return *out ? DIO_OK : dio_last_status();
}

// ---- Recording ----

// Begins a piece, which sets all of its own state, if there is none with room.
static dio_status find_piece(gpu_bundle *bundle, piece **out) {
    size_t count = bundle->pieces.count;
    if (!count || bundle->pieces.items[count - 1].size >= dio_pass_budget(&bundle->child.device->info.adapter)) {
        DIO_TRY(dio_array_push(&bundle->pieces, (piece){.start = bundle->recorder.commands.count}));
        bundle->recorder.bound = (gpu_bound_state){0};
    }
    *out = &bundle->pieces.items[bundle->pieces.count - 1];
    return DIO_OK;
}

dio_status dio_bundle_create(dio_target handle, dio_bundle *out) {
    DIO_REQUIRE(out);
    const gpu_target *target = dio_child_get(NULL, &dio_target_child, handle.id, "target");
    gpu_bundle *bundle = target ? dio_child_create(target->child.device, &bundle_child, sizeof *bundle) : NULL;
    if (!bundle) return dio_last_status();
    bundle->signature = dio_key_signature(target->framebuffer.signature);
    dio_recorder_begin(&bundle->recorder, target->child.device);
    bundle->recorder.is_bundle = true;
    piece *first = NULL;
    return dio_child_finish(&bundle->child, find_piece(bundle, &first), &out->id);
}

dio_status dio_bundle_draw_with(dio_bundle handle, dio_draw draw_handle, const dio_draw_call *given) {
    gpu_bundle *bundle = NULL;
    DIO_TRY(get_bundle(NULL, handle, &bundle));
    if (bundle->sealed) return dio_fail_with_fix(DIO_STATE, "bundle", "Record a new bundle.", "it has been replayed");
    dio_draw_call call = dio_call_of(DIO_ALL);
    DIO_TRY(dio_read_options(&call, given, "call"));
    gpu_draw *draw = dio_invocation_get(bundle->child.device, &dio_draw_child, draw_handle.id);
    if (!draw) return dio_last_status();
    if (draw->uses_blend_constant || draw->stencil_reference) {
        return dio_fail_with_fix(DIO_UNSUPPORTED, draw->invocation.label, "Encode this draw in the pass itself.",
                                 "a bundle cannot set a blend constant or a stencil reference");
    }
    DIO_TRY(dio_array_reserve(&bundle->dependencies, bundle->dependencies.count + 1));
    piece *last = NULL;
    DIO_TRY(find_piece(bundle, &last));
    DIO_TRY(dio_record_draw(&bundle->recorder, draw, &bundle->signature, &call));
    last->size = bundle->recorder.commands.count - last->start;
    draw->invocation.is_bundled = true;
    bundle->dependencies.items[bundle->dependencies.count++] =
        (dependency){draw_handle, draw->invocation.rebinds, call.geometry.id ? call.geometry : draw->geometry};
    bundle->writes_depth |= dio_writes_depth_or_stencil(draw, bundle->signature.formats.depth_format);
    return DIO_OK;
}

dio_status dio_bundle_draw(dio_bundle bundle, dio_draw draw, uint32_t instances) {
    dio_draw_call call = dio_call_of(instances);
    return dio_bundle_draw_with(bundle, draw, &call);
}

void dio_bundle_destroy(dio_bundle bundle) {
    dio_child_destroy(&bundle_child, bundle.id);
}

// ---- Staleness ----

// Gives a reason if the call could no longer be recorded as it was.
static dio_status probe(const dependency *call, const char **out_reason) {
    gpu_draw *draw = dio_invocation_get(NULL, &dio_draw_child, call->draw.id);
    gpu_geometry *geometry = NULL;
    dio_status status = call->geometry.id ? dio_geometry_use(NULL, call->geometry, &geometry) : DIO_OK;
    if (!status && draw) status = dio_wiring_ready(&draw->invocation.wiring);
    if (status) *out_reason = "a geometry or a resource of one of its draws was destroyed";
    if (!draw) *out_reason = "one of its draws was destroyed";
    if (draw && draw->invocation.rebinds != call->rebinds) *out_reason = "one of its draws was rebound or reloaded";
    return status;
}

// Raises no error.
static dio_status find_staleness(gpu_bundle *bundle, const char **out_reason) {
    const gpu_device *device = bundle->child.device;
    if (bundle->checked_epoch == device->epoch && bundle->checked_rebinds == device->rebinds) return DIO_OK;
    dio_saved_error before;
    dio_save_error(&before);
    dio_mute_errors();
    bool lost_bridge = false;
    for (size_t i = 0; i < bundle->dependencies.count; i++) {
        lost_bridge |= probe(&bundle->dependencies.items[i], out_reason) == DIO_INSTANCE_DESTROYED;
    }
    dio_unmute_errors();
    dio_restore_error(&before);
    bool is_outdated = bundle->sealed && dio_is_outdated(bundle->sealed);
    for (size_t i = 0; i < bundle->recorder.held.count; i++)
        is_outdated |= dio_is_outdated(bundle->recorder.held.items[i]);
    if (is_outdated && !*out_reason)
        *out_reason = "a buffer, bridge or target that it reads has been resized or destroyed";
    if (*out_reason) return lost_bridge ? DIO_INSTANCE_DESTROYED : DIO_R3_BUNDLE_STALE;
    bundle->checked_epoch = device->epoch;
    bundle->checked_rebinds = device->rebinds;
    return DIO_OK;
}

bool dio_bundle_is_stale(dio_bundle handle) {
    gpu_bundle *bundle = dio_child_find(&bundle_child, handle.id);
    const char *reason = NULL;
    return !bundle || find_staleness(bundle, &reason);
}

// ---- Replaying ----

static dio_status seal_piece(const gpu_bundle *bundle, piece *part) {
    gpu_device *device = bundle->child.device;
    const gpu_recorder *recorder = &bundle->recorder;
    gpu_signature signature = bundle->signature.formats;
    signature.depth_read_only = !bundle->writes_depth;
    gpu_command_list list = {.commands = part->size ? recorder->commands.items + part->start : NULL,
                             .size = part->size};
    void *native = NULL;
    DIO_TRY(device->backend->create_bundle(device->driver, &signature, &list, &native));
    size_t held = part == bundle->pieces.items ? recorder->held.count : 0;
    return dio_object_create(device, GPU_BUNDLE, native, recorder->held.items, held, &part->object);
}

static dio_status seal(gpu_bundle *bundle) {
    for (size_t i = 0; i < bundle->pieces.count; i++) {
        piece *part = &bundle->pieces.items[i];
        dio_release(part->object); // from an attempt that failed
        part->object = NULL;
        DIO_TRY(seal_piece(bundle, part));
    }
    bundle->sealed = bundle->pieces.items[0].object;
    bundle->draws = bundle->recorder.counts.draws;
    dio_recorder_free(&bundle->recorder);
    return DIO_OK;
}

static dio_status run_piece(gpu_frame *frame, const piece *part) {
    gpu_recorder *recorder = &frame->recorder;
    DIO_TRY(dio_within_pass(frame));
    dio_set_stencil_reference(frame, 0);
    DIO_EMIT(recorder, GPU_RUN_BUNDLE, object) = dio_hold(recorder, part->object);
    recorder->bundled_size += part->size;
    recorder->bound = (gpu_bound_state){0};
    return DIO_OK;
}

static dio_status check_pass(const gpu_bundle *bundle, gpu_signature pass) {
    if (pass.depth_read_only && bundle->writes_depth) {
        return dio_fail(DIO_TARGET_MISMATCH, "bundle", "it writes depth or stencil, which the pass only reads");
    }
    pass.depth_read_only = false;
    if (dio_key_signature(pass).key == bundle->signature.key) return DIO_OK;
    return dio_fail(DIO_TARGET_MISMATCH, "bundle", "it was recorded for other formats or samples than the pass has");
}

static dio_status replay(gpu_frame *frame, dio_bundle handle) {
    gpu_recorder *recorder = &frame->recorder;
    gpu_bundle *bundle = NULL;
    DIO_TRY(get_bundle(recorder->device, handle, &bundle));
    DIO_TRY(dio_within_pass(frame));
    const char *reason = NULL;
    dio_status staleness = find_staleness(bundle, &reason);
    if (staleness == DIO_INSTANCE_DESTROYED) return dio_fail_for_dead_bridge("bundle");
    if (staleness) return dio_fail(DIO_R3_BUNDLE_STALE, "bundle", "%s", reason);
    DIO_TRY(check_pass(bundle, frame->pass.signature.formats));
    if (!bundle->sealed) DIO_TRY(seal(bundle));
    for (size_t i = 0; i < bundle->pieces.count; i++) DIO_TRY(run_piece(frame, &bundle->pieces.items[i]));
    recorder->counts.draws += bundle->draws;
    return DIO_OK;
}

dio_status dio_frame_draw_bundle(dio_frame handle, dio_bundle bundle) {
    DIO_ENCODE(handle, replay(frame, bundle));
}
