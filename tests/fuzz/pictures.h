#pragma once

#include "fuzz/fuzzer.h"

#include <diorama/image.h>

// Decodes a file, unless it is of a format that is not listed.
bool try_picture(const uint8_t *bytes, size_t size, const dio_image_format *formats, size_t format_count);
