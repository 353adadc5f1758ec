// Render passes, and what is encoded inside them.
#include "gpu/frame.h"

#include "base/options.h"

#include <string.h>

DIO_DEFINE_DEFAULTS(dio_pass_options, dio_pass, reserved, .clear_depth = 1);

// ---- Beginning ----

static dio_status attach(gpu_frame *frame, const gpu_framebuffer *framebuffer, const dio_attachment *attachment,
                         bool is_written, void **out) {
    if (!attachment->texture.id) return DIO_OK;
    gpu_subtexture part;
    DIO_TRY(dio_attachment_get(frame->recorder.device, attachment, "target", &part));
    const gpu_texture_desc *desc = &part.whole->desc;
    if (dio_mip_extent(desc->width, part.range.first_mip) != framebuffer->width ||
        dio_mip_extent(desc->height, part.range.first_mip) != framebuffer->height) {
        return dio_fail_with_fix(DIO_TARGET_MISMATCH, "target", "Create the target over the textures again.",
                                 "%s has been resized since the target was made over it", part.whole->label);
    }
    gpu_object *view = NULL;
    DIO_TRY(dio_get_view(part.whole, &(gpu_view_desc){.range = part.range}, &view));
    *out = dio_hold(&frame->recorder, view);
    if (!is_written) return DIO_OK;
    dio_touch(part.whole);
    frame->pass.written[frame->pass.written_count++] = view;
    return DIO_OK;
}

dio_status dio_describe_pass(gpu_frame *frame, const gpu_framebuffer *framebuffer, bool depth_read_only,
                             gpu_pass *out) {
    gpu_signature signature = framebuffer->signature;
    signature.depth_read_only = depth_read_only && signature.depth_format;
    frame->pass = (gpu_render_pass){.serial = ++frame->recorder.device->serial,
                                    .signature = dio_key_signature(signature),
                                    .width = framebuffer->width,
                                    .height = framebuffer->height,
                                    .viewport = {0, 0, (float)framebuffer->width, (float)framebuffer->height, 0, 1},
                                    .scissor = {0, 0, framebuffer->width, framebuffer->height}};
    *out = (gpu_pass){.swapchain = framebuffer->swapchain ? dio_hold(&frame->recorder, framebuffer->swapchain) : NULL,
                      .color_count = signature.color_count,
                      .width = framebuffer->width,
                      .height = framebuffer->height,
                      .present_mode = framebuffer->present_mode,
                      .depth_read_only = signature.depth_read_only,
                      .has_stencil = signature.depth_format == DIO_FORMAT_DEPTH24_PLUS_STENCIL8,
                      .is_hidden = framebuffer->is_hidden};
    for (uint32_t i = 0; i < signature.color_count; i++) {
        gpu_pass_color *color = &out->colors[i];
        DIO_TRY(attach(frame, framebuffer, &framebuffer->multisampled[i], true, &color->view));
        DIO_TRY(
            attach(frame, framebuffer, &framebuffer->colors[i], true, color->view ? &color->resolve : &color->view));
    }
    return attach(frame, framebuffer, &framebuffer->depth, !depth_read_only, &out->depth);
}

static dio_status check_options(const dio_pass_options *options) {
    DIO_REQUIRE_ENUM(options->color_load, DIO_LOAD_KEEP);
    DIO_REQUIRE_ENUM(options->depth_load, DIO_LOAD_KEEP);
    if (!(options->clear_depth >= 0 && options->clear_depth <= 1)) {
        return dio_fail(DIO_ARGUMENT, "options.clear_depth", "%g is not from 0 to 1", options->clear_depth);
    }
    if (options->clear_color_count) DIO_REQUIRE(options->clear_colors);
    if (options->clear_color_count > DIO_MAX_COLORS) {
        return dio_fail(DIO_LIMIT, "options.clear_color_count", "%zu is over %d", options->clear_color_count,
                        DIO_MAX_COLORS);
    }
    for (size_t i = 0; i < options->clear_color_count; i++) {
        if (dio_color_is_finite(options->clear_colors[i])) continue;
        return dio_fail(DIO_ARGUMENT, DIO_PATH("options.clear_colors[%zu]", i), "is not finite");
    }
    return DIO_OK;
}

