#include "gpu/recorder.h"

#include "gpu/buffer.h"
#include "gpu/groups.h"

#include <string.h>

enum { FIRST_UNIFORM_BYTES = 64 << 10 };

void dio_recorder_begin(gpu_recorder *recorder, gpu_device *device) {
    recorder->device = device;
    recorder->serial = ++device->recordings;
    recorder->bundled_size = 0;
    recorder->bound = (gpu_bound_state){0};
    recorder->counts = (dio_gpu_counters){0};
}

void dio_recorder_clear(gpu_recorder *recorder) {
    for (size_t i = 0; i < recorder->held.count; i++) dio_release(recorder->held.items[i]);
    recorder->commands.count = recorder->data.count = recorder->uniforms.count = 0;
    recorder->held.count = recorder->uniform_buffers.count = 0;
}

void dio_recorder_free(gpu_recorder *recorder) {
    dio_recorder_clear(recorder);
    dio_free(recorder->commands.items);
    dio_free(recorder->data.items);
    dio_free(recorder->uniforms.items);
    dio_free(recorder->held.items);
    dio_free(recorder->uniform_buffers.items);
    *recorder = (gpu_recorder){0};
}

char *dio_append_data(gpu_recorder *recorder, size_t size, size_t alignment, uint64_t *out_offset) {
    size_t offset = dio_round_up(recorder->data.count, alignment), end = offset + dio_round_up(size, 4);
    if (end > recorder->device->info.max_buffer_size) {
        dio_raise(DIO_LIMIT, "size", "Use queue-ordered writes, or several frames.",
                  "a frame's writes come to %zu bytes, more than a buffer can hold", end);
        return NULL;
    }
    if (dio_array_reserve(&recorder->data, end)) return NULL;
    recorder->data.count = end;
    *out_offset = offset;
    return recorder->data.items + offset;
}

// ---- Values and bind groups ----

static dio_status grow_uniform_buffer(gpu_device *device, size_t needed) {
    size_t size = DIO_MAX(2 * needed, FIRST_UNIFORM_BYTES), limit = DIO_MIN(device->info.max_buffer_size, 1U << 31);
    if (needed > limit) return dio_fail(DIO_LIMIT, "frame", "its values come to more than %zu bytes", limit);
    gpu_object *grown = NULL;
    DIO_TRY(dio_create_storage(device, DIO_BUFFER_UNIFORM, DIO_MIN(size, limit), &grown));
    dio_retire(device->uniforms);
    device->uniforms = grown;
    return DIO_OK;
}

// Every frame's values go to the same buffer, just ahead of that frame's commands, so one bind group serves them all.
// A frame that outgrows the buffer goes on in a larger one at the same offsets, and fills both.
static dio_status make_room_for_values(gpu_recorder *recorder, size_t size) {
    gpu_device *device = recorder->device;
    size_t needed = recorder->uniforms.count + size, known = recorder->uniform_buffers.count;
    if (!device->uniforms || needed > device->uniforms->size) DIO_TRY(grow_uniform_buffer(device, needed));
    if (known == 0 || recorder->uniform_buffers.items[known - 1] != device->uniforms) {
        DIO_TRY(dio_array_push(&recorder->uniform_buffers, device->uniforms));
        dio_hold(recorder, device->uniforms);
    }
    return dio_array_reserve(&recorder->uniforms, needed);
}

static void capture_values(gpu_recorder *recorder, const gpu_wiring *wiring) {
    size_t alignment_mask = recorder->device->info.uniform_alignment - 1;
    for (uint32_t i = 0; i < wiring->used_count; i++) {
        gpu_binding *binding = wiring->used[i];
        if (binding->resource || binding->captured_by == recorder->serial) continue;
        size_t size = dio_uniform_size(binding);
        binding->captured_by = recorder->serial;
        binding->captured_at = (uint32_t)recorder->uniforms.count;
        memcpy(recorder->uniforms.items + binding->captured_at, binding->bytes, size);
        recorder->uniforms.count += (size + alignment_mask) & ~alignment_mask;
        recorder->counts.uniform_bytes += size;
    }
}

dio_status dio_prepare_groups(gpu_recorder *recorder, gpu_invocation *invocation) {
    gpu_wiring *wiring = &invocation->wiring;
    gpu_object *uniforms = NULL;
    if (recorder->is_bundle) {
        DIO_TRY(dio_invocation_make_lasting(invocation));
        uniforms = invocation->lasting;
    } else if (wiring->used_size) {
        DIO_TRY(make_room_for_values(recorder, wiring->used_size));
        capture_values(recorder, wiring);
        uniforms = recorder->device->uniforms;
    }
    for (uint32_t i = 0; i < wiring->group_count; i++) {
        gpu_group *group = &wiring->groups[i];
        if (group->object && group->uniforms_serial == (uniforms ? uniforms->serial : 0)) continue;
        DIO_TRY(dio_find_group(recorder->device, group, uniforms));
    }
    return DIO_OK;
}

static uint32_t offset_of(const gpu_recorder *recorder, const gpu_wiring *wiring, const gpu_binding *binding) {
    if (binding->resource) return 0;
    return recorder->is_bundle ? (uint32_t)(binding->bytes - wiring->bytes) : binding->captured_at;
}

void dio_emit_pipeline_and_groups(gpu_recorder *recorder, gpu_object *pipeline, const gpu_wiring *wiring) {
    if (recorder->bound.pipeline != pipeline) {
        recorder->bound.pipeline = pipeline;
        DIO_EMIT(recorder, GPU_SET_PIPELINE, object) = dio_hold(recorder, pipeline);
    }
    for (uint32_t index = 0; index < wiring->group_count; index++) {
        const gpu_group *group = &wiring->groups[index];
        gpu_group_binding wanted = {.group = dio_hold(recorder, group->object), .index = index};
        for (uint32_t i = 0; i < group->count; i++) {
            const gpu_binding *binding = group->bindings[i];
            if (binding->desc.kind == DIO_WGSL_UNIFORM) {
                wanted.offsets[wanted.offset_count++] = offset_of(recorder, wiring, binding);
            } else if (binding->desc.kind == DIO_WGSL_STORAGE_TEXTURE) {
                dio_touch(binding->found.texture);
            }
        }
        if (memcmp(&wanted, &recorder->bound.groups[index], sizeof wanted) == 0) continue;
        DIO_EMIT(recorder, GPU_SET_GROUP, group) = recorder->bound.groups[index] = wanted;
    }
}

dio_status dio_find_indirect(const gpu_device *device, dio_buffer handle, size_t offset, size_t size,
                             gpu_object **out) {
    const gpu_buffer *buffer = dio_buffer_get(device, handle, DIO_BUFFER_INDIRECT, DIO_INDIRECT_INVALID, "indirect");
    if (!buffer) return dio_last_status();
    if (offset % 4 || offset > buffer->size || size > buffer->size - offset) {
        return dio_fail(DIO_INDIRECT_INVALID, "indirect", "%zu bytes at %zu are not at a multiple of 4 within %zu",
                        size, offset, buffer->size);
    }
    *out = buffer->storage;
    return DIO_OK;
}
