// Drawing shadow maps. view/shadow_plan.h has decided which the lights need.
#pragma once

#include "render/view/view.h"

// Draws the maps that were not kept, and gives the atlas. *out_atlas is null if there are none.
dio_status dio_shadow_pass(const dio_pass_context *context, const dio_pass_view *view, dio_texture *out_atlas);
