// Numbers the distinct positions among many, in the order in which each first comes.
#pragma once

#include "base/memory.h"

#include <diorama/types.h>

// Starts zeroed.
typedef struct dio_welder {
    DIO_ARRAY(dio_vec3) points;
    struct dio_welder_slot *slots;
    size_t slot_count;
} dio_welder;

// Makes room for that many points, which saves growing.
dio_status dio_welder_reserve(dio_welder *welder, size_t count);
// Writes each position's index among the points. -0 is the same as 0.
dio_status dio_weld(dio_welder *welder, const dio_vec3 *positions, size_t count, uint32_t *out_indices);
void dio_welder_free(dio_welder *welder);
