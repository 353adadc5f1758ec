// Each round groups the last level's clusters, and simplifies every group with its border locked. So a group and what
// is made from it fit the same hole, and either may be drawn. The next round groups across those borders, which frees
// them. Cignoni et al., "Batched Multi Triangulation", IEEE Visualization 2005.
#include "simplify/clusters.h"

#include "base/error.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/tasks.h"
#include "simplify/group.h"
#include "simplify/steps.h"

#include <string.h>

enum { CLUSTERS_PER_GROUP = 8 };
static const uint32_t unused = UINT32_MAX, shared = UINT32_MAX - 1;

// A cluster of the last level.
typedef struct piece {
    const uint32_t *indices;
    uint32_t index_count;
    float error;
} piece;

typedef struct group {
    uint32_t *indices; // of its pieces, and then of what is made from them
    uint32_t index_count;
    float error;
    dio_status status;
} group;

typedef struct builder {
    const dio_mesh_data *mesh;
    const dio_simplify_options *options;
    DIO_ARRAY(dio_mesh_cluster) clusters;
    DIO_ARRAY(piece) pieces; // the last of the clusters
    uint32_t group_total;    // of earlier rounds

    dio_arena lasting;
    uint32_t *firsts; // for each vertex, the first with its position
    uint32_t *users;  // for each such first: `unused`, `shared`, or its only piece or group
    uint8_t *locks;

    dio_arena of_round;
    uint32_t *group_of; // each piece
    group *groups;
    size_t group_count;
} builder;

static dio_status add_clusters(builder *b, piece whole, uint32_t made_from) {
    uint32_t size = 3 * dio_cluster_size(whole.index_count / 3);
    for (size_t first = 0; first < whole.index_count; first += size) {
        uint32_t count = (uint32_t)DIO_MIN(size, whole.index_count - first);
        DIO_TRY(dio_array_push(&b->clusters, (dio_mesh_cluster){count / 3, made_from, DIO_NO_GROUP, 0}));
        DIO_TRY(dio_array_push(&b->pieces, (piece){whole.indices + first, count, whole.error}));
    }
    return DIO_OK;
}

// ---- Grouping ----

// By piece, or by group if that is given.
static void find_users(builder *b, const uint32_t *group_of) {
    memset(b->users, 0xFF, b->mesh->vertex_count * sizeof *b->users);
    for (uint32_t i = 0; i < b->pieces.count; i++) {
        const piece *each = &b->pieces.items[i];
        uint32_t me = group_of ? group_of[i] : i;
        for (uint32_t k = 0; k < each->index_count; k++) {
            uint32_t *user = &b->users[b->firsts[each->indices[k]]];
            *user = *user == unused || *user == me ? me : shared;
        }
    }
}

// Returns their number, and writes them unless `out` is NULL. One more vertex places a piece that touches no other.
static uint32_t list_border(const builder *b, const piece *of, uint32_t *out) {
    uint32_t count = 0;
    for (uint32_t k = 0; k < of->index_count; k++) {
        uint32_t vertex = b->firsts[of->indices[k]];
        if (k && b->users[vertex] != shared) continue;
        if (out) out[count] = vertex;
        count++;
    }
    return count;
}

static dio_status choose_groups(builder *b) {
    size_t count = b->pieces.count, total = 0;
    find_users(b, NULL);
    for (size_t i = 0; i < count; i++) total += list_border(b, &b->pieces.items[i], NULL);
    uint32_t *vertices = dio_arena_allocate(&b->of_round, total, sizeof *vertices);
    uint32_t *counts = dio_arena_allocate(&b->of_round, count, sizeof *counts);
    b->group_of = dio_arena_allocate(&b->of_round, count, sizeof *b->group_of);
    if (!vertices || !counts || !b->group_of) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0, at = 0; i < count; at += counts[i++])
        counts[i] = list_border(b, &b->pieces.items[i], vertices + at);
    dio_cluster_borders borders = {vertices, total, counts, count};
    DIO_TRY(dio_group_clusters(b->mesh, &borders, CLUSTERS_PER_GROUP, b->group_of, &b->group_count));
    find_users(b, b->group_of);
    for (uint32_t i = 0; i < b->mesh->vertex_count; i++) b->locks[i] = b->users[b->firsts[i]] == shared;
    return DIO_OK;
}

static dio_status gather_groups(builder *b) {
    b->groups = dio_arena_allocate(&b->of_round, b->group_count, sizeof *b->groups);
    if (!b->groups) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < b->pieces.count; i++)
        b->groups[b->group_of[i]].index_count += b->pieces.items[i].index_count;
    for (group *each = b->groups; each < b->groups + b->group_count; each++) {
        each->indices = dio_arena_allocate(&b->of_round, each->index_count, sizeof *each->indices);
        if (!each->indices) return DIO_OUT_OF_MEMORY;
        each->index_count = 0;
    }
    for (size_t i = 0; i < b->pieces.count; i++) {
        const piece *from = &b->pieces.items[i];
        group *to = &b->groups[b->group_of[i]];
        memcpy(to->indices + to->index_count, from->indices, from->index_count * sizeof *from->indices);
        to->index_count += from->index_count;
        to->error = fmaxf(to->error, from->error);
    }
    return DIO_OK;
}

