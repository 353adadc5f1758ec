// How the command knows its own files: each has a signature, in a place that readers skip.
#pragma once

#include "options/formats.h"

// A file in memory. Its owner frees `bytes`.
typedef struct encoded_file {
    uint8_t *bytes;
    size_t size;
} encoded_file;

// A copy with the signature added. A sidecar and a .npy have theirs from the start.
encoded_file signed_copy(file_format format, const void *bytes, size_t size);

// Whether the file has the signature. False if it cannot be read.
bool is_signed(const char *path);
