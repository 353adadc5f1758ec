#include "base/welder.h"

#include "base/error.h"

#include <string.h>

// The table is far larger than a cache, so the slots of this many positions are fetched together.
enum { BATCH = 32 };

typedef struct dio_welder_slot {
    uint32_t hash, point; // one more than its index; 0 in an empty slot
} slot;

static uint32_t hash_of(const dio_vec3 *position) {
    uint32_t bits[3];
    memcpy(bits, position, sizeof bits);
    uint64_t hash = ((uint64_t)bits[0] << 32 | bits[1]) * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32 ^ bits[2]) * UINT64_C(0xbf58476d1ce4e5b9);
    return (uint32_t)((hash ^ hash >> 29) * UINT64_C(0x94d049bb133111eb) >> 32);
}

dio_status dio_welder_reserve(dio_welder *welder, size_t count) {
    DIO_TRY(dio_array_reserve(&welder->points, count));
    size_t slot_count = DIO_MAX(welder->slot_count, 16);
    while (slot_count / 4 * 3 < count) slot_count *= 2;
    if (slot_count == welder->slot_count) return DIO_OK;
    slot *slots = dio_allocate(slot_count, sizeof *slots);
    if (!slots) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < welder->slot_count; i++) {
        if (!welder->slots[i].point) continue;
        size_t at = welder->slots[i].hash & (slot_count - 1);
        while (slots[at].point) at = (at + 1) & (slot_count - 1);
        slots[at] = welder->slots[i];
    }
    dio_free(welder->slots);
    welder->slots = slots, welder->slot_count = slot_count;
    return DIO_OK;
}

static uint32_t find_or_add(dio_welder *welder, const dio_vec3 *position, uint32_t hash) {
    for (size_t mask = welder->slot_count - 1, at = hash & mask;; at = (at + 1) & mask) {
        slot *place = &welder->slots[at];
        if (!place->point) {
            welder->points.items[welder->points.count++] = *position;
            *place = (slot){hash, (uint32_t)welder->points.count};
        } else if (place->hash != hash || memcmp(&welder->points.items[place->point - 1], position, sizeof *position) !=
                                              0) { // NOLINT: by bits, so that NaN equals itself
            continue;
        }
        return place->point - 1;
    }
}

dio_status dio_weld(dio_welder *welder, const dio_vec3 *positions, size_t count, uint32_t *out_indices) {
    for (size_t first = 0; first < count; first += BATCH) {
        size_t size = DIO_MIN(count - first, BATCH);
        dio_vec3 keys[BATCH];
        uint32_t hashes[BATCH];
        DIO_TRY(dio_welder_reserve(welder, welder->points.count + size));
        for (size_t i = 0; i < size; i++) {
            const dio_vec3 *position = &positions[first + i];
            keys[i] = (dio_vec3){position->x + 0, position->y + 0, position->z + 0};
            hashes[i] = hash_of(&keys[i]);
            DIO_PREFETCH(&welder->slots[hashes[i] & (welder->slot_count - 1)]);
        }
        for (size_t i = 0; i < size; i++) out_indices[first + i] = find_or_add(welder, &keys[i], hashes[i]);
    }
    return DIO_OK;
}

void dio_welder_free(dio_welder *welder) {
    dio_free(welder->points.items);
    dio_free(welder->slots);
    *welder = (dio_welder){0};
}
