// Fits a tree's boxes, and packs its nodes for visitNode in shaders/trace/traverse.wgsl.
#include "render/scene/rays/bvh.h"

#include "base/boxes.h"
#include "base/macros.h"

// In steps of the grid: more than the shader's rounding can take away.
static const double allowance = 0.01;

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

static uint32_t to_byte(double steps) {
    return steps > 0 ? (uint32_t)DIO_MIN(steps, 255) : 0;
}

// The words are: the grid's corner and its size, the children's least and their greatest bytes, and the children.
static void pack_axis(dio_bounds all, const dio_bounds children[DIO_BVH_WIDTH], size_t axis, dio_texel *out) {
    float low = dio_component(all.min, axis), high = dio_component(all.max, axis), spare = (high - low) / 4096;
    float start = low - spare, size = (high - start) + spare;
    double scale = size > 0 ? 255.0 / size : 0;
    uint32_t least = 0, greatest = 0;
    for (size_t i = 0; i < DIO_BVH_WIDTH; i++) {
        double from = (double)dio_component(children[i].min, axis) - start;
        double to = (double)dio_component(children[i].max, axis) - start;
        least |= to_byte(from * scale - allowance) << 8 * i;
        greatest |= to_byte(to * scale + allowance + 1) << 8 * i;
    }
    out[0].f[axis] = start;
    out[(3 + axis) / 4].f[(3 + axis) % 4] = size;
    out[(6 + axis) / 4].u[(6 + axis) % 4] = least;
    out[2].u[1 + axis] = greatest;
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
        for (size_t axis = 0; axis < 3; axis++) pack_axis(node->bounds, children, axis, texels);
        area += dio_half_area(node->bounds);
    }
    bvh->cost = (float)(area / fmax(dio_half_area(bvh->nodes.items[0].bounds), 1e-38));
    if (bvh->built_cost == 0) bvh->built_cost = bvh->cost;
}
