// The rules of collections, one by one. test_instance_model.c holds their combinations to a model.
#include "scene/instances/collection.h"
#include "scene/support.h"

#include <stdio.h>
#include <stdlib.h>

static dio_instances_view view_of(dio_instances instances) {
    dio_instances_view view = dio_instances_view_defaults();
    assert_ok(dio_instances_get_view(instances, &view));
    return view;
}

// A full collection of three, with a required `pick` and a `tint` that has a default.
typedef struct trio {
    dio_instances instances;
    dio_instance ids[3];
} trio;

static trio make_trio(void) {
    trio made;
    assert_ok(dio_instances_create(3,
                                   DIO_INSTANCE_ATTRIBUTES({"pick", DIO_INSTANCE_UINT32, NULL},
                                                           {"tint", DIO_INSTANCE_FLOAT32X2, (float[]){1, 0.5F}}),
                                   &made.instances));
    assert_ok(dio_instances_add_many(made.instances, 3, DIO_VALUES(DIO_UINTS("pick", 7, 8, 9)), made.ids));
    return made;
}

// As assert_fails, and the trio's records, count and version stay as they were.
#define assert_untouched(call, status, text, subject)                                \
    do {                                                                             \
        dio_instances_view view_ = view_of((subject).instances);                     \
        assert_refused(call, status, text, *(const char (*)[3 * 76]) view_.records); \
        assert_int_equal(view_of((subject).instances).version, view_.version);       \
        assert_int_equal(dio_instances_count((subject).instances), view_.count);     \
    } while (0)

static void all_twelve_formats_pack_in_the_order_declared(void **state) {
    char names[12][8];
    dio_instance_attribute attributes[12];
    dio_value values[12];
    for (uint32_t i = 0; i < 12; i++) {
        snprintf(names[i], sizeof names[i], "a%u", i);
        attributes[i] = (dio_instance_attribute){names[i], (dio_instance_format)i, NULL};
        static const int32_t numbers[] = {1, 2, 3, 4}; // which every format can hold
        values[11 - i] = dio_ints(names[i], numbers, i % 4 + 1);
    }
    dio_instances instances;
    assert_survives_each_failed_allocation(dio_instances_create(1, attributes, 12, &instances));
    assert_ok(dio_instances_add(instances, values, 12, NULL));
    memset(names, 0, sizeof names);
    dio_instances_view view = view_of(instances);
    assert_true(view.stride == 64 + 30 * 4 && view.field_count == 12 && view.fields[5].offset == 64 + 11 * 4);
    assert_true(view.fields[5].type == DIO_VALUE_INT && view.fields[11].type == DIO_VALUE_UINT);
    assert_string_equal(view.fields[11].name, "a11");
    const struct {
        dio_mat4 world;
        float floats[10];
        int32_t integers[20];
    } expected = {DIO_MAT4_IDENTITY, {1, 1, 2, 1, 2, 3, 1, 2, 3, 4}, {1, 1, 2, 1, 2, 3, 1, 2, 3, 4,
                                                                      1, 1, 2, 1, 2, 3, 1, 2, 3, 4}};
    assert_memory_equal(view.records, &expected, sizeof expected);
    dio_instances_destroy(instances);
}

static dio_status try_attribute(const char *name, int format, const void *default_value) {
    dio_instances instances = {0};
    dio_status status =
        dio_instances_create(0,
                             DIO_INSTANCE_ATTRIBUTES({"size", DIO_INSTANCE_FLOAT32, NULL},
                                                     {name, (dio_instance_format)format, default_value}),
                             &instances);
    assert_true(!status == !!instances.id);
    dio_instances_destroy(instances);
    return status;
}

static void names_formats_and_capacities_are_checked(void **state) {
    const char *bad[] = {NULL, "", "7", "-1.5", "2e3", "0x1f", "world0", "world3", "size"};
    const char *good[] = {"world4", "world", "world00", "e1", "nan", "x0", "größe"};
    for (size_t i = 0; i < 9; i++)
        assert_fails(try_attribute(bad[i], 0, NULL), DIO_INSTANCE_ATTRIBUTE, "attributes[1].name");
    for (size_t i = 0; i < 7; i++) assert_ok(try_attribute(good[i], 0, NULL));
    assert_fails(try_attribute("a", 12, NULL), DIO_INSTANCE_ATTRIBUTE, "format");
    assert_fails(try_attribute("a", -1, NULL), DIO_INSTANCE_ATTRIBUTE, "format");
    assert_fails(try_attribute("a", DIO_INSTANCE_FLOAT32X2, (float[]){0, NAN}), DIO_INSTANCE_VALUE, "default_value[1]");
    assert_ok(try_attribute("a", DIO_INSTANCE_SINT32, &(int32_t){-1})); // the bits of a NaN
    assert_fails(dio_instances_create((size_t)-1, NULL, 0, &(dio_instances){0}), DIO_INSTANCE_CAPACITY, "capacity");
}

