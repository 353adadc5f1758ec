// Splits by the binned surface area heuristic, and then gathers the binary tree into wide nodes.
// Wald, "On Fast Construction of SAH-based Bounding Volume Hierarchies", 2007.
#include "base/bvh.h"

#include "base/boxes.h"
#include "base/error.h"
#include "base/tasks.h"

enum {
    BINS = 16,
    LARGEST_LEAF = 4,
    DEEPEST_CHOICE = 48, // past this, ranges are halved, which bounds the stack that walks the tree
    MOST_TASKS = 512,
    LEAST_TASK = 2048,
};
static const float split_cost = 0.6F; // in triangles

typedef struct item {
    dio_bounds box;
    uint32_t index;
} item;

// A run of items. No two runs are split at one place, so the place also names the run's branch.
typedef struct run {
    uint32_t begin, end;
    uint32_t middle; // 0 for a leaf
    float area;
} run;

typedef struct branch {
    run sides[2];
} branch;

typedef struct builder {
    item *items;
    branch *branches;
    uint32_t largest_leaf, task_size, task_count;
    struct task {
        run *range;
        uint32_t depth;
    } tasks[MOST_TASKS];
} builder;

typedef struct bin {
    dio_bounds box;
    uint32_t count;
} bin;

// Items whose bin is below `bin` go first.
typedef struct cut {
    size_t axis;
    float start, scale;
    uint32_t bin;
    float cost;
} cut;

static uint32_t bin_of(const item *one, const cut *along) {
    float place = (dio_component(dio_box_centre(one->box), along->axis) - along->start) * along->scale;
    return place > 0 ? (uint32_t)DIO_MIN(place, BINS - 1) : 0;
}

static bin joined(bin a, bin b) {
    return (bin){dio_join_boxes(a.box, b.box), a.count + b.count};
}

static void improve_cut(const builder *b, const run *range, cut along, cut *best) {
    bin bins[BINS], before = {DIO_NO_BOX, 0}, after = before;
    float costs_after[BINS];
    for (size_t i = 0; i < BINS; i++) bins[i] = before;
    for (uint32_t i = range->begin; i < range->end; i++) {
        bin *home = &bins[bin_of(&b->items[i], &along)];
        *home = joined(*home, (bin){b->items[i].box, 1});
    }
    for (size_t i = BINS - 1; i > 0; i--) {
        after = joined(after, bins[i]);
        costs_after[i] = after.count ? dio_half_area(after.box) * (float)after.count : INFINITY;
    }
    for (along.bin = 1; along.bin < BINS; along.bin++) {
        if (!bins[along.bin - 1].count) continue;
        before = joined(before, bins[along.bin - 1]);
        along.cost = dio_half_area(before.box) * (float)before.count + costs_after[along.bin];
        if (along.cost < best->cost) *best = along;
    }
}

static uint32_t partition(item *items, const run *range, const cut *at) {
    uint32_t middle = range->begin;
    for (uint32_t i = range->begin; i < range->end; i++) {
        if (bin_of(&items[i], at) >= at->bin) continue;
        item moved = items[middle];
        items[middle++] = items[i];
        items[i] = moved;
    }
    return middle;
}

static void choose_middle(builder *b, run *range, uint32_t depth) {
    uint32_t count = range->end - range->begin;
    dio_bounds box = DIO_NO_BOX, centres = DIO_NO_BOX;
    for (uint32_t i = range->begin; i < range->end; i++) {
        dio_vec3 centre = dio_box_centre(b->items[i].box);
        box = dio_join_boxes(box, b->items[i].box);
        centres = dio_join_boxes(centres, (dio_bounds){centre, centre});
    }
    range->area = dio_half_area(box);
    cut best = {.cost = INFINITY};
    for (size_t axis = 0; axis < 3 && depth < DEEPEST_CHOICE; axis++) {
        float start = dio_component(centres.min, axis), length = dio_component(centres.max, axis) - start;
        if (length > 0)
            improve_cut(b, range, (cut){.axis = axis, .start = start, .scale = (float)BINS / length}, &best);
    }
    if (count <= b->largest_leaf && !(best.cost < ((float)count - split_cost) * range->area)) return;
    uint32_t middle = best.bin ? partition(b->items, range, &best) : range->begin;
    range->middle = middle > range->begin && middle < range->end ? middle : range->begin + count / 2;
}

