// After upscaling, the passes that follow read the surfaces' depth, normals and velocity at the picture's full size.
#pragma once

#include "render/passes/prepass.h"

// Replaces those of the three that a later pass reads. `view` is of the full size. The tone map reads depth of any
// size.
dio_status dio_enlarge_pass(const dio_pass_context *context, const dio_pass_view *view, dio_prepass *surfaces);
