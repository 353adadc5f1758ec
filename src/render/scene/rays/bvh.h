// A tree of boxes, packed for the GPU.
#pragma once

#include "base/bvh.h"
#include "render/store/texel_table.h"

// As in shaders/trace/traverse.wgsl, which also has DIO_BVH_LEAF and DIO_BVH_NOTHING.
#define DIO_BVH_INSTANCE 0xC0000000U
#define DIO_BVH_SPHERE 0xFFFFFFFCU
enum { DIO_NODE_TEXELS = 4, DIO_TRIANGLE_TEXELS = 3 };

// Fits the nodes to `boxes`, which may have moved, and writes them for a buffer in which they start at `first_texel`.
// A mesh's triangles follow them there, in order.
void dio_bvh_fit(dio_bvh *bvh, const dio_bounds *boxes, uint32_t first_texel, dio_texel *out);

// A child's box once the tree has been fitted, and the word by which the GPU's nodes name it.
dio_bounds dio_bvh_child_box(const dio_bvh *bvh, const dio_bounds *boxes, uint32_t child);
uint32_t dio_bvh_reference(const dio_bvh *bvh, uint32_t child, uint32_t first_texel);
