// A vector of LANES floats (4 or 8), in the compiler's own vector types, so that one kernel serves every processor.
// It is made of quads, groups of four floats, and shuffles stay inside a quad, as AVX2's cheap ones do.
// The including file defines LANES, and TARGET as the attributes that its functions need.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline)) TARGET
#define UNROLLED _Pragma("GCC unroll 8")

enum { QUADS = LANES / 4 };

typedef float quad __attribute__((vector_size(16)));
typedef float wide __attribute__((vector_size(LANES * 4)));
typedef int32_t wide_mask __attribute__((vector_size(LANES * 4))); // a comparison gives -1 where it holds
typedef int8_t wide_bytes __attribute__((vector_size(LANES * 4)));

// EACH_QUAD repeats four values, and IN_QUADS four lane numbers, where 4 to 7 mean the second operand's.
#if LANES == 8
#include <immintrin.h>
#define EACH_QUAD(a, b, c, d) a, b, c, d, a, b, c, d
#define LOW(lane) ((lane) < 4 ? (lane) : (lane) + 4)
#define IN_QUADS(a, b, c, d) LOW(a), LOW(b), LOW(c), LOW(d), LOW(a) + 4, LOW(b) + 4, LOW(c) + 4, LOW(d) + 4
#else
#define EACH_QUAD(a, b, c, d) a, b, c, d
#define IN_QUADS(a, b, c, d) a, b, c, d
#endif

#ifdef __clang__
#define SHUFFLE(first, second, a, b, c, d) __builtin_shufflevector(first, second, IN_QUADS(a, b, c, d))
#else
#define SHUFFLE(first, second, a, b, c, d) __builtin_shuffle(first, second, (wide_mask){IN_QUADS(a, b, c, d)})
#endif
#define SPLAT(v, lane) SHUFFLE(v, v, lane, lane, lane, lane)

// Loads and stores need only a float's alignment.
INLINE wide load(const void *floats) {
    wide v;
    memcpy(&v, floats, sizeof v);
    return v;
}

INLINE void store(void *floats, wide v) {
    memcpy(floats, &v, sizeof v);
}

#if LANES == 8

// One quad from `floats`, and each further one `step` bytes on.
INLINE wide load_quads(const void *floats, size_t step) {
    return _mm256_loadu2_m128((const float *)((const char *)floats + step), floats);
}

INLINE wide repeat_quad(const float *floats) {
    return _mm256_broadcast_ps((const __m128 *)floats);
}

INLINE quad quad_of(wide v, size_t index) {
    return index ? _mm256_extractf128_ps(v, 1) : _mm256_castps256_ps128(v);
}

// These give `b` where either is NaN.
INLINE wide least(wide a, wide b) {
    return _mm256_min_ps(a, b);
}

INLINE wide most(wide a, wide b) {
    return _mm256_max_ps(a, b);
}

// A bit for each byte that is not zero.
INLINE uint32_t nonzero_bytes(const uint8_t *bytes) {
    return ~(uint32_t)_mm256_movemask_epi8((__m256i)((wide_bytes)load(bytes) == 0));
}

#else

INLINE wide load_quads(const void *floats, size_t step) {
    (void)step;
    return load(floats);
}

INLINE wide repeat_quad(const float *floats) {
    return load(floats);
}

INLINE quad quad_of(wide v, size_t index) {
    (void)index;
    return v;
}

INLINE wide least(wide a, wide b) {
    return (wide)(((wide_mask)a & (a < b)) | ((wide_mask)b & ~(a < b)));
}

INLINE wide most(wide a, wide b) {
    return (wide)(((wide_mask)a & (a > b)) | ((wide_mask)b & ~(a > b)));
}

// Each byte keeps its own bit, and the multiplication sums eight of them into the top byte.
INLINE uint32_t nonzero_bytes(const uint8_t *bytes) {
    const wide_bytes weights = {1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128};
    wide_bytes bits = ((wide_bytes)load(bytes) != 0) & weights;
    uint64_t halves[2];
    memcpy(halves, &bits, sizeof halves);
    return (uint32_t)(halves[0] * 0x0101010101010101U >> 56 | halves[1] * 0x0101010101010101U >> 56 << 8);
}

#endif

INLINE void store_quad(float *floats, wide v, size_t index) {
    quad part = quad_of(v, index);
    memcpy(floats, &part, sizeof part);
}

INLINE wide magnitude(wide v) {
    return (wide)((wide_mask)v & INT32_MAX);
}

INLINE bool all_hold(wide_mask mask) {
    int32_t all = -1;
    for (size_t i = 0; i < LANES; i++) all &= mask[i];
    return all != 0;
}

typedef struct wide4 {
    wide v[4];
} wide4;

// Transposes each 4x4 block.
INLINE wide4 transpose(wide a, wide b, wide c, wide d) {
    wide ab_low = SHUFFLE(a, b, 0, 4, 1, 5), ab_high = SHUFFLE(a, b, 2, 6, 3, 7);
    wide cd_low = SHUFFLE(c, d, 0, 4, 1, 5), cd_high = SHUFFLE(c, d, 2, 6, 3, 7);
    return (wide4){{SHUFFLE(ab_low, cd_low, 0, 1, 4, 5), SHUFFLE(ab_low, cd_low, 2, 3, 6, 7),
                    SHUFFLE(ab_high, cd_high, 0, 1, 4, 5), SHUFFLE(ab_high, cd_high, 2, 3, 6, 7)}};
}

// The first four floats of LANES items: v[k] holds those of items k, k + 4 and so on.
INLINE wide4 load_items(const void *items, size_t stride, size_t first) {
    const char *at = (const char *)items + first * stride;
    return (wide4){{load_quads(at, 4 * stride), load_quads(at + stride, 4 * stride),
                    load_quads(at + 2 * stride, 4 * stride), load_quads(at + 3 * stride, 4 * stride)}};
}

// The same floats, with one item in each lane: v[0] holds every x, v[1] every y, and so on.
INLINE wide4 load_components(const void *items, size_t stride, size_t first) {
    wide4 rows = load_items(items, stride, first);
    return transpose(rows.v[0], rows.v[1], rows.v[2], rows.v[3]);
}
