// The whole picture in one pass, straight into the caller's target: each surface is tone-mapped as it is drawn. On a
// CPU, writing the HDR image and reading it again takes longer than drawing a plain scene does.
#pragma once

#include "render/draw/surface_pass.h"

// For a view whose plan `is_direct`.
dio_status dio_direct_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_lighting *lighting);