// ---- A round ----

static void simplify_groups(size_t begin, size_t end, void *context) {
    const builder *b = context;
    for (group *each = b->groups + begin; each < b->groups + end; each++) {
        float added = 0;
        each->status = dio_simplify_group(b->mesh, b->locks, b->options, each->indices, &each->index_count, &added);
        each->error += added;
    }
}

// Leaves the indices of `out` to keep_level.
static dio_status try_level(builder *b, dio_mesh_level *out) {
    dio_arena_free(&b->of_round);
    DIO_TRY(choose_groups(b));
    DIO_TRY(gather_groups(b));
    dio_parallel_for(b->group_count, 1, simplify_groups, b);
    for (const group *each = b->groups; each < b->groups + b->group_count; each++) {
        if (each->status) return dio_fail(each->status, "mesh", "there is not enough memory to simplify it");
        out->index_count += each->index_count;
        out->error = isfinite(each->error) ? fmaxf(out->error, each->error) : INFINITY;
    }
    return DIO_OK;
}

static dio_status keep_level(builder *b, dio_arena *arena, dio_mesh_level *level) {
    dio_mesh_cluster *finer = b->clusters.items + b->clusters.count - b->pieces.count;
    for (size_t i = 0; i < b->pieces.count; i++) {
        finer[i].part_of = b->group_total + b->group_of[i];
        finer[i].group_error = b->groups[b->group_of[i]].error;
    }
    uint32_t *next = dio_arena_allocate(arena, level->index_count, sizeof *next);
    if (!next) return DIO_OUT_OF_MEMORY;
    level->indices = next;
    b->pieces.count = 0;
    for (const group *each = b->groups; each < b->groups + b->group_count; next += each++->index_count) {
        memcpy(next, each->indices, each->index_count * sizeof *next);
        DIO_TRY(add_clusters(b, (piece){next, each->index_count, each->error}, b->group_total++));
    }
    return DIO_OK;
}

// ---- All rounds ----

static dio_status begin(builder *b, dio_mesh_level whole, uint32_t *out_order) {
    uint32_t vertex_count = b->mesh->vertex_count;
    DIO_TRY(dio_cut_into_clusters(b->mesh->positions, whole.indices, whole.index_count / 3, out_order));
    uint32_t *indices = dio_arena_allocate(&b->lasting, whole.index_count, sizeof *indices);
    b->firsts = dio_arena_allocate(&b->lasting, vertex_count, sizeof *b->firsts);
    b->users = dio_arena_allocate(&b->lasting, vertex_count, sizeof *b->users);
    b->locks = dio_arena_allocate(&b->lasting, vertex_count, sizeof *b->locks);
    if (!indices || !b->firsts || !b->users || !b->locks) return DIO_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < whole.index_count; i++) indices[i] = whole.indices[3 * out_order[i / 3] + i % 3];
    DIO_TRY(dio_find_equal_positions(b->mesh, b->firsts));
    return add_clusters(b, (piece){indices, whole.index_count, 0}, DIO_NO_GROUP);
}

static dio_status build(builder *b, dio_arena *arena, dio_mesh_data *data, dio_mesh_level finer,
                        dio_mesh_level levels[DIO_MAX_MESH_LEVELS]) {
    uint32_t *order = dio_arena_allocate(arena, finer.index_count / 3, sizeof *order);
    if (!order) return DIO_OUT_OF_MEMORY;
    DIO_TRY(begin(b, finer, order));
    for (data->level_count = 0; data->level_count < DIO_MAX_MESH_LEVELS; data->level_count++) {
        dio_mesh_level coarser = {.error = finer.error};
        DIO_TRY(try_level(b, &coarser));
        if (!dio_is_worth_keeping(&coarser, finer.index_count, b->options->ratio)) break;
        DIO_TRY(keep_level(b, arena, &coarser));
        finer = levels[data->level_count] = coarser;
    }
    dio_mesh_cluster *clusters = dio_arena_allocate(arena, b->clusters.count, sizeof *clusters);
    if (!clusters) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < b->clusters.count; i++) clusters[i] = b->clusters.items[i];
    data->clusters = clusters;
    data->cluster_count = data->level_count ? b->clusters.count : 0;
    data->triangle_order = order;
    return DIO_OK;
}

dio_status dio_make_clustered_levels(dio_arena *arena, dio_mesh_data *data, dio_mesh_level whole,
                                     const dio_simplify_options *options, dio_mesh_level levels[DIO_MAX_MESH_LEVELS]) {
    builder b = {.mesh = data, .options = options};
    dio_status status = build(&b, arena, data, whole, levels);
    dio_free(b.clusters.items);
    dio_free(b.pieces.items);
    dio_arena_free(&b.lasting);
    dio_arena_free(&b.of_round);
    return status;
}
