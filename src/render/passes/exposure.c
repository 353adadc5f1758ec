#include "render/passes/exposure.h"

#include "base/error.h"
#include "render/draw/targets.h"

enum { CELLS_ACROSS = 16 };

static const char shader[] = "diorama/render/exposure";
static const float usual_frame_seconds = 1 / 60.0F;

// How much of the way to the metered exposure this render goes.
static float share_of_step(const dio_pass_view *view) {
    const dio_view_history *history = view->history;
    float seconds = view->uniform.time - history->moments[history->timeline.current ^ 1].time;
    return 1 - expf(-(seconds > 0 ? seconds : usual_frame_seconds) / view->plan->adaptation_seconds);
}

static dio_status meter_cells(const dio_pass_context *context, const dio_pass_view *view, dio_texture picture,
                              dio_texture unlit, dio_texture *out) {
    static const dio_effect_desc effect = {shader, "meterCell", DIO_BLEND_NONE, DIO_COMPARE_NONE};
    static const dio_target_desc desc = {
        .width = CELLS_ACROSS, .height = CELLS_ACROSS, .formats = {DIO_FORMAT_RGBA16_FLOAT}};
    dio_target cells;
    DIO_TRY(dio_pool_target(context->pool, &desc, &cells));
    DIO_TRY(dio_begin_covering_pass(context, cells));
    *out = dio_target_color(cells, 0);
    float scale = exp2f(view->adaptation->stops) / view->uniform.light_scale;
    return dio_draw_view_effect(context, view, &effect,
                                DIO_VALUES(DIO_RESOURCE("picture", picture), DIO_RESOURCE("unlitShares", unlit),
                                           DIO_FLOATS("lightToExposed", scale, 0, 0, 0)));
}

static dio_status adapt(const dio_pass_context *context, const dio_pass_view *view, dio_texture cells,
                        const dio_history_pair *gains) {
    static const dio_effect_desc effect = {shader, "adapt", DIO_BLEND_NONE, DIO_COMPARE_NONE};
    dio_adaptation *adaptation = view->adaptation;
    uint32_t slot = view->history->timeline.current;
    dio_texture last_gain = dio_target_color(gains->previous, 0);
    adaptation->stops_of_slots[slot] = adaptation->stops;
    if (gains->is_valid) DIO_TRY(dio_read_gain_back(adaptation, view->history, last_gain));
    DIO_TRY(dio_begin_covering_pass(context, gains->current));
    float shift = gains->is_valid ? adaptation->stops_of_slots[slot ^ 1] - adaptation->stops : 0;
    return dio_draw_view_effect(
        context, view, &effect,
        DIO_VALUES(DIO_RESOURCE("cells", cells),
                   DIO_RESOURCE("gain", gains->is_valid ? last_gain : context->fallbacks->texture),
                   DIO_FLOATS("easing.shift", shift),
                   DIO_FLOATS("easing.share", gains->is_valid ? share_of_step(view) : 1),
                   DIO_FLOATS("easing.leastGain", adaptation->least_stops - adaptation->stops),
                   DIO_FLOATS("easing.mostGain", adaptation->most_stops - adaptation->stops)));
}

dio_status dio_exposure_pass(const dio_pass_context *context, const dio_pass_view *view, dio_hdr_image *image,
                             dio_texture *out_gain) {
    static const dio_target_desc one_texel = {.width = 1, .height = 1, .formats = {DIO_FORMAT_RGBA16_FLOAT}};
    *out_gain = context->fallbacks->texture;
    if (!view->adaptation) return DIO_OK;
    dio_texture cells, unlit = image->unlit.id ? image->unlit : context->fallbacks->texture;
    dio_history_pair gains;
    DIO_TRY(dio_frame_set_label(context->call.frame, "exposure"));
    // Not dio_view_history_pair, since a gain holds whatever the light scale.
    DIO_TRY(dio_history_targets(view->history, &context->call, shader, &one_texel, &gains));
    if (view->sample_index == 0) {
        DIO_TRY(meter_cells(context, view, image->color, unlit, &cells));
        DIO_TRY(adapt(context, view, cells, &gains));
    }
    dio_texture gain = dio_target_color(gains.current, 0), exposed;
    if (view->plan->temporal_antialiasing) {
        *out_gain = gain;
        return DIO_OK;
    }
    DIO_TRY(dio_fullscreen_pass(context, view, &(dio_fullscreen_desc){shader, "applyGain", image->format, 0},
                                DIO_VALUES(DIO_RESOURCE("picture", image->color), DIO_RESOURCE("unlitShares", unlit),
                                           DIO_RESOURCE("gain", gain)),
                                &exposed));
    dio_replace_color(image, exposed);
    return DIO_OK;
}
