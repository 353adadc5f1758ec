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

static dio_status begin_prepass(const dio_pass_context *context, const dio_pass_view *view, dio_prepass *out) {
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
    dio_target target;
    DIO_TRY(dio_pool_target(context->pool, &desc, &target));
    out->depth = dio_target_depth(target);
    if (needs & DIO_NEEDS_VELOCITY) out->velocity = dio_target_color(target, count - 1);
    if (needs & DIO_NEEDS_NORMALS) {
        out->normals = dio_target_color(target, 0);
        out->face_normals = dio_target_color(target, 1);
        out->reflectances = dio_target_color(target, 2);
    }
    dio_pass_options pass = dio_pass_defaults();
    pass.clear_colors = clears;
    pass.clear_color_count = count;
    return dio_begin_scene_pass(context, view, target, &pass);
}

// Over the prepass's textures as they are now.
static dio_status resume_prepass(const dio_pass_context *context, const dio_prepass *prepass) {
    const dio_texture all[] = {prepass->normals, prepass->face_normals, prepass->reflectances, prepass->velocity};
    dio_attachment colors[DIO_COUNT_OF(all)];
    size_t count = 0;
    for (size_t i = 0; i < DIO_COUNT_OF(all); i++) {
        if (all[i].id) colors[count++] = (dio_attachment){all[i], 0, 0};
    }
    dio_target target;
    DIO_TRY(dio_pool_attach(context->pool, colors, count, prepass->depth, &target));
    return dio_resume_pass(context, target);
}

static dio_status draw_velocity(const dio_pass_context *context, const dio_pass_view *view, const dio_prepass *prepass,
                                dio_range batches, dio_batch_filter filter) {
    bool has_velocity = prepass->velocity.id != 0;
    dio_surface_pass pass = pass_that_writes(context, view, has_velocity ? DIO_WRITE_VELOCITY : DIO_WRITE_DEPTH);
    DIO_TRY(resume_prepass(context, &(dio_prepass){.depth = prepass->depth, .velocity = prepass->velocity}));
    return dio_draw_batches(context, &pass, &view->workspace->list, batches, filter);
}

static bool has_moved(const dio_draw_batch *batch) {
    return batch->has_moved;
}

// It shares the G-buffer's depth. Only the surfaces that have moved are drawn again, for their velocity.
static dio_status copy_gbuffer(const dio_pass_context *context, const dio_pass_view *view,
                               const dio_drawn_gbuffer *gbuffer, dio_prepass *out) {
    static const dio_kernel_desc kernel = {"diorama/render/prepass_of_gbuffer", "cs_main", NULL, 0};
    dio_texture *const made[] = {&out->normals, &out->face_normals, &out->reflectances, &out->velocity};
    for (size_t i = 0; i < DIO_COUNT_OF(made); i++) {
        bool is_bytes = made[i] == &out->reflectances;
        dio_texture_desc desc = dio_texture_desc_of(view, is_bytes ? DIO_FORMAT_RGBA8_UNORM : DIO_FORMAT_RGBA16_FLOAT);
        desc.is_storage = true;
        DIO_TRY(dio_pool_texture(context->pool, &desc, made[i]));
    }
    out->depth = gbuffer->textures.depth;
    DIO_TRY(dio_run_view_kernel(
        context, view, &kernel,
        DIO_VALUES(DIO_RESOURCE("normalRoughness", gbuffer->textures.surface[0].texture),
                   DIO_RESOURCE("baseMetallic", gbuffer->textures.surface[1].texture),
                   DIO_RESOURCE("shapes", gbuffer->shapes), DIO_RESOURCE("depth", out->depth),
                   DIO_RESOURCE("normals", out->normals), DIO_RESOURCE("faceNormals", out->face_normals),
                   DIO_RESOURCE("reflectances", out->reflectances), DIO_RESOURCE("velocities", out->velocity))));
    if (!(view->plan->prepass & DIO_NEEDS_VELOCITY)) out->velocity = (dio_texture){0};
    dio_range batches = dio_queue_range(&view->workspace->list, DIO_QUEUE_GBUFFER, DIO_QUEUE_GBUFFER);
    bool redraws = out->velocity.id && dio_has_batch(&view->workspace->list, batches, has_moved);
    return redraws ? draw_velocity(context, view, out, batches, has_moved) : DIO_OK;
}

static bool may_hide(const dio_draw_batch *batch) {
    return batch->surface->key.material.blending != DIO_BLENDING_ADD;
}

