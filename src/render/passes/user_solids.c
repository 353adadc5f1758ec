#include "render/passes/user_solids.h"

#include "base/error.h"
#include "render/draw/targets.h"

static const char shader[] = "diorama/render/user_solids";

// The depth of every sample would widen the solid, so without MSAA only the last one's is taken.
static bool adds_to_prepass(const dio_pass_view *view) {
    const dio_plan *plan = view->plan;
    return plan->prepass & DIO_NEEDS_DEPTH && (plan->msaa || view->sample_index + 1 == plan->samples);
}

dio_status dio_begin_user_solids(const dio_pass_context *context, const dio_pass_view *view, const dio_hdr_image *image,
                                 dio_texture *out_depth_before) {
    *out_depth_before = (dio_texture){0};
    if (!image->unlit.id && !adds_to_prepass(view)) return DIO_OK;
    if (view->plan->msaa && !dio_reads_multisampled_depth(context)) return DIO_OK;
    return dio_copy_image_depth(context, view, image->depth, out_depth_before);
}

static dio_status draw_changes(const dio_pass_context *context, const dio_effect_desc *effect, dio_target target,
                               dio_texture before, dio_texture after) {
    DIO_TRY(dio_resume_pass(context, target));
    return dio_draw_effect(context->programs, context->call.frame, effect,
                           DIO_VALUES(DIO_RESOURCE("depthBefore", before), DIO_RESOURCE("depthAfter", after)));
}

dio_status dio_end_user_solids(const dio_pass_context *context, const dio_pass_view *view, const dio_prepass *prepass,
                               const dio_hdr_image *image, dio_texture depth_before) {
    static const dio_effect_desc clear_unlit = {shader, "clearUnlit", DIO_BLEND_NONE, DIO_COMPARE_NONE};
    if (!depth_before.id) return DIO_OK;
    dio_texture after;
    DIO_TRY(dio_copy_image_depth(context, view, image->depth, &after));
    if (image->unlit.id) DIO_TRY(draw_changes(context, &clear_unlit, image->target, depth_before, after));
    if (!adds_to_prepass(view)) return DIO_OK;
    dio_compare nearer = view->viewpoint.is_reversed ? DIO_COMPARE_GREATER_EQUAL : DIO_COMPARE_LESS_EQUAL;
    dio_effect_desc add_depth = {shader, "addDepth", DIO_BLEND_NONE, nearer};
    dio_target target;
    DIO_TRY(dio_pool_attach(context->pool, &(dio_attachment){0}, 0, prepass->depth, &target));
    return draw_changes(context, &add_depth, target, depth_before, after);
}
