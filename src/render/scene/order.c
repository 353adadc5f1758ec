#include "render/scene/order.h"

#include "base/error.h"
#include "render/scene/merged.h"

#include <stdlib.h>

#define COMPARE_BY(x, y) \
    if ((x) != (y)) return (x) < (y) ? -1 : 1

// Merging builds another pipeline, which a few draws would not repay.
enum { FEWEST_MERGED_MESHES = 32 };

// Surfaces with many rows come first, so that a change among the small ones does not move them.
static bool is_small(const dio_retained_surface *surface) {
    return surface->sort_key.row_count < 1024;
}

static int compare_looks(const void *left, const void *right) {
    const dio_retained_surface *a = *(dio_retained_surface *const *)left, *b = *(dio_retained_surface *const *)right;
    COMPARE_BY(a->sort_key.variant_hash, b->sort_key.variant_hash);
    COMPARE_BY(a->sort_key.maps_hash, b->sort_key.maps_hash);
    COMPARE_BY((uintptr_t)a->mesh, (uintptr_t)b->mesh);
    COMPARE_BY(a->index, b->index);
    return 0;
}

static int compare_ranks(const void *left, const void *right) {
    const dio_retained_surface *a = *(dio_retained_surface *const *)left, *b = *(dio_retained_surface *const *)right;
    COMPARE_BY(a->queue, b->queue);
    COMPARE_BY(is_small(a), is_small(b));
    COMPARE_BY(a->group_rank, b->group_rank);
    COMPARE_BY(a->index, b->index);
    return 0;
}

// Ranks the surfaces from `first` on that have its mesh, and returns how many they are.
static size_t rank_one_mesh(dio_retained_surface *const *first, size_t most, bool may_merge) {
    size_t count = 0;
    uint64_t rows = 0;
    for (; count < most && first[count]->mesh == first[0]->mesh; count++) rows += first[count]->sort_key.row_count;
    for (size_t i = 0; i < count; i++) {
        first[i]->group_rank = first[first[i]->key.is_decal ? i : 0]->index; // a later decal covers an earlier one
        first[i]->is_merged = may_merge && first[i]->queue <= DIO_QUEUE_OPAQUE && dio_can_share_a_draw(first[i]) &&
                              dio_is_worth_merging(first[i], rows);
    }
    return count;
}

// The surfaces all look alike. Those whose meshes are merged become one group.
static void rank_one_look(dio_retained_surface *const *surfaces, size_t count, bool may_merge) {
    size_t merged_meshes = 0;
    uint32_t merged_rank = UINT32_MAX;
    for (size_t i = 0; i < count;) {
        const dio_retained_surface *first = surfaces[i];
        i += rank_one_mesh(&surfaces[i], count - i, may_merge);
        merged_meshes += first->is_merged;
        if (first->is_merged) merged_rank = DIO_MIN(merged_rank, first->index);
    }
    for (size_t i = 0; i < count; i++) {
        surfaces[i]->is_merged &= merged_meshes >= FEWEST_MERGED_MESHES;
        if (surfaces[i]->is_merged) surfaces[i]->group_rank = merged_rank;
    }
}

// Groups are ranked by their first member's place in the caller's array, and never by an address or a hash: which of
// two coplanar surfaces shows must be the same in every run.
dio_status dio_sort_surfaces(const dio_surface_list *listed, bool may_merge, dio_surface_list *order) {
    order->count = 0;
    DIO_TRY(dio_array_reserve(order, listed->count + 1));
    dio_retained_surface **surfaces = order->items;
    for (size_t i = 0; i < listed->count; i++) surfaces[order->count++] = listed->items[i];
    qsort(surfaces, order->count, sizeof(dio_retained_surface *), compare_looks);
    for (size_t first = 0, end = 1; first < order->count; end++) {
        if (end < order->count && dio_looks_alike(surfaces[first], surfaces[end])) continue;
        rank_one_look(&surfaces[first], end - first, may_merge);
        first = end;
    }
    qsort(surfaces, order->count, sizeof(dio_retained_surface *), compare_ranks);
    return DIO_OK;
}
