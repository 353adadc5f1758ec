// The renderer's one cache of shaders, draws and computes. Each is made when a pass first needs it.
#pragma once

#include "base/table.h"

#include <diorama/frame.h>
#include <diorama/surface.h>

// Its handles are null until whoever asked for the entry has made them. The cache destroys them.
typedef struct dio_program {
    dio_shader shader;
    dio_draw draw;
    dio_compute compute;
    dio_hook hook; // if it was compiled with one, the entry goes when that version of it does
    uint32_t hook_version;
    struct dio_hook_use *hooks; // the same for a kernel, which may have several; it owns the array
    size_t hook_count;

    // For a surface's draw: what has been set on it, so that a run of draws sets only what differs.
    dio_slot batch;
    uint64_t run_serial, bindings_hash, maps_hash;
} dio_program;

// A hook with the instance attributes that it was compiled for.
typedef struct dio_hook_use {
    dio_hook hook;
    uint32_t version;
    uint64_t schema;          // as in dio_surface_key
    dio_instances collection; // any that has that schema, or null
} dio_hook_use;

// Starts zeroed.
typedef struct dio_programs {
    dio_table by_key;
    uint64_t run_serial; // counts the runs of surfaces that have been encoded
    dio_frame frame;     // of the render in progress
    bool is_postponed;   // that frame is a rehearsal, and has refused to compile a shader
} dio_programs;

// The entry for a hash of all that the program depends on. NULL after raising an error.
dio_program *dio_find_program(dio_programs *programs, uint64_t key);

// Compiles a built-in module, such as "diorama/render/bloom", or a file. It is not cached. If a rehearsal has no time
// for it, this fails quietly and sets `is_postponed`.
dio_status dio_compile_shader(dio_programs *programs, dio_gpu gpu, const char *path, const dio_shader_module *modules,
                              size_t module_count, uint8_t scoped_groups, dio_shader *out);

// A built-in module that imports no generated one.
dio_status dio_builtin_shader(dio_programs *programs, dio_gpu gpu, const char *path, dio_shader *out);

// A fragment shader that covers the viewport.
typedef struct dio_effect_desc {
    const char *shader, *entry;
    dio_blend blend;
    dio_compare depth_compare; // any but NONE also writes depth
} dio_effect_desc;

dio_status dio_find_effect(dio_programs *programs, dio_gpu gpu, const dio_effect_desc *desc, dio_draw *out);
// The same for a shader with its own vertex stage, which makes one triangle.
dio_status dio_find_triangle(dio_programs *programs, dio_gpu gpu, const dio_effect_desc *desc, dio_draw *out);

// Draws the effect in the open pass. Values that its entry point does not use are ignored.
dio_status dio_draw_effect(dio_programs *programs, dio_frame frame, const dio_effect_desc *desc,
                           const dio_value *values, size_t value_count);

// A compute shader. The text of its modules is part of its key, so it should be short.
typedef struct dio_kernel_desc {
    const char *shader, *entry;
    const dio_shader_module *modules;
    size_t module_count;
} dio_kernel_desc;

dio_status dio_find_kernel(dio_programs *programs, dio_gpu gpu, const dio_kernel_desc *desc, dio_compute *out);
uint64_t dio_kernel_key(const dio_kernel_desc *desc);

// Dispatches x by y workgroups. Values that its entry point does not use are ignored.
dio_status dio_run_kernel(dio_programs *programs, dio_frame frame, const dio_kernel_desc *desc, uint32_t x, uint32_t y,
                          const dio_value *values, size_t value_count);

// These set those of the values that the entry points use.
dio_status dio_draw_set_used(dio_draw draw, const dio_value *values, size_t value_count);
dio_status dio_compute_set_used(dio_compute compute, const dio_value *values, size_t value_count);

// Frees the programs of hooks that have been destroyed or edited.
void dio_programs_collect(dio_programs *programs);
void dio_programs_free(dio_programs *programs);
