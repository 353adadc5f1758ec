// A collection of instances: packed records on the CPU, each a world matrix and declared attributes. Layer: scene.
//
// A record's position is its slot, which a shader sees as instance_index and which changes when another is removed.
// Its id does not change. Every call checks all of its input before it writes, and only creating, growing and binding
// allocate. Large batches are spread over threads.
#ifndef DIORAMA_INSTANCES_H
#define DIORAMA_INSTANCES_H

#include <diorama/node.h>

DIO_HANDLE_TYPE(dio_instances);

// One instance of one collection. An id that is removed, foreign or forged is DIO_INSTANCE_HANDLE.
DIO_HANDLE_TYPE(dio_instance);

#define DIO_MAX_INSTANCES 67108864
#define DIO_MAX_INSTANCE_ATTRIBUTES 1024

typedef enum dio_instance_format {
    DIO_INSTANCE_FLOAT32,
    DIO_INSTANCE_FLOAT32X2,
    DIO_INSTANCE_FLOAT32X3,
    DIO_INSTANCE_FLOAT32X4,
    DIO_INSTANCE_SINT32,
    DIO_INSTANCE_SINT32X2,
    DIO_INSTANCE_SINT32X3,
    DIO_INSTANCE_SINT32X4,
    DIO_INSTANCE_UINT32,
    DIO_INSTANCE_UINT32X2,
    DIO_INSTANCE_UINT32X3,
    DIO_INSTANCE_UINT32X4,
} dio_instance_format;

typedef struct dio_instance_attribute {
    const char *name; // unique, not empty, not a number, and none of world0 to world3
    dio_instance_format format;
    const void *default_value; // the format's numbers; NULL makes the attribute required when adding
} dio_instance_attribute;

// In C, stands for a pointer and a count: DIO_INSTANCE_ATTRIBUTES({"size", DIO_INSTANCE_FLOAT32X3, NULL}).
#define DIO_INSTANCE_ATTRIBUTES(...) DIO_LIST(dio_instance_attribute, __VA_ARGS__)

// An empty collection with room for `capacity` instances, which may be 0. The attributes are copied.
DIO_API dio_status dio_instances_create(size_t capacity, const dio_instance_attribute *attributes,
                                        size_t attribute_count, dio_instances *out);

// Its ids die with it. Nodes that were bound are untouched.
DIO_API void dio_instances_destroy(dio_instances instances);

// Raises the capacity to at least `capacity`. Ids, slots and bindings stay; the records move in memory.
DIO_API dio_status dio_instances_grow(dio_instances instances, size_t capacity);

// 0 for a handle that is not live. They raise no error.
DIO_API uint32_t dio_instances_count(dio_instances instances);
DIO_API uint32_t dio_instances_capacity(dio_instances instances);

// ---- Adding and removing ----

// Appends a record with the identity matrix. A value has as many numbers as its attribute, of any numeric type, which
// must be finite and fit the attribute's own. `out` may be NULL. A full collection is DIO_INSTANCE_CAPACITY.
DIO_API dio_status dio_instances_add(dio_instances instances, const dio_value *values, size_t value_count,
                                     dio_instance *out);

// Appends `count` records. A value holds the numbers either of one instance, for them all, or of each in turn.
DIO_API dio_status dio_instances_add_many(dio_instances instances, size_t count, const dio_value *values,
                                          size_t value_count, dio_instance *out_ids);

// Moves the last record into the freed slot, and drops the instance's binding.
DIO_API dio_status dio_instances_remove(dio_instances instances, dio_instance id);

// Removes them one after another, all or none. In this and every other batch, an id that comes twice is
// DIO_INSTANCE_RANGE.
DIO_API dio_status dio_instances_remove_many(dio_instances instances, const dio_instance *ids, size_t count);

// From an id to its present slot, and back. A slot that is not below the count is DIO_INSTANCE_RANGE.
DIO_API dio_status dio_instances_slot_of(dio_instances instances, dio_instance id, uint32_t *out);
DIO_API dio_status dio_instances_id_at(dio_instances instances, uint32_t slot, dio_instance *out);

// ---- Attributes ----

// Changes the named attributes, and leaves the others.
DIO_API dio_status dio_instances_set(dio_instances instances, dio_instance id, const dio_value *values,
                                     size_t value_count);

// The same for `count` instances, with values as in dio_instances_add_many.
DIO_API dio_status dio_instances_set_many(dio_instances instances, const dio_instance *ids, size_t count,
                                          const dio_value *values, size_t value_count);

