#include "render/passes/early_depth.h"

#include "base/error.h"
#include "render/draw/batches.h"
#include "render/draw/targets.h"

// Drawing a triangle again costs about as much as filling this many pixels of a G-buffer, or lighting this many.
enum { STORED_PIXELS_PER_TRIANGLE = 16, LIT_PIXELS_PER_TRIANGLE = 2 };

// A tiled GPU needs no help, and what compute culls has little overdraw left.
static bool pays(const dio_pass_context *context, const dio_pass_view *view, dio_queue last) {
    if (context->call.device->adapter.type != DIO_ADAPTER_DISCRETE || view->plan->msaa) return false;
    if (dio_callers_depth(context, view).id) return false;
    if (context->call.is_rehearsal) return true;
    const dio_draw_list *list = &view->workspace->list;
    uint64_t triangles = 0;
    for (size_t i = 0; i < list->queue_ends[last]; i++) {
        const dio_draw_batch *batch = &list->batches.items[i];
        if (batch->fetch != DIO_FETCH_STREAMS && batch->fetch != DIO_FETCH_MERGED) return false;
        triangles += (uint64_t)(dio_is_merged(batch) ? 1 : batch->instances.count) * (batch->indices.count / 3);
    }
    uint64_t each = last == DIO_QUEUE_GBUFFER ? STORED_PIXELS_PER_TRIANGLE : LIT_PIXELS_PER_TRIANGLE;
    return triangles * each < (uint64_t)view->width * view->height;
}

static bool is_solid(const dio_draw_batch *batch) {
    return dio_has_no_holes(&batch->surface->key);
}

dio_status dio_begin_opaque_pass(const dio_pass_context *context, const dio_pass_view *view, dio_target target,
                                 dio_load color_load, dio_queue last) {
    static const dio_rgba nothing[DIO_MAX_COLORS];
    dio_target_info info = dio_target_info_defaults();
    DIO_TRY(dio_target_get_info(target, &info));
    dio_pass_options options = dio_pass_defaults();
    options.color_load = color_load;
    if (color_load == DIO_LOAD_CLEAR) options.clear_colors = nothing, options.clear_color_count = info.color_count;
    if (!pays(context, view, last)) return dio_begin_scene_pass(context, view, target, &options);

    const dio_draw_list *list = &view->workspace->list;
    dio_surface_pass pass = dio_unlit_pass(context, view, DIO_WRITE_DEPTH);
    dio_target depth;
    DIO_TRY(dio_pool_attach(context->pool, NULL, 0, dio_target_depth(target), &depth));
    DIO_TRY(dio_begin_empty_pass(context, view, depth));
    DIO_TRY(dio_draw_batches(context, &pass, list, dio_queue_range(list, DIO_QUEUE_GBUFFER, last), is_solid));
    options.depth_load = DIO_LOAD_KEEP;
    return dio_frame_begin_pass(context->call.frame, target, &options);
}
