// The arrays that have an entry for each placement, or for each of its nodes.
#include "model/stage/stage.h"

#include <string.h>

// After one failure, which it records in *ok, it allocates no more.
static void *take(stage_rows *rows, size_t per_placement, size_t item_size, bool *ok) {
    void *memory = *ok ? dio_arena_allocate(&rows->arena, rows->placement_capacity, per_placement * item_size) : NULL;
    *ok = memory;
    return memory;
}

static dio_status choose_anchors(const stage_state *stage, stage_rows *rows) {
    const model_data *model = stage->model;
    uint32_t *marks = rows->anchor_of = dio_arena_allocate(&rows->arena, rows->node_count, sizeof(uint32_t));
    if (!marks) return DIO_OUT_OF_MEMORY;
    size_t count = 0;
    for (size_t i = rows->node_count; i-- > 0;) {
        uint32_t node = model->order[i], parent = model->nodes.items[node].parent;
        marks[node] |= stage->is_far[node];
        if (parent != DIO_NO_INDEX) marks[parent] |= marks[node];
        count += marks[node];
    }
    model_indices *anchors = &rows->anchor_nodes;
    anchors->items = dio_arena_allocate(&rows->arena, count, sizeof(uint32_t));
    if (!anchors->items) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < rows->node_count; i++) {
        uint32_t node = model->order[i], parent = model->nodes.items[node].parent;
        if (marks[node]) {
            anchors->items[anchors->count] = node;
            rows->anchor_of[node] = anchors->count++;
        } else {
            rows->anchor_of[node] = parent == DIO_NO_INDEX ? DIO_NO_INDEX : rows->anchor_of[parent];
        }
    }
    return DIO_OK;
}

static dio_status allocate(const model_data *model, stage_rows *rows) {
    bool ok = true;
    size_t nodes = rows->node_count;
    rows->placements = take(rows, 1, sizeof *rows->placements, &ok);
    rows->weights = take(rows, model->weight_count, sizeof *rows->weights, &ok);
    rows->lights = take(rows, model->lit_nodes.count, sizeof *rows->lights, &ok);
    rows->anchors = take(rows, rows->anchor_nodes.count, sizeof *rows->anchors, &ok);
    rows->poses = take(rows, nodes, sizeof *rows->poses, &ok);
    rows->locals = take(rows, nodes, sizeof *rows->locals, &ok);
    rows->worlds = take(rows, nodes, sizeof *rows->worlds, &ok);
    rows->flags = take(rows, nodes, 1, &ok);
    rows->changed = take(rows, nodes, 1, &ok);
    rows->updated = take(rows, nodes, 1, &ok);
    return ok ? DIO_OK : DIO_OUT_OF_MEMORY;
}

// Copies it from `old`, or starts it at rest if that is NULL.
static void start_placement(const model_data *model, stage_rows *rows, size_t index, const stage_rows *old) {
    stage_placement *placement = &rows->placements[index];
    *placement = old ? old->placements[index]
                     : (stage_placement){.pose = DIO_DTRANSFORM_IDENTITY,
                                         .world = model->root,
                                         .playback = dio_playback_defaults(),
                                         .needs_playing = true};
    placement->needs_composing = placement->needs_showing = true;
    size_t first_weight = index * model->weight_count, first_row = index * rows->node_count;
    memcpy(rows->weights + first_weight, old ? old->weights + first_weight : model->weights,
           model->weight_count * sizeof(float));
    for (uint32_t i = 0; i < rows->node_count; i++) {
        const model_node *node = &model->nodes.items[i];
        size_t row = first_row + i;
        rows->poses[row] = old ? old->poses[row] : node->pose;
        rows->flags[row] = old ? old->flags[row] : node->is_visible ? ROW_VISIBLE : 0;
        rows->changed[row] = 1;
    }
}

void dio_stage_restart_placement(stage_state *stage, uint32_t placement) {
    start_placement(stage->model, &stage->rows, placement, NULL);
    stage->is_stale = stage->needs_layout = true;
}

// Ends the placements from `count` on, and strikes them from the list of gaps.
static void drop_placements(stage_state *stage, uint32_t count) {
    stage_placement *placements = stage->rows.placements;
    bool has_gap = false;
    for (size_t i = count; i < stage->rows.placement_count; i++) {
        has_gap |= placements[i].is_gap;
        dio_stage_end_handle(&placements[i]);
    }
    for (uint32_t *link = &stage->first_gap; has_gap && *link != DIO_NO_INDEX;) {
        uint32_t *next = &placements[*link].next_gap;
        if (*link >= count) {
            *link = *next;
        } else {
            link = next;
        }
    }
}

// Each instance of each placement needs an id of 31 bits.
static uint32_t most_placements(const model_data *model) {
    return (uint32_t)DIO_MIN(DIO_MAX_INSTANCES,
                             INT32_MAX / DIO_MAX(DIO_MAX(model->nodes.count, model->instance_count), 1));
}

static dio_status replace_rows(stage_state *stage, uint32_t placement_count, uint32_t capacity) {
    stage_rows rows = {.placement_count = placement_count,
                       .placement_capacity = capacity,
                       .node_count = count_in(stage->model, DIO_MODEL_NODES)};
    dio_status status = choose_anchors(stage, &rows);
    if (!status) status = allocate(stage->model, &rows);
    if (!status) drop_placements(stage, placement_count);
    for (size_t i = 0; i < placement_count && !status; i++)
        start_placement(stage->model, &rows, i, i < stage->rows.placement_count ? &stage->rows : NULL);
    dio_arena_free(status ? &rows.arena : &stage->rows.arena);
    if (status) return status;
    stage->rows = rows;
    stage->is_stale = stage->needs_layout = true;
    return DIO_OK;
}

dio_status dio_stage_rebuild_rows(stage_state *stage) {
    return replace_rows(stage, stage->rows.placement_count, stage->rows.placement_capacity);
}

// The capacity grows by half, so that adding placements one at a time takes linear time.
dio_status dio_stage_resize_rows(stage_state *stage, uint32_t placement_count) {
    stage_rows *rows = &stage->rows;
    uint32_t most = most_placements(stage->model), capacity = rows->placement_capacity;
    if (placement_count > most) {
        return dio_fail(DIO_LIMIT, "placement_count", "%u placements of %zu nodes and %u instances; the limit is %u",
                        placement_count, stage->model->nodes.count, stage->model->instance_count, most);
    }
    if (placement_count > capacity) {
        return replace_rows(stage, placement_count, DIO_MAX(placement_count, DIO_MIN(capacity + capacity / 2, most)));
    }
    if (placement_count <= capacity / 4) return replace_rows(stage, placement_count, placement_count);
    drop_placements(stage, placement_count);
    for (size_t i = rows->placement_count; i < placement_count; i++) start_placement(stage->model, rows, i, NULL);
    rows->placement_count = placement_count;
    stage->is_stale = stage->needs_layout = true;
    return DIO_OK;
}