static void bad_attribute_values_write_nothing(void **state) {
    trio t = make_trio();
    dio_instances c = t.instances;
    dio_value tint = DIO_FLOATS("tint", 3, 4);
    assert_untouched(dio_instances_add(c, DIO_VALUES(DIO_UINTS("nothing", 1)), NULL), DIO_INSTANCE_CAPACITY, "3 of 3",
                     t);
    assert_ok(dio_instances_grow(c, 4));
    assert_int_equal(dio_instances_capacity(c), 4);
    assert_untouched(dio_instances_add(c, &tint, 1, NULL), DIO_INSTANCE_ATTRIBUTE, "pick", t);
    assert_untouched(dio_instances_add_many(c, 2, DIO_VALUES(DIO_UINTS("pick", 1)), NULL), DIO_INSTANCE_CAPACITY,
                     "2 more", t);
    assert_untouched(dio_instances_set(c, t.ids[0], DIO_VALUES(tint, DIO_UINTS("other", 1))), DIO_INSTANCE_ATTRIBUTE,
                     "other", t);
    assert_untouched(dio_instances_set(c, t.ids[0], DIO_VALUES(tint, tint)), DIO_INSTANCE_ATTRIBUTE, "twice", t);
    const dio_value picks[] = {DIO_INTS("pick", -1),    DIO_FLOATS("pick", 1.5F), DIO_FLOATS("pick", 5e9F),
                               DIO_FLOATS("pick", NAN), DIO_UINTS("pick", 1, 2),  dio_bytes("pick", "abc", 3),
                               dio_resource("pick", 1)};
    for (size_t i = 0; i < 7; i++) {
        assert_untouched(dio_instances_set(c, t.ids[0], DIO_VALUES(tint, picks[i])), DIO_INSTANCE_VALUE, "pick", t);
    }
    assert_untouched(dio_instances_set(c, t.ids[0], DIO_VALUES(dio_floats("tint", NULL, 2))), DIO_ARGUMENT, "NULL", t);
    float tints[] = {1, 2, 3, 4, 5, INFINITY};
    assert_untouched(dio_instances_set_many(c, t.ids, 3, DIO_VALUES(dio_floats("tint", tints, 6))), DIO_INSTANCE_VALUE,
                     "tint[5]", t);
    assert_untouched(dio_instances_set_many(c, t.ids, 3, DIO_VALUES(dio_floats("tint", tints, 4))), DIO_INSTANCE_VALUE,
                     "tint", t);
    uint32_t index = 0;
    assert_ok(dio_instances_find_attribute(c, "tint", &index));
    assert_untouched(dio_instances_set_attribute(c, index, t.ids, 3, tints, 8), DIO_INSTANCE_VALUE, "numbers[2][1]", t);
    assert_untouched(dio_instances_set_attribute(c, 2, t.ids, 3, tints, 0), DIO_INSTANCE_ATTRIBUTE, "2 attributes", t);
    dio_instances_destroy(c);
}

static dio_status give_matrix(void *matrix, dio_mat4 *out) {
    *out = *(const dio_mat4 *)matrix;
    return DIO_OK;
}

