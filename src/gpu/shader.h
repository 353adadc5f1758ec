// A shader, and the programs that it has been over its reloads.
#pragma once

#include "gpu/object.h"

// One compiled text. Draws hold references, so it outlives a reload and its shader.
typedef struct gpu_program {
    size_t references;
    gpu_object *module;
    dio_wgsl_reflection reflection;
    dio_table pipelines; // by everything that goes into one
    dio_table builds;    // by the same keys: those that a rehearsal has started
} gpu_program;

typedef struct gpu_shader {
    gpu_child child;
    gpu_program *program;
    dio_wgsl_input input; // kept for reloads; its strings are in the arena, but for `text`
    char *text;
    dio_arena arena;
    uint8_t scoped_groups;
    uint64_t sources_hash; // of what was last read, whether or not it compiled
} gpu_shader;

extern const gpu_kind dio_shader_child;

void dio_program_release(gpu_program *program);

// The entry point called `name`; without one the usual name of the stage, or else its first, or else NULL.
dio_status dio_find_entry(const gpu_program *program, dio_wgsl_stage stage, const char *name,
                          const dio_wgsl_entry **out);

// The module with the vertex stage of effects, and a fragment stage that does nothing. The device keeps it.
dio_status dio_fullscreen_module(gpu_device *device, gpu_object **out);

// Fills the shader's `input` with copies in its arena.
dio_status dio_keep_shader_input(gpu_shader *shader, const char *path, const dio_shader_options *options);

// Copies a string into the arena. NULL stays NULL.
dio_status dio_keep_string(dio_arena *arena, const char *text, const char **out);
