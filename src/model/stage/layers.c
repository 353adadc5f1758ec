// Layers of clips, and changes to the pose that they leave. Both are written straight into a placement's rows.
#include "model/clips/root_motion.h"
#include "model/rotations.h"
#include "model/stage/stage.h"

#include <string.h>

// ---- One layer ----

// Adds `weight` of the change from `reference` to `goal`. A rotation's change is in the node's own space, and a scale's
// is a ratio.
static void add_change(double value[4], const double *goal, const double *reference, double weight,
                       const model_target *target) {
    if (target->kind == TARGET_ROTATION) {
        model_rotation part = {{0, 0, 0, 1}};
        dio_model_blend(part.q, rotation_product(rotation_inverse(reference).q, goal).q, weight, target);
        memcpy(value, rotation_product(value, part.q).q, sizeof part.q);
        return;
    }
    for (size_t i = 0; i < target->width; i++) {
        if (target->kind != TARGET_SCALE) value[i] += weight * (goal[i] - reference[i]);
        if (target->kind == TARGET_SCALE && reference[i] != 0) value[i] *= 1 + weight * (goal[i] / reference[i] - 1);
    }
}

static void mix(double value[4], const double *goal, const clip_track *track, dio_animation_mode mode, double weight) {
    double start[4];
    if (mode == DIO_ANIMATION_BLEND && weight == 1) {
        memcpy(value, goal, track->target.width * sizeof *value);
    } else if (mode == DIO_ANIMATION_BLEND) {
        dio_model_blend(value, goal, weight, &track->target);
    } else {
        if (mode == DIO_ANIMATION_ADD_SINCE_START) sample_track(track, 0, start);
        add_change(value, goal, mode == DIO_ANIMATION_ADD_SINCE_START ? start : track->target.rest, weight,
                   &track->target);
    }
}

// Visibility has no halves, so it is taken from a blended layer that has at least half the weight.
static void apply_track(stage_state *stage, uint32_t placement, const clip_track *track, const double *goal,
                        dio_animation_mode mode, double weight) {
    const model_target *target = &track->target;
    size_t row = row_of(stage, placement, target->object);
    uint8_t *flags = &stage->rows.flags[row];
    double value[4] = {0};
    if (target->kind == TARGET_VISIBLE) {
        if (mode == DIO_ANIMATION_BLEND && weight >= 0.5)
            dio_stage_set_visibility(stage, placement, row, goal[0] >= 0.5);
    } else if (target->kind == TARGET_WEIGHT) {
        float *morph = &weights_of(stage, placement, target->object)[target->offset];
        value[0] = *morph;
        mix(value, goal, track, mode, weight);
        if (!(*flags & ROW_WEIGHTED)) *morph = dio_saturate(value[0]);
    } else if (!(*flags & ROW_MOVED)) {
        read_pose_part(&stage->rows.poses[row], target->kind, value);
        mix(value, goal, track, mode, weight);
        write_pose_part(&stage->rows.poses[row], target->kind, value);
        *flags |= ROW_POSED;
        stage->rows.changed[row] = 1;
    }
}

static double weight_at(const dio_animation_layer *layer, uint32_t node) {
    return layer->mask ? (double)layer->weight * layer->mask[node] : layer->weight;
}

static void apply_layer(stage_state *stage, uint32_t placement, const dio_animation_layer *layer,
                        const clip_data *clip) {
    model_playhead head = {.time = dio_model_clip_time(layer->time, clip->info.duration, !layer->no_loop)};
    for (const clip_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        double weight = weight_at(layer, track->target.object), goal[4];
        if (weight == 0) continue;
        dio_model_sample(&head, &track->channel, &track->target, goal);
        if (track == clip->root.translation || track == clip->root.rotation)
            dio_root_hold_in_place(&clip->root, track, goal);
        apply_track(stage, placement, track, goal, layer->mode, weight);
    }
}

// ---- All layers ----

// A clip with no root motion of its own slows that of the layers beneath, as far as it takes over their root.
static dio_dtransform blend_steps(const dio_animation_layer *layers, size_t count) {
    root_step sum = {0};
    uint32_t root = DIO_NO_INDEX;
    for (const dio_animation_layer *layer = layers; layer < layers + count; layer++) {
        const clip_data *clip = dio_clip_data_of(layer->clip, "");
        root_step step = {0};
        if (clip->root.node != DIO_NO_INDEX) {
            root = clip->root.node;
            step = dio_root_step(clip, layer->time - layer->elapsed, layer->time, !layer->no_loop);
        }
        if (root == DIO_NO_INDEX || !dio_clip_moves(clip, root)) continue;
        double weight = weight_at(layer, root), kept = layer->mode == DIO_ANIMATION_BLEND ? 1 - weight : 1;
        sum = (root_step){dio_dadd(dio_dscale(sum.move, kept), dio_dscale(step.move, weight)),
                          sum.turn * kept + step.turn * weight};
    }
    return (dio_dtransform){
        sum.move, dio_quaternion_of(rotation_about((dio_dvec3){0, 1, 0}, sum.turn).q), {1, 1, 1}, 0};
}

