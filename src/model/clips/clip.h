// A clip: its own copy of an animation's keys, aimed at the nodes of one model.
#pragma once

#include "model/playback.h"

#include <diorama/animation.h>

// The keys of one property of one node. The channel's values have no gaps, and its `target` is unused.
typedef struct clip_track {
    model_target target;
    model_channel channel;
} clip_track;

// The node whose movement is the clip's root motion. Its ancestors are taken to be at rest.
typedef struct clip_root {
    uint32_t node;                            // or DIO_NO_INDEX
    uint32_t motion;                          // dio_root_motion flags
    const clip_track *translation, *rotation; // either may be NULL
    dio_affine to_placement, to_parent;       // between the spaces of the node's parent and of a placement
    dio_dvec3 start;                          // the node's position in a placement at time 0
    double start_rotation[4];
} clip_root;

typedef struct clip_data {
    dio_arena arena;
    dio_model model;
    clip_track *tracks;
    size_t track_count;
    dio_clip_info info;
    clip_root root;
} clip_data;

// NULL after raising DIO_HANDLE.
const clip_data *dio_clip_data_of(dio_clip handle, const char *path);

// Whether the clip has keys for a node's translation or rotation.
bool dio_clip_moves(const clip_data *clip, uint32_t node);

static inline void sample_track(const clip_track *track, double time, double out[4]) {
    dio_model_sample(&(model_playhead){.time = time}, &track->channel, &track->target, out);
}
