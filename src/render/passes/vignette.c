#include "render/passes/vignette.h"

#include "base/error.h"
#include "render/draw/targets.h"

dio_status dio_vignette_pass(const dio_pass_context *context, const dio_pass_view *view, dio_hdr_image *image) {
    if (view->plan->vignette == 0) return DIO_OK;
    DIO_TRY(dio_frame_set_label(context->call.frame, "vignette"));
    // The image's format and not the plan's, since a traced picture may be in 32-bit floats.
    dio_fullscreen_desc desc = {"diorama/render/vignette", "darken", image->format, 0};
    dio_texture darkened;
    DIO_TRY(dio_fullscreen_pass(
        context, view, &desc,
        DIO_VALUES(DIO_RESOURCE("picture", image->color), DIO_FLOATS("strength", view->plan->vignette, 0, 0, 0)),
        &darkened));
    dio_replace_color(image, darkened);
    return DIO_OK;
}