static dio_status check_layer(const stage_state *stage, const dio_animation_layer *layer, size_t index) {
    const clip_data *clip = dio_clip_data_of(layer->clip, "layers.clip");
    if (!clip) return DIO_HANDLE;
    const char *problem = NULL;
    for (size_t i = 0; layer->mask && i < stage->rows.node_count; i++) {
        if (!(layer->mask[i] >= 0 && layer->mask[i] <= 1)) problem = "has a mask with a number that is not from 0 to 1";
    }
    if (!(layer->weight >= 0 && layer->weight <= 1)) problem = "needs a weight from 0 to 1";
    if (!isfinite(layer->time - layer->elapsed)) problem = "needs finite times";
    if ((unsigned)layer->mode > DIO_ANIMATION_ADD_SINCE_REST) problem = "has a mode that is no dio_animation_mode";
    if (clip->model.id != stage->model_handle.id) problem = "has a clip that was made for another model";
    return problem ? dio_fail(DIO_ARGUMENT, DIO_PATH("layers[%zu]", index), "%s", problem) : DIO_OK;
}

dio_status dio_placement_play(dio_placement placement, const dio_animation_layer *layers, size_t count,
                              dio_dtransform *out_step) {
    stage_state *stage = NULL;
    uint32_t number = 0;
    DIO_TRY(dio_placement_open(placement, "placement", &stage, &number));
    if (count) DIO_REQUIRE(layers);
    for (size_t i = 0; i < count; i++) DIO_TRY(check_layer(stage, &layers[i], i));
    stage_placement *played = &stage->rows.placements[number];
    played->playback = dio_playback_defaults();
    played->is_layered = true;
    dio_stage_rest(stage, number);
    for (size_t i = 0; i < count; i++) apply_layer(stage, number, &layers[i], dio_clip_data_of(layers[i].clip, ""));
    played->needs_playing = false;
    played->is_posed = played->needs_composing = stage->is_stale = true;
    if (out_step) *out_step = count ? blend_steps(layers, count) : (dio_dtransform)DIO_DTRANSFORM_IDENTITY;
    return DIO_OK;
}

// ---- After the clips ----

static dio_status open_played_node(dio_placement placement, uint32_t node, stage_state **out, uint32_t *out_number) {
    DIO_TRY(dio_placement_open(placement, "placement", out, out_number));
    DIO_TRY(dio_model_check_entry((*out)->model, DIO_MODEL_NODES, node, "node"));
    dio_stage_pose_node(*out, *out_number, DIO_NO_INDEX);
    return DIO_OK;
}

static void set_local_pose(stage_state *stage, uint32_t number, uint32_t node, const dio_dtransform *pose) {
    size_t row = row_of(stage, number, node);
    stage_placement *placement = &stage->rows.placements[number];
    stage->rows.poses[row] = *pose;
    stage->rows.flags[row] |= ROW_POSED;
    stage->rows.changed[row] = placement->is_posed = placement->needs_composing = stage->is_stale = true;
}

dio_status dio_placement_get_local_pose(dio_placement placement, uint32_t node, dio_dtransform *out) {
    DIO_REQUIRE(out);
    stage_state *stage = NULL;
    uint32_t number = 0;
    DIO_TRY(open_played_node(placement, node, &stage, &number));
    *out = stage->rows.poses[row_of(stage, number, node)];
    return DIO_OK;
}

dio_status dio_placement_set_local_pose(dio_placement placement, uint32_t node, const dio_dtransform *pose) {
    DIO_REQUIRE(pose);
    stage_state *stage = NULL;
    uint32_t number = 0;
    DIO_TRY(open_played_node(placement, node, &stage, &number));
    if (!dio_model_is_sound_pose(pose)) return dio_model_fail_pose("pose");
    DIO_TRY(dio_stage_anchor_if_far(stage, node, pose->position));
    set_local_pose(stage, number, node, pose);
    return DIO_OK;
}

dio_status dio_placement_turn_node(dio_placement placement, uint32_t node, dio_quat rotation) {
    stage_state *stage = NULL;
    uint32_t number = 0;
    DIO_TRY(open_played_node(placement, node, &stage, &number));
    if (!dio_model_is_sound_pose(&(dio_dtransform){.quaternion = rotation})) return dio_model_fail_pose("rotation");
    uint32_t parent = stage->model->nodes.items[node].parent;
    dio_stage_pose_node(stage, number, parent);
    dio_affine to_parent, parent_world = parent == DIO_NO_INDEX ? stage->rows.placements[number].world
                                                                : dio_stage_node_world(stage, number, parent);
    if (!dio_affine_invert(&parent_world, &to_parent))
        return dio_fail(DIO_SPATIAL_SINGULAR, "node", "has an ancestor with a scale of zero");
    dio_dtransform pose = stage->rows.poses[row_of(stage, number, node)];
    model_rotation local = rotation_in_space(rotation_of(rotation).q, &to_parent);
    pose.quaternion = dio_quaternion_of(rotation_product(local.q, rotation_of(pose.quaternion).q).q);
    set_local_pose(stage, number, node, &pose);
    return DIO_OK;
}
