// From playbacks and moved nodes to each row's world matrix and visibility.
#include "base/tasks.h"
#include "model/playback.h"
#include "model/stage/stage.h"

#include <string.h>

enum { ROWS_PER_TASK = 1024 };

// ---- Animation ----

static void set_pose(stage_state *stage, size_t placement, size_t row, const dio_dtransform *pose) {
    stage_rows *rows = &stage->rows;
    if (memcmp(&rows->poses[row], pose, sizeof *pose) == 0) return;
    rows->poses[row] = *pose;
    rows->changed[row] = rows->placements[placement].needs_composing = true;
}

void dio_stage_set_visibility(stage_state *stage, size_t placement, size_t row, bool is_visible) {
    uint8_t before = stage->rows.flags[row];
    stage->rows.flags[row] = with_flag(before, ROW_VISIBLE, is_visible);
    stage->rows.placements[placement].needs_showing |= stage->rows.flags[row] != before;
}

void dio_stage_rest(stage_state *stage, size_t placement) {
    stage_rows *rows = &stage->rows;
    for (uint32_t i = 0; i < rows->node_count; i++) {
        const model_node *node = &stage->model->nodes.items[i];
        size_t row = row_of(stage, placement, i);
        uint8_t flags = rows->flags[row];
        if (!(flags & ROW_MOVED)) set_pose(stage, placement, row, &node->pose);
        if (flags & ROW_POSED) rows->changed[row] = rows->placements[placement].needs_composing = true;
        if (!(flags & ROW_WEIGHTED) && node->weight_count) {
            memcpy(weights_of(stage, placement, i), stage->model->weights + node->first_weight,
                   node->weight_count * sizeof(float));
        }
        rows->flags[row] = with_flag(flags, ROW_POSED, false);
        dio_stage_set_visibility(stage, placement, row, node->is_visible);
    }
    rows->placements[placement].is_posed = false;
}

static void set_node_target(stage_state *stage, size_t placement, const model_target *target, const double *value) {
    stage_rows *rows = &stage->rows;
    size_t row = row_of(stage, placement, target->object);
    uint8_t flags = rows->flags[row];
    if (target->kind == TARGET_VISIBLE) {
        dio_stage_set_visibility(stage, placement, row, value[0] >= 0.5);
    } else if (target->kind == TARGET_WEIGHT) {
        if (!(flags & ROW_WEIGHTED))
            weights_of(stage, placement, target->object)[target->offset] = dio_saturate(value[0]);
    } else if (!(flags & ROW_MOVED)) {
        dio_dtransform pose = rows->poses[row];
        write_pose_part(&pose, target->kind, value);
        set_pose(stage, placement, row, &pose);
    }
}

static void set_shared_target(stage_state *stage, const model_target *target, const double *value) {
    char *object = NULL;
    switch (target->kind) {
    case TARGET_LIGHT: object = (char *)&stage->lights[target->object]; break;
    case TARGET_LENS: object = (char *)&stage->lenses[target->object]; break;
    default: object = (char *)&stage->materials[stage->model->materials.items[target->object].animated_index];
    }
    for (size_t i = 0; i < target->width; i++) ((float *)(object + target->offset))[i] = dio_saturate(value[i]);
}

static void play(stage_state *stage, size_t placement) {
    const model_data *model = stage->model;
    if (stage->rows.placements[placement].is_posed) dio_stage_rest(stage, placement);
    model_player player = dio_model_start_player(model, &stage->rows.placements[placement].playback);
    for (uint32_t i = 0; i < model->targets.count; i++) {
        const model_target *target = &model->targets.items[i];
        double value[4];
        dio_model_play(&player, i, value);
        if (target->kind <= TARGET_VISIBLE) {
            set_node_target(stage, placement, target, value);
        } else if (placement == 0) {
            set_shared_target(stage, target, value);
        }
    }
    for (size_t i = 0; placement == 0 && i < model->animated_material_count; i++)
        dio_model_derive_material(&stage->materials[i]);
    stage->rows.placements[placement].needs_playing = false;
}

// ---- Transforms ----

static inline dio_affine local_of(const stage_state *stage, size_t row, const model_node *node) {
    bool follows_pose = node->is_animated || stage->rows.flags[row] & (ROW_MOVED | ROW_POSED);
    return follows_pose ? affine_of_pose(&stage->rows.poses[row]) : node->local;
}

typedef float column DIO_VECTOR(16);

// Both are affine.
static void multiply(const dio_mat4 *parent, const dio_mat4 *local, dio_mat4 *out) {
    column p[4];
    memcpy(p, parent, sizeof p);
    for (size_t k = 0; k < 16; k += 4) {
        column sum = p[0] * local->m[k] + p[1] * local->m[k + 1] + p[2] * local->m[k + 2];
        if (k == 12) sum += p[3];
        memcpy(out->m + k, &sum, sizeof sum);
    }
}

