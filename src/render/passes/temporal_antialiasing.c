#include "render/passes/temporal_antialiasing.h"

#include "base/error.h"
#include "render/draw/targets.h"

static const dio_effect_desc resolve = {"diorama/render/temporal_antialiasing", "fs_main", DIO_BLEND_NONE,
                                        DIO_COMPARE_NONE};

// The shader writes the next history, its notes, and the same picture as light. Later passes may draw into the last.
static dio_status begin_pass(const dio_pass_context *context, const dio_pass_view *view, dio_target history,
                             dio_texture *out_light) {
    dio_texture_desc desc = dio_texture_desc_of(view, DIO_FORMAT_RGBA16_FLOAT);
    DIO_TRY(dio_pool_texture(context->pool, &desc, out_light));
    const dio_attachment colors[] = {
        {dio_target_color(history, 0), 0, 0}, {dio_target_color(history, 1), 0, 0}, {*out_light, 0, 0}};
    dio_target target;
    DIO_TRY(dio_pool_attach(context->pool, colors, DIO_COUNT_OF(colors), (dio_texture){0}, &target));
    return dio_begin_covering_pass(context, target);
}

dio_status dio_temporal_antialiasing_pass(const dio_pass_context *context, const dio_pass_view *view,
                                          dio_texture velocity, dio_texture gain, dio_hdr_image *image) {
    if (!view->plan->temporal_antialiasing) return DIO_OK;
    dio_target_desc desc = dio_target_desc_of(view, DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_NONE);
    desc.formats[1] = DIO_FORMAT_RGBA16_FLOAT;
    dio_history_pair history;
    dio_texture light, unlit = image->unlit.id ? image->unlit : context->fallbacks->texture;
    DIO_TRY(dio_frame_label(context->call.frame, "temporal anti-aliasing"));
    DIO_TRY(dio_view_history_pair(context, view, &resolve, &desc, &history));
    DIO_TRY(begin_pass(context, view, history.current, &light));
    DIO_TRY(dio_draw_view_effect(context, view, &resolve,
                                 DIO_VALUES(DIO_RESOURCE("picture", image->color), DIO_RESOURCE("unlitShares", unlit),
                                            DIO_RESOURCE("velocities", velocity), DIO_RESOURCE("gain", gain),
                                            DIO_RESOURCE("history", dio_target_color(history.previous, 0)),
                                            DIO_RESOURCE("historyNotes", dio_target_color(history.previous, 1)),
                                            DIO_FLOATS("temporal.sampleOffset", -view->jitter.x, view->jitter.y),
                                            DIO_UINTS("temporal.hasHistory", history.is_valid))));
    dio_replace_color(image, light);
    if (image->unlit.id) image->unlit = dio_target_color(history.current, 1);
    return DIO_OK;
}
