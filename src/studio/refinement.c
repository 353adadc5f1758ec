#include "studio/refinement.h"

#include <math.h>

enum { MOST_SHRINK = 4, STEP = 4, MOST_PATH_GROWTH = 8, MOST_PATHS_AT_ONCE = 1024 };
// In seconds. Input waits while a picture is drawn, so refining stops before a step that would take too long.
static const double settling_time = 0.15, slow_draft = 0.08, longest_step = 1.5;

void dio_refinement_restart(dio_refinement *state, double now) {
    state->shown = (dio_refinement_step){0};
    state->changed_at = now;
}

void dio_refinement_stop(dio_refinement *state) {
    state->shown = (dio_refinement_step){1, UINT32_MAX};
    state->next_paths = 0;
}

double dio_refinement_time_to_settle(const dio_refinement *state, double now) {
    return fmax(state->changed_at + settling_time - now, 0);
}

double dio_refinement_wait(const dio_refinement *state, double now) {
    if (!state->shown.samples) return 0;
    if (state->accumulates) return state->next_paths ? 0 : INFINITY;
    bool is_draft = state->shown.shrink > 1 || (state->shown.samples == 1 && state->most_samples > 1);
    bool has_time = state->is_insistent || state->last_seconds * STEP < longest_step;
    bool can_improve = state->shown.samples < state->most_samples && has_time;
    return is_draft || can_improve ? dio_refinement_time_to_settle(state, now) : INFINITY;
}

dio_refinement_step dio_refinement_next(const dio_refinement *state) {
    if (state->accumulates) return (dio_refinement_step){1, state->shown.samples ? state->next_paths : 1};
    if (!state->shown.samples) return (dio_refinement_step){state->draft_shrink ? state->draft_shrink : 1, 1};
    uint32_t samples = state->shown.samples * STEP;
    return (dio_refinement_step){1, samples < state->most_samples ? samples : state->most_samples};
}

void dio_refinement_record(dio_refinement *state, dio_refinement_step drawn, double seconds) {
    if (!state->shown.samples) {
        // The quicker of two counts, since one draft may have had pipelines to build.
        double typical = fmin(seconds, state->last_draft_seconds);
        state->draft_shrink = drawn.shrink;
        state->is_slow |= typical > slow_draft && drawn.shrink > 1;
        if (typical > slow_draft && drawn.shrink < MOST_SHRINK) state->draft_shrink++;
        if (seconds < slow_draft / 5 && drawn.shrink > 1) state->draft_shrink--;
        state->last_draft_seconds = seconds;
        state->changed_at += seconds;
    }
    state->shown = drawn;
    state->last_seconds = seconds;
}

uint32_t dio_paths_for_time(uint32_t samples, double seconds, double wanted) {
    return (uint32_t)fmin(fmax(samples * fmin(wanted / seconds, MOST_PATH_GROWTH), 1), MOST_PATHS_AT_ONCE);
}
