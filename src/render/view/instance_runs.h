// Leaving out those of a surface's instances that a view does not see, by drawing only runs of its rows. It needs no
// other pipeline and no copy, so it suits a few detailed instances, such as characters, in each of many shadow maps.
#pragma once

#include "render/view/cpu_culling.h"

bool dio_is_worth_cutting_into_runs(const dio_retained_surface *surface);

// The next run of instances from *next on, by the marks of dio_mark_in_view; empty after the last.
dio_range dio_next_instance_run(const dio_cull_marks *marks, const dio_retained_surface *surface, uint32_t *next);
