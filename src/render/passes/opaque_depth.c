#include "render/passes/opaque_depth.h"

#include "base/error.h"
#include "render/draw/targets.h"

dio_status dio_draw_opaque_depth(const dio_pass_context *context, const dio_pass_view *view, dio_batch_filter filter,
                                 dio_texture *out) {
    const dio_draw_list *list = &view->workspace->list;
    dio_target_desc desc = dio_target_desc_of(view, DIO_FORMAT_NONE, DIO_FORMAT_DEPTH32_FLOAT);
    dio_surface_pass pass = dio_unlit_pass(context, view, DIO_WRITE_DEPTH);
    dio_target target;
    DIO_TRY(dio_pool_target(context->pool, &desc, &target));
    DIO_TRY(filter ? dio_begin_empty_pass(context, view, target) : dio_begin_scene_pass(context, view, target, NULL));
    *out = dio_target_depth(target);
    return dio_draw_batches(context, &pass, list, dio_queue_range(list, DIO_QUEUE_GBUFFER, DIO_QUEUE_OPAQUE), filter);
}

static bool reads_depth(const dio_draw_batch *batch) {
    return batch->surface->key.reads & DIO_READS_DEPTH;
}

// With MSAA no sample lies at the pixel's centre, and OpenGL can read none of them, so the surfaces are drawn again.
dio_status dio_find_opaque_depth(const dio_pass_context *context, const dio_pass_view *view, const dio_hdr_image *image,
                                 dio_range batches, dio_texture *out) {
    *out = context->fallbacks->texture;
    if (!dio_has_batch(&view->workspace->list, batches, reads_depth)) return DIO_OK;
    if (view->plan->msaa) return dio_draw_opaque_depth(context, view, NULL, out);
    return dio_copy_depth_to_read(context, view, image->depth, out);
}
