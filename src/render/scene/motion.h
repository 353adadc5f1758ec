// Each surface's record in the render's table: its id for picking, and where it was before, for velocity.
//
//     texel 0:  the id's two halves   the texel of its previous matrices   the texel of its previous poses, or 0
//     texel 1:  its previous origin less its present one                   how many previous matrices there are
//
// Matrices that have not changed are not uploaded, so a still scene pays nothing for them.
#pragma once

#include "render/scene/retained.h"

// If the views need records, makes room for them and sets `record_texel`. They come first in the table, so that those
// of a scene at rest are still there from the last render.
dio_status dio_reserve_records(dio_retained_scene *scene, const dio_render_call *call, dio_scene_needs needs);

// Once the surfaces are placed. Without `needs.motion` the records say that nothing has moved.
dio_status dio_write_records(dio_retained_scene *scene, const dio_render_call *call, dio_scene_needs needs);

// NULL is allowed.
void dio_free_motion(struct dio_surface_motion *motion);
