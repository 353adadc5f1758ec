// Draco's decoder, callable from C. No exception leaves it, and it raises no error.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dio_draco dio_draco;

typedef struct dio_draco_size {
    uint32_t points, triangles;
} dio_draco_size;

// What the stream's header claims, before anything is allocated for it. Seams may add points, up to one for each
// corner. False if it is not Draco of version 2.2 or later.
bool dio_draco_peek(const void *bytes, size_t size, dio_draco_size *out);

// NULL if the stream is damaged, or memory runs out.
dio_draco *dio_draco_decode(const void *bytes, size_t size, dio_draco_size *out_size);
void dio_draco_free(dio_draco *decoded);

void dio_draco_read_indices(const dio_draco *decoded, uint32_t *out);

// Writes `width` components of a glTF componentType for each point. False if the attribute is absent or does not fit.
bool dio_draco_read_attribute(const dio_draco *decoded, uint32_t unique_id, int component_type, uint32_t width,
                              void *out);

#ifdef __cplusplus
}
#endif
