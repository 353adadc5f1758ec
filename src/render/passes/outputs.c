#include "render/passes/outputs.h"

#include "base/error.h"
#include "render/draw/batches.h"
#include "render/draw/targets.h"

// The outputs of one pass.
typedef struct output_group {
    uint32_t kinds; // a bit for each
    dio_attachment colors[DIO_OUTPUT_SLOTS];
    uint32_t count, bytes;
} output_group;

// An upper bound on what WebGPU counts for the attachment, with its alignment.
static uint32_t bytes_counted(dio_format format) {
    return DIO_MAX(dio_format_size(format), 8);
}

static bool has_room(const output_group *group, dio_texture texture, dio_format format, const dio_gpu_info *device) {
    for (size_t i = 0; i < group->count; i++) {
        if (group->colors[i].texture.id == texture.id) return false;
    }
    return group->count < device->max_color_attachments &&
           group->bytes + bytes_counted(format) <= device->max_color_bytes_per_sample;
}

// A view that has only a part of its textures is drawn elsewhere first, since a pass can only clear the whole.
static dio_status copy_to_viewport(const dio_pass_context *context, const dio_pass_view *view,
                                   const output_group *group) {
    const dio_render_view *callers = &view->destination->view;
    dio_region corner = {.x = callers->viewport.x, .y = callers->viewport.y, .layers = 1};
    const dio_attachment *next = group->colors;
    for (uint32_t left = group->kinds; left; left &= left - 1) {
        DIO_TRY(dio_frame_copy_texture(context->call.frame, next++->texture, NULL,
                                       callers->outputs[dio_lowest_bit(left)], &corner));
    }
    return DIO_OK;
}

static dio_status draw_group(const dio_pass_context *context, const dio_pass_view *view, const output_group *group) {
    dio_texture_desc depth_desc = dio_texture_desc_of(view, DIO_FORMAT_DEPTH32_FLOAT);
    dio_texture depth;
    dio_target target;
    DIO_TRY(dio_frame_set_label(context->call.frame, "outputs"));
    uint32_t mark = dio_pool_mark(context->pool);
    DIO_TRY(dio_pool_texture(context->pool, &depth_desc, &depth));
    DIO_TRY(dio_pool_attach(context->pool, group->colors, group->count, depth, &target));
    dio_pass_view centred = dio_jittered_view(view, (dio_vec2){0});
    dio_surface_pass pass = dio_unlit_pass(context, &centred, DIO_WRITE_OUTPUTS);
    pass.key.outputs = (uint8_t)group->kinds;
    pass.key.has_velocity = group->kinds & 1U << DIO_OUTPUT_VELOCITY;
    pass.uniform.lod_bias = 0;
    pass.uniform.least_alpha = view->given->scene.faint_outputs ? 0.5F / 255 : 0.5F;
    DIO_TRY(dio_begin_empty_pass(context, view, target));
    DIO_TRY(dio_draw_queues(context, view, &pass, DIO_QUEUE_GBUFFER, DIO_QUEUE_OPAQUE));
    DIO_TRY(dio_draw_queues(context, view, &pass, DIO_QUEUE_GLASS, DIO_QUEUE_BLENDED));
    dio_pool_give_back(context->pool, mark);
    return view->destination->fills_target ? DIO_OK : copy_to_viewport(context, view, group);
}

dio_status dio_outputs_pass(const dio_pass_context *context, const dio_pass_view *view) {
    output_group group = {0};
    for (uint32_t kind = 0; kind < DIO_OUTPUT_SLOTS; kind++) {
        dio_texture texture = view->destination->view.outputs[kind];
        if (!texture.id) continue;
        dio_texture_info info = dio_texture_info_defaults();
        DIO_TRY(dio_texture_get_info(texture, &info));
        dio_texture_desc desc = dio_texture_desc_of(view, info.format);
        if (!view->destination->fills_target) DIO_TRY(dio_pool_texture(context->pool, &desc, &texture));
        if (group.count && !has_room(&group, texture, info.format, context->call.device)) {
            DIO_TRY(draw_group(context, view, &group));
            group = (output_group){0};
        }
        group.kinds |= 1U << kind;
        group.colors[group.count++] = (dio_attachment){texture, 0, 0};
        group.bytes += bytes_counted(info.format);
    }
    return group.count ? draw_group(context, view, &group) : DIO_OK;
}
