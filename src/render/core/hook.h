// A hook: the application's WGSL, and the values that have been set on it.
#pragma once

#include "base/arena.h"
#include "base/memory.h"

#include <diorama/hook.h>

// The hook's bindings are in this group, whose names are scoped so that they cannot meet the renderer's.
enum { DIO_HOOK_GROUP = 3 };

// What a surface's shader reads of the opaque surfaces (shaders/render/behind.wgsl).
typedef enum dio_reads { DIO_READS_DEPTH = 1, DIO_READS_COLOR = 2 } dio_reads;

// One version of the WGSL.
typedef struct dio_hook_code {
    dio_shader_module *modules; // its own, and then the files that it imports
    size_t module_count;
    uint32_t version;
    uint8_t reads; // dio_reads flags
    bool may_discard, reads_time;
    bool fits_gbuffer; // it cannot set any of a material that a G-buffer lacks
    dio_arena arena;
} dio_hook_code;

typedef struct dio_hook_value {
    dio_value value;  // its name has the group in front. That and its data are one block, which starts with the data.
    uint32_t version; // of the code that it was first set for
    _Atomic bool is_refused; // by a render, so the next dio_hook_set drops it. Renderers on any thread write this.
} dio_hook_value;

typedef struct dio_hook_source {
    dio_hook_code code;
    char *vertex_function, *material_function; // either may be NULL
    DIO_ARRAY(dio_hook_value) values;          // in the order in which they were last set
    bool is_file;
    uint64_t files_hash; // of what was last read, whether or not it compiled
} dio_hook_source;

// NULL if the handle is not live. Raises no error.
const dio_hook_source *dio_hook_source_of(dio_hook hook);

// NULL after raising an error.
dio_hook_source *dio_hook_to_change(dio_hook hook);

// Copies the modules. Release `out->arena`, also after a failure.
dio_status dio_copy_hook_code(const dio_shader_module *modules, size_t module_count, dio_hook_code *out);

dio_status dio_create_hook(const dio_shader_module *modules, size_t module_count, const char *vertex_function,
                           const char *material_function, dio_hook *out);

// Sets the hook's values on a draw of one of its variants.
dio_status dio_set_hook_values(const dio_hook_source *hook, dio_draw draw);

// The same on a kernel in which the hook's bindings have the numbers from `first` to `last`.
dio_status dio_set_kernel_hook_values(const dio_hook_source *hook, dio_compute kernel, uint32_t first, uint32_t last);

// Of its code and its values. `contents` stands for what its textures and buffers hold, if it has any.
uint64_t dio_hash_hook(uint64_t seed, const dio_hook_source *hook, uint64_t contents);

// The length of the ASCII identifier that `text` starts with.
size_t dio_identifier_length(const char *text);