dio_status dio_begin_pass(gpu_frame *frame, const gpu_framebuffer *framebuffer, const dio_pass_options *options) {
    DIO_TRY(dio_between_passes(frame));
    gpu_pass pass;
    DIO_TRY(dio_describe_pass(frame, framebuffer, options->depth_read_only, &pass));
    for (size_t i = 0; i < pass.color_count; i++) {
        pass.colors[i].clear = i < options->clear_color_count ? options->clear_colors[i] : framebuffer->clear_color;
    }
    pass.keeps_color = options->color_load == DIO_LOAD_KEEP;
    pass.keeps_depth = options->depth_load == DIO_LOAD_KEEP;
    pass.clear_depth = options->clear_depth;
    pass.clear_stencil = options->clear_stencil & 255;
    DIO_EMIT(&frame->recorder, GPU_BEGIN_PASS, pass) = frame->pass.begun = pass;
    dio_note_pass(frame, GPU_RENDER_PASS);
    frame->recorder.counts.passes++;
    return DIO_OK;
}

static dio_status begin_on_target(gpu_frame *frame, dio_target handle, const dio_pass_options *given) {
    const gpu_target *target = dio_child_get(frame->recorder.device, &dio_target_child, handle.id, "target");
    if (!target) return dio_last_status();
    dio_pass_options options = dio_pass_defaults();
    DIO_TRY(dio_read_options(&options, given, "options"));
    DIO_TRY(check_options(&options));
    return dio_begin_pass(frame, &target->framebuffer, &options);
}

dio_status dio_frame_begin_pass(dio_frame handle, dio_target target, const dio_pass_options *options) {
    DIO_ENCODE(handle, begin_on_target(frame, target, options));
}

dio_status dio_frame_begin_clear_pass(dio_frame frame, dio_target target, dio_rgba color) {
    dio_rgba colors[DIO_MAX_COLORS];
    for (size_t i = 0; i < DIO_MAX_COLORS; i++) colors[i] = color;
    dio_pass_options options = dio_pass_defaults();
    options.clear_colors = colors;
    options.clear_color_count = DIO_MAX_COLORS;
    return dio_frame_begin_pass(frame, target, &options);
}

// ---- Viewport and scissor ----

static dio_status set_viewport(gpu_frame *frame, const float box[6]) {
    DIO_TRY(dio_within_pass(frame));
    float width = (float)frame->pass.width, height = (float)frame->pass.height;
    if (!(box[0] >= 0 && box[1] >= 0 && box[2] > 0 && box[3] > 0 && box[0] + box[2] <= width &&
          box[1] + box[3] <= height)) {
        return dio_fail(DIO_ARGUMENT, "viewport", "%gx%g at %g, %g is empty, or not within the target's %gx%g", box[2],
                        box[3], box[0], box[1], width, height);
    }
    if (!(box[4] >= 0 && box[4] <= box[5] && box[5] <= 1)) {
        return dio_fail(DIO_ARGUMENT, "viewport", "depths from %g to %g do not rise within 0 to 1", box[4], box[5]);
    }
    memcpy(frame->pass.viewport, box, sizeof frame->pass.viewport);
    memcpy(DIO_EMIT(&frame->recorder, GPU_SET_VIEWPORT, viewport), box, 6 * sizeof *box);
    return DIO_OK;
}

dio_status dio_frame_set_viewport(dio_frame handle, float x, float y, float width, float height, float min_depth,
                                  float max_depth) {
    float box[] = {x, y, width, height, min_depth, max_depth};
    DIO_ENCODE(handle, set_viewport(frame, box));
}

static dio_status set_scissor(gpu_frame *frame, const uint32_t box[4]) {
    DIO_TRY(dio_within_pass(frame));
    if ((uint64_t)box[0] + box[2] > frame->pass.width || (uint64_t)box[1] + box[3] > frame->pass.height) {
        return dio_fail(DIO_ARGUMENT, "scissor", "%ux%u at %u, %u is not within the target's %ux%u", box[2], box[3],
                        box[0], box[1], frame->pass.width, frame->pass.height);
    }
    memcpy(frame->pass.scissor, box, sizeof frame->pass.scissor);
    memcpy(DIO_EMIT(&frame->recorder, GPU_SET_SCISSOR, numbers), box, 4 * sizeof *box);
    return DIO_OK;
}

