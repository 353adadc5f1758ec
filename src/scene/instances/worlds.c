// Writing world matrices directly.
#include "scene/instances/batch.h"

#include "base/tasks.h"
#include "scene/transform_batch.h"

dio_status dio_instances_set_world(dio_instances instances, dio_instance id, const dio_mat4 *world) {
    dio_collection *collection = NULL;
    DIO_TRY(dio_collection_for_writing(instances, &collection));
    uint32_t slot = 0;
    DIO_TRY(dio_collection_unbound_slot(collection, id, "id", &slot));
    DIO_REQUIRE(world);
    dio_mat4 staged = *world;
    DIO_TRY(dio_check_affine(DIO_INSTANCE_VALUE, "world", &staged));
    *(dio_mat4 *)dio_collection_record(collection, slot) = staged;
    dio_collection_touch(collection, slot);
    return DIO_OK;
}

dio_status dio_instances_get_world(dio_instances instances, dio_instance id, dio_mat4 *out) {
    dio_collection *collection = NULL;
    DIO_TRY(dio_collection_for_reading(instances, &collection));
    uint32_t slot = 0;
    DIO_TRY(dio_collection_slot(collection, id, "id", &slot));
    DIO_REQUIRE(out);
    *out = *(const dio_mat4 *)dio_collection_record(collection, slot);
    return DIO_OK;
}

static void copy_range(size_t begin, size_t end, void *context) {
    const dio_instance_batch *batch = context;
    dio_kernels()->copy(batch->worlds, begin, end, dio_instance_batch_rows(batch));
}

dio_status dio_instances_set_worlds(dio_instances instances, const dio_instance *ids, size_t count,
                                    const dio_mat4 *worlds, size_t row_count, size_t first_row) {
    dio_instance_batch batch = {.ids = ids, .count = count, .needs_unbound = true, .first_row = first_row};
    DIO_TRY(dio_collection_for_writing(instances, &batch.collection));
    if (count == 0) return DIO_OK;
    if (first_row > row_count || count > row_count - first_row) {
        return dio_fail(DIO_INSTANCE_RANGE, "worlds", "has %zu rows, too few for %zu from row %zu on", row_count, count,
                        first_row);
    }
    dio_extent input;
    DIO_TRY(dio_measure_array("worlds", worlds, sizeof *worlds, sizeof *worlds, first_row + count, &input));
    DIO_TRY(dio_check_apart(dio_collection_extent(batch.collection), &input, 1));
    batch.worlds = worlds + first_row;
    DIO_TRY(dio_instance_batch_resolve(&batch));
    dio_parallel_for(count, DIO_BATCH_GRAIN, copy_range, &batch);
    dio_instance_batch_touch(&batch);
    return DIO_OK;
}

dio_status dio_instances_set_transforms(dio_instances instances, const dio_instance *ids, size_t count,
                                        const dio_transform_arrays *transforms) {
    dio_instance_batch batch = {.ids = ids, .count = count, .needs_unbound = true};
    DIO_TRY(dio_collection_for_writing(instances, &batch.collection));
    DIO_TRY(dio_instance_batch_resolve(&batch));
    dio_transform_batch checked;
    dio_extent records = dio_collection_extent(batch.collection);
    DIO_TRY(dio_transform_batch_prepare(&checked, transforms, count, records, DIO_INSTANCE_VALUE));
    dio_transform_batch_compose(&checked, dio_instance_batch_rows(&batch));
    dio_instance_batch_touch(&batch);
    return DIO_OK;
}
