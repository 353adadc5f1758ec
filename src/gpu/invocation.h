// What a draw and a compute have in common: a shader that may be reloaded, its constants, and values set by name.
#pragma once

#include "gpu/wiring.h"
#include "wgsl/pack.h"

typedef struct gpu_named_slot {
    const char *name;
    dio_wgsl_slot slot;
    bool is_resolved; // for the present program
} gpu_named_slot;

typedef struct gpu_invocation gpu_invocation;

// Makes a program the invocation's own, by way of dio_invocation_wire, or fails and changes nothing.
typedef dio_status (*gpu_adopt_fn)(gpu_invocation *invocation, gpu_program *program);

struct gpu_invocation {
    gpu_child child;
    char label[GPU_LABEL_SIZE];
    dio_shader shader;
    gpu_adopt_fn adopt;
    uint64_t shader_epoch;   // the device's when the shader was last looked at
    uint64_t refused_module; // the serial of one that did not suit

    gpu_wiring wiring;
    DIO_ARRAY(gpu_named_slot) slots;
    dio_constant *constants;       // by the author's names
    dio_constant *keyed_constants; // by the compiler's
    size_t constant_count;
    dio_arena arena;

    gpu_object *lasting; // a copy of the used uniforms for bundles, once there has been one
    uint64_t rebinds;    // how often its resources or its program have changed
    bool is_bundled;
};

// Copies the constants and adopts the shader's program.
dio_status dio_invocation_init(gpu_invocation *invocation, const gpu_shader *shader, const dio_constant *constants,
                               size_t constant_count, gpu_adopt_fn adopt);
void dio_invocation_release(gpu_child *child);

dio_status dio_invocation_wire(gpu_invocation *invocation, gpu_program *program, const dio_wgsl_entry *const *entries,
                               size_t entry_count);

dio_status dio_follow_reload(gpu_invocation *invocation);

// Changes over to the shader's present program, if it has been reloaded.
static inline dio_status dio_invocation_refresh(gpu_invocation *invocation) {
    return invocation->shader_epoch == invocation->child.device->epoch ? DIO_OK : dio_follow_reload(invocation);
}

// The live draw or compute, refreshed; NULL after raising an error. `device` may be NULL.
static inline void *dio_invocation_get(const gpu_device *device, const gpu_kind *kind, uint64_t id) {
    gpu_invocation *invocation = dio_child_get(device, kind, id, kind->handle.name);
    return invocation && dio_invocation_refresh(invocation) == DIO_OK ? invocation : NULL;
}

// Makes sure of `lasting`, which every later set then keeps up to date.
dio_status dio_invocation_make_lasting(gpu_invocation *invocation);

// The stage of one of its entry points.
gpu_stage_desc dio_invocation_stage(const gpu_invocation *invocation, const dio_wgsl_entry *entry);
// A hash of the entry points and constants.
uint64_t dio_invocation_hash(const gpu_invocation *invocation, const dio_wgsl_entry *first,
                             const dio_wgsl_entry *second);

// The public functions of draws and computes.
dio_status dio_invocation_set(const gpu_kind *kind, uint64_t id, const dio_value *values, size_t count);
dio_status dio_invocation_find(const gpu_kind *kind, uint64_t id, const char *name, dio_slot *out);
dio_status dio_invocation_set_slot(const gpu_kind *kind, uint64_t id, dio_slot slot, dio_value value);
bool dio_invocation_uses(const gpu_kind *kind, uint64_t id, const char *name);

void dio_note_rebind(gpu_invocation *invocation);
