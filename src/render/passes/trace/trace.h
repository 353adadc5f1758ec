// The path tracer, as the pipeline sees it. docs/tracing.md describes the method.
#pragma once

#include "render/draw/image.h"

// Adds the scene's `samples` to the view's history, and makes an image of the mean. Meshes of lines or points, which
// no ray can hit, are rasterised over it. The work is added to `stats`, whose sizes are then this view's.
dio_status dio_trace_pass(const dio_pass_context *context, const dio_pass_view *view, dio_trace_stats *stats,
                          dio_hdr_image *out);
