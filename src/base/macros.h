// Small helpers that every layer uses.
#pragma once

#include "base/compiler.h"

#include <stddef.h>

#define DIO_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define DIO_MIN(a, b) ((a) < (b) ? (a) : (b))
#define DIO_MAX(a, b) ((a) > (b) ? (a) : (b))
#define DIO_PI 3.14159265358979323846

static inline size_t dio_round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}
