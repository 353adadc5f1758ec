// Computing a compiled hierarchy's world matrices.
#include "scene/hierarchy.h"

#include "base/error.h"
#include "base/options.h"
#include "base/tasks.h"

#include <string.h>

DIO_DEFINE_DEFAULTS(dio_hierarchy_arrays, dio_hierarchy_arrays, updated, .count = 0);

static dio_status check_topology(const dio_hierarchy_object *tree, const int32_t *parents) {
    if (tree->size == 0 || memcmp(parents, tree->parents, tree->size * sizeof *parents) == 0) return DIO_OK;
    uint32_t row = 0;
    while (row + 1 < tree->size && parents[row] == tree->parents[row]) row++;
    return dio_fail(DIO_SPATIAL_ORDER, DIO_PATH("arrays.parents[%u]", row), "is %d, but was compiled as %d",
                    parents[row], tree->parents[row]);
}

static dio_status check_arrays(const dio_hierarchy_object *tree, const dio_hierarchy_arrays *arrays) {
    size_t count = arrays->count;
    if (count != tree->size) {
        return dio_fail(DIO_SPATIAL_SIZE, "arrays.count", "is %zu, but the hierarchy has %u rows", count, tree->size);
    }
    dio_extent extents[5]; // the outputs first
    DIO_TRY(dio_measure_array("arrays.worlds", arrays->worlds, sizeof(dio_mat4), sizeof(dio_mat4), count, &extents[0]));
    extents[1] = (dio_extent){"arrays.updated", arrays->updated, arrays->updated ? count : 0};
    extents[2] = (dio_extent){"arrays.changed", arrays->changed, arrays->changed ? count : 0};
    DIO_TRY(dio_measure_array("arrays.locals", arrays->locals, sizeof(dio_mat4), sizeof(dio_mat4), count, &extents[3]));
    DIO_TRY(dio_measure_array("arrays.parents", arrays->parents, sizeof(int32_t), sizeof(int32_t), count, &extents[4]));
    DIO_TRY(check_topology(tree, arrays->parents));
    DIO_TRY(dio_check_apart(extents[0], &extents[1], 4));
    return dio_check_apart(extents[1], &extents[2], 3);
}

typedef struct stage_job {
    const dio_hierarchy_arrays *arrays;
    const dio_step *steps;
} stage_job;

static void run_range(size_t begin, size_t end, void *context) {
    const stage_job *job = context;
    dio_kernels()->run_steps(job->steps + begin, end - begin, job->arrays->locals, job->arrays->worlds);
}

static void run_phase(const dio_hierarchy_arrays *arrays, const dio_step *steps, size_t count, bool is_parallel) {
    dio_parallel_for(count, is_parallel ? DIO_BATCH_GRAIN : count, run_range, &(stage_job){arrays, steps});
}

static size_t evaluate_all(const dio_hierarchy_object *tree, const dio_hierarchy_arrays *arrays) {
    uint32_t begin = 0;
    for (size_t i = 0; i < tree->phases.count; i++) {
        dio_phase phase = tree->phases.items[i];
        run_phase(arrays, tree->steps + begin, phase.end - begin, phase.is_parallel);
        begin = phase.end;
    }
    if (arrays->updated) memset(arrays->updated, 1, tree->size);
    return tree->size;
}

static void make_due(dio_hierarchy_object *tree, uint32_t step) {
    tree->due[step / 64] |= (uint64_t)1 << step % 64;
}

// Moves the due steps below `end` to due_steps, and makes their children due. A child's step comes after its parent's,
// so one pass finds every descendant.
static size_t take_due_steps(dio_hierarchy_object *tree, uint32_t begin, uint32_t end) {
    size_t count = 0;
    for (uint32_t word = begin / 64; word * 64 < end; word++) {
        while (tree->due[word]) {
            uint32_t step = word * 64 + (uint32_t)__builtin_ctzll(tree->due[word]);
            if (step >= end) break;
            tree->due[word] &= tree->due[word] - 1;
            tree->due_steps[count++] = tree->steps[step];
            if (step >= tree->branch_count) continue;
            for (uint32_t i = tree->child_starts[step]; i < tree->child_starts[step + 1]; i++) {
                make_due(tree, tree->child_steps[i]);
            }
        }
    }
    return count;
}

static size_t evaluate_changed(dio_hierarchy_object *tree, const dio_hierarchy_arrays *arrays) {
    size_t flagged = dio_kernels()->find_flags(arrays->changed, 0, tree->size, tree->flagged_rows), total = 0;
    for (size_t i = 0; i < flagged; i++) make_due(tree, tree->step_of_row[tree->flagged_rows[i]]);
    if (arrays->updated) memset(arrays->updated, 0, tree->size);
    uint32_t begin = 0;
    for (size_t i = 0; i < tree->phases.count; i++) {
        dio_phase phase = tree->phases.items[i];
        size_t count = take_due_steps(tree, begin, phase.end);
        run_phase(arrays, tree->due_steps, count, phase.is_parallel);
        for (size_t k = 0; arrays->updated && k < count; k++) arrays->updated[tree->due_steps[k].row] = 1;
        total += count;
        begin = phase.end;
    }
    return total;
}

dio_status dio_hierarchy_evaluate(dio_hierarchy hierarchy, const dio_hierarchy_arrays *arrays, size_t *out_count) {
    dio_hierarchy_object *tree = dio_handle_get(&dio_hierarchy_kind, hierarchy.id, "hierarchy");
    if (!tree) return DIO_HANDLE;
    dio_hierarchy_arrays given = dio_hierarchy_arrays_defaults();
    DIO_TRY(dio_read_options(&given, arrays, "arrays"));
    DIO_TRY(check_arrays(tree, &given));
    size_t count = given.changed ? evaluate_changed(tree, &given) : evaluate_all(tree, &given);
    if (out_count) *out_count = count;
    return DIO_OK;
}
