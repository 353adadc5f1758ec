// Splits by the binned surface area heuristic, and then gathers the binary tree into wide nodes.
// Wald, "On Fast Construction of SAH-based Bounding Volume Hierarchies", 2007.
#include "base/bvh.h"

#include "base/boxes.h"
#include "base/error.h"
#include "base/macros.h"
#include "base/tasks.h"

#include <string.h>

enum {
    BINS = 32,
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

// A box as the first four and the last four of its six floats, so that joining two takes two vector instructions.
typedef struct wide_box {
    float low[4], high[4];
} wide_box;

static const wide_box no_box = {{INFINITY, INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};

// Of one axis. Most runs are short, so only the bins that are used are ever looked at.
typedef struct bins {
    float start, scale;
    uint32_t used; // a bit for each
    uint32_t counts[BINS];
    wide_box boxes[BINS];
} bins;

// Items whose bin is below `bin` go first.
typedef struct cut {
    size_t axis;
    uint32_t bin;
    float cost;
} cut;

static inline wide_box widened(const dio_bounds *box) {
    wide_box wide;
    memcpy(wide.low, box, sizeof wide.low);
    memcpy(wide.high, (const char *)(box + 1) - sizeof wide.high, sizeof wide.high);
    return wide;
}

static inline wide_box joined(wide_box a, wide_box b) {
    for (size_t i = 0; i < 4; i++) a.low[i] = a.low[i] < b.low[i] ? a.low[i] : b.low[i];
    for (size_t i = 0; i < 4; i++) a.high[i] = a.high[i] > b.high[i] ? a.high[i] : b.high[i];
    return a;
}

static inline float half_area(wide_box box) {
    return dio_half_area((dio_bounds){{box.low[0], box.low[1], box.low[2]}, {box.high[1], box.high[2], box.high[3]}});
}

static inline uint32_t bin_of(float centre, const bins *along) {
    float place = (centre - along->start) * along->scale;
    place = place > 0 ? place : 0;
    return (uint32_t)(int32_t)(place < BINS - 1 ? place : BINS - 1);
}

static inline void add_to_bin(bins *along, float centre, wide_box box) {
    uint32_t bin = bin_of(centre, along);
    along->boxes[bin] = joined(along->boxes[bin], box);
    along->counts[bin]++;
    along->used |= 1U << bin;
}

// Leaves the bins empty again.
static void improve_cut(bins *along, size_t axis, cut *best) {
    float costs_after[BINS], cost = INFINITY;
    wide_box box = no_box;
    uint32_t count = 0;
    for (uint32_t left = along->used; left;) {
        uint32_t bin = dio_highest_bit(left);
        left ^= 1U << bin;
        costs_after[bin] = cost;
        box = joined(box, along->boxes[bin]), count += along->counts[bin];
        cost = half_area(box) * (float)count;
    }
    for (box = no_box, count = 0; along->used; along->used &= along->used - 1) {
        uint32_t bin = dio_lowest_bit(along->used);
        box = joined(box, along->boxes[bin]), count += along->counts[bin];
        along->boxes[bin] = no_box, along->counts[bin] = 0;
        cost = half_area(box) * (float)count + costs_after[bin];
        if (cost < best->cost) *best = (cut){axis, bin + 1, cost};
    }
}

static void empty_bins(bins axes[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        axes[axis] = (bins){0};
        for (size_t i = 0; i < BINS; i++) axes[axis].boxes[i] = no_box;
    }
}

static cut best_cut(const item *items, const run *range, dio_bounds centres, bins axes[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        axes[axis].start = dio_component(centres.min, axis);
        float length = dio_component(centres.max, axis) - axes[axis].start;
        axes[axis].scale = length > 0 ? (float)BINS / length : 0;
    }
    for (uint32_t i = range->begin; i < range->end; i++) {
        dio_vec3 centre = dio_box_centre(items[i].box);
        wide_box box = widened(&items[i].box);
        add_to_bin(&axes[0], centre.x, box);
        add_to_bin(&axes[1], centre.y, box);
        add_to_bin(&axes[2], centre.z, box);
    }
    cut best = {.cost = INFINITY};
    for (size_t axis = 0; axis < 3; axis++) improve_cut(&axes[axis], axis, &best);
    return best;
}

static uint32_t partition(item *items, const run *range, const bins *along, cut at) {
    uint32_t middle = range->begin;
    for (uint32_t i = range->begin; i < range->end; i++) {
        if (bin_of(dio_component(dio_box_centre(items[i].box), at.axis), along) >= at.bin) continue;
        item moved = items[middle];
        items[middle++] = items[i];
        items[i] = moved;
    }
    return middle;
}

static void choose_middle(builder *b, run *range, uint32_t depth, bins axes[3]) {
    uint32_t count = range->end - range->begin;
    wide_box box = no_box;
    dio_bounds centres = DIO_NO_BOX;
    for (uint32_t i = range->begin; i < range->end; i++) {
        dio_vec3 centre = dio_box_centre(b->items[i].box);
        box = joined(box, widened(&b->items[i].box));
        centres = dio_join_boxes(centres, (dio_bounds){centre, centre});
    }
    range->area = half_area(box);
    cut best = count > 1 && depth < DEEPEST_CHOICE ? best_cut(b->items, range, centres, axes) : (cut){.cost = INFINITY};
    if (count <= b->largest_leaf && !(best.cost < ((float)count - split_cost) * range->area)) return;
    uint32_t middle = best.bin ? partition(b->items, range, &axes[best.axis], best) : range->begin;
    range->middle = middle > range->begin && middle < range->end ? middle : range->begin + count / 2;
}

// NOLINTNEXTLINE(misc-no-recursion): DEEPEST_CHOICE bounds it
static void split(builder *b, run *range, uint32_t depth, bool defers, bins axes[3]) {
    if (defers && range->end - range->begin <= b->task_size && b->task_count < MOST_TASKS) {
        b->tasks[b->task_count++] = (struct task){range, depth};
        return;
    }
    choose_middle(b, range, depth, axes);
    if (!range->middle) return;
    branch *fork = &b->branches[range->middle];
    *fork = (branch){{{range->begin, range->middle, 0, 0}, {range->middle, range->end, 0, 0}}};
    split(b, &fork->sides[0], depth + 1, defers, axes);
    split(b, &fork->sides[1], depth + 1, defers, axes);
}

static void run_tasks(size_t begin, size_t end, void *context) {
    builder *b = context;
    bins axes[3];
    empty_bins(axes);
    for (size_t i = begin; i < end; i++) split(b, b->tasks[i].range, b->tasks[i].depth, false, axes);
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
    bins axes[3];
    empty_bins(axes);
    split(b, &all, 0, true, axes);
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