// A ground is occluded and moves like any surface, but it is clear, and hides nothing. Rays gather light for a blended
// surface where it shows more than what is behind it.
static dio_status add_clear_surfaces(const dio_pass_context *context, const dio_pass_view *view,
                                     const dio_surface_pass *pass, dio_prepass *prepass) {
    const dio_draw_list *list = &view->workspace->list;
    dio_range blended = dio_queue_range(list, DIO_QUEUE_BLENDED, DIO_QUEUE_BLENDED);
    bool has_blended = view->plan->indirect == DIO_INDIRECT_RAYS && dio_has_batch(list, blended, may_hide);
    if (!has_blended && !dio_has_queues(view, DIO_QUEUE_GROUND, DIO_QUEUE_GROUND)) return DIO_OK;
    if (view->plan->prepass != DIO_NEEDS_NORMALS || view->plan->gbuffer_is_prepass) {
        prepass->opaque_depth = prepass->depth;
        DIO_TRY(dio_copy_depth(context, view, prepass->opaque_depth, &prepass->depth));
        DIO_TRY(resume_prepass(context, prepass));
    }
    DIO_TRY(dio_draw_queues(context, view, pass, DIO_QUEUE_GROUND, DIO_QUEUE_GROUND));
    return has_blended ? dio_draw_batches(context, pass, list, blended, may_hide) : DIO_OK;
}

dio_status dio_opaque_prepass(const dio_pass_context *context, const dio_pass_view *view,
                              const dio_drawn_gbuffer *gbuffer, dio_prepass *out) {
    *out = (dio_prepass){0};
    uint32_t needs = view->plan->prepass;
    if (!needs) return DIO_OK;
    dio_surface_output writes = needs & DIO_NEEDS_NORMALS    ? DIO_WRITE_NORMALS
                                : needs & DIO_NEEDS_VELOCITY ? DIO_WRITE_VELOCITY
                                                             : DIO_WRITE_DEPTH;
    dio_surface_pass pass = pass_that_writes(context, view, writes);
    dio_queue first = view->plan->gbuffer_is_prepass ? DIO_QUEUE_OPAQUE : DIO_QUEUE_GBUFFER;
    DIO_TRY(dio_frame_set_label(context->call.frame, "prepass"));
    if (view->plan->gbuffer_is_prepass) {
        DIO_TRY(copy_gbuffer(context, view, gbuffer, out));
        if (dio_has_queues(view, first, DIO_QUEUE_OPAQUE)) DIO_TRY(resume_prepass(context, out));
    } else {
        DIO_TRY(begin_prepass(context, view, out));
    }
    DIO_TRY(dio_draw_queues(context, view, &pass, first, DIO_QUEUE_OPAQUE));
    return writes == DIO_WRITE_DEPTH ? DIO_OK : add_clear_surfaces(context, view, &pass, out);
}

// The G-buffer's depth goes on to be the picture's, which glass must not enter early, and later passes draw into.
static bool needs_own_depth(const dio_pass_view *view) {
    bool is_read_later = view->plan->prepass & DIO_NEEDS_DEPTH || view->given->scene.pass_count;
    return view->plan->gbuffer_is_prepass && (is_read_later || dio_has_queues(view, DIO_QUEUE_GLASS, DIO_QUEUE_GLASS));
}

dio_status dio_transparent_prepass(const dio_pass_context *context, const dio_pass_view *view, dio_prepass *prepass) {
    if (!(view->plan->prepass & (DIO_NEEDS_DEPTH | DIO_NEEDS_VELOCITY))) return DIO_OK;
    if (prepass->opaque_depth.id) prepass->depth = prepass->opaque_depth;
    dio_queue last = prepass->velocity.id ? DIO_QUEUE_BLENDED : DIO_QUEUE_GLASS;
    dio_range batches = dio_queue_range(&view->workspace->list, DIO_QUEUE_GLASS, last);
    DIO_TRY(dio_frame_set_label(context->call.frame, "prepass"));
    if (needs_own_depth(view)) DIO_TRY(dio_copy_depth(context, view, prepass->depth, &prepass->depth));
    if (batches.count) DIO_TRY(draw_velocity(context, view, prepass, batches, NULL));
    dio_texture callers = view->plan->gbuffer.velocity;
    return callers.id ? dio_frame_blit(context->call.frame, prepass->velocity, NULL, callers, NULL) : DIO_OK;
}
