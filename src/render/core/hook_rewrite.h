// A hook's WGSL is written for a surface's own vertex and fragment stages. This makes it fit a kernel that other hooks
// share.
#pragma once

#include "base/text.h"

// Each hook of a kernel has this many numbers of the hooks' group, of the 1000 that WebGPU allows.
enum { DIO_BINDINGS_PER_HOOK = 32, DIO_MOST_KERNEL_HOOKS = 31 };

// The name under which a module serves the kernel's hook number `place`. The first hook's keep their own.
void dio_write_hook_module_name(dio_text *out, const char *name, size_t length, uint32_t place);

// Copies a module line for line, with its imports so renamed, its bindings numbered from *next_binding on, and what
// only a fragment shader may do replaced.
void dio_rewrite_hook_module(dio_text *out, const char *source, uint32_t place, uint32_t *next_binding);
