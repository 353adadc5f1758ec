#include "render/passes/added_light.h"

#include "base/error.h"
#include "render/draw/batches.h"
#include "render/draw/targets.h"
#include "render/passes/backdrop.h"

static bool adds_light(const dio_draw_batch *batch) {
    return batch->surface->key.material.blending != DIO_BLENDING_OVER;
}

dio_status dio_added_light_pass(const dio_pass_context *context, const dio_pass_view *view, dio_hdr_image *image) {
    const dio_draw_list *list = &view->workspace->list;
    if (dio_backdrop_is_opaque(view)) return DIO_OK;
    if (!dio_has_batch(list, dio_queue_range(list, DIO_QUEUE_BLENDED, DIO_QUEUE_BLENDED), adds_light)) return DIO_OK;
    DIO_TRY(dio_frame_set_label(context->call.frame, "added light"));
    dio_fullscreen_desc desc = {"diorama/render/added_light", "cover", image->format, 0};
    dio_texture covered;
    DIO_TRY(dio_fullscreen_pass(context, view, &desc, DIO_VALUES(DIO_RESOURCE("picture", image->color)), &covered));
    dio_replace_color(image, covered);
    return DIO_OK;
}
