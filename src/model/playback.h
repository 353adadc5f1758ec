// The values that a playback gives a model's targets.
#pragma once

#include "model/model.h"

// A place in one animation. The key that was found last is kept, as most channels share their times.
typedef struct model_playhead {
    const model_channel *next, *end;
    double time;
    const float *times;
    uint32_t key;
    double span, fraction; // from that key to the next; 0 outside the keys
} model_playhead;

typedef struct model_player {
    const model_target *targets;
    model_playhead from, to;
    double fade;
} model_player;

model_player dio_model_start_player(const model_data *model, const dio_playback *playback);

// Writes the target's numbers. Targets must be asked for in order, each once.
void dio_model_play(model_player *player, uint32_t target, double out[4]);

// ---- The parts of that, which clips share ----

// The time within an animation.
double dio_model_clip_time(double time, double duration, bool loops);

// Writes a channel's numbers at the playhead's time.
void dio_model_sample(model_playhead *head, const model_channel *channel, const model_target *target, double out[4]);

// Moves `value` towards `goal`: in a line, or for a rotation along the shorter arc.
void dio_model_blend(double *value, const double *goal, double fraction, const model_target *target);

// Between a pose and the numbers of its translation, rotation or scale.
static inline void read_pose_part(const dio_dtransform *pose, model_target_kind kind, double out[4]) {
    dio_quat q = pose->quaternion;
    dio_dvec3 v = kind == TARGET_TRANSLATION ? pose->position
                  : kind == TARGET_SCALE     ? dio_widen3(pose->scale)
                                             : (dio_dvec3){q.x, q.y, q.z};
    out[0] = v.x, out[1] = v.y, out[2] = v.z, out[3] = q.w;
}

static inline void write_pose_part(dio_dtransform *pose, model_target_kind kind, const double *value) {
    if (kind == TARGET_TRANSLATION) pose->position = dio_dvec3_of(value);
    if (kind == TARGET_SCALE) pose->scale = dio_saturate3(value);
    if (kind != TARGET_ROTATION) return;
    pose->quaternion =
        (dio_quat){dio_saturate(value[0]), dio_saturate(value[1]), dio_saturate(value[2]), dio_saturate(value[3])};
}
