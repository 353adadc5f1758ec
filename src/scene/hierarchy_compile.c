// Checking a topology and choosing the order of its rows.
#include "scene/hierarchy.h"

#include "base/error.h"

#include <string.h>

const dio_kind dio_hierarchy_kind = {"hierarchy"};

static dio_status check_parents(const int32_t *parents, size_t count) {
    if (count > INT32_MAX) return dio_fail(DIO_LIMIT, "count", "is %zu; the most is %d", count, INT32_MAX);
    if (count) DIO_REQUIRE(parents);
    for (int32_t row = 0; row < (int32_t)count; row++) {
        if (parents[row] < -1 || parents[row] >= (int32_t)count) {
            return dio_fail(DIO_SPATIAL_PARENT, DIO_PATH("parents[%d]", row), "is %d, but must be from -1 to %zu",
                            parents[row], count - 1);
        }
        if (parents[row] == row) {
            return dio_fail(DIO_SPATIAL_CYCLE, DIO_PATH("parents[%d]", row), "the row is its own parent");
        }
    }
    return DIO_OK;
}

// Every row's children, by a counting sort. List 0 holds the roots, and list row + 1 the children of that row.
typedef struct families {
    uint32_t *starts, *rows;
} families;

static dio_status sort_into_families(const dio_hierarchy_object *tree, families *out) {
    out->starts = dio_allocate((size_t)tree->size + 2, sizeof *out->starts);
    out->rows = out->starts ? dio_allocate_raw(tree->size, sizeof *out->rows) : NULL;
    if (!out->rows) return DIO_OUT_OF_MEMORY;
    for (uint32_t row = 0; row < tree->size; row++) out->starts[tree->parents[row] + 1]++;
    for (uint32_t list = 0; list <= tree->size; list++) out->starts[list + 1] += out->starts[list];
    for (uint32_t row = tree->size; row-- > 0;) out->rows[--out->starts[tree->parents[row] + 1]] = row;
    return DIO_OK;
}

static bool has_children(const families *lists, uint32_t row) {
    return lists->starts[row + 1] != lists->starts[row + 2];
}

// The branches' levels, found breadth first. Until the rows are placed, step_of_row holds a branch's level.
typedef struct levels {
    DIO_ARRAY(uint32_t) next_steps; // for each level, where its next row goes
    uint32_t *queue;
} levels;

static void enqueue_branches_under(dio_hierarchy_object *tree, const families *lists, levels *found, int32_t parent) {
    const uint32_t *starts = &lists->starts[parent + 1];
    for (uint32_t i = starts[0]; i < starts[1]; i++) {
        if (!has_children(lists, lists->rows[i])) continue;
        tree->step_of_row[lists->rows[i]] = (uint32_t)found->next_steps.count;
        found->queue[tree->branch_count++] = lists->rows[i];
    }
}

// Levels too small to share between threads run together as one phase, so a deep chain has few phases.
static dio_status add_phase(dio_hierarchy_object *tree, uint32_t begin, uint32_t end) {
    dio_phase phase = {end, end - begin > DIO_BATCH_GRAIN};
    size_t count = tree->phases.count;
    if (!phase.is_parallel && count && !tree->phases.items[count - 1].is_parallel) tree->phases.count--;
    return dio_array_push(&tree->phases, phase);
}

static dio_status find_levels(dio_hierarchy_object *tree, const families *lists, levels *found) {
    enqueue_branches_under(tree, lists, found, -1);
    for (uint32_t i = 0; i < tree->branch_count;) {
        uint32_t level_end = tree->branch_count;
        DIO_TRY(add_phase(tree, i, level_end));
        DIO_TRY(dio_array_push(&found->next_steps, i));
        for (; i < level_end; i++) enqueue_branches_under(tree, lists, found, (int32_t)found->queue[i]);
    }
    return add_phase(tree, tree->branch_count, tree->size);
}

// `row` leads to no root, so after as many moves as there are rows it has reached the cycle itself.
static dio_status report_cycle(const dio_hierarchy_object *tree, int32_t row) {
    for (uint32_t i = 0; i < tree->size; i++) row = tree->parents[row];
    return dio_fail(DIO_SPATIAL_CYCLE, DIO_PATH("parents[%d]", row), "is %d, which leads back to row %d",
                    tree->parents[row], row);
}

