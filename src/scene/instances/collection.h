// A collection's data, and how an id leads to a slot.
//
// An id is a tag above the index of an entry. The entry holds the same tag above the instance's slot. Tags come from
// one counter for the whole process, and a collection takes a new one only when an entry is reused under its current
// one. So no id is ever issued twice, by any collection, yet a million adds may spend a single tag.
#pragma once

#include "base/error.h"
#include "base/handle.h"
#include "base/memory.h"
#include "scene/checks.h"
#include "scene/instances/changes.h"
#include "scene/instances/schema.h"

enum { DIO_INDEX_BITS = 26, DIO_INDEX_MASK = (1 << DIO_INDEX_BITS) - 1 };
_Static_assert(DIO_MAX_INSTANCES == 1 << DIO_INDEX_BITS, "an index must reach every instance");
#define DIO_LAST_TAG (UINT64_MAX >> DIO_INDEX_BITS)
#define DIO_NO_SLOT UINT32_MAX

// Takes its matrix from `source`, or from `node` if there is none. An id of 0 is a gap left by unbinding.
typedef struct dio_binding {
    dio_instance id;
    dio_world_source_fn source;
    void *user;
    dio_node node;
} dio_binding;

// Everything whose size follows the capacity.
typedef struct dio_instance_storage {
    uint32_t capacity;
    char *records;
    uint64_t *entries;
    uint32_t *entry_of_slot;    // past the live slots, the entries that are free to reuse
    uint32_t *binding_of_entry; // one more than its place among the bindings, or 0; NULL until the first binding
    uint32_t *batch_slots;      // scratch
    uint64_t *batch_bits;       // scratch: a bit for each slot, all zero between calls
    dio_change_log changes;
} dio_instance_storage;

typedef struct dio_collection {
    dio_schema schema;
    dio_instance_storage storage;
    uint32_t count, entries_used;
    uint64_t tag, version;
    DIO_ARRAY(dio_binding) bindings; // in the order they were made
    size_t binding_gaps;
    bool is_calling_back;
    bool is_doomed; // destroyed from a callback, and to be released when that returns
} dio_collection;

extern const dio_kind dio_instances_kind;

static inline dio_status dio_collection_for_reading(dio_instances instances, dio_collection **out) {
    *out = dio_handle_get(&dio_instances_kind, instances.id, "instances");
    return *out ? DIO_OK : DIO_HANDLE;
}

static inline dio_status dio_collection_for_writing(dio_instances instances, dio_collection **out) {
    DIO_TRY(dio_collection_for_reading(instances, out));
    if (!(*out)->is_calling_back) return DIO_OK;
    return dio_fail(DIO_INSTANCE_REENTRANT, "instances", "the collection is calling a source or a reader of changes");
}

// Clears is_calling_back and returns `status`. The collection may be gone afterwards.
dio_status dio_collection_end_callbacks(dio_collection *collection, dio_status status);

// What a look-up reads, small enough for a loop to keep in registers.
typedef struct dio_slot_map {
    const uint64_t *entries;
    size_t entries_used, count;
} dio_slot_map;

static inline dio_slot_map dio_collection_map(const dio_collection *collection) {
    return (dio_slot_map){collection->storage.entries, collection->entries_used, collection->count};
}

// DIO_NO_SLOT unless the id is live. A removed instance's entry keeps its tag, but points past the live slots.
static inline uint32_t dio_slot_map_find(dio_slot_map map, dio_instance id) {
    size_t index = id.id & DIO_INDEX_MASK;
    if (DIO_UNLIKELY(index >= map.entries_used)) return DIO_NO_SLOT;
    uint64_t slot = map.entries[index] ^ id.id ^ index; // huge unless the tags cancel
    return DIO_UNLIKELY(slot >= map.count) ? DIO_NO_SLOT : (uint32_t)slot;
}

static inline uint32_t dio_collection_find(const dio_collection *collection, dio_instance id) {
    return dio_slot_map_find(dio_collection_map(collection), id);
}

// Any id will do: asking for memory that is not there is harmless.
DIO_PREFETCHER dio_slot_map_prefetch(dio_slot_map map, dio_instance id) {
    __builtin_prefetch((const void *)((uintptr_t)map.entries + (id.id & DIO_INDEX_MASK) * sizeof *map.entries));
}

static inline dio_status dio_collection_slot(const dio_collection *collection, dio_instance id, const char *path,
                                             uint32_t *out) {
    *out = dio_collection_find(collection, id);
    if (*out != DIO_NO_SLOT) return DIO_OK;
    return dio_fail(DIO_INSTANCE_HANDLE, path, "id 0x%llx is not a live instance of this collection",
                    (unsigned long long)id.id);
}

// The id is live.
static inline bool dio_collection_is_bound(const dio_collection *collection, dio_instance id) {
    return collection->storage.binding_of_entry && collection->storage.binding_of_entry[id.id & DIO_INDEX_MASK];
}

static inline dio_status dio_collection_unbound_slot(const dio_collection *collection, dio_instance id,
                                                     const char *path, uint32_t *out) {
    DIO_TRY(dio_collection_slot(collection, id, path, out));
    if (!dio_collection_is_bound(collection, id)) return DIO_OK;
    return dio_fail(DIO_INSTANCE_BOUND, path, "the instance in slot %u takes its world matrix from a source", *out);
}

// The id is live, and bound.
void dio_collection_unbind(dio_collection *collection, dio_instance id);

static inline char *dio_collection_record(const dio_collection *collection, uint32_t slot) {
    return collection->storage.records + (size_t)slot * collection->schema.stride;
}

static inline dio_extent dio_collection_extent(const dio_collection *collection) {
    return (dio_extent){"records", collection->storage.records, (size_t)collection->count * collection->schema.stride};
}

// To follow a write to one record.
static inline void dio_collection_touch(dio_collection *collection, uint32_t slot) {
    dio_change_log_mark(&collection->storage.changes, slot);
    collection->version++;
}

// For tests: sets how many tags the process has spent, and returns what it was.
uint64_t dio_exchange_spent_tags(uint64_t spent);
