#include "fuzz/calls/dice.h"

#include <diorama/transform.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ONE_OF(array) (array)[pick(DIO_COUNT_OF(array))]

static const uint8_t *next, *end;
static void *temporaries[256];
static size_t temporary_count;

void load_dice(const uint8_t *bytes, size_t size) {
    next = bytes, end = bytes + size;
}

bool dice_are_left(void) {
    return next < end;
}

uint32_t pick(uint32_t count) {
    return dice_are_left() ? *next++ % count : 0;
}

bool either(void) {
    return pick(2);
}

bool rarely(void) {
    return pick(32) == 31;
}

static uint32_t extreme_word(void) {
    static const uint32_t words[] = {0,     1,     3,          4,          255,        256,        4096,
                                     65535, 65536, 0x10000001, 0x7fffffff, 0x80000000, 0xfffffffc, 0xffffffff};
    return ONE_OF(words);
}

static float extreme_float(void) {
    static const float floats[] = {0, -1, 0.5f, 1e-45f, 1e-20f, 1e9f, 1e20f, FLT_MAX, -FLT_MAX, INFINITY, NAN};
    return ONE_OF(floats);
}

uint32_t any_below(uint32_t count) {
    return rarely() ? extreme_word() : pick(count);
}

uint32_t any_near(uint32_t usual) {
    return usual + any_below(4);
}

float any_float(float usual) {
    uint32_t choice = pick(64);
    return choice == 63 ? extreme_float() : choice < 32 ? usual : usual + (float)choice / 8 - 6;
}

double any_double(double usual) {
    static const double doubles[] = {DBL_MAX, -1e300, 1e-300, 1e15};
    return rarely() ? ONE_OF(doubles) : any_float((float)usual);
}

dio_vec3 any_vec3(dio_vec3 usual) {
    return either() ? (dio_vec3){any_float(usual.x), any_float(usual.y), any_float(usual.z)} : usual;
}

dio_transform any_transform(void) {
    dio_transform transform = {any_vec3((dio_vec3){0}), dio_quat_from_euler(any_vec3((dio_vec3){0})),
                               any_vec3((dio_vec3){1, 1, 1})};
    if (rarely()) scramble(&transform, sizeof transform);
    return transform;
}

dio_mat4 any_matrix(void) {
    dio_transform transform = any_transform();
    dio_mat4 matrix = DIO_MAT4_IDENTITY;
    explained(dio_compose_matrix(&transform, &matrix));
    if (rarely()) scramble(&matrix, sizeof matrix);
    return matrix;
}

void scramble(void *words, size_t size) {
    for (uint32_t left = pick(8); left > 3; left--) {
        char *word = (char *)words + 4 * pick((uint32_t)size / 4);
        if (pick(4) == 3) {
            memcpy(word, &(float){extreme_float()}, 4);
        } else {
            memcpy(word, &(uint32_t){any_below(either() ? 26 : 5)}, 4);
        }
    }
}

void *temporary(size_t size) {
    assert_true(temporary_count < DIO_COUNT_OF(temporaries));
    return temporaries[temporary_count++] = calloc(size, 1);
}

void free_temporaries(void) {
    while (temporary_count) free(temporaries[--temporary_count]);
}

float *any_floats(size_t count, float usual) {
    float *numbers = TEMPORARY(float, count);
    for (size_t i = 0; i < count; i++) numbers[i] = usual;
    if (count) numbers[pick(255) % count] = any_float(usual);
    return numbers;
}

dio_mat4 *any_matrices(size_t count) {
    dio_mat4 *matrices = TEMPORARY(dio_mat4, count);
    for (size_t i = 0; i < count; i++) matrices[i] = i < 3 ? any_matrix() : matrices[i % 3];
    return matrices;
}
