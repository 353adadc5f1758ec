// The passes of one view, in order. docs/architecture.md has the diagram.
#pragma once

#include "render/view/view.h"

// Encodes everything that the view's plan asks for, and adds what it did to `stats`. Without `counts_culled` it leaves
// out the counts of what was culled, which take a walk through the draw list.
dio_status dio_draw_view(const dio_pass_context *context, const dio_pass_view *view, bool counts_culled,
                         dio_render_stats *stats);
