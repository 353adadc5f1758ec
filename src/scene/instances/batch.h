// The ids of a batch, checked and turned into slots before anything is written.
#pragma once

#include "scene/instances/collection.h"
#include "scene/kernels/kernels.h"

typedef struct dio_instance_batch {
    dio_collection *collection;
    const dio_instance *ids;
    size_t count;
    bool needs_unbound;
    const dio_mat4 *worlds; // one for each id, to be checked too; may be NULL
    size_t first_row;       // of those, in the caller's array
    bool is_contiguous;     // found by dio_instance_batch_resolve: each slot is one more than the last
} dio_instance_batch;

// Raises the fault of the earliest row that has one.
dio_status dio_instance_batch_resolve(dio_instance_batch *batch);

// The records of a resolved batch, in the order of its ids.
dio_matrix_rows dio_instance_batch_rows(const dio_instance_batch *batch);

// To follow the writes.
void dio_instance_batch_touch(const dio_instance_batch *batch);
