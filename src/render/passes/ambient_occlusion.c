#include "render/passes/ambient_occlusion.h"

#include "base/error.h"
#include "render/draw/batches.h"
#include "render/draw/targets.h"

static dio_status estimate_from_depth(const dio_pass_context *context, const dio_pass_view *view,
                                      const dio_prepass *prepass, dio_texture *out) {
    static const dio_fullscreen_desc estimate = {"diorama/render/horizons", "estimated", DIO_FORMAT_R8_UNORM, 0};
    static const dio_fullscreen_desc smooth = {"diorama/render/horizons", "smoothed", DIO_FORMAT_RGBA32_UINT, 0};
    float radius = view->given->scene.occlusion_radius;
    dio_texture estimates;
    DIO_TRY(dio_fullscreen_pass(context, view, &estimate,
                                DIO_VALUES(DIO_PREPASS_VALUES(prepass), DIO_FLOATS("radius", radius, 0, 0, 0)),
                                &estimates));
    return dio_fullscreen_pass(context, view, &smooth,
                               DIO_VALUES(DIO_PREPASS_VALUES(prepass), DIO_RESOURCE("estimates", estimates)), out);
}

dio_status dio_ambient_occlusion_pass(const dio_pass_context *context, const dio_pass_view *view,
                                      const dio_prepass *prepass, dio_lighting *lighting) {
    if (!view->plan->occlusion || !dio_has_queues(view, DIO_QUEUE_GBUFFER, DIO_QUEUE_GROUND)) return DIO_OK;
    DIO_TRY(dio_frame_set_label(context->call.frame, "ambient occlusion"));
    return estimate_from_depth(context, view, prepass, &lighting->occlusion);
}
