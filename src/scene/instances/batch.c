#include "scene/instances/batch.h"

#include "base/tasks.h"

#include <stdatomic.h>
#include <string.h>

// Sets the slot's bit, and says whether it was set before.
static bool test_and_set(uint64_t *bits, uint32_t slot) {
    uint64_t before = bits[slot / 64], after = before | (uint64_t)1 << slot % 64;
    bits[slot / 64] = after;
    return after == before;
}

static void clear_batch_bits(const dio_collection *collection, size_t batch_count) {
    const dio_instance_storage *storage = &collection->storage;
    size_t word_count = collection->count / 64 + 1;
    if (batch_count > word_count)
        memset(storage->batch_bits, 0, word_count * sizeof *storage->batch_bits);
    else
        for (size_t i = 0; i < batch_count; i++) storage->batch_bits[storage->batch_slots[i] / 64] = 0;
}

// ---- The slow way, which says what is wrong ----

static bool row_is_sound(const dio_instance_batch *batch, size_t row) {
    const dio_collection *collection = batch->collection;
    uint32_t slot = dio_collection_find(collection, batch->ids[row]);
    if (slot == DIO_NO_SLOT || (batch->needs_unbound && dio_collection_is_bound(collection, batch->ids[row])))
        return false;
    if (batch->worlds && !dio_kernels()->are_affine(&batch->worlds[row], 1)) return false;
    return !test_and_set(collection->storage.batch_bits, slot);
}

static dio_status explain_row(const dio_instance_batch *batch, size_t row) {
    dio_path_text path = dio_format_path("ids[%zu]", row);
    for (size_t earlier = 0; earlier < row; earlier++) {
        if (batch->ids[earlier].id == batch->ids[row].id) {
            return dio_fail(DIO_INSTANCE_RANGE, path.text, "is the same instance as ids[%zu]", earlier);
        }
    }
    uint32_t slot = 0;
    if (!batch->needs_unbound) return dio_collection_slot(batch->collection, batch->ids[row], path.text, &slot);
    DIO_TRY(dio_collection_unbound_slot(batch->collection, batch->ids[row], path.text, &slot));
    return dio_check_affine(DIO_INSTANCE_VALUE, DIO_PATH("worlds[%zu]", batch->first_row + row), &batch->worlds[row]);
}

// Some row is known to be at fault.
static dio_status explain(const dio_instance_batch *batch) {
    size_t row = 0;
    while (row + 1 < batch->count && row_is_sound(batch, row)) row++;
    clear_batch_bits(batch->collection, SIZE_MAX);
    return explain_row(batch, row);
}

// ---- The fast way, which only says whether anything is ----

enum { FAULTY = 1, NOT_RISING = 2 };

// Ids and matrices are screened in alternate chunks, the matrices arriving from memory while the ids are looked up.
// Going backwards leaves the first rows in the cache for the writes that follow.
enum { CHUNK_ROWS = 64, IDS_AHEAD = 32 };

typedef struct screening {
    const dio_instance_batch *batch;
    atomic_uint findings;
} screening;

static unsigned screen_ids(const dio_instance_batch *batch, size_t begin, size_t end) {
    const dio_slot_map map = dio_collection_map(batch->collection);
    const dio_instance *ids = batch->ids;
    uint32_t *slots = batch->collection->storage.batch_slots;
    size_t ahead = DIO_MIN(begin, IDS_AHEAD), matrix_size = batch->worlds ? sizeof(dio_mat4) : 0;
    const void *matrices = batch->worlds ? (const void *)batch->worlds : ids;
    int64_t following = end < batch->count ? dio_slot_map_find(map, ids[end]) : DIO_NO_SLOT;
    int64_t falls = 0; // negative once a slot is not below the following one
    for (size_t i = end; i-- > begin;) {
        dio_slot_map_prefetch(map, ids[i - ahead]);
        __builtin_prefetch(dio_item_at(matrices, matrix_size, i - ahead));
        uint32_t slot = dio_slot_map_find(map, ids[i]);
        if (DIO_UNLIKELY(slot == DIO_NO_SLOT)) return FAULTY;
        falls |= following - slot - 1;
        following = slots[i] = slot;
    }
    return falls < 0 ? NOT_RISING : 0;
}

static bool any_is_bound(const dio_instance_batch *batch, size_t begin, size_t end) {
    const dio_collection *collection = batch->collection;
    bool found = false;
    if (collection->bindings.count == collection->binding_gaps) return false;
    for (size_t i = begin; i < end; i++) found |= dio_collection_is_bound(collection, batch->ids[i]);
    return found;
}

static void screen_range(size_t begin, size_t end, void *context) {
    screening *job = context;
    const dio_instance_batch *batch = job->batch;
    const dio_kernel_table *kernels = dio_kernels();
    unsigned findings = 0;
    for (size_t start = end; end > begin && !(findings & FAULTY); end = start) {
        start -= DIO_MIN(CHUNK_ROWS, end - begin);
        findings |= screen_ids(batch, start, end);
        if (findings & FAULTY) break;
        if (batch->needs_unbound && any_is_bound(batch, start, end)) findings |= FAULTY;
        if (batch->worlds && !kernels->are_affine(batch->worlds + start, end - start)) findings |= FAULTY;
    }
    atomic_fetch_or(&job->findings, findings);
}

static bool has_duplicates(const dio_instance_batch *batch) {
    const dio_instance_storage *storage = &batch->collection->storage;
    bool found = false;
    for (size_t i = 0, count = batch->count; i < count; i++)
        found |= test_and_set(storage->batch_bits, storage->batch_slots[i]);
    clear_batch_bits(batch->collection, batch->count);
    return found;
}

dio_status dio_instance_batch_resolve(dio_instance_batch *batch) {
    if (batch->count == 0) return DIO_OK;
    if (!batch->ids) return dio_fail(DIO_ARGUMENT, "ids", "is NULL");
    if (batch->count > batch->collection->count) return explain(batch);
    screening job = {.batch = batch};
    dio_parallel_for(batch->count, DIO_BATCH_GRAIN, screen_range, &job);
    unsigned findings = atomic_load(&job.findings);
    if (findings & FAULTY || (findings & NOT_RISING && has_duplicates(batch))) return explain(batch);
    const uint32_t *slots = batch->collection->storage.batch_slots;
    batch->is_contiguous = findings == 0 && slots[batch->count - 1] - slots[0] == batch->count - 1;
    return DIO_OK;
}

dio_matrix_rows dio_instance_batch_rows(const dio_instance_batch *batch) {
    const dio_collection *collection = batch->collection;
    const uint32_t *slots = collection->storage.batch_slots;
    return (dio_matrix_rows){dio_collection_record(collection, batch->is_contiguous ? slots[0] : 0),
                             collection->schema.stride, batch->is_contiguous ? NULL : slots};
}

void dio_instance_batch_touch(const dio_instance_batch *batch) {
    if (batch->count == 0) return;
    dio_instance_storage *storage = &batch->collection->storage;
    bool is_everything = batch->count == batch->collection->count;
    batch->collection->version++;
    if (is_everything || batch->is_contiguous) {
        dio_change_log_mark_range(&storage->changes, is_everything ? 0 : storage->batch_slots[0],
                                  (uint32_t)batch->count);
        return;
    }
    for (size_t i = 0; i < batch->count; i++) dio_change_log_mark(&storage->changes, storage->batch_slots[i]);
}
