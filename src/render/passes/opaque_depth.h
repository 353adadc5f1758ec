// The depth of the opaque surfaces, for the decals, soft particles and hooks that are drawn over them.
#pragma once

#include "render/draw/batches.h"
#include "render/draw/image.h"

// A texture of that depth if any of these batches reads it, and otherwise the fallback. It may begin a pass.
dio_status dio_find_opaque_depth(const dio_pass_context *context, const dio_pass_view *view, const dio_hdr_image *image,
                                 dio_range batches, dio_texture *out);

// Draws those opaque batches that pass the filter, which may be NULL, into a depth of their own.
dio_status dio_draw_opaque_depth(const dio_pass_context *context, const dio_pass_view *view, dio_batch_filter filter,
                                 dio_texture *out);
