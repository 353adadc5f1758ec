#include "render/passes/decals.h"

#include "base/error.h"
#include "render/draw/targets.h"
#include "render/passes/opaque_depth.h"

static bool refuses_decals(const dio_draw_batch *batch) {
    return batch->surface->given.no_decals;
}

dio_status dio_bind_refusing_depth(const dio_pass_context *context, const dio_pass_view *view, dio_surface_pass *pass) {
    if (!dio_has_queues(view, DIO_QUEUE_DECAL, DIO_QUEUE_DECAL)) return DIO_OK;
    const dio_draw_list *list = &view->workspace->list;
    dio_texture refusing = context->fallbacks->texture;
    if (dio_has_batch(list, dio_queue_range(list, DIO_QUEUE_GBUFFER, DIO_QUEUE_OPAQUE), refuses_decals)) {
        DIO_TRY(dio_draw_opaque_depth(context, view, refuses_decals, &refusing));
    }
    dio_bind(pass, DIO_RESOURCE("refusingDepth", refusing));
    return DIO_OK;
}

dio_status dio_decal_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_surface_pass *lit,
                          const dio_hdr_image *image) {
    if (!dio_has_queues(view, DIO_QUEUE_DECAL, DIO_QUEUE_DECAL)) return DIO_OK;
    uint32_t mark = dio_pool_mark(context->pool);
    dio_surface_pass pass = *lit;
    DIO_TRY(dio_bind_refusing_depth(context, view, &pass));
    DIO_TRY(dio_resume_pass(context, image->target));
    DIO_TRY(dio_draw_queues(context, view, &pass, DIO_QUEUE_DECAL, DIO_QUEUE_DECAL));
    dio_pool_give_back(context->pool, mark);
    return DIO_OK;
}
