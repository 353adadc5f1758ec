// From playbacks and moved nodes to each row's world matrix and visibility.
#include "base/tasks.h"
#include "gltf/playback.h"
#include "gltf/stage.h"

#include <string.h>

enum { ROWS_PER_TASK = 1024 };

// ---- Animation ----

static bool replace(void *old, const void *new, size_t size) {
    bool differs = memcmp(old, new, size) != 0;
    memcpy(old, new, size);
    return differs;
}

static bool set_pose_part(dio_dtransform *pose, gltf_target_kind kind, const double *value) {
    if (kind == TARGET_TRANSLATION) return replace(&pose->position, value, sizeof pose->position);
    if (kind == TARGET_SCALE) return replace(&pose->scale, (dio_vec3[]){dio_saturate3(value)}, sizeof pose->scale);
    dio_quat rotation = {dio_saturate(value[0]), dio_saturate(value[1]), dio_saturate(value[2]),
                         dio_saturate(value[3])};
    return replace(&pose->quaternion, &rotation, sizeof rotation);
}

static void set_node_target(gltf_stage *stage, size_t placement, const gltf_target *target, const double *value) {
    gltf_rows *rows = &stage->rows;
    size_t row = row_of(stage, placement, target->object);
    uint8_t flags = rows->flags[row];
    if (target->kind == TARGET_VISIBLE) {
        rows->flags[row] = with_flag(flags, ROW_VISIBLE, value[0] >= 0.5);
        rows->placements[placement].needs_showing |= rows->flags[row] != flags;
    } else if (target->kind == TARGET_WEIGHT) {
        if (!(flags & ROW_WEIGHTED))
            weights_of(stage, placement, target->object)[target->offset] = dio_saturate(value[0]);
    } else if (!(flags & ROW_MOVED) && set_pose_part(&rows->poses[row], target->kind, value)) {
        rows->changed[row] = rows->placements[placement].needs_composing = true;
    }
}

static void set_shared_target(gltf_stage *stage, const gltf_target *target, const double *value) {
    char *object = NULL;
    switch (target->kind) {
    case TARGET_LIGHT: object = (char *)&stage->lights[target->object]; break;
    case TARGET_LENS: object = (char *)&stage->lenses[target->object]; break;
    default: object = (char *)&stage->materials[stage->model->materials[target->object].animated_index];
    }
    for (size_t i = 0; i < target->width; i++) ((float *)(object + target->offset))[i] = dio_saturate(value[i]);
}

static void play(gltf_stage *stage, size_t placement) {
    const gltf_model *model = stage->model;
    gltf_player player = dio_gltf_start_player(model, &stage->rows.placements[placement].playback);
    for (uint32_t i = 0; i < model->targets.count; i++) {
        const gltf_target *target = &model->targets.items[i];
        double value[4];
        dio_gltf_play(&player, i, value);
        if (target->kind <= TARGET_VISIBLE) {
            set_node_target(stage, placement, target, value);
        } else if (placement == 0) {
            set_shared_target(stage, target, value);
        }
    }
    for (size_t i = 0; placement == 0 && i < model->animated_material_count; i++)
        dio_gltf_derive_material(&stage->materials[i]);
}

// ---- Transforms ----

static inline dio_affine local_of(const gltf_stage *stage, size_t row, const gltf_node *node) {
    bool follows_pose = node->is_animated || stage->rows.flags[row] & ROW_MOVED;
    return follows_pose ? affine_of_pose(&stage->rows.poses[row]) : node->local;
}

static void compose(gltf_stage *stage, size_t placement) {
    const gltf_node *nodes = stage->model->nodes;
    gltf_rows *rows = &stage->rows;
    size_t first_row = row_of(stage, placement, 0);
    for (uint32_t node = 0; node < rows->node_count; node++) {
        if (!rows->changed[first_row + node] || is_anchor(rows, node)) continue;
        dio_affine local = local_of(stage, first_row + node, &nodes[node]);
        rows->locals[first_row + node] = dio_affine_to_matrix(&local, dio_zero3);
    }
    dio_affine *anchors = rows->anchors + placement * rows->anchor_nodes.count;
    for (size_t i = 0; i < rows->anchor_nodes.count; i++) {
        uint32_t node = rows->anchor_nodes.items[i], parent = nodes[node].parent;
        if (parent != DIO_NO_INDEX) rows->changed[first_row + node] |= rows->changed[first_row + parent];
        if (!rows->changed[first_row + node]) continue;
        dio_affine local = local_of(stage, first_row + node, &nodes[node]);
        anchors[i] = parent == DIO_NO_INDEX ? local : dio_affine_multiply(&anchors[rows->anchor_of[parent]], &local);
        rows->locals[first_row + node] = dio_affine_to_matrix(&anchors[i], anchors[i].c[3]);
    }
}

dio_affine dio_gltf_node_world(const gltf_stage *stage, size_t placement, uint32_t node) {
    dio_affine in_model = dio_affine_of_matrix(&stage->rows.worlds[row_of(stage, placement, node)]);
    const double *anchor = anchor_position(stage, placement, node);
    for (size_t i = 0; i < 3; i++) in_model.c[3][i] += anchor[i];
    return dio_affine_multiply(&stage->rows.placements[placement].world, &in_model);
}

// ---- Visibility ----

static void show(gltf_stage *stage, size_t placement) {
    const gltf_model *model = stage->model;
    uint8_t *flags = stage->rows.flags + row_of(stage, placement, 0);
    for (size_t i = 0; i < stage->rows.node_count; i++) {
        uint32_t node = model->order[i], parent = model->nodes[node].parent;
        bool above =
            parent == DIO_NO_INDEX ? !stage->rows.placements[placement].is_hidden : flags[parent] & ROW_ENABLED;
        bool enabled = above && flags[node] & (ROW_VISIBLE | ROW_FORCED_ON) && !(flags[node] & ROW_FORCED_OFF);
        flags[node] =
            with_flag(with_flag(flags[node], ROW_ENABLED, enabled), ROW_SHOWN, enabled && stage->in_scene[node]);
    }
}

// ---- All placements ----

static void pose_placements(size_t begin, size_t end, void *context) {
    gltf_stage *stage = context;
    for (size_t i = begin; i < end; i++) {
        const gltf_placement *placement = &stage->rows.placements[i];
        if (placement->needs_playing) play(stage, i);
        if (placement->needs_composing) compose(stage, i);
        if (placement->needs_showing) show(stage, i);
    }
}

dio_status dio_gltf_pose(gltf_stage *stage) {
    gltf_rows *rows = &stage->rows;
    dio_parallel_for(rows->placement_count, ROWS_PER_TASK / (rows->node_count + 1), pose_placements, stage);
    for (size_t i = 0; i < rows->placement_count; i++) {
        gltf_placement *placement = &rows->placements[i];
        stage->needs_layout |= placement->needs_showing;
        placement->needs_playing = placement->needs_composing = placement->needs_showing = false;
    }
    dio_hierarchy_arrays arrays = dio_hierarchy_arrays_defaults();
    arrays.count = row_of(stage, rows->placement_count, 0);
    arrays.parents = rows->parents, arrays.locals = rows->locals, arrays.worlds = rows->worlds;
    arrays.changed = rows->is_evaluated ? rows->changed : NULL, arrays.updated = rows->updated;
    DIO_TRY(dio_hierarchy_evaluate(rows->hierarchy, &arrays, NULL));
    memset(rows->changed, 0, arrays.count);
    rows->is_evaluated = true;
    return DIO_OK;
}
