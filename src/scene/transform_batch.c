#include "scene/transform_batch.h"

#include "base/error.h"
#include "base/precise.h"
#include "base/tasks.h"
#include "base/vector.h"

#include <stdatomic.h>
#include <string.h>

static dio_status measure_arrays(const dio_transform_arrays *given, size_t count, dio_extent extents[3]) {
    DIO_TRY(dio_measure_array("transforms.positions", given->positions, sizeof(dio_vec3), given->position_stride,
                              given->positions ? count : 0, &extents[0]));
    DIO_TRY(dio_measure_array("transforms.quaternions", given->quaternions, sizeof(dio_quat), given->quaternion_stride,
                              given->quaternions ? count : 0, &extents[1]));
    return dio_measure_array("transforms.scales", given->scales, sizeof(dio_vec3), given->scale_stride,
                             given->scales ? count : 0, &extents[2]);
}

// `repeated` already holds what a missing array stands for.
static const void *items_or_repeated(dio_extent array, size_t *stride, dio_vec4 *repeated) {
    if (array.size && *stride) return array.start;
    if (array.size) memcpy(repeated, array.start, array.size);
    *stride = 0;
    return repeated;
}

static dio_status check_each(const dio_transform_batch *batch, dio_status status) {
    for (size_t i = 0; i < batch->count; i++) {
        dio_transform transform = dio_transform_at(&batch->arrays, i);
        dio_quat q = transform.quaternion;
        if (dio_all_finite((const float *)&transform, 10) && (q.x != 0 || q.y != 0 || q.z != 0 || q.w != 0)) continue;
        DIO_TRY(dio_check_finite(status, DIO_PATH("transforms.positions[%zu]", i), &transform.position, 3));
        DIO_TRY(dio_check_quaternion(status, DIO_PATH("transforms.quaternions[%zu]", i), &transform.quaternion));
        DIO_TRY(dio_check_finite(status, DIO_PATH("transforms.scales[%zu]", i), &transform.scale, 3));
    }
    return DIO_OK;
}

typedef struct screening {
    const dio_transform_arrays *arrays;
    atomic_bool met_extreme;
} screening;

static void screen_range(size_t begin, size_t end, void *context) {
    screening *job = context;
    if (!dio_kernels()->are_ordinary(job->arrays, begin, end)) atomic_store(&job->met_extreme, true);
}

dio_status dio_transform_batch_prepare(dio_transform_batch *batch, const dio_transform_arrays *transforms, size_t count,
                                       dio_extent output, dio_status status) {
    DIO_REQUIRE(transforms);
    dio_extent inputs[3];
    DIO_TRY(measure_arrays(transforms, count, inputs));
    DIO_TRY(dio_check_apart(output, inputs, 3));
    *batch = (dio_transform_batch){*transforms, count, false, {{0, 0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1, 0}}};
    dio_transform_arrays *arrays = &batch->arrays;
    arrays->positions = items_or_repeated(inputs[0], &arrays->position_stride, &batch->repeated[0]);
    arrays->quaternions = items_or_repeated(inputs[1], &arrays->quaternion_stride, &batch->repeated[1]);
    arrays->scales = items_or_repeated(inputs[2], &arrays->scale_stride, &batch->repeated[2]);

    screening job = {.arrays = arrays};
    dio_parallel_for(count, DIO_BATCH_GRAIN, screen_range, &job);
    batch->is_ordinary = !atomic_load(&job.met_extreme);
    return batch->is_ordinary ? DIO_OK : check_each(batch, status);
}

typedef struct composition {
    const dio_transform_batch *batch;
    dio_matrix_rows out;
} composition;

static void compose_range(size_t begin, size_t end, void *context) {
    const composition *job = context;
    if (job->batch->is_ordinary) {
        dio_kernels()->compose(&job->batch->arrays, begin, end, job->out);
        return;
    }
    for (size_t i = begin; i < end; i++) {
        dio_transform transform = dio_transform_at(&job->batch->arrays, i);
        *dio_matrix_row(job->out, i) = dio_compose_precisely(&transform);
    }
}

void dio_transform_batch_compose(const dio_transform_batch *batch, dio_matrix_rows out) {
    dio_parallel_for(batch->count, DIO_BATCH_GRAIN, compose_range, &(composition){batch, out});
}

dio_status dio_compose_matrices(const dio_transform_arrays *transforms, size_t count, dio_mat4 *out,
                                size_t out_stride) {
    dio_extent output;
    DIO_TRY(dio_measure_output("out", out, sizeof *out, out_stride, count, &output));
    dio_transform_batch batch;
    DIO_TRY(dio_transform_batch_prepare(&batch, transforms, count, output, DIO_SCENE_VALUE));
    dio_transform_batch_compose(&batch, (dio_matrix_rows){(char *)out, out_stride, NULL});
    return DIO_OK;
}

static dio_vec3 rebased(const dio_dvec3 *positions, size_t stride, size_t index, dio_dvec3 origin) {
    dio_dvec3 position; // a stride need not keep doubles aligned
    memcpy(&position, dio_item_at(positions, stride, index), sizeof position);
    return dio_narrow3(dio_dsub(position, origin));
}

dio_status dio_rebase_positions(const dio_dvec3 *positions, size_t stride, size_t count, dio_dvec3 origin,
                                dio_vec3 *out, size_t out_stride) {
    dio_extent input, output;
    DIO_TRY(dio_measure_array("positions", positions, sizeof *positions, stride, count, &input));
    DIO_TRY(dio_measure_output("out", out, sizeof *out, out_stride, count, &output));
    DIO_TRY(dio_check_apart(output, &input, 1));
    for (size_t i = 0; i < count; i++) {
        dio_vec3 v = rebased(positions, stride, i, origin);
        if (!isfinite(v.x) || !isfinite(v.y) || !isfinite(v.z)) {
            return dio_fail(DIO_SCENE_VALUE, DIO_PATH("positions[%zu]", i), "less the origin, is no finite float");
        }
    }
    for (size_t i = 0; i < count; i++) {
        *(dio_vec3 *)((char *)out + i * out_stride) = rebased(positions, stride, i, origin);
    }
    return DIO_OK;
}
