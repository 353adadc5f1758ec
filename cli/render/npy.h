// NumPy's file for one array, in version 1.0 of its format.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// NumPy pads a header to the next multiple of 64 bytes. This one has more padding than that, which is its signature.
enum { NPY_HEADER_SIZE = 256 };

// `type` is NumPy's name for little-endian numbers, such as "<f4". With one channel, the array has two dimensions.
void write_npy_header(const char *type, uint32_t height, uint32_t width, size_t channels, uint8_t out[NPY_HEADER_SIZE]);

bool is_own_npy_header(const uint8_t header[NPY_HEADER_SIZE]);