// NOLINTNEXTLINE(misc-no-recursion): DEEPEST_CHOICE bounds it
static void split(builder *b, run *range, uint32_t depth, bool defers) {
    if (defers && range->end - range->begin <= b->task_size && b->task_count < MOST_TASKS) {
        b->tasks[b->task_count++] = (struct task){range, depth};
        return;
    }
    choose_middle(b, range, depth);
    if (!range->middle) return;
    branch *fork = &b->branches[range->middle];
    *fork = (branch){{{range->begin, range->middle, 0, 0}, {range->middle, range->end, 0, 0}}};
    split(b, &fork->sides[0], depth + 1, defers);
    split(b, &fork->sides[1], depth + 1, defers);
}

static void run_tasks(size_t begin, size_t end, void *context) {
    builder *b = context;
    for (size_t i = begin; i < end; i++) split(b, b->tasks[i].range, b->tasks[i].depth, false);
}

// Opens the child with the greatest area until the node is full.
static size_t gather_children(const builder *b, run range, run children[DIO_BVH_WIDTH]) {
    size_t count = 1;
    children[0] = range;
    while (count < DIO_BVH_WIDTH) {
        run *widest = NULL;
        for (size_t i = 0; i < count; i++) {
            if (children[i].middle && (!widest || children[i].area > widest->area)) widest = &children[i];
        }
        if (!widest) break;
        const branch *fork = &b->branches[widest->middle];
        *widest = fork->sides[0];
        children[count++] = fork->sides[1];
    }
    return count;
}

// NOLINTNEXTLINE(misc-no-recursion): as above
static dio_status add_node(const builder *b, run range, uint32_t depth, dio_bvh *bvh) {
    run children[DIO_BVH_WIDTH];
    size_t count = gather_children(b, range, children), index = bvh->nodes.count;
    DIO_TRY(dio_array_push(&bvh->nodes, (dio_bvh_node){.bounds = DIO_NO_BOX}));
    bvh->depth = DIO_MAX(bvh->depth, depth);
    for (size_t i = 0; i < DIO_BVH_WIDTH; i++) {
        uint32_t child = DIO_BVH_NOTHING;
        if (i < count && children[i].middle) {
            child = (uint32_t)bvh->nodes.count;
            DIO_TRY(add_node(b, children[i], depth + 1, bvh));
        } else if (i < count) {
            child =
                DIO_BVH_LEAF | (children[i].end - children[i].begin - 1) << DIO_BVH_ADDRESS_BITS | children[i].begin;
        }
        bvh->nodes.items[index].children[i] = child;
    }
    return DIO_OK;
}

static dio_status build(builder *b, const dio_bounds *boxes, uint32_t count, dio_bvh *bvh) {
    DIO_TRY(dio_array_reserve(&bvh->order, count));
    for (uint32_t i = 0; i < count; i++) b->items[i] = (item){boxes[i], i};
    run all = {0, count, 0, 0};
    split(b, &all, 0, true);
    dio_parallel_for(b->task_count, 1, run_tasks, b);
    for (uint32_t i = 0; i < count; i++) bvh->order.items[i] = b->items[i].index;
    DIO_TRY(add_node(b, all, 1, bvh));
    bvh->order.count = count;
    return DIO_OK;
}

dio_status dio_bvh_build(dio_bvh *bvh, const dio_bounds *boxes, uint32_t count, bool is_of_instances) {
    *bvh = (dio_bvh){.nodes = {bvh->nodes.items, 0, bvh->nodes.capacity},
                     .order = {bvh->order.items, 0, bvh->order.capacity},
                     .is_of_instances = is_of_instances};
    builder b = {
        .items = dio_allocate_raw(count, sizeof(item)),
        .branches = dio_allocate_raw(count, sizeof(branch)),
        .largest_leaf = is_of_instances ? 1 : LARGEST_LEAF,
        .task_size = DIO_MAX(count / 64, LEAST_TASK),
    };
    dio_status status = b.items && b.branches ? build(&b, boxes, count, bvh) : DIO_OUT_OF_MEMORY;
    dio_free(b.items);
    dio_free(b.branches);
    return status;
}

void dio_bvh_free(dio_bvh *bvh) {
    dio_free(bvh->nodes.items);
    dio_free(bvh->order.items);
    *bvh = (dio_bvh){0};
}
