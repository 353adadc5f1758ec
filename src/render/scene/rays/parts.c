#include "render/scene/rays/parts.h"

#include "base/boxes.h"
#include "base/error.h"

// Each part costs a ray about as much as two nodes, which a small tree does not win back.
enum { NODES_PER_PART = 8 };
static const float least_overlap = 1.5F; // in the box's own areas

// NULL if all are leaves.
static dio_part *largest_branch(const dio_parts *parts) {
    dio_part *largest = NULL;
    for (dio_part *part = parts->items; part < parts->items + parts->count; part++) {
        if (part->root >= DIO_BVH_LEAF) continue;
        if (!largest || dio_half_area(part->bounds) > dio_half_area(largest->bounds)) largest = part;
    }
    return largest;
}

dio_status dio_cut_into_parts(const dio_bvh *bvh, const dio_bounds *boxes, uint32_t first_texel, dio_parts *out) {
    size_t most = DIO_MIN(bvh->nodes.count / NODES_PER_PART, DIO_MOST_PARTS);
    out->count = 0;
    if (most < DIO_BVH_WIDTH) return DIO_OK;
    DIO_TRY(dio_array_reserve(out, most));
    out->items[out->count++] = (dio_part){0, bvh->nodes.items[0].bounds};
    for (dio_part *opened; out->count + DIO_BVH_WIDTH - 1 <= most && (opened = largest_branch(out));) {
        const uint32_t *children = bvh->nodes.items[opened->root].children;
        *opened = out->items[--out->count];
        for (size_t i = 0; i < DIO_BVH_WIDTH && children[i] != DIO_BVH_NOTHING; i++) {
            out->items[out->count++] = (dio_part){children[i], dio_bvh_child_box(bvh, boxes, children[i])};
        }
    }
    for (size_t i = 0; i < out->count; i++)
        out->items[i].root = dio_bvh_reference(bvh, out->items[i].root, first_texel);
    return DIO_OK;
}

// The chance that a random ray meets a box is in proportion to its area.
bool dio_is_entangled(const dio_bounds *boxes, size_t count, size_t which) {
    float shared = 0;
    for (size_t i = 0; i < count; i++) {
        dio_bounds both = {dio_max3(boxes[i].min, boxes[which].min), dio_min3(boxes[i].max, boxes[which].max)};
        bool meets = both.min.x <= both.max.x && both.min.y <= both.max.y && both.min.z <= both.max.z;
        if (meets && i != which) shared += dio_half_area(both);
    }
    return shared > least_overlap * dio_half_area(boxes[which]);
}
