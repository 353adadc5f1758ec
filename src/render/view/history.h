// What one view keeps from render to render: where its camera was, and the pictures that passes build on.
#pragma once

#include "render/core/pool.h"
#include "render/core/states.h"
#include "render/core/timeline.h"
#include "render/view/viewpoint.h"

typedef struct dio_view_moment {
    dio_viewpoint viewpoint;
    float time, light_scale;
    uint64_t motion_step; // the scene's (scene/retained.h)
} dio_view_moment;

// Starts zeroed.
typedef struct dio_view_history {
    dio_timeline timeline;
    dio_view_moment moments[2]; // by the timeline's slot
    uint32_t ages[2];
    uint32_t age;      // how many renders that ran have come before this one since the last cut
    dio_states states; // what passes keep for the view
    uint64_t seen;     // the serial of the last render that had the view
    dio_usage usage;
} dio_view_history;

// Starts a render. Returns the moment of the last one that ran, or NULL if there was none or this one is a cut.
const dio_view_moment *dio_history_advance(dio_view_history *history, const dio_render_call *call,
                                           const dio_view_moment *now, bool is_cut);

// Two targets that last from one render of the view to the next.
typedef struct dio_history_pair {
    dio_target previous; // to read
    dio_target current;  // to write
    bool is_valid;       // false at first, and after a cut, a resize, or a render that did not ask for the pair
} dio_history_pair;

// Passes call dio_view_history_pair, which also knows of cuts.
dio_status dio_history_targets(dio_view_history *history, const dio_render_call *call, const void *key,
                               const dio_target_desc *desc, dio_history_pair *out);
