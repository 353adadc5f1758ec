// The interpolations are those of glTF 2.0, appendix C.
#include "model/playback.h"

#include <string.h>

double dio_model_clip_time(double time, double duration, bool loops) {
    if (!loops || !(duration > 0)) return time;
    time = fmod(time, duration);
    return time < 0 ? time + duration : time;
}

static model_playhead start_playhead(const model_data *model, uint32_t index, double time, bool loops) {
    if (index == DIO_NO_INDEX || !model->animations.items[index].channel_count) return (model_playhead){0};
    const model_animation *animation = &model->animations.items[index];
    return (model_playhead){.next = animation->channels,
                            .end = animation->channels + animation->channel_count,
                            .time = dio_model_clip_time(time, animation->duration, loops)};
}

model_player dio_model_start_player(const model_data *model, const dio_playback *playback) {
    return (model_player){
        model->targets.items, start_playhead(model, playback->animation, playback->time, playback->loop),
        start_playhead(model, playback->next_animation, playback->next_time, playback->next_loop), playback->fade};
}

// Finds the last key that is not after the time. Times are compared as floats, so that 0.1 is at the key for 0.1.
static void seek(model_playhead *head, const model_channel *channel) {
    const float *times = head->times = channel->times;
    float now = dio_saturate(head->time);
    uint32_t key = 0;
    for (uint32_t count = channel->key_count; count > 1; count -= count / 2) {
        if (times[key + count / 2] <= now) key += count / 2;
    }
    bool is_between = key + 1 < channel->key_count && times[key] < now;
    head->key = key;
    head->span = is_between ? (double)times[key + 1] - times[key] : 0;
    head->fraction = is_between ? (head->time - times[key]) / head->span : 0;
}

void dio_model_blend(double *value, const double *goal, double fraction, const model_target *target) {
    double from = 1 - fraction, to = fraction;
    if (target->kind == TARGET_ROTATION) {
        double cosine = value[0] * goal[0] + value[1] * goal[1] + value[2] * goal[2] + value[3] * goal[3];
        if (fabs(cosine) < 0.9995) { // any closer, the chord's angle is within a millionth of the arc's
            float angle = acosf((float)fabs(cosine));
            double sine = sqrt(1 - cosine * cosine);
            from = sinf((float)from * angle) / sine, to = sinf((float)to * angle) / sine;
        }
        if (cosine < 0) to = -to;
    }
    for (size_t i = 0; i < target->width; i++) value[i] = from * value[i] + to * goal[i];
}

// Each key is an in-tangent, a value and an out-tangent.
static void sample_spline(const model_playhead *head, const model_channel *channel, const model_target *target,
                          double *out) {
    size_t stride = channel->stride;
    const float *value = channel->values + ((size_t)head->key * 3 + 1) * stride;
    double t = head->fraction, t2 = t * t, t3 = t2 * t;
    for (size_t i = 0; i < target->width; i++) {
        out[i] = value[i];
        if (head->span == 0) continue;
        out[i] = (2 * t3 - 3 * t2 + 1) * value[i] + head->span * (t3 - 2 * t2 + t) * value[stride + i] +
                 (3 * t2 - 2 * t3) * value[3 * stride + i] + head->span * (t3 - t2) * value[2 * stride + i];
    }
    if (target->kind != TARGET_ROTATION) return;
    dio_quat unit = dio_quaternion_of(out);
    out[0] = unit.x, out[1] = unit.y, out[2] = unit.z, out[3] = unit.w;
}

void dio_model_sample(model_playhead *head, const model_channel *channel, const model_target *target, double out[4]) {
    if (channel->times != head->times) seek(head, channel);
    if (channel->interpolation == INTERPOLATE_CUBIC) {
        sample_spline(head, channel, target, out);
        return;
    }
    const float *value = channel->values + (size_t)head->key * channel->stride;
    for (size_t i = 0; i < target->width; i++) out[i] = value[i];
    if (channel->interpolation == INTERPOLATE_STEP || head->span == 0) return;
    double next[4] = {0};
    for (size_t i = 0; i < target->width; i++) next[i] = value[channel->stride + i];
    dio_model_blend(out, next, head->fraction, target);
}

static void sample(model_playhead *head, uint32_t index, const model_target *target, double out[4]) {
    memcpy(out, target->rest, sizeof target->rest);
    if (head->next != head->end && head->next->target == index) dio_model_sample(head, head->next++, target, out);
}

void dio_model_play(model_player *player, uint32_t target, double out[4]) {
    const model_target *what = &player->targets[target];
    sample(&player->from, target, what, out);
    if (player->fade == 0) return;
    double goal[4];
    sample(&player->to, target, what, goal);
    dio_model_blend(out, goal, player->fade, what);
}
