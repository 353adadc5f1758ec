// Linking and reflecting shaders is nineteen in twenty of a new renderer's allocations, and tests/wgsl fails each of
// those. Through the linker's --wrap, each is done once here, and then stands as a single allocation that can fail.
#pragma once

#include <stddef.h>

// Of the library's memory.
size_t blocks_in_shader_cache(void);
void empty_shader_cache(void);
