#include "render/passes/bounce.h"

#include "base/error.h"
#include "render/draw/targets.h"

dio_status dio_bounce_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_prepass *prepass,
                           dio_texture occlusion, dio_texture picture, dio_texture *out) {
    static const char *const steps[] = {"gathered", "smoothed"};
    DIO_TRY(dio_frame_label(context->call.frame, "bounce"));
    *out = picture;
    for (size_t i = 0; i < DIO_COUNT_OF(steps); i++) {
        dio_fullscreen_desc desc = {"diorama/render/bounce", steps[i], DIO_FORMAT_RGBA16_FLOAT, 0};
        DIO_TRY(dio_fullscreen_pass(context, view, &desc,
                                    DIO_VALUES(DIO_PREPASS_VALUES(prepass), DIO_RESOURCE("occlusionMap", occlusion),
                                               DIO_RESOURCE("picture", *out)),
                                    out));
    }
    return DIO_OK;
}
