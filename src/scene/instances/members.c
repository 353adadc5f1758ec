// Adding and removing instances, and issuing their ids.
#include "scene/instances/batch.h"

#include <stdatomic.h>
#include <string.h>

static _Atomic uint64_t spent_tags;

uint64_t dio_exchange_spent_tags(uint64_t spent) {
    return atomic_exchange(&spent_tags, spent);
}

static uint64_t with_low_bits(uint64_t tagged, uint32_t low) {
    return (tagged & ~(uint64_t)DIO_INDEX_MASK) | low;
}

// Makes sure that the next `count` entries have never been issued under the collection's tag.
static dio_status ready_tag(dio_collection *collection, size_t count) {
    const dio_instance_storage *storage = &collection->storage;
    bool is_spent = collection->tag == 0;
    size_t reused_end = DIO_MIN(collection->count + count, collection->entries_used);
    for (size_t slot = collection->count; slot < reused_end && !is_spent; slot++) {
        is_spent = storage->entries[storage->entry_of_slot[slot]] >> DIO_INDEX_BITS == collection->tag;
    }
    if (!is_spent) return DIO_OK;
    uint64_t tag = atomic_fetch_add_explicit(&spent_tags, 1, memory_order_relaxed) + 1;
    if (tag > DIO_LAST_TAG)
        return dio_fail(DIO_INSTANCE_EXHAUSTED, "instances", "the counter of instance ids is spent");
    collection->tag = tag;
    return DIO_OK;
}

// Adds and removals come in runs, and work at the end of the slots. The entries of those slots are scattered, so each
// call starts fetching one that a later call will need.
enum { SLOTS_AHEAD = 24 };

DIO_PREFETCHER prefetch_entry_of(const dio_collection *collection, uint32_t slot) {
    if (slot >= collection->entries_used) return;
    __builtin_prefetch(&collection->storage.entries[collection->storage.entry_of_slot[slot]]);
}

DIO_PREFETCHER prefetch_record(const dio_collection *collection, uint32_t slot) {
    if (slot >= collection->storage.capacity) return;
    __builtin_prefetch(dio_collection_record(collection, slot));
    __builtin_prefetch(dio_collection_record(collection, slot + 1) - 1);
}

static dio_instance issue_next_slot(dio_collection *collection) {
    uint32_t slot = collection->count++;
    prefetch_entry_of(collection, slot + SLOTS_AHEAD);
    prefetch_record(collection, slot + SLOTS_AHEAD);
    if (slot == collection->entries_used) collection->storage.entry_of_slot[slot] = collection->entries_used++;
    uint32_t index = collection->storage.entry_of_slot[slot];
    collection->storage.entries[index] = collection->tag << DIO_INDEX_BITS | slot;
    return (dio_instance){collection->tag << DIO_INDEX_BITS | index};
}

dio_status dio_instances_add_many(dio_instances instances, size_t count, const dio_value *values, size_t value_count,
                                  dio_instance *out_ids) {
    dio_collection *collection = NULL;
    DIO_TRY(dio_collection_for_writing(instances, &collection));
    if (count > collection->storage.capacity - collection->count) {
        return dio_fail(DIO_INSTANCE_CAPACITY, "instances", "holds %u of %u, and has no room for %zu more",
                        collection->count, collection->storage.capacity, count);
    }
    DIO_TRY(dio_schema_match(&collection->schema, values, value_count, count, true));
    if (count == 0) return DIO_OK;
    DIO_TRY(ready_tag(collection, count));
    dio_change_log_mark_range(&collection->storage.changes, collection->count, (uint32_t)count);
    collection->version++;
    for (size_t i = 0; i < count; i++) {
        char *record = dio_collection_record(collection, collection->count);
        memcpy(record, collection->schema.blank, collection->schema.stride);
        dio_schema_pack(&collection->schema, i, record);
        dio_instance id = issue_next_slot(collection);
        if (out_ids) out_ids[i] = id;
    }
    return DIO_OK;
}

dio_status dio_instances_add(dio_instances instances, const dio_value *values, size_t value_count, dio_instance *out) {
    return dio_instances_add_many(instances, 1, values, value_count, out);
}

static void assign_slot(dio_instance_storage *storage, uint32_t index, uint32_t slot) {
    storage->entries[index] = with_low_bits(storage->entries[index], slot);
    storage->entry_of_slot[slot] = index;
}

static void vacate(dio_collection *collection, dio_instance id, uint32_t slot) {
    uint32_t last = --collection->count;
    // Stores wait for memory one after another, unless it is asked for first.
    prefetch_record(collection, slot);
    __builtin_prefetch(&collection->storage.entry_of_slot[slot]);
    prefetch_entry_of(collection, last - SLOTS_AHEAD);
    prefetch_record(collection, last - SLOTS_AHEAD);
    if (dio_collection_is_bound(collection, id)) dio_collection_unbind(collection, id);
    dio_collection_touch(collection, slot);
    if (slot == last) return;
    assign_slot(&collection->storage, collection->storage.entry_of_slot[last], slot);
    assign_slot(&collection->storage, id.id & DIO_INDEX_MASK, last);
    memcpy(dio_collection_record(collection, slot), dio_collection_record(collection, last), collection->schema.stride);
}

dio_status dio_instances_remove(dio_instances instances, dio_instance id) {
    dio_collection *collection = NULL;
    DIO_TRY(dio_collection_for_writing(instances, &collection));
    uint32_t slot = 0;
    DIO_TRY(dio_collection_slot(collection, id, "id", &slot));
    vacate(collection, id, slot);
    return DIO_OK;
}

dio_status dio_instances_remove_many(dio_instances instances, const dio_instance *ids, size_t count) {
    dio_instance_batch batch = {.ids = ids, .count = count};
    DIO_TRY(dio_collection_for_writing(instances, &batch.collection));
    DIO_TRY(dio_instance_batch_resolve(&batch));
    for (size_t i = 0; i < count; i++) {
        if (i + SLOTS_AHEAD < count) dio_slot_map_prefetch(dio_collection_map(batch.collection), ids[i + SLOTS_AHEAD]);
        vacate(batch.collection, ids[i], dio_collection_find(batch.collection, ids[i]));
    }
    return DIO_OK;
}

dio_status dio_instances_slot_of(dio_instances instances, dio_instance id, uint32_t *out) {
    dio_collection *collection = NULL;
    DIO_TRY(dio_collection_for_reading(instances, &collection));
    DIO_REQUIRE(out);
    uint32_t slot = 0;
    DIO_TRY(dio_collection_slot(collection, id, "id", &slot));
    *out = slot;
    return DIO_OK;
}

dio_status dio_instances_id_at(dio_instances instances, uint32_t slot, dio_instance *out) {
    dio_collection *collection = NULL;
    DIO_TRY(dio_collection_for_reading(instances, &collection));
    DIO_REQUIRE(out);
    if (slot >= collection->count) {
        return dio_fail(DIO_INSTANCE_RANGE, "slot", "is %u, but there are %u instances", slot, collection->count);
    }
    uint32_t index = collection->storage.entry_of_slot[slot];
    out->id = with_low_bits(collection->storage.entries[index], index);
    return DIO_OK;
}