dio_status dio_frame_set_scissor(dio_frame handle, uint32_t x, uint32_t y, uint32_t width, uint32_t height) {
    uint32_t box[] = {x, y, width, height};
    DIO_ENCODE(handle, set_scissor(frame, box));
}

// ---- Draws ----

static dio_status check_feedback(const gpu_render_pass *pass, gpu_wiring *wiring) {
    for (uint32_t i = 0; i < wiring->used_count; i++) {
        const gpu_binding *binding = wiring->used[i];
        if (binding->desc.kind < DIO_WGSL_TEXTURE) continue;
        const gpu_object *view = binding->found.object;
        for (uint32_t w = 0; w < pass->written_count; w++) {
            const gpu_object *written = pass->written[w];
            if (written->parts[0] != view->parts[0] || !dio_ranges_overlap(&written->range, &view->range)) continue;
            return dio_fail(DIO_BINDING_CONFLICT, binding->declared->name, "it binds %s, which the pass draws to",
                            binding->found.texture->label);
        }
    }
    wiring->checked_pass = pass->serial;
    return DIO_OK;
}

void dio_set_stencil_reference(gpu_frame *frame, uint32_t reference) {
    if (frame->pass.stencil_reference == reference) return;
    DIO_EMIT(&frame->recorder, GPU_SET_STENCIL_REFERENCE, numbers)[0] = frame->pass.stencil_reference = reference;
}

static void set_blend_constant(gpu_frame *frame, dio_rgba color) {
    gpu_render_pass *pass = &frame->pass;
    if (pass->has_blend_constant && memcmp(&pass->blend_constant, &color, sizeof color) == 0) return;
    pass->has_blend_constant = true;
    DIO_EMIT(&frame->recorder, GPU_SET_BLEND_CONSTANT, color) = pass->blend_constant = color;
}

static dio_status encode_draw(gpu_frame *frame, dio_draw handle, const dio_draw_call *call) {
    DIO_TRY(dio_within_pass(frame));
    gpu_draw *draw = dio_invocation_get(frame->recorder.device, &dio_draw_child, handle.id);
    if (!draw) return dio_last_status();
    dio_set_stencil_reference(frame, draw->stencil_reference);
    if (draw->uses_blend_constant) set_blend_constant(frame, draw->blend_constant);
    DIO_TRY(dio_record_draw(&frame->recorder, draw, &frame->pass.signature, call));
    gpu_wiring *wiring = &draw->invocation.wiring;
    return wiring->checked_pass == frame->pass.serial ? DIO_OK : check_feedback(&frame->pass, wiring);
}

dio_status dio_frame_draw(dio_frame handle, dio_draw draw, uint32_t instances) {
    dio_draw_call call = dio_call_of(instances);
    DIO_ENCODE(handle, encode_draw(frame, draw, &call));
}

static dio_status read_and_encode_draw(gpu_frame *frame, dio_draw draw, const dio_draw_call *given) {
    dio_draw_call call = dio_call_of(DIO_ALL);
    DIO_TRY(dio_read_options(&call, given, "call"));
    return encode_draw(frame, draw, &call);
}

dio_status dio_frame_draw_with(dio_frame handle, dio_draw draw, const dio_draw_call *call) {
    DIO_ENCODE(handle, read_and_encode_draw(frame, draw, call));
}

dio_status dio_frame_effect(dio_frame frame, dio_target target, dio_draw effect) {
    DIO_TRY(dio_frame_begin_pass(frame, target, NULL));
    DIO_TRY(dio_frame_draw(frame, effect, DIO_ALL));
    return dio_frame_end_pass(frame);
}

dio_status dio_draw_submit(dio_draw draw, dio_target target, uint32_t instances) {
    dio_target_info info = dio_target_info_defaults();
    dio_frame frame = {0};
    DIO_TRY(dio_target_get_info(target, &info));
    DIO_TRY(dio_frame_begin(info.gpu, &frame));
    dio_frame_begin_pass(frame, target, NULL);
    dio_frame_draw(frame, draw, instances);
    return dio_frame_submit(frame);
}
