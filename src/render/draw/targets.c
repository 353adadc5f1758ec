#include "render/draw/targets.h"

#include "base/error.h"

#include <stdio.h>

static dio_status begin_far_pass(const dio_pass_context *context, const dio_pass_view *view, dio_target target,
                                 const dio_pass_options *colors) {
    static const dio_rgba nothing[DIO_MAX_COLORS];
    dio_target_info info = dio_target_info_defaults();
    DIO_TRY(dio_target_get_info(target, &info));
    dio_pass_options pass = colors ? *colors : dio_pass_defaults();
    if (!colors) {
        pass.clear_colors = nothing;
        pass.clear_color_count = info.color_count;
    }
    pass.clear_depth = view->viewpoint.is_reversed ? 0 : 1;
    return dio_frame_begin_pass(context->call.frame, target, &pass);
}

dio_status dio_begin_empty_pass(const dio_pass_context *context, const dio_pass_view *view, dio_target target) {
    return begin_far_pass(context, view, target, NULL);
}

dio_texture dio_callers_depth(const dio_pass_context *context, const dio_pass_view *view) {
    const dio_checked_view *destination = view->destination;
    bool is_readable = destination->target.samples == 1 || dio_reads_multisampled_depth(context);
    if (view->given->scene.backdrop != DIO_BACKDROP_TARGET || !is_readable) return (dio_texture){0};
    return dio_target_depth(destination->view.target);
}

static dio_status draw_depth(const dio_pass_context *context, dio_texture depth, bool is_multisampled, uint32_t x,
                             uint32_t y) {
    dio_effect_desc effect = {"diorama/render/copy_depth", is_multisampled ? "copyFirstSample" : "copyDepth",
                              DIO_BLEND_NONE, DIO_COMPARE_ALWAYS};
    return dio_draw_effect(context->programs, context->call.frame, &effect,
                           DIO_VALUES(DIO_RESOURCE("depth", depth), DIO_RESOURCE("multisampledDepth", depth),
                                      DIO_UINTS("corner", x, y, 0, 0)));
}

dio_status dio_begin_scene_pass(const dio_pass_context *context, const dio_pass_view *view, dio_target target,
                                const dio_pass_options *pass) {
    DIO_TRY(begin_far_pass(context, view, target, pass));
    dio_texture depth = dio_callers_depth(context, view);
    dio_viewport box = view->destination->view.viewport;
    return depth.id ? draw_depth(context, depth, view->destination->target.samples > 1, box.x, box.y) : DIO_OK;
}

dio_status dio_begin_covering_pass(const dio_pass_context *context, dio_target target) {
    dio_pass_options pass = dio_pass_defaults();
    if (dio_avoids_clears(context)) pass.color_load = DIO_LOAD_KEEP;
    return dio_frame_begin_pass(context->call.frame, target, &pass);
}

dio_status dio_resume_pass(const dio_pass_context *context, dio_target target) {
    dio_pass_options pass = dio_pass_defaults();
    pass.color_load = pass.depth_load = DIO_LOAD_KEEP;
    return dio_frame_begin_pass(context->call.frame, target, &pass);
}

static dio_status copy_depth(const dio_pass_context *context, const dio_pass_view *view, dio_texture depth,
                             bool is_multisampled, dio_texture *out) {
    dio_target_desc desc = dio_target_desc_of(view, DIO_FORMAT_NONE, DIO_FORMAT_DEPTH32_FLOAT);
    dio_target target;
    DIO_TRY(dio_pool_target(context->pool, &desc, &target));
    DIO_TRY(dio_begin_empty_pass(context, view, target));
    *out = dio_target_depth(target);
    return draw_depth(context, depth, is_multisampled, 0, 0);
}

dio_status dio_copy_depth(const dio_pass_context *context, const dio_pass_view *view, dio_texture depth,
                          dio_texture *out) {
    return copy_depth(context, view, depth, false, out);
}

dio_status dio_copy_image_depth(const dio_pass_context *context, const dio_pass_view *view, dio_texture depth,
                                dio_texture *out) {
    return copy_depth(context, view, depth, view->plan->msaa, out);
}

static bool prefers_compute(const dio_pass_context *context) {
    return context->call.device->has_compute && context->call.device->adapter.type == DIO_ADAPTER_DISCRETE;
}

static dio_status copy_in_compute(const dio_pass_context *context, dio_texture source, dio_texture_desc desc,
                                  dio_texture *out) {
    bool is_depth = desc.format == DIO_FORMAT_R32_FLOAT;
    const dio_kernel_desc kernel = {"diorama/render/copy", is_depth ? "copyDepths" : "copyColors", NULL, 0};
    desc.is_storage = true;
    DIO_TRY(dio_pool_texture(context->pool, &desc, out));
    DIO_TRY(dio_frame_end_pass(context->call.frame));
    return dio_run_kernel(
        context->programs, context->call.frame, &kernel, dio_divide_up(desc.width, 8), dio_divide_up(desc.height, 8),
        DIO_VALUES(DIO_RESOURCE("source", source), dio_resource(is_depth ? "depths" : "colors", out->id)));
}

