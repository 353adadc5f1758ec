#include "model/clips/root_motion.h"

#include "base/error.h"
#include "model/rotations.h"

#include <string.h>

static const dio_dvec3 up = {0, 1, 0};

static dio_dvec3 position_at(const clip_root *root, double time) {
    double value[4];
    sample_track(root->translation, time, value);
    return apply_affine(&root->to_placement, dio_dvec3_of(value), 1);
}

dio_status dio_root_prepare(clip_data *clip, const model_data *model) {
    clip_root *root = &clip->root;
    const model_node *node = &model->nodes.items[root->node];
    for (const clip_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        if (track->target.object == root->node && track->target.kind == TARGET_TRANSLATION) root->translation = track;
        if (track->target.object == root->node && track->target.kind == TARGET_ROTATION) root->rotation = track;
    }
    dio_affine above = dio_affine_identity;
    for (uint32_t i = node->parent; i != DIO_NO_INDEX; i = model->nodes.items[i].parent)
        above = dio_affine_multiply(&model->nodes.items[i].local, &above);
    root->to_placement = dio_affine_multiply(&model->root, &above);
    if (!dio_affine_invert(&root->to_placement, &root->to_parent))
        return dio_fail(DIO_SPATIAL_SINGULAR, "options.root_node", "has an ancestor with a scale of zero");
    root->start = root->translation ? position_at(root, 0) : apply_affine(&root->to_placement, node->pose.position, 1);
    if (root->rotation) sample_track(root->rotation, 0, root->start_rotation);
    return DIO_OK;
}

// The part of the root's displacement since time 0 that is motion.
static dio_dvec3 travel_to(const clip_root *root, dio_dvec3 position) {
    dio_dvec3 moved = dio_dsub(position, root->start);
    if (!(root->motion & DIO_ROOT_MOTION_TRAVEL)) moved.x = moved.z = 0;
    if (!(root->motion & DIO_ROOT_MOTION_RISE)) moved.y = 0;
    return moved;
}

// How far it has turned since time 0: the twist of a swing-twist decomposition about the vertical.
static double turn_to(const clip_root *root, const double value[4]) {
    if (!(root->motion & DIO_ROOT_MOTION_TURN)) return 0;
    model_rotation change = rotation_product(value, rotation_inverse(root->start_rotation).q);
    change = rotation_in_space(change.q, &root->to_placement);
    return 2 * atan2(change.q[1], change.q[3]);
}

void dio_root_hold_in_place(const clip_root *root, const clip_track *track, double value[4]) {
    if (track == root->translation) {
        dio_dvec3 travel = travel_to(root, apply_affine(&root->to_placement, dio_dvec3_of(value), 1));
        dio_dvec3 held = dio_dsub(dio_dvec3_of(value), apply_affine(&root->to_parent, travel, 0));
        memcpy(value, &held, sizeof held);
    } else {
        model_rotation back = rotation_in_space(rotation_about(up, -turn_to(root, value)).q, &root->to_parent);
        memcpy(value, rotation_product(back.q, value).q, sizeof back.q);
    }
}

// ---- Steps ----

static root_step followed_by(root_step first, root_step second) {
    return (root_step){dio_dadd(first.move, dio_drotate(second.move, up, first.turn)), first.turn + second.turn};
}

static root_step undone(root_step step) {
    return (root_step){dio_drotate(dio_dscale(step.move, -1), up, -step.turn), -step.turn};
}

// From time 0. The turn is about the root, which need not stand on the placement's origin.
static root_step step_until(const clip_root *root, double time) {
    root_step step = {0};
    double value[4];
    if (root->rotation) {
        sample_track(root->rotation, time, value);
        step.turn = turn_to(root, value);
    }
    step.move = dio_dsub(root->start, dio_drotate(root->start, up, step.turn));
    if (root->translation) step.move = dio_dadd(step.move, travel_to(root, position_at(root, time)));
    return step;
}

// By squaring, since a jump in time may span any number of rounds.
static root_step repeated(root_step step, double rounds) {
    root_step sum = {0};
    if (rounds < 0) step = undone(step);
    for (uint64_t left = (uint64_t)fmin(fabs(rounds), 1e18); left; left /= 2, step = followed_by(step, step)) {
        if (left % 2) sum = followed_by(sum, step);
    }
    return sum;
}

root_step dio_root_step(const clip_data *clip, double from, double to, bool loops) {
    double duration = clip->info.duration;
    double start = dio_model_clip_time(from, duration, loops), end = dio_model_clip_time(to, duration, loops);
    double rounds = loops && duration > 0 ? round(((to - end) - (from - start)) / duration) : 0;
    root_step step = undone(step_until(&clip->root, start));
    if (rounds != 0) step = followed_by(step, repeated(step_until(&clip->root, duration), rounds));
    step = followed_by(step, step_until(&clip->root, end));
    step.turn = remainder(step.turn, 2 * DIO_PI);
    return step;
}
