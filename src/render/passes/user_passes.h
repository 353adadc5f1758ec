// Running the application's passes (include/diorama/user_pass.h).
#pragma once

#include "render/draw/image.h"
#include "render/passes/prepass.h"

// As PassView in shaders/render/pass.wgsl.
typedef struct dio_user_pass_uniform {
    dio_mat4 view_projection, inverse_view_projection;
    dio_vec3 eye;
    float light_scale;
    dio_vec3 forward;
    float exposure;
    dio_vec2 size;
    float time, padding;
} dio_user_pass_uniform;

dio_status dio_run_user_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_user_pass *pass,
                             const dio_prepass *prepass, const dio_hdr_image *image);

// Those of the scene's passes that belong at `point`.
dio_status dio_user_passes(const dio_pass_context *context, const dio_pass_view *view, dio_pass_point point,
                           const dio_prepass *prepass, const dio_hdr_image *image);
