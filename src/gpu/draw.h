// Draws and effects, and their pipelines.
#pragma once

#include "gpu/invocation.h"
#include "gpu/vertex_layout.h"

typedef struct gpu_draw {
    gpu_invocation invocation;
    dio_geometry geometry;
    const gpu_vertex_layout *layout;
    gpu_primitive primitive; // the geometry's
    bool is_effect, no_fragment;
    const char *vertex_name, *fragment_name;
    gpu_fixed_state state;
    bool uses_blend_constant;
    dio_rgba blend_constant;
    uint32_t stencil_reference, vertices, instances;

    // For the present program:
    const dio_wgsl_entry *vertex, *fragment; // NULL for an effect's vertex stage, or no fragment stage
    gpu_vertex_inputs inputs;
    uint64_t state_key;
    gpu_object *last_pipeline;
    uint64_t last_keys[3];
} gpu_draw;

// A signature with its hash.
typedef struct gpu_keyed_signature {
    gpu_signature formats;
    uint64_t key;
} gpu_keyed_signature;

static inline gpu_keyed_signature dio_key_signature(gpu_signature signature) {
    return (gpu_keyed_signature){signature, dio_hash(0, &signature, sizeof signature)};
}

extern const gpu_kind dio_draw_child;

// Checks the options' fixed state, and puts it in the draw in the back end's terms.
dio_status dio_read_fixed_state(gpu_draw *draw, const dio_draw_options *options);

// The wiring has been resolved. The program keeps the reference. See dio_create_pipeline for `may_postpone`.
dio_status dio_find_pipeline(gpu_draw *draw, const gpu_keyed_signature *signature, gpu_primitive primitive,
                             bool may_postpone, gpu_object **out);

bool dio_writes_depth_or_stencil(const gpu_draw *draw, dio_format depth_format);
