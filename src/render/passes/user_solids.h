// What a user pass draws with depth is solid, like a surface. The application's shaders write only the HDR image's
// colour and depth, so two other textures are brought up to date wherever that depth has changed:
//
// - the unlit share, or an unlit surface behind the solid would keep those pixels from the tone map;
// - the prepass's depth, which the target and later user passes get with MSAA or many samples.
#pragma once

#include "render/draw/image.h"
#include "render/passes/prepass.h"

// Before the user passes of one point. *out_depth_before is null if the view has neither of those textures.
dio_status dio_begin_user_solids(const dio_pass_context *context, const dio_pass_view *view, const dio_hdr_image *image,
                                 dio_texture *out_depth_before);

// After them. It does nothing if `depth_before` is null.
dio_status dio_end_user_solids(const dio_pass_context *context, const dio_pass_view *view, const dio_prepass *prepass,
                               const dio_hdr_image *image, dio_texture depth_before);
