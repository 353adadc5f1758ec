// Which slots were written, and when, for any number of readers that the log knows nothing of.
//
// A write only sets a bit, in a map small enough to stay in cache. When a reader comes, the bits are turned into
// stamps: the version at that moment, which becomes the reader's cursor. Stamps are kept for slots, for blocks of 64
// slots and for groups of 64 blocks, so a reader passes over what has not changed.
#pragma once

#include <diorama/instances.h>

typedef struct dio_change_block {
    uint64_t latest_slots;   // a bit for each slot that has the latest stamp
    uint64_t latest, before; // the two latest stamps of any of its slots
    uint64_t whole;          // the latest stamp that all of its slots got at once, which theirs then need not record
} dio_change_block;

typedef struct dio_change_group {
    uint64_t latest;
    bool has_unstamped;
} dio_change_group;

typedef struct dio_change_log {
    size_t group_count, block_count, slot_count;
    uint64_t *unstamped; // a bit for each slot; the start of the one allocation
    uint64_t *stamps;
    dio_change_block *blocks;
    dio_change_group *groups;
} dio_change_log;

// A log for `capacity` slots that starts with the contents of `smaller`, which may be zeroed.
dio_status dio_change_log_create(uint32_t capacity, const dio_change_log *smaller, dio_change_log *out);
void dio_change_log_free(dio_change_log *log);

// Marks the slots of a block whose bits are set.
static inline void dio_change_log_mark_bits(dio_change_log *log, size_t block, uint64_t bits) {
    log->unstamped[block] |= bits;
    log->groups[block / 64].has_unstamped = true;
}

static inline void dio_change_log_mark(dio_change_log *log, uint32_t slot) {
    dio_change_log_mark_bits(log, slot / 64, (uint64_t)1 << slot % 64);
}

void dio_change_log_mark_range(dio_change_log *log, uint32_t first, uint32_t count);

typedef struct dio_change_query {
    uint64_t cursor, version; // the version has advanced with every write
    uint32_t live_count, max_gap;
    dio_changed_slots_fn visit;
    void *user;
} dio_change_query;

dio_status dio_change_log_read(dio_change_log *log, const dio_change_query *query);
