// The statistics of culling. What compute drew is known only once it has been read back.
#pragma once

#include "render/view/draw_list.h"

typedef struct dio_drawn {
    uint64_t instances, triangles;
} dio_drawn;

// Starts zeroed.
typedef struct dio_cull_counts {
    dio_frame_work last_list; // the render that last filled the camera's list
    dio_readback readback;
    DIO_ARRAY(bool) is_triangles; // for each group that is being read
    DIO_ARRAY(dio_draw_arguments) arguments;
    dio_drawn drawn;
    bool is_known;
} dio_cull_counts;

// Before the view fills `arguments` again: takes a result that has arrived, and asks for the last render's.
dio_status dio_counts_advance(dio_cull_counts *counts, dio_buffer arguments, const dio_culled_surfaces *culled,
                              const dio_render_call *call);

// Adds what the list leaves out of the totals that `stats` already has. `by_compute` is NULL if that is not known, and
// the batches that compute culls then count as whole.
void dio_count_culled(const dio_draw_list *list, const dio_drawn *by_compute, dio_render_stats *stats);

void dio_counts_free(dio_cull_counts *counts);
