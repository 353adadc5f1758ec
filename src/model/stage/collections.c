// From a cluster's members to the records of its collection.
#include "model/stage/stage.h"

#include <stdlib.h>
#include <string.h>

static const dio_rgba white = {1, 1, 1, 1};

// ---- Slots ----

static dio_status create_collection(const stage_state *stage, const model_batch *batch, stage_cluster *cluster) {
    static const dio_vec4 zeros = {0};
    dio_instance_attribute attributes[3] = {{STAGE_ID_ATTRIBUTE, DIO_INSTANCE_UINT32, &zeros}};
    size_t count = 1;
    if (batch->has_colors)
        attributes[count++] = (dio_instance_attribute){STAGE_COLOR_ATTRIBUTE, DIO_INSTANCE_FLOAT32X4, &white};
    if (stage->has_values)
        attributes[count++] = (dio_instance_attribute){STAGE_VALUES_ATTRIBUTE, DIO_INSTANCE_FLOAT32X4, &zeros};
    dio_instances instances;
    DIO_TRY(dio_instances_create(cluster->members.count, attributes, count, &instances));
    dio_instances_destroy(cluster->instances);
    cluster->instances = instances;
    cluster->has_values = stage->has_values;
    cluster->handles.count = cluster->seated.count = 0;
    return DIO_OK;
}

static dio_status resize_collection(stage_cluster *cluster) {
    size_t count = cluster->members.count;
    DIO_TRY(dio_array_reserve(&cluster->handles, count));
    for (; cluster->handles.count > count; cluster->handles.count--) {
        DIO_TRY(dio_instances_remove(cluster->instances, cluster->handles.items[cluster->handles.count - 1]));
    }
    size_t had = cluster->handles.count;
    if (had == count) return DIO_OK;
    DIO_TRY(dio_instances_grow(cluster->instances, count));
    DIO_TRY(dio_instances_add_many(cluster->instances, count - had, NULL, 0, cluster->handles.items + had));
    cluster->handles.count = count;
    return DIO_OK;
}

static int compare_sources(const void *a, const void *b) {
    uint32_t first = ((const stage_member *)a)->source, second = ((const stage_member *)b)->source;
    return (first > second) - (first < second);
}

// The member that a slot stood for, if it is still there. The members are in the order of their sources.
static stage_member *find_member(const stage_cluster *cluster, size_t slot) {
    const stage_member *wanted = &cluster->seated.items[slot];
    stage_member *members = cluster->members.items;
    size_t count = cluster->members.count;
    bool is_in_place = slot < count && members[slot].source == wanted->source;
    stage_member *found = is_in_place ? &members[slot]
                          : count     ? bsearch(wanted, members, count, sizeof *members, compare_sources)
                                      : NULL;
    return found && found->serial == wanted->serial ? found : NULL;
}

// Leaves each member the instance that it had, by which a renderer knows its motion, and removes the instances of those
// that have gone. New members come last. The members and their worlds end up in slot order.
static dio_status keep_instances(stage_state *stage, stage_cluster *cluster) {
    size_t count = cluster->members.count;
    cluster->seated.count = DIO_MIN(cluster->seated.count, cluster->handles.count);
    DIO_TRY(dio_array_reserve(&cluster->seated, count));
    DIO_TRY(dio_array_reserve(&stage->spare_worlds, count));
    stage_member *seated = cluster->seated.items;
    size_t slot = 0;
    while (slot < cluster->seated.count) {
        stage_member *member = find_member(cluster, slot);
        if (member) {
            stage->spare_worlds.items[slot++] = cluster->worlds.items[member - cluster->members.items];
            member->placement = DIO_NO_INDEX; // it has its slot
            continue;
        }
        DIO_TRY(dio_instances_remove(cluster->instances, cluster->handles.items[slot]));
        cluster->handles.items[slot] = cluster->handles.items[--cluster->handles.count];
        seated[slot] = seated[--cluster->seated.count];
    }
    for (size_t i = 0; i < count; i++) {
        if (cluster->members.items[i].placement == DIO_NO_INDEX) continue;
        stage->spare_worlds.items[slot] = cluster->worlds.items[i];
        seated[slot++] = cluster->members.items[i];
    }
    for (size_t i = 0; i < count; i++) {
        cluster->members.items[i] = seated[i];
        cluster->worlds.items[i] = stage->spare_worlds.items[i];
    }
    cluster->seated.count = count;
    return DIO_OK;
}

static dio_status seat_in_order(stage_cluster *cluster) {
    DIO_TRY(dio_array_reserve(&cluster->seated, cluster->members.count));
    cluster->seated.count = cluster->members.count;
    for (size_t i = 0; i < cluster->members.count; i++) cluster->seated.items[i] = cluster->members.items[i];
    return DIO_OK;
}

// ---- Records ----

// Only the runs that differ are written, so that only they are uploaded.
static dio_status write_worlds(stage_cluster *cluster) {
    dio_instances_view view = dio_instances_view_defaults();
    DIO_TRY(dio_instances_get_view(cluster->instances, &view));
    const char *records = view.records;
    const dio_mat4 *worlds = cluster->worlds.items;
    size_t count = cluster->worlds.count;
    for (size_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && memcmp(records + end * view.stride, &worlds[end], sizeof *worlds) != 0) end++;
        if (end == first) continue;
        DIO_TRY(dio_instances_set_worlds(cluster->instances, cluster->handles.items + first, end - first, worlds, count,
                                         first));
    }
    return DIO_OK;
}

typedef const void *(*attribute_fn)(const stage_state *stage, const stage_member *member);

static const void *id_of(const stage_state *stage, const stage_member *member) {
    const uint32_t *shared = &stage->rows.placements[member->placement].id;
    return *shared ? shared : &member->source;
}

static const void *color_of(const stage_state *stage, const stage_member *member) {
    const dio_rgba *colors = stage->model->nodes.items[member->node].instances.colors;
    return colors ? &colors[member->node_instance] : &white;
}

static const void *values_of(const stage_state *stage, const stage_member *member) {
    return &stage->rows.placements[member->placement].values;
}

// Likewise, only the values that differ.
static dio_status write_attribute(const stage_state *stage, stage_cluster *cluster, uint32_t attribute,
                                  attribute_fn value_of) {
    dio_instances_view view = dio_instances_view_defaults();
    DIO_TRY(dio_instances_get_view(cluster->instances, &view));
    const dio_instance_field *field = &view.fields[attribute];
    for (size_t i = 0; i < cluster->members.count; i++) {
        const void *value = value_of(stage, &cluster->members.items[i]);
        const char *present = (const char *)view.records + i * view.stride + field->offset;
        if (memcmp(present, value, field->components * sizeof(uint32_t)) == 0) continue;
        DIO_TRY(dio_instances_set_attribute(cluster->instances, attribute, &cluster->handles.items[i], 1, value, 0));
    }
    return DIO_OK;
}

dio_status dio_stage_fill_collection(stage_state *stage, const model_batch *batch, stage_cluster *cluster) {
    if (!cluster->instances.id || cluster->has_values != stage->has_values)
        DIO_TRY(create_collection(stage, batch, cluster));
    DIO_TRY(stage->keeps_instances ? keep_instances(stage, cluster) : seat_in_order(cluster));
    DIO_TRY(resize_collection(cluster));
    uint32_t attribute = 0;
    DIO_TRY(write_attribute(stage, cluster, attribute++, id_of));
    if (batch->has_colors) DIO_TRY(write_attribute(stage, cluster, attribute++, color_of));
    if (stage->has_values) DIO_TRY(write_attribute(stage, cluster, attribute, values_of));
    return write_worlds(cluster);
}
