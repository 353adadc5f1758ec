// A batch's state. Rays give its ground truth, and its colour too if it is fast; otherwise captures give the colour.
#pragma once

#include "studio/batch/composition.h"
#include "studio/studio.h"

#include <diorama/batch.h>
#include <diorama/cast.h>

// What is cast in one frame: whole views, or some rows of one.
typedef struct dio_piece_of_batch {
    size_t first_view;
    uint32_t view_count, first_row, row_count; // no views if there is no piece
    size_t offsets[DIO_CAST_SLOTS];
    dio_readback pixels, tallies;
} dio_piece_of_batch;

typedef struct dio_batch_state {
    dio_studio_state *studio; // these two are found again at each advance
    dio_composition_state *composition;
    dio_shot shot;
    dio_batch_options options; // with its stride filled in
    uint32_t width, height;
    uint32_t *ids;        // by an object's index
    uint32_t *places;     // by an object's index: one more than its place among the posed ones, or 0
    uint32_t *numbers;    // of the posed objects: their indices plus 1
    double exposure;      // for views that leave it open; NaN if it adapts
    dio_shot_view ground; // its two fields for the ground, for the same

    uint32_t outputs;   // of the cast, as bits
    bool moves_by_rays; // the kernel moves the posed objects; otherwise they are staged for each view
    size_t next_view;   // to cast
    uint32_t next_row;
    dio_piece_of_batch pending; // submitted, and not yet in the caller's arrays
    dio_buffer tallies;
    size_t views_cast, views_captured;
    dio_capture capture;
} dio_batch_state;

// ---- views.c ----

// Checks the options' views and poses, and fills in the size and what concerns the objects.
dio_status dio_batch_read_views(dio_batch_state *self);

// A checked view, with its exposure, its ground and its environment filled in.
dio_status dio_batch_view(const dio_batch_state *self, size_t index, dio_shot_view *out);

dio_composition_moment dio_batch_moment(const dio_batch_state *self, size_t index, const dio_shot_view *view);

// ---- casting.c ----

// Decides what is cast, and how.
void dio_batch_plan_casts(dio_batch_state *self);
// Submits the next piece, and then waits for the pending one and fills the caller's arrays from it.
dio_status dio_batch_cast(dio_batch_state *self);
void dio_batch_drop_piece(dio_piece_of_batch *piece);

// ---- truth.c ----

// From a piece's tallies to the caller's `objects`.
dio_status dio_batch_count_objects(const dio_batch_state *self, const dio_piece_of_batch *piece);

// ---- flow.c ----

// From a piece's hits to the caller's `parts` and flows. The composition is posed as it was cast, and is left
// otherwise.
dio_status dio_batch_follow_hits(const dio_batch_state *self, const dio_piece_of_batch *piece,
                                 const dio_cast_hit *hits);

// ---- pictures.c ----

// Settles `exposure` and `ground`.
dio_status dio_batch_survey(dio_batch_state *self);
// Takes the capture of the next view one step further.
dio_status dio_batch_capture(dio_batch_state *self);