static dio_status place_rows(dio_hierarchy_object *tree, const families *lists, levels *found) {
    uint32_t next_leaf_step = tree->branch_count;
    for (uint32_t row = 0; row < tree->size; row++) {
        uint32_t level = tree->step_of_row[row];
        bool has_level = level < found->next_steps.count;
        if (!has_level && has_children(lists, row)) return report_cycle(tree, (int32_t)row);
        uint32_t step = has_level ? found->next_steps.items[level]++ : next_leaf_step++;
        tree->steps[step] = (dio_step){(int32_t)row, tree->parents[row]};
        tree->step_of_row[row] = step;
    }
    return DIO_OK;
}

static dio_status order_rows(dio_hierarchy_object *tree, const families *lists) {
    levels found = {.queue = tree->flagged_rows}; // scratch that is not needed yet
    dio_status status = find_levels(tree, lists, &found);
    if (status == DIO_OK) status = place_rows(tree, lists, &found);
    dio_free(found.next_steps.items);
    return status;
}

static dio_status list_child_steps(dio_hierarchy_object *tree, const families *lists) {
    tree->child_starts = dio_allocate((size_t)tree->branch_count + 1, sizeof *tree->child_starts);
    if (!tree->child_starts) return DIO_OUT_OF_MEMORY;
    uint32_t count = 0;
    for (uint32_t step = 0; step < tree->branch_count; step++) {
        const uint32_t *starts = &lists->starts[tree->steps[step].row + 1];
        for (uint32_t i = starts[0]; i < starts[1]; i++) tree->child_steps[count++] = tree->step_of_row[lists->rows[i]];
        tree->child_starts[step + 1] = count;
    }
    return DIO_OK;
}

static dio_status allocate_arrays(dio_hierarchy_object *tree, const int32_t *parents) {
    size_t size = tree->size;
    tree->parents = dio_duplicate(parents, size, sizeof *parents);
    tree->steps = dio_allocate_raw(size, sizeof *tree->steps);
    tree->step_of_row = dio_allocate_raw(size, sizeof *tree->step_of_row);
    tree->child_steps = dio_allocate_raw(size, sizeof *tree->child_steps);
    tree->flagged_rows = dio_allocate_raw(size, sizeof *tree->flagged_rows);
    tree->due = dio_allocate(size / 64 + 1, sizeof *tree->due);
    tree->due_steps = dio_allocate_raw(size, sizeof *tree->due_steps);
    if (!tree->parents || !tree->steps || !tree->step_of_row || !tree->child_steps || !tree->flagged_rows ||
        !tree->due || !tree->due_steps) {
        return DIO_OUT_OF_MEMORY;
    }
    memset(tree->step_of_row, 0xff, size * sizeof *tree->step_of_row);
    return DIO_OK;
}

static dio_status compile(dio_hierarchy_object *tree, const int32_t *parents, families *lists) {
    DIO_TRY(allocate_arrays(tree, parents));
    DIO_TRY(sort_into_families(tree, lists));
    DIO_TRY(order_rows(tree, lists));
    return list_child_steps(tree, lists);
}

static void release(dio_hierarchy_object *tree) {
    if (!tree) return;
    void *blocks[] = {tree->parents,      tree->steps,        tree->step_of_row, tree->child_steps, tree->child_starts,
                      tree->phases.items, tree->flagged_rows, tree->due,         tree->due_steps,   tree};
    for (size_t i = 0; i < DIO_COUNT_OF(blocks); i++) dio_free(blocks[i]);
}

dio_status dio_hierarchy_create(const int32_t *parents, size_t count, dio_hierarchy *out) {
    DIO_REQUIRE(out);
    DIO_TRY(check_parents(parents, count));
    dio_hierarchy_object *tree = dio_allocate(1, sizeof *tree);
    if (!tree) return DIO_OUT_OF_MEMORY;
    tree->size = (uint32_t)count;
    families lists = {0};
    dio_status status = compile(tree, parents, &lists);
    dio_free(lists.starts);
    dio_free(lists.rows);
    if (status == DIO_OK) status = dio_handle_create(&dio_hierarchy_kind, tree, &out->id);
    if (status) release(tree);
    return status;
}

void dio_hierarchy_destroy(dio_hierarchy hierarchy) {
    release(dio_handle_destroy(&dio_hierarchy_kind, hierarchy.id));
}

size_t dio_hierarchy_size(dio_hierarchy hierarchy) {
    const dio_hierarchy_object *tree = dio_handle_find(&dio_hierarchy_kind, hierarchy.id);
    return tree ? tree->size : 0;
}
