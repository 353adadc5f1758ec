// Draws a viewer's picture, better and better, without ever waiting for the GPU. It knows when a picture is finished
// from a fence, and from how long that took it chooses the next one.
#pragma once

#include "studio/false_color.h"
#include "studio/meter.h"
#include "studio/refinement.h"

// Starts zeroed, but for `picture`, `straight_alpha` and `stats`.
typedef struct dio_painter {
    dio_target picture;
    bool straight_alpha;
    dio_render_stats stats;
    dio_false_color false_color;
    dio_refinement refinement;
    bool is_stale;    // the view or the shot has changed since the last picture began
    bool has_drawn;   // in the last update
    uint32_t samples; // of the last finished picture

    dio_meter meter;
    bool is_view_metered;

    // The picture that the GPU is busy with.
    dio_readback fence;
    dio_refinement_step pending;
    uint32_t pending_samples;
    double began, submitted, last_seen_busy;
} dio_painter;

// Notices a finished picture, and begins the next one if it is due. After a failure none is, until it is stale again.
dio_status dio_painter_update(dio_painter *self, dio_studio_state *studio, dio_subject_state *subject,
                              const dio_shot_view *view);

dio_status dio_painter_wait(dio_painter *self, const dio_subject_state *subject);

// As dio_viewer_state has it.
double dio_painter_wait_seconds(const dio_painter *self, const dio_subject_state *subject);

// The shot's own, or the one that has been metered.
double dio_painter_exposure(const dio_subject_state *subject);

// Drops what the GPU is busy with, and the picture's samples: for another model.
void dio_painter_forget(dio_painter *self);

void dio_painter_release(dio_painter *self);