// Resolves a name once, to the attribute's position in the declaration.
DIO_API dio_status dio_instances_find_attribute(dio_instances instances, const char *name, uint32_t *out);

// Sets one attribute of `count` instances from numbers of its own type, `stride` bytes apart (0 repeats the first).
DIO_API dio_status dio_instances_set_attribute(dio_instances instances, uint32_t attribute, const dio_instance *ids,
                                               size_t count, const void *numbers, size_t stride);

// ---- World matrices ----
//
// A world matrix is finite and affine, or DIO_INSTANCE_VALUE. Writing to a bound instance is DIO_INSTANCE_BOUND.

// Copy one matrix into the record, and out of it. A bound instance's is the one that was last synced.
DIO_API dio_status dio_instances_set_world(dio_instances instances, dio_instance id, const dio_mat4 *world);
DIO_API dio_status dio_instances_get_world(dio_instances instances, dio_instance id, dio_mat4 *out);

// Gives ids[i] the matrix worlds[first_row + i]. `worlds` has `row_count` rows; too few is DIO_INSTANCE_RANGE.
DIO_API dio_status dio_instances_set_worlds(dio_instances instances, const dio_instance *ids, size_t count,
                                            const dio_mat4 *worlds, size_t row_count, size_t first_row);

// Composes transform i straight into the record of ids[i], as dio_compose_matrices would.
DIO_API dio_status dio_instances_set_transforms(dio_instances instances, const dio_instance *ids, size_t count,
                                                const dio_transform_arrays *transforms);

// Writes an instance's world matrix. It may read the collection; changing, syncing or publishing it is
// DIO_INSTANCE_REENTRANT.
typedef dio_status (*dio_world_source_fn)(void *user, dio_mat4 *out);

// Has dio_instances_sync_worlds take the instance's matrix from `source`. Keeps `user` until it is unbound or removed.
DIO_API dio_status dio_instances_bind_world(dio_instances instances, dio_instance id, dio_world_source_fn source,
                                            void *user);

// The same, with a node's world matrix as the source. A node that has been destroyed is a source that fails.
DIO_API dio_status dio_instances_bind_node(dio_instances instances, dio_instance id, dio_node node);

// Keeps the last matrix copied. Does nothing to an instance that is not bound.
DIO_API dio_status dio_instances_unbind_world(dio_instances instances, dio_instance id);

// Copies from every source in the order they were bound; *out_count, unless NULL, says from how many. A source that
// fails or gives a bad matrix ends it with DIO_INSTANCE_SOURCE (or with DIO_INSTANCE_REENTRANT, if that is what the
// source returned), and the copies made before it remain.
DIO_API dio_status dio_instances_sync_worlds(dio_instances instances, size_t *out_count);

// ---- Reading the records ----

// Where an attribute lies in a record.
typedef struct dio_instance_field {
    const char *name;
    dio_instance_format format;
    dio_value_type type; // float, int or uint
    uint32_t components;
    uint32_t offset; // in bytes
} dio_instance_field;

typedef struct dio_instances_view {
    size_t struct_size;
    const void *records;              // each a dio_mat4, then the attributes; lasts until the collection grows
    const dio_instance_field *fields; // in the order of declaration; lasts as long as the collection
    uint32_t field_count;
    uint32_t stride; // bytes in a record
    uint32_t count;
    uint32_t capacity;
    uint64_t version; // never 0; advances with any change to a record, the count or the capacity
} dio_instances_view;
DIO_DEFAULTS(dio_instances_view, dio_instances_view);

// Fills `out`, which starts from dio_instances_view_defaults(). The records are for reading, and are not to be passed
// back as a batch's input (DIO_SPATIAL_ALIAS).
DIO_API dio_status dio_instances_get_view(dio_instances instances, dio_instances_view *out);

// Hears of `count` slots from `first` on. It may read the collection, but not change it.
typedef dio_status (*dio_changed_slots_fn)(uint32_t first, uint32_t count, void *user);

// Tells `visit`, in rising order, the runs of live slots written since *cursor, at a cost in proportion to their
// number. Runs at most `max_gap` slots apart are joined. Each reader keeps a cursor of its own, from 0, which means
// everything. It advances to the collection's version only if every visit returned DIO_OK; else that status is
// returned. Growing changes no slot: a reader that replaces its copy starts again from 0. Called from a source, this
// is DIO_INSTANCE_REENTRANT.
DIO_API dio_status dio_instances_read_changes(dio_instances instances, uint64_t *cursor, uint32_t max_gap,
                                              dio_changed_slots_fn visit, void *user);

#endif
