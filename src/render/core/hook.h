#pragma once

#include <diorama/hook.h>

typedef struct dio_hook_source {
    const char *source;
    const char *vertex_function, *material_function; // either may be NULL
} dio_hook_source;

// NULL if the handle is not live. Raises no error.
const dio_hook_source *dio_hook_source_of(dio_hook hook);

// The length of the ASCII identifier that `text` starts with.
size_t dio_identifier_length(const char *text);
