// Writing attributes.
#include "scene/instances/batch.h"

#include "base/tasks.h"
#include "base/vector.h"

#include <string.h>

dio_status dio_instances_set(dio_instances instances, dio_instance id, const dio_value *values, size_t value_count) {
    dio_collection *collection = NULL;
    DIO_TRY(dio_collection_for_writing(instances, &collection));
    uint32_t slot = 0;
    DIO_TRY(dio_collection_slot(collection, id, "id", &slot));
    DIO_TRY(dio_schema_match(&collection->schema, values, value_count, 1, false));
    dio_schema_pack(&collection->schema, 0, dio_collection_record(collection, slot));
    dio_collection_touch(collection, slot);
    return DIO_OK;
}

static void pack_range(size_t begin, size_t end, void *context) {
    const dio_instance_batch *batch = context;
    dio_matrix_rows rows = dio_instance_batch_rows(batch);
    for (size_t i = begin; i < end; i++)
        dio_schema_pack(&batch->collection->schema, i, (char *)dio_matrix_row(rows, i));
}

dio_status dio_instances_set_many(dio_instances instances, const dio_instance *ids, size_t count,
                                  const dio_value *values, size_t value_count) {
    dio_instance_batch batch = {.ids = ids, .count = count};
    DIO_TRY(dio_collection_for_writing(instances, &batch.collection));
    DIO_TRY(dio_instance_batch_resolve(&batch));
    DIO_TRY(dio_schema_match(&batch.collection->schema, values, value_count, count, false));
    for (size_t i = 0; i < value_count; i++) {
        dio_extent input = {values[i].name, values[i].data, 1};
        DIO_TRY(dio_check_apart(dio_collection_extent(batch.collection), &input, 1));
    }
    dio_parallel_for(count, DIO_BATCH_GRAIN, pack_range, &batch);
    dio_instance_batch_touch(&batch);
    return DIO_OK;
}

dio_status dio_instances_find_attribute(dio_instances instances, const char *name, uint32_t *out) {
    dio_collection *collection = NULL;
    DIO_TRY(dio_collection_for_reading(instances, &collection));
    DIO_REQUIRE(out);
    return dio_schema_find(&collection->schema, name, out);
}

typedef struct column {
    const dio_instance_field *field;
    const void *numbers;
    size_t stride;
    dio_matrix_rows rows;
} column;

static dio_status check_column(const dio_collection *collection, const column *job, size_t count) {
    size_t components = job->field->components;
    dio_extent input;
    DIO_TRY(dio_measure_array("numbers", job->numbers, components * sizeof(float), job->stride, count, &input));
    DIO_TRY(dio_check_apart(dio_collection_extent(collection), &input, 1));
    for (size_t i = 0; job->field->type == DIO_VALUE_FLOAT && i < count; i++) {
        const float *floats = dio_item_at(job->numbers, job->stride, i);
        if (!dio_all_finite(floats, components)) {
            return dio_check_finite(DIO_INSTANCE_VALUE, DIO_PATH("numbers[%zu]", i), floats, components);
        }
    }
    return DIO_OK;
}

static void copy_range(size_t begin, size_t end, void *context) {
    const column job = *(const column *)context;
    size_t offset = job.field->offset, size = job.field->components * sizeof(float);
    for (size_t i = begin; i < end; i++) {
        memcpy((char *)dio_matrix_row(job.rows, i) + offset, dio_item_at(job.numbers, job.stride, i), size);
    }
}

dio_status dio_instances_set_attribute(dio_instances instances, uint32_t attribute, const dio_instance *ids,
                                       size_t count, const void *numbers, size_t stride) {
    dio_instance_batch batch = {.ids = ids, .count = count};
    DIO_TRY(dio_collection_for_writing(instances, &batch.collection));
    const dio_schema *schema = &batch.collection->schema;
    if (attribute >= schema->field_count) {
        return dio_fail_with_fix(DIO_INSTANCE_ATTRIBUTE, "attribute", "Ask dio_instances_find_attribute.",
                                 "is %u, but the collection has %u attributes", attribute, schema->field_count);
    }
    DIO_TRY(dio_instance_batch_resolve(&batch));
    column job = {&schema->fields[attribute], numbers, stride, dio_instance_batch_rows(&batch)};
    DIO_TRY(check_column(batch.collection, &job, count));
    dio_parallel_for(count, DIO_BATCH_GRAIN, copy_range, &job);
    dio_instance_batch_touch(&batch);
    return DIO_OK;
}