// Its parent's world is up to date. An anchor's parent is an anchor too.
static void compose_node(stage_state *stage, size_t placement, uint32_t index) {
    stage_rows *rows = &stage->rows;
    const model_node *node = &stage->model->nodes.items[index];
    size_t row = row_of(stage, placement, index);
    bool is_root = node->parent == DIO_NO_INDEX;
    if (is_anchor(rows, index)) {
        dio_affine *anchors = rows->anchors + placement * rows->anchor_nodes.count;
        dio_affine *own = &anchors[rows->anchor_of[index]], local = local_of(stage, row, node);
        *own = is_root ? local : dio_affine_multiply(&anchors[rows->anchor_of[node->parent]], &local);
        rows->worlds[row] = dio_affine_to_matrix(own, own->c[3]);
        return;
    }
    if (rows->changed[row]) {
        dio_affine local = local_of(stage, row, node);
        rows->locals[row] = dio_affine_to_matrix(&local, dio_zero3);
    }
    if (is_root) rows->worlds[row] = rows->locals[row];
    if (!is_root)
        multiply(&rows->worlds[row_of(stage, placement, node->parent)], &rows->locals[row], &rows->worlds[row]);
}

static void compose(stage_state *stage, size_t placement) {
    const model_data *model = stage->model;
    stage_rows *rows = &stage->rows;
    size_t first_row = row_of(stage, placement, 0);
    uint8_t *changed = rows->changed + first_row;
    for (size_t i = 0; i < rows->node_count; i++) {
        uint32_t node = model->order[i], parent = model->nodes.items[node].parent;
        if (!changed[node] && (parent == DIO_NO_INDEX || !changed[parent])) continue;
        compose_node(stage, placement, node);
        changed[node] = rows->updated[first_row + node] = 1;
    }
    memset(changed, 0, rows->node_count);
    rows->placements[placement].needs_composing = false;
    rows->placements[placement].rows_climbed = 0;
}

// Leaves the rows marked as changed, since their other descendants still wait. Returns how many there were.
static size_t compose_ancestry(stage_state *stage, size_t placement, uint32_t node) {
    size_t count = 0;
    for (; node != DIO_NO_INDEX; node = stage->model->nodes.items[node].parent) stage->ancestry[count++] = node;
    for (size_t i = count; i-- > 0;) compose_node(stage, placement, stage->ancestry[i]);
    return count;
}

dio_affine dio_stage_node_world(const stage_state *stage, size_t placement, uint32_t node) {
    dio_affine in_model = dio_affine_of_matrix(&stage->rows.worlds[row_of(stage, placement, node)]);
    const double *anchor = anchor_position(stage, placement, node);
    for (size_t i = 0; i < 3; i++) in_model.c[3][i] += anchor[i];
    return dio_affine_multiply(&stage->rows.placements[placement].world, &in_model);
}

// ---- Visibility ----

static void show(stage_state *stage, size_t placement) {
    const model_data *model = stage->model;
    uint8_t *flags = stage->rows.flags + row_of(stage, placement, 0);
    bool is_shown = !stage->rows.placements[placement].is_hidden && !stage->rows.placements[placement].is_gap;
    for (size_t i = 0; i < stage->rows.node_count; i++) {
        uint32_t node = model->order[i], parent = model->nodes.items[node].parent;
        bool above = parent == DIO_NO_INDEX ? is_shown : flags[parent] & ROW_ENABLED;
        bool enabled = above && flags[node] & (ROW_VISIBLE | ROW_FORCED_ON) && !(flags[node] & ROW_FORCED_OFF);
        flags[node] =
            with_flag(with_flag(flags[node], ROW_ENABLED, enabled), ROW_SHOWN, enabled && stage->in_scene[node]);
    }
}

// ---- Placements ----

// Touches nothing but these placements' own rows, so any thread may run it.
static void pose_placements(size_t begin, size_t end, void *context) {
    stage_state *stage = context;
    for (size_t i = begin; i < end; i++) {
        const stage_placement *placement = &stage->rows.placements[i];
        if (placement->needs_playing) play(stage, i);
        if (placement->needs_composing) compose(stage, i);
        if (placement->needs_showing) show(stage, i);
    }
}

static void note_visibility(stage_state *stage, size_t placement) {
    stage->needs_layout |= stage->rows.placements[placement].needs_showing;
    stage->rows.placements[placement].needs_showing = false;
}

void dio_stage_pose(stage_state *stage) {
    const stage_rows *rows = &stage->rows;
    dio_parallel_for(rows->placement_count, ROWS_PER_TASK / (rows->node_count + 1), pose_placements, stage);
    for (size_t i = 0; i < rows->placement_count; i++) note_visibility(stage, i);
}

void dio_stage_pose_placement(stage_state *stage, uint32_t placement) {
    pose_placements(placement, (size_t)placement + 1, stage);
    note_visibility(stage, placement);
}

// Once the climbs have cost as much as composing every row would, that is done. So neither moving and reading each node
// in turn, nor reading every node of a deep hierarchy, takes quadratic time.
void dio_stage_pose_node(stage_state *stage, uint32_t placement, uint32_t node) {
    stage_placement *posed = &stage->rows.placements[placement];
    if (posed->needs_playing) play(stage, placement);
    if (!posed->needs_composing) return;
    posed->rows_climbed += compose_ancestry(stage, placement, node);
    if (posed->rows_climbed > stage->rows.node_count) compose(stage, placement);
}
