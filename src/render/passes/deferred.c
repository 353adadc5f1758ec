#include "render/passes/deferred.h"

#include "base/error.h"
#include "render/draw/batches.h"
#include "render/draw/targets.h"
#include "render/draw/variants.h"
#include "render/passes/early_depth.h"

enum { WORKGROUP_SIDE = 8 };

static dio_status pool_texture(const dio_pass_context *context, const dio_pass_view *view, dio_format format,
                               bool is_storage, dio_texture *out) {
    dio_texture_desc desc = dio_texture_desc_of(view, format);
    desc.is_storage = is_storage;
    return dio_pool_texture(context->pool, &desc, out);
}

// For a scene that brings none. The formats are those of include/diorama/gbuffer.h.
static dio_status pool_gbuffer(const dio_pass_context *context, const dio_pass_view *view, dio_gbuffer_textures *out) {
    DIO_TRY(pool_texture(context, view, DIO_FORMAT_RGBA16_FLOAT, true, &out->surface[0].texture));
    DIO_TRY(pool_texture(context, view, DIO_FORMAT_RGBA8_SRGB, false, &out->surface[1].texture));
    DIO_TRY(pool_texture(context, view, DIO_FORMAT_RGBA16_FLOAT, false, &out->surface[2].texture));
    DIO_TRY(pool_texture(context, view, DIO_FORMAT_RGBA16_FLOAT, true, &out->color));
    return pool_texture(context, view, DIO_FORMAT_DEPTH32_FLOAT, false, &out->depth);
}

// Lighting reads nothing more of a pixel whose first texel is zero. So unless the caller can see the G-buffer, only
// that texture is cleared, and in compute, which is quicker where clears are slow.
static dio_status begin_gbuffer_pass(const dio_pass_context *context, const dio_pass_view *view,
                                     const dio_drawn_gbuffer *drawn) {
    static const dio_kernel_desc erase = {"diorama/render/erase", "cs_main", NULL, 0};
    dio_target target;
    const dio_gbuffer_textures *gbuffer = &drawn->textures;
    const dio_attachment colors[] = {
        gbuffer->surface[0], gbuffer->surface[1], gbuffer->surface[2], {drawn->shapes, 0, 0}};
    DIO_TRY(dio_pool_attach(context->pool, colors, DIO_GBUFFER_SURFACE_TEXTURES + (drawn->shapes.id != 0),
                            gbuffer->depth, &target));
    if (view->plan->gbuffer.color.id || !dio_avoids_clears(context)) {
        return dio_begin_opaque_pass(context, view, target, DIO_LOAD_CLEAR, DIO_QUEUE_GBUFFER);
    }
    DIO_TRY(dio_run_kernel(context->programs, context->call.frame, &erase, dio_divide_up(view->width, WORKGROUP_SIDE),
                           dio_divide_up(view->height, WORKGROUP_SIDE),
                           DIO_VALUES(DIO_RESOURCE("picture", gbuffer->surface[0].texture))));
    return dio_begin_opaque_pass(context, view, target, DIO_LOAD_KEEP, DIO_QUEUE_GBUFFER);
}

static dio_status light_gbuffer(const dio_pass_context *context, const dio_pass_view *view, const dio_surface_pass *lit,
                                const dio_gbuffer_textures *gbuffer) {
    dio_compute kernel;
    DIO_TRY(dio_find_lighting_kernel(context, "diorama/render/deferred", lit->key, &kernel));
    DIO_TRY(dio_compute_set_used(kernel, lit->bindings, lit->binding_count));
    DIO_TRY(dio_compute_set(kernel,
                            DIO_VALUES(dio_bytes("view", &lit->uniform, sizeof lit->uniform),
                                       DIO_RESOURCE("normalRoughness", gbuffer->surface[0].texture),
                                       DIO_RESOURCE("baseMetallic", gbuffer->surface[1].texture),
                                       DIO_RESOURCE("emissiveOcclusion", gbuffer->surface[2].texture),
                                       DIO_RESOURCE("depth", gbuffer->depth), DIO_RESOURCE("color", gbuffer->color))));
    return dio_frame_dispatch(context->call.frame, kernel, dio_divide_up(view->width, WORKGROUP_SIDE),
                              dio_divide_up(view->height, WORKGROUP_SIDE), 1);
}

static dio_status make_image(const dio_pass_context *context, const dio_pass_view *view,
                             const dio_gbuffer_textures *gbuffer, dio_hdr_image *out) {
    static const dio_fullscreen_desc mark = {"diorama/render/unlit_mask", "fs_main", DIO_FORMAT_R8_UNORM, 0};
    *out = (dio_hdr_image){.color = gbuffer->color, .format = DIO_FORMAT_RGBA16_FLOAT, .depth = gbuffer->depth};
    if (view->marks_unlit) {
        DIO_TRY(dio_fullscreen_pass(context, view, &mark,
                                    DIO_VALUES(DIO_RESOURCE("normalRoughness", gbuffer->surface[0].texture),
                                               DIO_RESOURCE("depth", gbuffer->depth)),
                                    &out->unlit));
    }
    const dio_attachment colors[] = {{out->color, 0, 0}, {out->unlit, 0, 0}};
    return dio_pool_attach(context->pool, colors, view->marks_unlit ? 2 : 1, out->depth, &out->target);
}

dio_status dio_gbuffer_pass(const dio_pass_context *context, const dio_pass_view *view, dio_drawn_gbuffer *out) {
    *out = (dio_drawn_gbuffer){view->plan->gbuffer, {0}};
    if (!out->textures.color.id) DIO_TRY(pool_gbuffer(context, view, &out->textures));
    if (view->plan->gbuffer_is_prepass)
        DIO_TRY(pool_texture(context, view, DIO_FORMAT_RGBA8_UNORM, false, &out->shapes));
    dio_surface_pass unlit = dio_unlit_pass(context, view, DIO_WRITE_GBUFFER);
    DIO_TRY(dio_frame_set_label(context->call.frame, "G-buffer"));
    DIO_TRY(begin_gbuffer_pass(context, view, out));
    return dio_draw_queues(context, view, &unlit, DIO_QUEUE_GBUFFER, DIO_QUEUE_GBUFFER);
}

dio_status dio_deferred_pass(const dio_pass_context *context, const dio_pass_view *view,
                             const dio_gbuffer_textures *gbuffer, const dio_lighting *lighting, dio_hdr_image *out) {
    dio_frame frame = context->call.frame;
    dio_surface_pass lit = dio_lit_pass(context, view, lighting);
    DIO_TRY(dio_frame_end_pass(frame));
    DIO_TRY(dio_frame_set_label(frame, "lighting"));
    DIO_TRY(light_gbuffer(context, view, &lit, gbuffer));
    DIO_TRY(make_image(context, view, gbuffer, out));
    if (!dio_has_queues(view, DIO_QUEUE_OPAQUE, DIO_QUEUE_OPAQUE)) return DIO_OK;
    DIO_TRY(dio_frame_set_label(frame, "opaque"));
    DIO_TRY(dio_resume_pass(context, out->target));
    return dio_draw_queues(context, view, &lit, DIO_QUEUE_OPAQUE, DIO_QUEUE_OPAQUE);
}
