// Turns a fuzzer's bytes into choices. A zero byte, or none left, gives the most ordinary one.
#pragma once

#include "fuzz/fuzzer.h"

void load_dice(const uint8_t *bytes, size_t size);
bool dice_are_left(void);

// From 0 to `count - 1`, which is below 256.
uint32_t pick(uint32_t count);
bool either(void);
bool rarely(void);

// These are rarely an extreme of their type, such as NaN.
uint32_t any_below(uint32_t count);
uint32_t any_near(uint32_t usual);
float any_float(float usual);
double any_double(double usual);
dio_vec3 any_vec3(dio_vec3 usual);
dio_transform any_transform(void);
dio_mat4 any_matrix(void);

// Overwrites some 4-byte words with small numbers and extremes. The range holds no pointer and no bool.
void scramble(void *words, size_t size);
#define SCRAMBLE(options, first, last) \
    scramble(&(options).first, (size_t)((char *)(&(options).last + 1) - (char *)&(options).first))

// Zeros, in a block of exactly that size which lasts until the next call begins.
#define TEMPORARY(type, count) ((type *)temporary((count) * sizeof(type)))
void *temporary(size_t size);
void free_temporaries(void);
float *any_floats(size_t count, float usual);
dio_mat4 *any_matrices(size_t count);
