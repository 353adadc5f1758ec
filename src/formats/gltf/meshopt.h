// meshoptimizer's decoder for one buffer view.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES };
enum { FILTER_NONE, FILTER_OCTAHEDRAL, FILTER_QUATERNION, FILTER_EXPONENTIAL, FILTER_COLOR };

// Writes `count` elements of `stride` bytes. False if the stream is damaged.
bool dio_meshopt_decode(const unsigned char *bytes, size_t size, unsigned mode, unsigned filter, size_t count,
                        size_t stride, void *out);
