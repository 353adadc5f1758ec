// Describes a view to the planners of its shadow maps and its probes, which know nothing of views.
#pragma once

#include "render/view/view.h"

// The view's lights and draws are listed, and its exposure is chosen. Both plans append to the render's table.
dio_status dio_plan_shadows_and_probes(const dio_pass_context *context, dio_pass_view *view);