static void bad_world_writes_name_the_first_bad_row(void **state) {
    trio t = make_trio(), other = make_trio();
    dio_instances c = t.instances;
    dio_mat4 worlds[] = {translation(1, 0, 0), translation(2, 0, 0), translation(3, 0, 0), translation(4, 0, 0)};
    assert_untouched(dio_instances_set_worlds(c, t.ids, 3, worlds, 4, 2), DIO_INSTANCE_RANGE, "too few", t);
    assert_untouched(dio_instances_set_worlds(c, t.ids, 3, worlds, 4, SIZE_MAX), DIO_INSTANCE_RANGE, "too few", t);
    assert_untouched(
        dio_instances_set_worlds(c, DIO_LIST(dio_instance, t.ids[2], t.ids[0], t.ids[1], t.ids[0]), worlds, 4, 0),
        DIO_INSTANCE_RANGE, "same instance as ids[1]", t);
    assert_untouched(dio_instances_set_worlds(c, DIO_LIST(dio_instance, t.ids[0], other.ids[1]), worlds, 4, 0),
                     DIO_INSTANCE_HANDLE, "ids[1]", t);
    assert_untouched(dio_instances_set_worlds(c, t.ids, 1, view_of(c).records, 1, 0), DIO_SPATIAL_ALIAS, "worlds", t);
    assert_ok(dio_instances_set_worlds(c, NULL, 0, NULL, 0, 9));
    assert_ok(dio_instances_bind_world(c, t.ids[2], give_matrix, worlds));
    assert_untouched(dio_instances_set_worlds(c, t.ids, 3, worlds, 4, 1), DIO_INSTANCE_BOUND, "ids[2]", t);
    assert_untouched(dio_instances_set_transforms(c, t.ids, 3, &(dio_transform_arrays){0}), DIO_INSTANCE_BOUND,
                     "ids[2]", t);
    assert_untouched(dio_instances_set_world(c, t.ids[2], worlds), DIO_INSTANCE_BOUND, "slot 2", t);
    worlds[2].m[7] = 1e-30F;
    assert_untouched(dio_instances_set_worlds(c, t.ids, 3, worlds, 4, 1), DIO_INSTANCE_VALUE, "worlds[2]", t);
    assert_untouched(dio_instances_set_world(c, t.ids[0], &worlds[2]), DIO_INSTANCE_VALUE, "not affine", t);
    assert_untouched(dio_instances_set_transforms(c, t.ids, 2, &(dio_transform_arrays){.quaternions = &(dio_quat){0}}),
                     DIO_INSTANCE_VALUE, "quaternions[0]", t);
    assert_untouched(dio_instances_id_at(c, 3, &other.ids[0]), DIO_INSTANCE_RANGE, "slot", t);
    dio_instances_destroy(c);
    dio_instances_destroy(other.instances);
}

static void ids_are_never_reused_even_when_they_run_out(void **state) {
    trio gone = make_trio();
    dio_instances_destroy(gone.instances);
    trio t = make_trio();
    const uint64_t forged[] = {0, 1, UINT64_MAX, t.ids[2].id + 1, gone.ids[0].id};
    for (size_t i = 0; i < 5; i++)
        assert_untouched(dio_instances_remove(t.instances, (dio_instance){forged[i]}), DIO_INSTANCE_HANDLE, "live", t);
    assert_fails(dio_instances_remove(gone.instances, gone.ids[0]), DIO_HANDLE, "destroyed");

    uint64_t spent = dio_exchange_spent_tags(DIO_LAST_TAG - 1);
    dio_value pick = DIO_UINTS("pick", 1);
    dio_instance last;
    assert_ok(dio_instances_remove(t.instances, t.ids[1]));
    assert_ok(dio_instances_add(t.instances, &pick, 1, &last));
    assert_untouched(dio_instances_remove(t.instances, t.ids[1]), DIO_INSTANCE_HANDLE, "live", t);
    assert_ok(dio_instances_remove(t.instances, last));
    for (int i = 0; i < 2; i++)
        assert_untouched(dio_instances_add(t.instances, &pick, 1, &last), DIO_INSTANCE_EXHAUSTED, "counter", t);
    dio_exchange_spent_tags(spent);
    dio_instances_destroy(t.instances);
}

static dio_status ignore_slots(uint32_t first, uint32_t count, void *user) {
    return DIO_OK;
}

static dio_status meddle(void *user, dio_mat4 *out) {
    const trio *t = user;
    dio_instances c = t->instances;
    assert_ok(dio_instances_get_world(c, t->ids[0], out));
    const dio_status statuses[] = {dio_instances_add(c, NULL, 0, NULL),
                                   dio_instances_remove(c, t->ids[0]),
                                   dio_instances_remove_many(c, t->ids, 1),
                                   dio_instances_set(c, t->ids[0], NULL, 0),
                                   dio_instances_set_many(c, t->ids, 1, NULL, 0),
                                   dio_instances_set_attribute(c, 0, t->ids, 1, out, 0),
                                   dio_instances_set_world(c, t->ids[0], out),
                                   dio_instances_set_worlds(c, t->ids, 1, out, 1, 0),
                                   dio_instances_set_transforms(c, t->ids, 1, &(dio_transform_arrays){0}),
                                   dio_instances_bind_world(c, t->ids[0], meddle, user),
                                   dio_instances_unbind_world(c, t->ids[1]),
                                   dio_instances_grow(c, 9),
                                   dio_instances_sync_worlds(c, NULL),
                                   dio_instances_read_changes(c, &(uint64_t){0}, 0, ignore_slots, NULL)};
    for (size_t i = 0; i < DIO_COUNT_OF(statuses); i++) assert_int_equal(statuses[i], DIO_INSTANCE_REENTRANT);
    return statuses[0];
}

static dio_status destroy_collection(void *user, dio_mat4 *out) {
    dio_instances_destroy(*(dio_instances *)user);
    *out = IDENTITY;
    return DIO_OK;
}

