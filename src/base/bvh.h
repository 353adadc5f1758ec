// A bounding volume hierarchy: a four-wide tree of boxes over a mesh's triangles, or over a scene's instances.
// The path tracer packs it for the GPU, and ray casts walk it on the CPU.
#pragma once

#include "base/memory.h"

#include <diorama/types.h>

#define DIO_BVH_LEAF 0x80000000U
#define DIO_BVH_NOTHING 0xFFFFFFFFU
enum { DIO_BVH_WIDTH = 4, DIO_BVH_ADDRESS_BITS = 28 };

typedef struct dio_bvh_node {
    // A later node's index; or DIO_BVH_LEAF, its count less 1, and its place in `order`; or DIO_BVH_NOTHING.
    uint32_t children[DIO_BVH_WIDTH];
    dio_bounds bounds;
} dio_bvh_node;

// Starts zeroed. The first node is the root.
typedef struct dio_bvh {
    DIO_ARRAY(dio_bvh_node) nodes;
    DIO_ARRAY(uint32_t) order; // the items, leaf by leaf
    uint32_t depth;
    bool is_of_instances;   // each leaf then has one item, and otherwise up to four
    float cost, built_cost; // by the surface area heuristic: now, and when the boxes were those that it was built for
} dio_bvh;

// Of at least one box, and fewer than 2 to the DIO_BVH_ADDRESS_BITS. The result does not depend on the threads.
// It only chooses the tree's shape: the nodes' boxes and the cost are for its user to fit.
dio_status dio_bvh_build(dio_bvh *bvh, const dio_bounds *boxes, uint32_t count, bool is_of_instances);

// Where a leaf's items start in `order`, and how many it has.
static inline uint32_t dio_bvh_leaf_first(uint32_t child) {
    return child & ((1U << DIO_BVH_ADDRESS_BITS) - 1);
}

static inline uint32_t dio_bvh_leaf_count(uint32_t child) {
    return (child >> DIO_BVH_ADDRESS_BITS & 3) + 1;
}

// Whether the boxes have moved so far that building again would pay.
static inline bool dio_bvh_is_worn(const dio_bvh *bvh) {
    return bvh->cost > 2 * bvh->built_cost;
}

void dio_bvh_free(dio_bvh *bvh);
