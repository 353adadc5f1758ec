// The compiler's builtins and attributes, under our own names. GCC and Clang (clang-cl included) have all of them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// ---- Attributes ----

#if defined(__MINGW32__) && !defined(__clang__) // whose plain `printf` is that of Windows 95
#define DIO_PRINTF(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define DIO_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif
#define DIO_COLD __attribute__((cold))
#define DIO_ALWAYS_INLINE static inline __attribute__((always_inline))
#define DIO_NEVER_INLINE __attribute__((noinline))
// On a declaration: the symbol's address is NULL if nothing defines it.
#define DIO_WEAK __attribute__((weak))
// On a typedef of a scalar: a SIMD vector of that many bytes.
#define DIO_VECTOR(bytes) __attribute__((vector_size(bytes)))

// Round a struct that is hashed or compared by its bytes. Padding would hold whatever was there before, so it is an
// error.
#define DIO_BEGIN_HASHED _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wpadded\"")
#define DIO_END_HASHED _Pragma("GCC diagnostic pop")

// ---- Hints ----

#define DIO_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
// Before a loop of a few known rounds, which GCC would not unroll by itself.
#define DIO_UNROLL _Pragma("GCC unroll 4")
// DIO_PREFETCH(address) for a read, or DIO_PREFETCH(address, 1) for a write.
#define DIO_PREFETCH(...) __builtin_prefetch(__VA_ARGS__)
// GCC takes a function that only prefetches for one that does nothing, and drops the call unless it is inlined first.
#define DIO_PREFETCHER DIO_ALWAYS_INLINE void

// ---- Bits and overflow ----

// The index of the lowest bit that is set. `bits` must not be 0.
static inline uint32_t dio_lowest_bit(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}

// The index of the highest bit that is set, which is floor(log2(bits)). `bits` must not be 0.
static inline uint32_t dio_highest_bit(uint64_t bits) {
    return 63 - (uint32_t)__builtin_clzll(bits);
}

static inline uint32_t dio_count_bits(uint64_t bits) {
    return (uint32_t)__builtin_popcountll(bits);
}

// Writes a * b, and returns true if that did not fit.
static inline bool dio_multiply_overflows(size_t a, size_t b, size_t *out) {
    return __builtin_mul_overflow(a, b, out);
}