static void a_source_may_only_read(void **state) {
    trio t = make_trio();
    assert_survives_each_failed_allocation(dio_instances_bind_world(t.instances, t.ids[1], meddle, &t));
    assert_untouched(dio_instances_sync_worlds(t.instances, NULL), DIO_INSTANCE_REENTRANT, "slot 1", t);
    assert_ok(dio_instances_unbind_world(t.instances, t.ids[1]));
    assert_ok(dio_instances_bind_world(t.instances, t.ids[2], destroy_collection, &t.instances));
    assert_ok(dio_instances_bind_world(t.instances, t.ids[1], meddle, &t));
    assert_fails(dio_instances_sync_worlds(t.instances, NULL), DIO_INSTANCE_REENTRANT, "destroyed");
}

static void instances_follow_nodes_until_one_is_destroyed(void **state) {
    trio t = make_trio();
    dio_node base = {0}, claw = {0};
    assert_true(!dio_node_create(NULL, &base) && !dio_node_create(NULL, &claw) && !dio_node_add(base, &claw, 1));
    assert_ok(dio_instances_bind_node(t.instances, t.ids[2], base));
    assert_ok(dio_instances_bind_node(t.instances, t.ids[0], claw));
    assert_survives_each_failed_allocation(dio_instances_grow(t.instances, 100));
    assert_ok(dio_node_set_position(base, (dio_vec3){1, 2, 3}));
    size_t count = 0;
    assert_ok(dio_instances_sync_worlds(t.instances, &count));
    assert_int_equal(count, 2);
    dio_node_destroy(claw);
    assert_fails(dio_instances_bind_node(t.instances, t.ids[1], claw), DIO_HANDLE, "node");
    assert_ok(dio_node_set_position(base, (dio_vec3){4, 5, 6}));
    assert_refused(dio_instances_sync_worlds(t.instances, &count), DIO_INSTANCE_SOURCE, "was destroyed", count);
    dio_mat4 earlier, later;
    assert_true(!dio_instances_get_world(t.instances, t.ids[2], &earlier) &&
                !dio_instances_get_world(t.instances, t.ids[0], &later));
    assert_matrix_near(earlier, translation(4, 5, 6), 0);
    assert_matrix_near(later, translation(1, 2, 3), 0);
    dio_node_destroy(base);
    dio_instances_destroy(t.instances);
}

// ---- Memory ----

static void overhead_is_under_32_bytes_and_a_frame_allocates_nothing(void **state) {
    enum { COUNT = 50000 };
    static dio_instance ids[COUNT];
    static dio_mat4 worlds[COUNT];
    size_t bytes_before = bytes_allocated();
    dio_instances c;
    assert_ok(
        dio_instances_create(COUNT, DIO_INSTANCE_ATTRIBUTES({"tint", DIO_INSTANCE_FLOAT32X4, (float[4]){0}}), &c));
    assert_ok(dio_instances_add_many(c, COUNT, NULL, 0, ids));
    assert_ok(dio_instances_bind_world(c, ids[0], give_matrix, worlds)); // the first binding costs every instance
    size_t blocks = allocations_made();
    uint64_t cursor = 0;
    for (int frame = 0; frame < 3; frame++) {
        assert_ok(dio_compose_matrices(&(dio_transform_arrays){0}, COUNT, worlds, sizeof *worlds));
        assert_ok(dio_instances_remove_many(c, ids + 1, 100));
        assert_ok(dio_instances_add_many(c, 100, NULL, 0, ids + 1));
        assert_ok(dio_instances_set_worlds(c, ids + 1, COUNT - 1, worlds, COUNT, 0));
        assert_ok(dio_instances_set_transforms(c, ids + 1, COUNT - 1, &(dio_transform_arrays){0}));
        assert_ok(dio_instances_set_many(c, ids, COUNT, DIO_VALUES(DIO_FLOATS("tint", 1, 2, 3, 4))));
        assert_ok(dio_instances_sync_worlds(c, NULL));
        assert_ok(dio_instances_read_changes(c, &cursor, 0, ignore_slots, NULL));
    }
    assert_int_equal(allocations_made(), blocks);
    size_t bytes = bytes_allocated() - bytes_before;
    assert_true(bytes > (size_t)COUNT * 80 && bytes <= (size_t)COUNT * (80 + 32));
    dio_instances_destroy(c);
}

TEST_MAIN(TEST(all_twelve_formats_pack_in_the_order_declared), TEST(names_formats_and_capacities_are_checked),
          TEST(bad_attribute_values_write_nothing), TEST(bad_world_writes_name_the_first_bad_row),
          TEST(ids_are_never_reused_even_when_they_run_out), TEST(a_source_may_only_read),
          TEST(instances_follow_nodes_until_one_is_destroyed),
          TEST(overhead_is_under_32_bytes_and_a_frame_allocates_nothing))