dio_status dio_copy_depth_to_read(const dio_pass_context *context, const dio_pass_view *view, dio_texture depth,
                                  dio_texture *out) {
    if (!prefers_compute(context)) return dio_copy_depth(context, view, depth, out);
    return copy_in_compute(context, depth, dio_texture_desc_of(view, DIO_FORMAT_R32_FLOAT), out);
}

dio_status dio_copy_color(const dio_pass_context *context, dio_texture color, uint32_t mips, dio_texture *out) {
    dio_texture_info info = dio_texture_info_defaults();
    DIO_TRY(dio_texture_get_info(color, &info));
    dio_texture_desc desc = {.width = info.width, .height = info.height, .format = info.format, .mips = mips};
    if (prefers_compute(context) && mips == 1 && info.format == DIO_FORMAT_RGBA16_FLOAT)
        return copy_in_compute(context, color, desc, out);
    DIO_TRY(dio_pool_texture(context->pool, &desc, out));
    return dio_frame_copy_texture(context->call.frame, color, NULL, *out, NULL);
}

dio_status dio_draw_view_effect(const dio_pass_context *context, const dio_pass_view *view,
                                const dio_effect_desc *effect, const dio_value *values, size_t value_count) {
    dio_draw draw;
    DIO_TRY(dio_find_effect(context->programs, context->call.gpu, effect, &draw));
    DIO_TRY(dio_draw_set_used(draw, DIO_VALUES(dio_bytes("view", &view->uniform, sizeof view->uniform),
                                               DIO_RESOURCE("linearSampler", context->fallbacks->linear))));
    DIO_TRY(dio_draw_set_used(draw, values, value_count));
    return dio_frame_draw(context->call.frame, draw, 1);
}

static dio_status run_kernel(const dio_pass_context *context, const dio_pass_view *view, dio_compute kernel,
                             const dio_value *values, size_t value_count, uint32_t halvings) {
    DIO_TRY(dio_compute_set_used(kernel, DIO_VALUES(dio_bytes("view", &view->uniform, sizeof view->uniform),
                                                    DIO_RESOURCE("linearSampler", context->fallbacks->linear))));
    DIO_TRY(dio_compute_set_used(kernel, values, value_count));
    DIO_TRY(dio_frame_end_pass(context->call.frame));
    return dio_frame_dispatch(context->call.frame, kernel, (DIO_MAX(view->width >> halvings, 1) + 7) / 8,
                              (DIO_MAX(view->height >> halvings, 1) + 7) / 8, 1);
}

dio_status dio_run_view_kernel(const dio_pass_context *context, const dio_pass_view *view, const dio_kernel_desc *desc,
                               const dio_value *values, size_t value_count) {
    dio_compute kernel;
    DIO_TRY(dio_find_kernel(context->programs, context->call.gpu, desc, &kernel));
    return run_kernel(context, view, kernel, values, value_count, 0);
}

dio_status dio_fullscreen_pass(const dio_pass_context *context, const dio_pass_view *view,
                               const dio_fullscreen_desc *desc, const dio_value *values, size_t value_count,
                               dio_texture *out) {
    dio_target_desc size = {.width = DIO_MAX(view->width >> desc->halvings, 1),
                            .height = DIO_MAX(view->height >> desc->halvings, 1),
                            .formats = {desc->format}};
    dio_effect_desc effect = {desc->shader, desc->entry, DIO_BLEND_NONE, DIO_COMPARE_NONE};
    dio_target target;
    DIO_TRY(dio_pool_target(context->pool, &size, &target));
    DIO_TRY(dio_begin_covering_pass(context, target));
    DIO_TRY(dio_draw_view_effect(context, view, &effect, values, value_count));
    *out = dio_target_color(target, 0);
    return DIO_OK;
}

dio_status dio_texel_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_fullscreen_desc *desc,
                          const dio_value *values, size_t value_count, dio_texture *out) {
    if (!prefers_compute(context) || desc->format != DIO_FORMAT_RGBA16_FLOAT)
        return dio_fullscreen_pass(context, view, desc, values, value_count, out);
    char effect[256];
    snprintf(effect, sizeof effect,
             "import { %sAt as at } from \"%s\";"
             "export fn texelAt(pixel: vec2i, uv: vec2f) -> vec4f { return at(pixel, uv); }",
             desc->entry, desc->shader);
    dio_kernel_desc kernel_desc = {"diorama/render/fullscreen_kernel", "cs_main",
                                   &(dio_shader_module){"effect", effect}, 1};
    dio_texture_desc result = {DIO_MAX(view->width >> desc->halvings, 1), DIO_MAX(view->height >> desc->halvings, 1),
                               desc->format, .is_storage = true};
    dio_compute kernel;
    DIO_TRY(dio_find_kernel(context->programs, context->call.gpu, &kernel_desc, &kernel));
    DIO_TRY(dio_pool_texture(context->pool, &result, out));
    DIO_TRY(dio_compute_set(kernel, DIO_VALUES(DIO_RESOURCE("result", *out))));
    return run_kernel(context, view, kernel, values, value_count, desc->halvings);
}
