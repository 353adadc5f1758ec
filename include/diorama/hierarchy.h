// World matrices for a hierarchy that lives in the caller's flat arrays. Layer: scene.
#ifndef DIORAMA_HIERARCHY_H
#define DIORAMA_HIERARCHY_H

#include <diorama/types.h>

// A compiled topology, with the scratch memory for evaluating it: one thread at a time may use it.
DIO_HANDLE_TYPE(dio_hierarchy);

// parents[row] is the row of its parent, or -1 for a root; rows may come in any order. Copies the array. Fails with
// DIO_SPATIAL_PARENT or DIO_SPATIAL_CYCLE. Takes time and memory in proportion to `count`, which is at most INT32_MAX.
DIO_API dio_status dio_hierarchy_create(const int32_t *parents, size_t count, dio_hierarchy *out);

// The caller's arrays are untouched.
DIO_API void dio_hierarchy_destroy(dio_hierarchy hierarchy);

// The number of rows; 0 for a handle that is not live. Raises no error.
DIO_API size_t dio_hierarchy_size(dio_hierarchy hierarchy);

typedef struct dio_hierarchy_arrays {
    size_t struct_size;
    size_t count;           // of rows in each array: the hierarchy's size, or DIO_SPATIAL_SIZE
    const int32_t *parents; // still as they were compiled, or DIO_SPATIAL_ORDER
    const dio_mat4 *locals; // trusted: a number that is not finite spreads to the descendants
    dio_mat4 *worlds;
    const uint8_t *changed; // nonzero for each row whose local changed; NULL recomputes every row
    uint8_t *updated;       // may be NULL; gets 1 for each recomputed row and 0 for the others
} dio_hierarchy_arrays;
DIO_DEFAULTS(dio_hierarchy_arrays, dio_hierarchy_arrays);

// world = parent's world * local, for the changed rows and their descendants; *out_count, unless NULL, says for how
// many. The first evaluation into a `worlds` array must be a full one. An output that shares bytes with another array
// is DIO_SPATIAL_ALIAS. Allocates nothing, and spreads large hierarchies over threads.
DIO_API dio_status dio_hierarchy_evaluate(dio_hierarchy hierarchy, const dio_hierarchy_arrays *arrays,
                                          size_t *out_count);

#endif
