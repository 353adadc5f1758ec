// A list of commands being written, for a frame or a bundle. It holds a reference to every object that they name.
#pragma once

#include "gpu/draw.h"

// What the commands so far leave set, so that it is not set again.
typedef struct gpu_bound_state {
    const gpu_object *pipeline;
    gpu_group_binding groups[GPU_MAX_GROUPS];
    gpu_buffer_binding streams[GPU_MAX_STREAMS], indices;
} gpu_bound_state;

typedef struct gpu_recorder {
    gpu_device *device;
    uint64_t serial;
    bool is_bundle, is_rehearsal;
    DIO_ARRAY(char) commands;
    DIO_ARRAY(char) data;
    DIO_ARRAY(char) uniforms;
    DIO_ARRAY(gpu_object *) held;
    DIO_ARRAY(gpu_object *) uniform_buffers; // which need `uniforms`: more than one only while the device's grows
    size_t bundled_size;                     // of the commands in the bundles that it runs
    gpu_bound_state bound;
    dio_gpu_counters counts;
} gpu_recorder;

// The recorder is zeroed or has been cleared.
void dio_recorder_begin(gpu_recorder *recorder, gpu_device *device);
// Drops the commands and references, and keeps the memory.
void dio_recorder_clear(gpu_recorder *recorder);
void dio_recorder_free(gpu_recorder *recorder);

static inline gpu_command_list dio_recorded(const gpu_recorder *recorder) {
    return (gpu_command_list){.commands = recorder->commands.items,
                              .data = recorder->data.items,
                              .size = recorder->commands.count,
                              .data_size = recorder->data.count,
                              .bundled_size = recorder->bundled_size};
}

// Makes room for all that one draw or pass emits and holds, so that nothing below can fail halfway through one.
static inline dio_status dio_recorder_prepare(gpu_recorder *recorder) {
    DIO_TRY(dio_array_reserve(&recorder->commands, recorder->commands.count + 4 * sizeof(gpu_command)));
    return dio_array_reserve(&recorder->held, recorder->held.count + 32);
}

static inline gpu_command *dio_emit_sized(gpu_recorder *recorder, gpu_command_kind kind, size_t payload_size) {
    gpu_command *command = (gpu_command *)(recorder->commands.items + recorder->commands.count);
    command->kind = kind;
    command->size = (uint32_t)dio_round_up(offsetof(gpu_command, pass) + payload_size, _Alignof(gpu_command));
    recorder->commands.count += command->size;
    return command;
}

// Appends a command, and stands for the member of its union: `DIO_EMIT(recorder, GPU_DRAW, counts) = counts;`.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name
#define DIO_EMIT(recorder, kind, member) (dio_emit_sized(recorder, kind, sizeof((gpu_command *)0)->member)->member)

// Keeps the object until the recorder is cleared, and returns the back end's.
static inline void *dio_hold(gpu_recorder *recorder, gpu_object *object) {
    if (object->last_holder != recorder->serial) {
        object->last_holder = recorder->serial;
        object->references++;
        recorder->held.items[recorder->held.count++] = object;
    }
    return object->native;
}

// Room at the end of the list's data; NULL after raising an error.
char *dio_append_data(gpu_recorder *recorder, size_t size, size_t alignment, uint64_t *out_offset);

// Finds the bind groups of a wiring that is ready, and captures its values. It emits nothing.
dio_status dio_prepare_groups(gpu_recorder *recorder, gpu_invocation *invocation);
// Then this sets whichever of the pipeline and the groups have changed.
void dio_emit_pipeline_and_groups(gpu_recorder *recorder, gpu_object *pipeline, const gpu_wiring *wiring);

// Records a whole draw, or nothing.
dio_status dio_record_draw(gpu_recorder *recorder, gpu_draw *draw, const gpu_keyed_signature *signature,
                           const dio_draw_call *call);

// The call that stands for a count of instances alone.
static inline dio_draw_call dio_call_of(uint32_t instances) {
    return (dio_draw_call){
        .struct_size = sizeof(dio_draw_call), .instances = instances, .vertex_count = DIO_ALL, .index_count = DIO_ALL};
}

// The storage of a buffer that has `size` bytes of counts at `offset`.
dio_status dio_find_indirect(const gpu_device *device, dio_buffer handle, size_t offset, size_t size, gpu_object **out);
