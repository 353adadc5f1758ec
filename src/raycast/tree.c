#include "raycast/tree.h"

#include "base/boxes.h"

uint32_t dio_ray_tree_link(const dio_bvh *bvh, ray_node *nodes, uint32_t *out_leaves) {
    uint32_t leaf_count = 0;
    for (size_t n = 0; n < bvh->nodes.count; n++) {
        for (size_t i = 0; i < LANES; i++) {
            uint32_t child = bvh->nodes.items[n].children[i];
            bool is_leaf = child >= DIO_BVH_LEAF && child != DIO_BVH_NOTHING;
            nodes[n].children[i] = is_leaf ? DIO_BVH_LEAF | leaf_count : child;
            if (is_leaf) out_leaves[leaf_count++] = child;
        }
    }
    return leaf_count;
}

dio_bounds dio_ray_node_box(const ray_node *node) {
    const lanes *p = node->planes;
    dio_bounds box = DIO_NO_BOX;
    for (size_t i = 0; i < LANES; i++) {
        box = dio_join_boxes(box, (dio_bounds){{p[0][i], p[1][i], p[2][i]}, {p[3][i], p[4][i], p[5][i]}});
    }
    return box;
}

// Children come after their parents, so going backwards meets them first.
float dio_ray_tree_fit(ray_node *nodes, size_t count, leaf_box_fn box_of_leaf, const void *context) {
    double area = 0;
    for (size_t n = count; n-- > 0;) {
        for (size_t i = 0; i < LANES; i++) {
            uint32_t child = nodes[n].children[i];
            dio_bounds box = DIO_NO_BOX;
            if (child < DIO_BVH_LEAF) {
                box = dio_ray_node_box(&nodes[child]);
                area += dio_half_area(box);
            } else if (child != DIO_BVH_NOTHING) {
                box = box_of_leaf(child - DIO_BVH_LEAF, context);
            }
            for (size_t axis = 0; axis < 3; axis++) {
                nodes[n].planes[axis][i] = dio_component(box.min, axis);
                nodes[n].planes[3 + axis][i] = dio_component(box.max, axis);
            }
        }
    }
    return (float)(1 + area / fmax(dio_half_area(dio_ray_node_box(nodes)), 1e-38));
}
