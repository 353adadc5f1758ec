#include "render/store/ranges.h"

#include "base/error.h"

#include <string.h>

static size_t first_fit(const dio_ranges *ranges, uint64_t count) {
    size_t i = 0;
    while (i < ranges->gaps.count && ranges->gaps.items[i].count < count) i++;
    return i;
}

static size_t first_gap_after(const dio_ranges *ranges, uint32_t position) {
    size_t low = 0, high = ranges->gaps.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ranges->gaps.items[middle].first < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void remove_gap(dio_ranges *ranges, size_t i) {
    dio_range *gaps = ranges->gaps.items;
    memmove(&gaps[i], &gaps[i + 1], (--ranges->gaps.count - i) * sizeof *gaps);
}

bool dio_ranges_have_room(const dio_ranges *ranges, uint64_t count, uint32_t limit) {
    return ranges->end + count <= limit || first_fit(ranges, count) < ranges->gaps.count;
}

dio_status dio_ranges_take(dio_ranges *ranges, uint32_t count, dio_range *out) {
    // There are never more gaps than ranges in use. Reserving that many now means that giving one back cannot fail.
    DIO_TRY(dio_array_reserve(&ranges->gaps, ranges->taken + 1));
    ranges->taken++;
    size_t i = first_fit(ranges, count);
    if (i == ranges->gaps.count) {
        *out = (dio_range){ranges->end, count};
        ranges->end += count;
        return DIO_OK;
    }
    dio_range *gap = &ranges->gaps.items[i];
    *out = (dio_range){gap->first, count};
    *gap = (dio_range){gap->first + count, gap->count - count};
    if (gap->count == 0) remove_gap(ranges, i);
    return DIO_OK;
}

void dio_ranges_give_back(dio_ranges *ranges, dio_range *range) {
    dio_range freed = *range;
    *range = (dio_range){0};
    if (freed.count == 0) return;
    ranges->taken--;
    dio_range *gaps = ranges->gaps.items;
    size_t i = first_gap_after(ranges, freed.first);
    if (i < ranges->gaps.count && gaps[i].first == freed.first + freed.count) {
        freed.count += gaps[i].count;
        remove_gap(ranges, i);
    }
    if (i > 0 && gaps[i - 1].first + gaps[i - 1].count == freed.first) {
        freed = (dio_range){gaps[i - 1].first, gaps[i - 1].count + freed.count};
        remove_gap(ranges, --i);
    }
    if (freed.first + freed.count == ranges->end) {
        ranges->end = freed.first;
        return;
    }
    memmove(&gaps[i + 1], &gaps[i], (ranges->gaps.count++ - i) * sizeof *gaps);
    gaps[i] = freed;
}

void dio_ranges_free(dio_ranges *ranges) {
    dio_free(ranges->gaps.items);
}
