#include "render/cast/forest.h"

#include "base/error.h"

// Appends the tree over some of the world's records.
static dio_status plant(dio_forest *forest, const dio_world *world, const uint32_t *records, uint32_t count,
                        uint32_t *out_root) {
    *out_root = DIO_BVH_NOTHING;
    if (!count) return DIO_OK;
    dio_bvh *bvh = &forest->bvh;
    for (uint32_t i = 0; i < count; i++) forest->boxes.items[i] = world->boxes.items[records[i]];
    DIO_TRY(dio_bvh_build(bvh, forest->boxes.items, count, true));
    for (uint32_t i = 0; i < count; i++) bvh->order.items[i] = records[bvh->order.items[i]];
    *out_root = forest->range.first + (uint32_t)forest->texels.count;
    dio_bvh_fit(bvh, world->boxes.items, *out_root, forest->texels.items + forest->texels.count);
    forest->texels.count += bvh->nodes.count * DIO_NODE_TEXELS;
    forest->depth = DIO_MAX(forest->depth, bvh->depth);
    return DIO_OK;
}

// A counting sort of the records by object. Leaves in `roots` where each object's records end.
static void sort_by_object(dio_forest *forest, uint32_t object_count) {
    uint32_t *ends = forest->roots.items;
    for (uint32_t n = 0; n <= object_count; n++) ends[n] = 0;
    for (size_t i = 0; i < forest->objects.count; i++) ends[forest->objects.items[i]]++;
    for (uint32_t n = 0, start = 0; n <= object_count; n++) {
        start += ends[n];
        ends[n] = start - ends[n];
    }
    for (uint32_t i = 0; i < forest->objects.count; i++) forest->members.items[ends[forest->objects.items[i]]++] = i;
}

static dio_status plant_all(dio_forest *forest, const dio_world *world, const uint32_t *moved, uint32_t object_count) {
    uint32_t *roots = forest->roots.items, *members = forest->members.items, staying = 0;
    sort_by_object(forest, object_count);
    for (uint32_t n = object_count; n > 0; n--) {
        DIO_TRY(plant(forest, world, members + roots[n - 1], roots[n] - roots[n - 1], &roots[n]));
    }
    for (uint32_t i = 0; i < forest->objects.count; i++) {
        if (!moved[forest->objects.items[i]]) members[staying++] = i;
    }
    return plant(forest, world, members, staying, &roots[0]);
}

dio_status dio_forest_update(dio_forest *forest, dio_world *world, const dio_render_call *call, const uint32_t *moved,
                             uint32_t object_count) {
    const size_t records = forest->objects.count;
    uint64_t hash = dio_hash(0, forest->objects.items, records * sizeof(uint32_t));
    hash = dio_hash(hash, world->boxes.items, records * sizeof(dio_bounds));
    hash = dio_hash(hash, moved, (object_count + (size_t)1) * sizeof *moved) | 1;
    if (hash == forest->hash) return DIO_OK;

    // A record is in two trees at most, and no tree has more nodes than records.
    dio_storage *trees = &world->shapes.trees;
    forest->hash = forest->depth = 0;
    forest->texels.count = 0;
    DIO_TRY(dio_storage_take(trees, call, (2 * (uint64_t)records + 1) * DIO_NODE_TEXELS, "instances", &forest->range));
    DIO_TRY(dio_array_reserve(&forest->texels, forest->range.count));
    DIO_TRY(dio_array_reserve(&forest->roots, object_count + (size_t)1));
    DIO_TRY(dio_array_reserve(&forest->members, records + 1));
    DIO_TRY(dio_array_reserve(&forest->boxes, records));
    DIO_TRY(plant_all(forest, world, moved, object_count));
    dio_range written = {forest->range.first, (uint32_t)forest->texels.count};
    if (written.count) DIO_TRY(dio_storage_write(trees, call, written, forest->texels.items));
    forest->hash = hash;
    return DIO_OK;
}

void dio_forest_free(dio_forest *forest) {
    dio_bvh_free(&forest->bvh);
    dio_free(forest->objects.items);
    dio_free(forest->roots.items);
    dio_free(forest->members.items);
    dio_free(forest->boxes.items);
    dio_free(forest->texels.items);
}
