// Small helpers that every layer uses.
#pragma once

#include <stddef.h>

#define DIO_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define DIO_MIN(a, b) ((a) < (b) ? (a) : (b))
#define DIO_MAX(a, b) ((a) > (b) ? (a) : (b))
#define DIO_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define DIO_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define DIO_PI 3.14159265358979323846

static inline size_t dio_round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

// GCC takes a function that only prefetches for one that does nothing, and drops the call unless it is inlined first.
#define DIO_PREFETCHER static inline __attribute__((always_inline)) void
