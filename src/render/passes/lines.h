// Debug lines. They are drawn by a user pass, with nothing that an application's own pass would lack.
#pragma once

#include "render/core/context.h"

#include <diorama/renderer.h>

// Uploads the scene's lines, once for each render, and gives the pass that draws them. Its `encode` is NULL if there
// are none.
dio_status dio_prepare_lines(const dio_pass_context *context, const dio_scene *scene, dio_user_pass *out);
