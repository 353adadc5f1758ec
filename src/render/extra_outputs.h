#pragma once

#include "render/job.h"

// Draws each of the scene's outputs (include/diorama/outputs.h).
dio_status dio_render_extra_outputs(dio_job *job);

// Draws every surface but a ground that shows only shadows, in the open pass.
dio_status dio_draw_all_but_ground(dio_job *job, const dio_pass_inputs *inputs, dio_draw_stage last);

// A depth of the picture's size, for passes that keep none.
dio_status dio_spare_depth(dio_job *job, dio_texture *out);
