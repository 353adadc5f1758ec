// How the command knows its own files: each picture names Diorama as its software, in a place that readers skip.
#pragma once

#include <diorama/image.h>

// Writes an encoded picture of `format` with the signature added, whole or not at all.
bool write_signed(const char *path, dio_image_format format, const void *bytes, size_t size);

// Whether the file has the signature. False if it cannot be read.
bool is_signed(const char *path);
