#include "render/passes/tone_map.h"

#include "base/error.h"
#include "render/draw/targets.h"
#include "render/passes/backdrop.h"

dio_status dio_take_sample_sums(const dio_pass_context *context, const dio_pass_view *view, dio_sample_sums *out) {
    *out = (dio_sample_sums){0};
    bool has_floats = dio_format_can(context->call.gpu, DIO_FORMAT_RGBA32_FLOAT, DIO_CAN_RENDER);
    dio_format format = has_floats ? DIO_FORMAT_RGBA32_FLOAT : view->plan->hdr_format;
    dio_target_desc desc = dio_target_desc_of(view, format, DIO_FORMAT_NONE);
    for (uint32_t i = 0; i < DIO_MIN(view->plan->samples - 1, 2); i++) {
        DIO_TRY(dio_pool_target(context->pool, &desc, &out->targets[i]));
    }
    return DIO_OK;
}

static dio_rgba exact_backdrop(const dio_scene *scene) {
    dio_rgba color = scene->background;
    if (scene->backdrop != DIO_BACKDROP_EXACT_COLOR) return (dio_rgba){0};
    return (dio_rgba){color.r * color.a, color.g * color.a, color.b * color.a, color.a};
}

// A target that encodes sRGB itself must get the same mean as one that does not.
static dio_encoding mean_encoding(const dio_plan *plan) {
    bool is_encoded_later = plan->is_for_display && plan->encoding == DIO_ENCODING_LINEAR;
    return is_encoded_later && plan->samples > 1 ? DIO_ENCODING_SRGB : plan->encoding;
}

static dio_effect_desc last_effect(const dio_pass_context *context, const dio_pass_view *view,
                                   const dio_hdr_image *image) {
    const dio_scene *scene = &view->given->scene;
    bool draws_over = scene->backdrop == DIO_BACKDROP_TARGET;
    bool is_plain = view->plan->samples == 1 && !image->unlit.id && exact_backdrop(scene).a == 0 && !draws_over &&
                    !view->plan->color_lut.id;
    dio_effect_desc effect = {"diorama/render/tone_map", is_plain ? "finishPlain" : "finish",
                              draws_over ? DIO_BLEND_PREMULTIPLIED : DIO_BLEND_NONE, DIO_COMPARE_NONE};
    if (view->destination->target.depth_format == DIO_FORMAT_NONE) return effect;
    effect.entry = "finishWithDepth";
    effect.depth_compare = DIO_COMPARE_ALWAYS;
    // Where the caller's depth could not be read at the start, it hides the surfaces now.
    if (draws_over && !dio_callers_depth(context, view).id) {
        effect.depth_compare = view->viewpoint.is_reversed ? DIO_COMPARE_GREATER_EQUAL : DIO_COMPARE_LESS_EQUAL;
    }
    return effect;
}

static dio_status begin_last_pass(const dio_pass_context *context, const dio_pass_view *view) {
    const dio_checked_view *destination = view->destination;
    dio_frame frame = context->call.frame;
    dio_target target = destination->view.target;
    if (destination->fills_target && view->given->scene.backdrop != DIO_BACKDROP_TARGET) {
        bool covers_all = destination->target.color_count == 1;
        return covers_all ? dio_begin_covering_pass(context, target) : dio_frame_begin_pass(frame, target, NULL);
    }
    dio_viewport box = destination->view.viewport;
    DIO_TRY(dio_resume_pass(context, target));
    DIO_TRY(dio_frame_set_viewport(frame, (float)box.x, (float)box.y, (float)box.width, (float)box.height, 0, 1));
    return dio_frame_set_scissor(frame, box.x, box.y, box.width, box.height);
}

dio_status dio_tone_map_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_hdr_image *image,
                             dio_texture depth, const dio_sample_sums *sums) {
    const dio_scene *scene = &view->given->scene;
    uint32_t sample = view->sample_index;
    bool is_last = sample + 1 == view->plan->samples, draws_over = scene->backdrop == DIO_BACKDROP_TARGET;
    dio_effect_desc effect = {"diorama/render/tone_map", "accumulate", DIO_BLEND_NONE, DIO_COMPARE_NONE};
    if (is_last) effect = last_effect(context, view, image);
    DIO_TRY(dio_frame_set_label(context->call.frame, "tone map"));
    DIO_TRY(is_last ? begin_last_pass(context, view) : dio_begin_covering_pass(context, sums->targets[sample % 2]));

    dio_texture blank = context->fallbacks->texture;
    dio_viewport box = is_last ? view->destination->view.viewport : (dio_viewport){0};
    dio_rgba flat = image->has_backdrop ? (dio_rgba){0} : dio_flat_backdrop(view), exact = exact_backdrop(scene);
    dio_tone_map_uniform uniform = {.flat_backdrop = flat,
                                    .exact_backdrop = exact,
                                    .corner = {(int32_t)box.x, (int32_t)box.y},
                                    .sample_weight = 1 / (float)(sample + 1),
                                    .is_straight = scene->straight_alpha && !draws_over,
                                    .keeps_empty_pixels = draws_over,
                                    .is_graded = view->plan->color_lut.id != 0,
                                    .has_unlit = image->unlit.id != 0,
                                    .mean_encoding = (uint32_t)mean_encoding(view->plan)};
    return dio_draw_view_effect(
        context, view, &effect,
        DIO_VALUES(dio_bytes("output", &uniform, sizeof uniform), DIO_RESOURCE("picture", image->color),
                   DIO_RESOURCE("unlitShares", image->unlit.id ? image->unlit : blank), DIO_RESOURCE("depth", depth),
                   DIO_RESOURCE("colorTable", uniform.is_graded ? view->plan->color_lut : blank),
                   DIO_RESOURCE("meanSoFar", sample ? dio_target_color(sums->targets[(sample - 1) % 2], 0) : blank)));
}
