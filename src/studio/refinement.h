// How well a viewer draws next: quickly while anything moves, and then better and better while nothing does.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct dio_refinement_step {
    uint32_t shrink; // the picture is this many times smaller than the shot
    uint32_t samples;
} dio_refinement_step;

// Starts zeroed, but for the first three fields.
typedef struct dio_refinement {
    uint32_t most_samples; // for each pixel
    bool is_insistent;     // the user asked for them, so they are reached however slowly
    // The path tracer keeps its samples and chooses its own size, so each step only says how many to add.
    bool accumulates;
    uint32_t next_paths; // 0 once it has them all

    dio_refinement_step shown; // zero while the picture is out of date
    uint32_t draft_shrink;
    bool is_slow; // drafts have been, even at half of the size
    double changed_at, last_seconds, last_draft_seconds;
} dio_refinement;

void dio_refinement_restart(dio_refinement *state, double now);

// Nothing more is due until the next restart.
void dio_refinement_stop(dio_refinement *state);

// Seconds until nothing has changed for long enough to refine; 0 once that is so.
double dio_refinement_time_to_settle(const dio_refinement *state, double now);

// Seconds until the next picture is due: 0 for now, INFINITY for never.
double dio_refinement_wait(const dio_refinement *state, double now);

dio_refinement_step dio_refinement_next(const dio_refinement *state);
void dio_refinement_record(dio_refinement *state, dio_refinement_step drawn, double seconds);

// How many samples the path tracer should add to take `wanted` seconds, after `samples` took `seconds`.
uint32_t dio_paths_for_time(uint32_t samples, double seconds, double wanted);
