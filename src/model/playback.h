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
