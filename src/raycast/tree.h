// A tree of boxes in the form that the CPU walks fastest. One serves each mesh, and one all the instances.
#pragma once

#include "base/bvh.h"
#include "raycast/lanes.h"

// The boxes of a node's four children. An absent child's box is empty, so no ray enters it.
typedef struct ray_node {
    lanes planes[6];          // the least x, y and z, and then the greatest
    uint32_t children[LANES]; // a later node's index, DIO_BVH_LEAF with a leaf's index, or DIO_BVH_NOTHING
    uint32_t padding[4];      // to two cache lines
} ray_node;

// Gives `nodes` the shape of `bvh`. Leaf i of the result holds the items of out_leaves[i], which is a leaf of `bvh`.
// `out_leaves` has room for one for each item. Returns the number of leaves.
uint32_t dio_ray_tree_link(const dio_bvh *bvh, ray_node *nodes, uint32_t *out_leaves);

typedef dio_bounds (*leaf_box_fn)(uint32_t leaf, const void *context);

// Fits the boxes of `count` linked nodes to their leaves. Returns the tree's cost by the surface area heuristic.
float dio_ray_tree_fit(ray_node *nodes, size_t count, leaf_box_fn box_of_leaf, const void *context);

// The box round all of a node's children.
dio_bounds dio_ray_node_box(const ray_node *node);
