#include "render/passes/prepass.h"

#include "base/error.h"
#include "render/draw/batches.h"
#include "render/draw/targets.h"

// As NOTHING in shaders/render/velocity.wgsl.
static const dio_rgba no_velocity = {0, 0, 1000, 1000};

// A still's samples sharpen the maps together, but the prepass is drawn only once.
static dio_surface_pass pass_that_writes(const dio_pass_context *context, const dio_pass_view *view,
                                         dio_surface_output writes) {
    dio_surface_pass pass = dio_unlit_pass(context, view, writes);
    pass.key.has_velocity = view->plan->prepass & DIO_NEEDS_VELOCITY;
    if (!view->plan->temporal_antialiasing) pass.uniform.lod_bias = 0;
    return pass;
}

static dio_status begin_prepass(const dio_pass_context *context, const dio_pass_view *view, dio_prepass *out,
                                dio_target *out_target) {
    uint32_t needs = view->plan->prepass, count = 0;
    dio_target_desc desc = dio_target_desc_of(view, DIO_FORMAT_NONE, DIO_FORMAT_DEPTH32_FLOAT);
    dio_rgba clears[DIO_POOL_COLORS] = {{0}};
    if (needs & DIO_NEEDS_NORMALS) {
        desc.formats[count++] = DIO_FORMAT_RGBA16_FLOAT;
        desc.formats[count++] = DIO_FORMAT_RGBA16_FLOAT;
        desc.formats[count++] = DIO_FORMAT_RGBA8_UNORM;
    }
    if (needs & DIO_NEEDS_VELOCITY) {
        clears[count] = no_velocity;
        desc.formats[count++] = DIO_FORMAT_RGBA16_FLOAT;
    }
    DIO_TRY(dio_pool_target(context->pool, &desc, out_target));
    out->depth = dio_target_depth(*out_target);
    if (needs & DIO_NEEDS_VELOCITY) out->velocity = dio_target_color(*out_target, count - 1);
    if (needs & DIO_NEEDS_NORMALS) {
        out->normals = dio_target_color(*out_target, 0);
        out->face_normals = dio_target_color(*out_target, 1);
        out->reflectances = dio_target_color(*out_target, 2);
    }
    dio_pass_options pass = dio_pass_defaults();
    pass.clear_colors = clears;
    pass.clear_color_count = count;
    return dio_begin_scene_pass(context, view, *out_target, &pass);
}

dio_status dio_opaque_prepass(const dio_pass_context *context, const dio_pass_view *view, dio_prepass *out) {
    *out = (dio_prepass){0};
    uint32_t needs = view->plan->prepass;
    if (!needs) return DIO_OK;
    dio_surface_output writes = needs & DIO_NEEDS_NORMALS    ? DIO_WRITE_NORMALS
                                : needs & DIO_NEEDS_VELOCITY ? DIO_WRITE_VELOCITY
                                                             : DIO_WRITE_DEPTH;
    dio_surface_pass pass = pass_that_writes(context, view, writes);
    dio_target target;
    DIO_TRY(dio_frame_label(context->call.frame, "prepass"));
    DIO_TRY(begin_prepass(context, view, out, &target));
    DIO_TRY(dio_draw_queues(context, view, &pass, DIO_QUEUE_GBUFFER, DIO_QUEUE_OPAQUE));
    if (writes == DIO_WRITE_DEPTH || !dio_has_queues(view, DIO_QUEUE_GROUND, DIO_QUEUE_GROUND)) return DIO_OK;
    // A ground is occluded and moves like any surface, but it is clear, and hides nothing.
    if (needs != DIO_NEEDS_NORMALS) {
        DIO_TRY(dio_copy_depth(context, view, out->depth, &out->depth_without_ground));
        DIO_TRY(dio_resume_pass(context, target));
    }
    return dio_draw_queues(context, view, &pass, DIO_QUEUE_GROUND, DIO_QUEUE_GROUND);
}

dio_status dio_transparent_prepass(const dio_pass_context *context, const dio_pass_view *view, dio_prepass *prepass) {
    if (!(view->plan->prepass & (DIO_NEEDS_DEPTH | DIO_NEEDS_VELOCITY))) return DIO_OK;
    if (prepass->depth_without_ground.id) prepass->depth = prepass->depth_without_ground;
    bool has_velocity = prepass->velocity.id != 0;
    dio_queue last = has_velocity ? DIO_QUEUE_BLENDED : DIO_QUEUE_GLASS;
    DIO_TRY(dio_frame_label(context->call.frame, "prepass"));
    if (dio_has_queues(view, DIO_QUEUE_GLASS, last)) {
        dio_surface_pass pass = pass_that_writes(context, view, has_velocity ? DIO_WRITE_VELOCITY : DIO_WRITE_DEPTH);
        dio_target target;
        DIO_TRY(dio_pool_attach(context->pool, &(dio_attachment){prepass->velocity, 0, 0}, has_velocity, prepass->depth,
                                &target));
        DIO_TRY(dio_resume_pass(context, target));
        DIO_TRY(dio_draw_queues(context, view, &pass, DIO_QUEUE_GLASS, last));
    }
    dio_texture callers = view->plan->gbuffer.velocity;
    return callers.id ? dio_frame_blit(context->call.frame, prepass->velocity, NULL, callers, NULL) : DIO_OK;
}
