#pragma once

#include <stddef.h>

// Fills `draft`, a new file in the folder of `path`, and renames it to `path`. Returns 0 or an errno value.
int dio_write_through_draft(const char *draft, const char *path, const void *bytes, size_t size);
