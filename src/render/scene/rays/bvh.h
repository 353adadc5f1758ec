// A four-wide tree of boxes: a mesh's triangles, or a scene's instances.
#pragma once

#include "render/store/texel_table.h"

// As in shaders/trace/traverse.wgsl.
#define DIO_BVH_LEAF 0x80000000U
#define DIO_BVH_INSTANCE 0xC0000000U
#define DIO_BVH_SPHERE 0xFFFFFFFCU
#define DIO_BVH_NOTHING 0xFFFFFFFFU
enum { DIO_BVH_WIDTH = 4, DIO_NODE_TEXELS = 4, DIO_TRIANGLE_TEXELS = 3, DIO_BVH_ADDRESS_BITS = 28 };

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
    bool is_of_instances;
    float cost, built_cost; // by the surface area heuristic: now, and when the boxes were those that it was built for
} dio_bvh;

// Of at least one box, and fewer than 2 to the DIO_BVH_ADDRESS_BITS. The result does not depend on the threads.
dio_status dio_bvh_build(dio_bvh *bvh, const dio_bounds *boxes, uint32_t count, bool is_of_instances);

// Fits the nodes to `boxes`, which may have moved, and writes them for a buffer in which they start at `first_texel`.
// A mesh's triangles follow them there, in order.
void dio_bvh_fit(dio_bvh *bvh, const dio_bounds *boxes, uint32_t first_texel, dio_texel *out);

// Whether the boxes have moved so far that building again would pay.
static inline bool dio_bvh_is_worn(const dio_bvh *bvh) {
    return bvh->cost > 2 * bvh->built_cost;
}

void dio_bvh_free(dio_bvh *bvh);
