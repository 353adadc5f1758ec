// Which earlier render a history may build on. A render is encoded into the caller's frame, which may yet be cancelled,
// so every history has two slots. A render reads one and writes the other, and the two change places only once the
// write is known to run. After a cancelled frame, the next render reads the same slot again.
#pragma once

#include "render/core/call.h"

// Starts zeroed.
typedef struct dio_timeline {
    dio_frame_work writes[2];
    uint64_t serials[2]; // of the renders that made them
    uint32_t current;    // the slot that this render writes
    uint64_t previous;   // the serial of the render that wrote the other slot; 0 if there is none to build on
} dio_timeline;

// The serial of the render that last advanced it; 0 if none has.
static inline uint64_t dio_timeline_serial(const dio_timeline *timeline) {
    return timeline->serials[timeline->current];
}

// After advancing: neither this render nor a later one builds on what came before.
static inline void dio_timeline_forget(dio_timeline *timeline) {
    timeline->writes[timeline->current ^ 1] = (dio_frame_work){0};
    timeline->previous = 0;
}

// Once at the start of each render.
static inline void dio_timeline_advance(dio_timeline *timeline, const dio_render_call *call) {
    if (dio_work_holds(&timeline->writes[timeline->current], call)) timeline->current ^= 1;
    uint32_t other = timeline->current ^ 1;
    timeline->previous = dio_work_holds(&timeline->writes[other], call) ? timeline->serials[other] : 0;
    timeline->writes[timeline->current] = dio_work_encoded(call);
    timeline->serials[timeline->current] = call->serial;
}
