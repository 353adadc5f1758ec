#include "render/passes/enlarge.h"

#include "base/error.h"
#include "render/draw/targets.h"

static const char shader[] = "diorama/render/enlarge";

static dio_status enlarge_color(const dio_pass_context *context, const dio_pass_view *view, dio_texture *texture) {
    return dio_fullscreen_pass(context, view, &(dio_fullscreen_desc){shader, "color", DIO_FORMAT_RGBA16_FLOAT, 0},
                               DIO_VALUES(DIO_RESOURCE("source", *texture)), texture);
}

static dio_status enlarge_depth(const dio_pass_context *context, const dio_pass_view *view, dio_texture *texture) {
    static const dio_effect_desc effect = {shader, "depth", DIO_BLEND_NONE, DIO_COMPARE_ALWAYS};
    dio_target_desc desc = dio_target_desc_of(view, DIO_FORMAT_NONE, DIO_FORMAT_DEPTH32_FLOAT);
    dio_target target;
    DIO_TRY(dio_pool_target(context->pool, &desc, &target));
    DIO_TRY(dio_begin_empty_pass(context, view, target));
    DIO_TRY(dio_draw_view_effect(context, view, &effect, DIO_VALUES(DIO_RESOURCE("source", *texture))));
    *texture = dio_target_depth(target);
    return DIO_OK;
}

dio_status dio_enlarge_pass(const dio_pass_context *context, const dio_pass_view *view, dio_prepass *surfaces) {
    uint32_t needs = view->plan->enlarges;
    if (!needs) return DIO_OK;
    DIO_TRY(dio_frame_set_label(context->call.frame, "enlarging"));
    if (needs & DIO_NEEDS_DEPTH) DIO_TRY(enlarge_depth(context, view, &surfaces->depth));
    if (needs & DIO_NEEDS_NORMALS) DIO_TRY(enlarge_color(context, view, &surfaces->normals));
    return needs & DIO_NEEDS_VELOCITY ? enlarge_color(context, view, &surfaces->velocity) : DIO_OK;
}
