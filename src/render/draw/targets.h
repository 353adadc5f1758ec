// Beginning a pass in each of the ways that the renderer needs, and the commonest pass of all: one full-screen shader.
#pragma once

#include "render/view/view.h"

// Clears the colours to nothing, and the depth to the view's far plane.
dio_status dio_begin_empty_pass(const dio_pass_context *context, const dio_pass_view *view, dio_target target);

// The same, but the depth starts as the caller's where the scene is drawn over the caller's picture. Of `pass`, which
// may be NULL, only what concerns the colours is read.
dio_status dio_begin_scene_pass(const dio_pass_context *context, const dio_pass_view *view, dio_target target,
                                const dio_pass_options *pass);

// For a pass that will replace every pixel of the colours.
dio_status dio_begin_covering_pass(const dio_pass_context *context, dio_target target);

// Goes on with `target` as it was left.
dio_status dio_resume_pass(const dio_pass_context *context, dio_target target);

// A server's GPU clears a picture as slowly as it draws one. One that draws in tiles would rather clear than load.
static inline bool dio_avoids_clears(const dio_pass_context *context) {
    dio_adapter_type type = context->call.device->adapter.type;
    return type == DIO_ADAPTER_DISCRETE || type == DIO_ADAPTER_CPU;
}

// The depth that the caller drew before the render. Null if there is none, or OpenGL cannot read it.
dio_texture dio_callers_depth(const dio_pass_context *context, const dio_pass_view *view);

// A copy that is only for shaders to read, and may be no depth texture.
dio_status dio_copy_depth_to_read(const dio_pass_context *context, const dio_pass_view *view, dio_texture depth,
                                  dio_texture *out);

// A copy of a depth texture of the view's size, with one sample.
dio_status dio_copy_depth(const dio_pass_context *context, const dio_pass_view *view, dio_texture depth,
                          dio_texture *out);

static inline bool dio_reads_multisampled_depth(const dio_pass_context *context) {
    return context->call.device->adapter.backend != DIO_BACKEND_GL;
}

// A copy of the HDR image's depth. With MSAA it is of the first sample, and needs a device that can read that.
dio_status dio_copy_image_depth(const dio_pass_context *context, const dio_pass_view *view, dio_texture depth,
                                dio_texture *out);

// A copy of a colour texture of the view's size, with `mips` levels that are left to be filled.
dio_status dio_copy_color(const dio_pass_context *context, dio_texture color, uint32_t mips, dio_texture *out);

// Draws an effect in the open pass. Besides the values, its shader may use `view` and `linearSampler` of view.wgsl.
dio_status dio_draw_view_effect(const dio_pass_context *context, const dio_pass_view *view,
                                const dio_effect_desc *effect, const dio_value *values, size_t value_count);

// The same for a kernel with a thread for each pixel, in workgroups of 8 x 8. It ends the open pass.
dio_status dio_run_view_kernel(const dio_pass_context *context, const dio_pass_view *view, const dio_kernel_desc *desc,
                               const dio_value *values, size_t value_count);

typedef struct dio_fullscreen_desc {
    const char *shader, *entry;
    dio_format format;
    uint32_t halvings; // of the view's size
} dio_fullscreen_desc;

// A whole pass, which draws that effect into a texture from the pool.
dio_status dio_fullscreen_pass(const dio_pass_context *context, const dio_pass_view *view,
                               const dio_fullscreen_desc *desc, const dio_value *values, size_t value_count,
                               dio_texture *out);

// The same, but in compute where that is faster. For its entry NAME, the shader also exports the function
// NAMEAt(pixel: vec2i, uv: vec2f) -> vec4f.
dio_status dio_texel_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_fullscreen_desc *desc,
                          const dio_value *values, size_t value_count, dio_texture *out);
