// A collection's life, its growth, and reading it.
#include "scene/instances/collection.h"

#include "base/epoch.h"
#include "base/options.h"

#include <string.h>

const dio_kind dio_instances_kind = {"instance collection"};

DIO_DEFINE_DEFAULTS(dio_instances_view, dio_instances_view, version, .records = NULL);

static void free_storage(dio_instance_storage *storage) {
    if (storage->records) dio_advance_geometry_epoch();
    void *blocks[] = {storage->records,          storage->entries,     storage->entry_of_slot,
                      storage->binding_of_entry, storage->batch_slots, storage->batch_bits};
    for (size_t i = 0; i < DIO_COUNT_OF(blocks); i++) dio_free(blocks[i]);
    dio_change_log_free(&storage->changes);
}

static void *larger_copy(const void *items, size_t count, size_t capacity, size_t item_size) {
    void *copy = dio_allocate_raw(capacity, item_size);
    return copy && count ? memcpy(copy, items, count * item_size) : copy;
}

static dio_status copy_storage(const dio_collection *collection, dio_instance_storage *larger) {
    const dio_instance_storage *old = &collection->storage;
    size_t capacity = larger->capacity, used = collection->entries_used;
    larger->records = larger_copy(old->records, collection->count, capacity, collection->schema.stride);
    if (!larger->records) return DIO_OUT_OF_MEMORY;
    larger->entries = larger_copy(old->entries, used, capacity, sizeof *old->entries);
    larger->entry_of_slot = larger_copy(old->entry_of_slot, used, capacity, sizeof *old->entry_of_slot);
    larger->batch_slots = dio_allocate_raw(capacity, sizeof *old->batch_slots);
    larger->batch_bits = dio_allocate(capacity / 64 + 1, sizeof *old->batch_bits);
    if (!larger->entries || !larger->entry_of_slot || !larger->batch_slots || !larger->batch_bits) {
        return DIO_OUT_OF_MEMORY;
    }
    if (old->binding_of_entry) {
        larger->binding_of_entry = dio_allocate(capacity, sizeof *old->binding_of_entry);
        if (!larger->binding_of_entry) return DIO_OUT_OF_MEMORY;
        memcpy(larger->binding_of_entry, old->binding_of_entry, used * sizeof *old->binding_of_entry);
    }
    return dio_change_log_create(larger->capacity, &old->changes, &larger->changes);
}

static dio_status set_capacity(dio_collection *collection, size_t capacity) {
    if (capacity > DIO_MAX_INSTANCES) {
        return dio_fail_with_fix(DIO_INSTANCE_CAPACITY, "capacity", "Split the instances among several collections.",
                                 "is %zu; the most is %d", capacity, DIO_MAX_INSTANCES);
    }
    dio_instance_storage larger = {.capacity = (uint32_t)capacity};
    dio_status status = copy_storage(collection, &larger);
    free_storage(status ? &larger : &collection->storage);
    DIO_TRY(status);
    collection->storage = larger;
    collection->version++;
    return DIO_OK;
}

static void release(dio_collection *collection) {
    dio_arena_free(&collection->schema.memory);
    free_storage(&collection->storage);
    dio_free(collection->bindings.items);
    dio_free(collection);
}

dio_status dio_instances_create(size_t capacity, const dio_instance_attribute *attributes, size_t attribute_count,
                                dio_instances *out) {
    DIO_REQUIRE(out);
    dio_collection *collection = dio_allocate(1, sizeof *collection);
    if (!collection) return DIO_OUT_OF_MEMORY;
    dio_status status = dio_schema_build(&collection->schema, attributes, attribute_count);
    if (status == DIO_OK) status = set_capacity(collection, capacity);
    if (status == DIO_OK) status = dio_handle_create(&dio_instances_kind, collection, &out->id);
    if (status) release(collection);
    return status;
}

void dio_instances_destroy(dio_instances instances) {
    dio_collection *collection = dio_handle_destroy(&dio_instances_kind, instances.id);
    if (!collection) return;
    if (collection->is_calling_back)
        collection->is_doomed = true;
    else
        release(collection);
}

dio_status dio_collection_end_callbacks(dio_collection *collection, dio_status status) {
    collection->is_calling_back = false;
    if (!collection->is_doomed) return status;
    release(collection);
    return dio_fail(DIO_INSTANCE_REENTRANT, "instances", "a callback destroyed the collection");
}

dio_status dio_instances_grow(dio_instances instances, size_t capacity) {
    dio_collection *collection = NULL;
    DIO_TRY(dio_collection_for_writing(instances, &collection));
    return capacity > collection->storage.capacity ? set_capacity(collection, capacity) : DIO_OK;
}

uint32_t dio_instances_count(dio_instances instances) {
    const dio_collection *collection = dio_handle_find(&dio_instances_kind, instances.id);
    return collection ? collection->count : 0;
}

uint32_t dio_instances_capacity(dio_instances instances) {
    const dio_collection *collection = dio_handle_find(&dio_instances_kind, instances.id);
    return collection ? collection->storage.capacity : 0;
}

dio_status dio_instances_get_view(dio_instances instances, dio_instances_view *out) {
    dio_collection *collection = NULL;
    DIO_TRY(dio_collection_for_reading(instances, &collection));
    dio_instances_view view = {.struct_size = sizeof view,
                               .records = collection->storage.records,
                               .fields = collection->schema.fields,
                               .field_count = collection->schema.field_count,
                               .stride = collection->schema.stride,
                               .count = collection->count,
                               .capacity = collection->storage.capacity,
                               .version = collection->version};
    return dio_write_result(out, &view, "out");
}

dio_status dio_instances_read_changes(dio_instances instances, uint64_t *cursor, uint32_t max_gap,
                                      dio_changed_slots_fn visit, void *user) {
    dio_collection *collection = NULL;
    DIO_TRY(dio_collection_for_writing(instances, &collection));
    DIO_REQUIRE(cursor);
    DIO_REQUIRE(visit);
    if (*cursor > collection->version) return dio_fail(DIO_ARGUMENT, "cursor", "did not come from this collection");
    dio_change_query query = {*cursor, collection->version, collection->count, max_gap, visit, user};
    collection->is_calling_back = true;
    DIO_TRY(dio_collection_end_callbacks(collection, dio_change_log_read(&collection->storage.changes, &query)));
    *cursor = query.version;
    return DIO_OK;
}
