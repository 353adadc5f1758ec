// Fits a tree's boxes, and packs its nodes for visitNode in shaders/trace/traverse.wgsl.
#include "render/scene/rays/bvh.h"

#include "base/boxes.h"
#include "base/macros.h"

// In steps of the grid: more than the shader's rounding can take away.
static const float allowance = 0.01F;

static dio_range leaf_range(uint32_t child) {
    return (dio_range){dio_bvh_leaf_first(child), dio_bvh_leaf_count(child)};
}

dio_bounds dio_bvh_child_box(const dio_bvh *bvh, const dio_bounds *boxes, uint32_t child) {
    if (child == DIO_BVH_NOTHING) return DIO_NO_BOX;
    if (child < DIO_BVH_LEAF) return bvh->nodes.items[child].bounds;
    dio_range leaf = leaf_range(child);
    dio_bounds box = DIO_NO_BOX;
    for (uint32_t i = 0; i < leaf.count; i++) box = dio_join_boxes(box, boxes[bvh->order.items[leaf.first + i]]);
    return box;
}

uint32_t dio_bvh_reference(const dio_bvh *bvh, uint32_t child, uint32_t first_texel) {
    if (child == DIO_BVH_NOTHING) return child;
    if (child < DIO_BVH_LEAF) return first_texel + child * DIO_NODE_TEXELS;
    uint32_t place = leaf_range(child).first;
    if (bvh->is_of_instances) return DIO_BVH_INSTANCE | bvh->order.items[place];
    return child - place + first_texel + (uint32_t)bvh->nodes.count * DIO_NODE_TEXELS + place * DIO_TRIANGLE_TEXELS;
}

// A byte for each child. The first loop is simple enough for vector code, since a crowd is refitted every frame.
static uint32_t to_steps(const float places[DIO_BVH_WIDTH], float start, float size, float shift) {
    int32_t bytes[DIO_BVH_WIDTH];
    for (size_t i = 0; i < DIO_BVH_WIDTH; i++) {
        float steps = (places[i] - start) / size * 255 + shift;
        steps = steps > 0 ? steps : 0;
        bytes[i] = (int32_t)(steps < 255 ? steps : 255);
    }
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

// The words are: the grid's corner and its size, the children's least and their greatest bytes, and the children.
static void pack_boxes(dio_bounds all, const dio_bounds children[DIO_BVH_WIDTH], dio_texel *out) {
    float lows[3][DIO_BVH_WIDTH], highs[3][DIO_BVH_WIDTH];
    for (size_t i = 0; i < DIO_BVH_WIDTH; i++) {
        lows[0][i] = children[i].min.x, lows[1][i] = children[i].min.y, lows[2][i] = children[i].min.z;
        highs[0][i] = children[i].max.x, highs[1][i] = children[i].max.y, highs[2][i] = children[i].max.z;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        float low = dio_component(all.min, axis), high = dio_component(all.max, axis), spare = (high - low) / 4096;
        float start = low - spare, size = (high - start) + spare, divisor = size > 0 ? size : INFINITY;
        out[0].f[axis] = start;
        out[(3 + axis) / 4].f[(3 + axis) % 4] = size;
        out[(6 + axis) / 4].u[(6 + axis) % 4] = to_steps(lows[axis], start, divisor, -allowance);
        out[2].u[1 + axis] = to_steps(highs[axis], start, divisor, allowance + 1);
    }
}

void dio_bvh_fit(dio_bvh *bvh, const dio_bounds *boxes, uint32_t first_texel, dio_texel *out) {
    double area = 0;
    for (size_t n = bvh->nodes.count; n-- > 0;) {
        dio_bvh_node *node = &bvh->nodes.items[n];
        dio_texel *texels = &out[n * DIO_NODE_TEXELS];
        dio_bounds children[DIO_BVH_WIDTH];
        node->bounds = DIO_NO_BOX;
        for (size_t i = 0; i < DIO_BVH_WIDTH; i++) {
            children[i] = dio_bvh_child_box(bvh, boxes, node->children[i]);
            node->bounds = dio_join_boxes(node->bounds, children[i]);
            texels[3].u[i] = dio_bvh_reference(bvh, node->children[i], first_texel);
        }
        pack_boxes(node->bounds, children, texels);
        area += dio_half_area(node->bounds);
    }
    bvh->cost = (float)(area / fmax(dio_half_area(bvh->nodes.items[0].bounds), 1e-38));
    if (bvh->built_cost == 0) bvh->built_cost = bvh->cost;
}
