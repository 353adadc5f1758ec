// A first-fit allocator of ranges of an array, which grows at its end when no gap is large enough.
#pragma once

#include "base/memory.h"

typedef struct dio_range {
    uint32_t first, count;
} dio_range;

// Starts zeroed.
typedef struct dio_ranges {
    DIO_ARRAY(dio_range) gaps; // the free ranges, in rising order; none touches another or `end`
    uint32_t end;              // of the last range in use
    uint32_t taken;            // how many ranges are in use
} dio_ranges;

bool dio_ranges_have_room(const dio_ranges *ranges, uint64_t count, uint32_t limit);
// `count` is above 0, and there is room for it.
dio_status dio_ranges_take(dio_ranges *ranges, uint32_t count, dio_range *out);
// Zeroes *range. An empty one is ignored.
void dio_ranges_give_back(dio_ranges *ranges, dio_range *range);
void dio_ranges_free(dio_ranges *ranges);
