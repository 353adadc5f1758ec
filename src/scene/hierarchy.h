// A compiled hierarchy: an order in which to compute the rows.
#pragma once

#include "base/handle.h"
#include "base/memory.h"
#include "scene/kernels/kernels.h"

#include <diorama/hierarchy.h>

// A run of steps. Phases run one after another.
typedef struct dio_phase {
    uint32_t end;
    bool is_parallel; // none of its steps needs another of them
} dio_phase;

// Branches, the rows that have children, come first, level by level; then all the leaves, for which nothing waits.
// Within each of those, rows rise. Locals and worlds are then visited in the order of memory, which is nearly twice as
// fast as keeping siblings together.
typedef struct dio_hierarchy_object {
    uint32_t size, branch_count;
    int32_t *parents;
    dio_step *steps;
    uint32_t *step_of_row;
    uint32_t *child_steps; // the children of branch step s lie from child_starts[s] to child_starts[s + 1]
    uint32_t *child_starts;
    DIO_ARRAY(dio_phase) phases;

    // Scratch for partial evaluations.
    uint32_t *flagged_rows;
    uint64_t *due; // a bit for each step; all zero between calls
    dio_step *due_steps;
} dio_hierarchy_object;

extern const dio_kind dio_hierarchy_kind;
