// Drawing shadow maps. view/shadow_plan.h has decided which the lights need.
#pragma once

#include "render/view/view.h"

// The maps of the view's lights, in one atlas. *out_atlas is null if there are none.
dio_status dio_shadow_pass(const dio_pass_context *context, const dio_pass_view *view, dio_texture *out_atlas);

// Clears an atlas, and draws the casters into `count` maps of it. `phase`, from 0 to 1, varies the pattern in which
// casters that let light through are thinned.
dio_status dio_draw_shadow_maps(const dio_pass_context *context, const dio_pass_view *view, dio_target atlas,
                                const dio_shadow_map *maps, size_t count, float phase);
