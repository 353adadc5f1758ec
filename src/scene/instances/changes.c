#include "scene/instances/changes.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

dio_status dio_change_log_create(uint32_t capacity, const dio_change_log *smaller, dio_change_log *out) {
    dio_change_log log = {.block_count = ((size_t)capacity + 63) / 64, .slot_count = capacity};
    log.group_count = (log.block_count + 63) / 64;
    size_t size = log.block_count * (sizeof *log.unstamped + sizeof *log.blocks) + log.slot_count * sizeof *log.stamps;
    log.unstamped = dio_allocate(1, size + log.group_count * sizeof *log.groups);
    if (!log.unstamped) return DIO_OUT_OF_MEMORY;
    log.stamps = log.unstamped + log.block_count;
    log.blocks = (dio_change_block *)(log.stamps + log.slot_count);
    log.groups = (dio_change_group *)(log.blocks + log.block_count);
    if (smaller->block_count) {
        memcpy(log.unstamped, smaller->unstamped, smaller->block_count * sizeof *log.unstamped);
        memcpy(log.stamps, smaller->stamps, smaller->slot_count * sizeof *log.stamps);
        memcpy(log.blocks, smaller->blocks, smaller->block_count * sizeof *log.blocks);
        memcpy(log.groups, smaller->groups, smaller->group_count * sizeof *log.groups);
    }
    *out = log;
    return DIO_OK;
}

void dio_change_log_free(dio_change_log *log) {
    dio_free(log->unstamped);
}

// `count` is from 1 to 64.
static uint64_t low_bits(uint32_t count) {
    return UINT64_MAX >> (64 - count);
}

void dio_change_log_mark_range(dio_change_log *log, uint32_t first, uint32_t count) {
    while (count) {
        uint32_t in_block = DIO_MIN(count, 64 - first % 64);
        dio_change_log_mark_bits(log, first / 64, low_bits(in_block) << first % 64);
        first += in_block;
        count -= in_block;
    }
}

// A block's latest bits stand in for its slots' stamps, which are written only when newer bits displace them.
static void stamp_block(dio_change_log *log, size_t index, uint64_t version) {
    dio_change_block *block = &log->blocks[index];
    uint64_t bits = log->unstamped[index], displaced = block->latest_slots & ~bits;
    if (block->latest_slots == UINT64_MAX) {
        block->whole = block->latest;
        displaced = 0;
    }
    for (; displaced; displaced &= displaced - 1) {
        log->stamps[index * 64 + (size_t)__builtin_ctzll(displaced)] = block->latest;
    }
    *block = (dio_change_block){bits, version, block->latest, block->whole};
    log->unstamped[index] = 0;
}

static void stamp_group(dio_change_log *log, size_t group, uint64_t version) {
    size_t end = DIO_MIN(group * 64 + 64, log->block_count);
    for (size_t block = group * 64; block < end; block++) {
        if (log->unstamped[block]) stamp_block(log, block, version);
    }
    log->groups[group] = (dio_change_group){version, false};
}

static uint64_t slots_changed_since(const dio_change_log *log, size_t index, uint64_t cursor) {
    const dio_change_block *block = &log->blocks[index];
    if (block->latest <= cursor) return 0;
    if (block->before <= cursor) return block->latest_slots;
    if (block->whole > cursor) return UINT64_MAX;
    uint64_t bits = block->latest_slots;
    size_t slots = DIO_MIN(log->slot_count - index * 64, 64);
    for (size_t i = 0; i < slots; i++) bits |= (uint64_t)(log->stamps[index * 64 + i] > cursor) << i;
    return bits;
}

// The run that is being extended; empty at first.
typedef struct run {
    uint32_t first, end;
} run;

static dio_status report(const dio_change_query *query, run finished) {
    return finished.end ? query->visit(finished.first, finished.end - finished.first, query->user) : DIO_OK;
}

static dio_status add_runs(const dio_change_query *query, run *open, uint32_t base, uint64_t bits) {
    bits &= low_bits(DIO_MIN(query->live_count - base, 64));
    while (bits) {
        uint64_t carried = bits + (bits & -bits); // the carry clears the lowest run, and lands just past it
        run found = {base + (uint32_t)__builtin_ctzll(bits),
                     base + (carried ? (uint32_t)__builtin_ctzll(carried) : 64)};
        bits &= carried;
        if (open->end && found.first - open->end <= query->max_gap)
            found.first = open->first;
        else
            DIO_TRY(report(query, *open));
        *open = found;
    }
    return DIO_OK;
}

dio_status dio_change_log_read(dio_change_log *log, const dio_change_query *query) {
    if (query->cursor == query->version) return DIO_OK;
    for (size_t group = 0; group < log->group_count; group++) {
        if (log->groups[group].has_unstamped) stamp_group(log, group, query->version);
    }
    if (query->cursor == 0) return report(query, (run){0, query->live_count});
    run open = {0};
    for (uint32_t start = 0; start < query->live_count; start += 64 * 64) {
        if (log->groups[start / (64 * 64)].latest <= query->cursor) continue;
        uint32_t end = DIO_MIN(start + 64 * 64, query->live_count);
        for (uint32_t base = start; base < end; base += 64) {
            DIO_TRY(add_runs(query, &open, base, slots_changed_since(log, base / 64, query->cursor)));
        }
    }
    return report(query, open);
}
