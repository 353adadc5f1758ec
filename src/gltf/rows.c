#include "gltf/stage.h"

#include <string.h>

void dio_gltf_free_rows(gltf_rows *rows) {
    dio_hierarchy_destroy(rows->hierarchy);
    dio_arena_free(&rows->arena);
}

// After one failure, which it records in *ok, it allocates no more.
static void *take(gltf_rows *rows, size_t per_placement, size_t item_size, bool *ok) {
    void *memory = *ok ? dio_arena_allocate(&rows->arena, rows->placement_count, per_placement * item_size) : NULL;
    *ok = memory;
    return memory;
}

static dio_status choose_anchors(const gltf_stage *stage, gltf_rows *rows) {
    const gltf_model *model = stage->model;
    uint32_t *marks = rows->anchor_of = dio_arena_allocate(&rows->arena, rows->node_count, sizeof(uint32_t));
    if (!marks) return DIO_OUT_OF_MEMORY;
    size_t count = 0;
    for (size_t i = rows->node_count; i-- > 0;) {
        uint32_t node = model->order[i], parent = model->nodes[node].parent;
        marks[node] |= stage->is_far[node];
        if (parent != DIO_NO_INDEX) marks[parent] |= marks[node];
        count += marks[node];
    }
    gltf_indices *anchors = &rows->anchor_nodes;
    anchors->items = dio_arena_allocate(&rows->arena, count, sizeof(uint32_t));
    if (!anchors->items) return DIO_OUT_OF_MEMORY;
    for (size_t i = 0; i < rows->node_count; i++) {
        uint32_t node = model->order[i], parent = model->nodes[node].parent;
        if (marks[node]) {
            anchors->items[anchors->count] = node;
            rows->anchor_of[node] = anchors->count++;
        } else {
            rows->anchor_of[node] = parent == DIO_NO_INDEX ? DIO_NO_INDEX : rows->anchor_of[parent];
        }
    }
    return DIO_OK;
}

static dio_status allocate(const gltf_model *model, gltf_rows *rows) {
    bool ok = true;
    size_t nodes = rows->node_count;
    rows->placements = take(rows, 1, sizeof *rows->placements, &ok);
    rows->weights = take(rows, model->weight_count, sizeof *rows->weights, &ok);
    rows->lights = take(rows, model->lit_nodes.count, sizeof *rows->lights, &ok);
    rows->anchors = take(rows, rows->anchor_nodes.count, sizeof *rows->anchors, &ok);
    rows->poses = take(rows, nodes, sizeof *rows->poses, &ok);
    rows->parents = take(rows, nodes, sizeof *rows->parents, &ok);
    rows->locals = take(rows, nodes, sizeof *rows->locals, &ok);
    rows->worlds = take(rows, nodes, sizeof *rows->worlds, &ok);
    rows->flags = take(rows, nodes, 1, &ok);
    rows->changed = take(rows, nodes, 1, &ok);
    rows->updated = take(rows, nodes, 1, &ok);
    return ok ? DIO_OK : DIO_OUT_OF_MEMORY;
}

static void start_placement(const gltf_stage *stage, gltf_rows *rows, size_t index) {
    const gltf_model *model = stage->model;
    const gltf_rows *old = index < stage->rows.placement_count ? &stage->rows : NULL;
    gltf_placement *placement = &rows->placements[index];
    *placement = old ? old->placements[index]
                     : (gltf_placement){.world = dio_affine_identity, .playback = dio_playback_defaults()};
    placement->needs_playing = placement->needs_composing = placement->needs_showing = true;
    size_t first_weight = index * model->weight_count, first_row = index * rows->node_count;
    memcpy(rows->weights + first_weight, old ? old->weights + first_weight : model->weights,
           model->weight_count * sizeof(float));
    for (uint32_t i = 0; i < rows->node_count; i++) {
        const gltf_node *node = &model->nodes[i];
        size_t row = first_row + i;
        rows->parents[row] =
            node->parent == DIO_NO_INDEX || is_anchor(rows, i) ? -1 : (int32_t)(first_row + node->parent);
        rows->poses[row] = old ? old->poses[row] : node->pose;
        rows->flags[row] = old ? old->flags[row] : node->is_visible ? ROW_VISIBLE : 0;
        rows->changed[row] = 1;
    }
}

static dio_status build(const gltf_stage *stage, gltf_rows *rows) {
    uint64_t row_count = (uint64_t)rows->placement_count * rows->node_count;
    if (rows->placement_count > DIO_MAX_INSTANCES || row_count > INT32_MAX) {
        return dio_fail(DIO_LIMIT, "placement_count",
                        "%u placements of %u nodes; the limits are %d placements and %d nodes in all",
                        rows->placement_count, rows->node_count, DIO_MAX_INSTANCES, INT32_MAX);
    }
    DIO_TRY(choose_anchors(stage, rows));
    DIO_TRY(allocate(stage->model, rows));
    for (size_t i = 0; i < rows->placement_count; i++) start_placement(stage, rows, i);
    return dio_hierarchy_create(rows->parents, (size_t)row_count, &rows->hierarchy);
}

dio_status dio_gltf_rebuild_rows(gltf_stage *stage, uint32_t placement_count) {
    gltf_rows rows = {.placement_count = placement_count, .node_count = count_in(stage->model, DIO_MODEL_NODES)};
    dio_status status = build(stage, &rows);
    dio_gltf_free_rows(status ? &rows : &stage->rows);
    if (status) return status;
    stage->rows = rows;
    stage->is_stale = stage->needs_layout = true;
    return DIO_OK;
}
