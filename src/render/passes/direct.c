#include "render/passes/direct.h"

#include "base/error.h"
#include "render/draw/batches.h"
#include "render/draw/targets.h"
#include "render/passes/backdrop.h"

// Black is black under every tone map and encoding, and clearing to it is quicker than drawing it.
static bool is_black(dio_rgba light) {
    return light.r == 0 && light.g == 0 && light.b == 0;
}

static dio_status begin(const dio_pass_context *context, const dio_pass_view *view, dio_rgba backdrop) {
    dio_texture_desc desc = {.width = view->width, .height = view->height, .format = DIO_FORMAT_DEPTH32_FLOAT};
    dio_texture depth;
    dio_target target;
    DIO_TRY(dio_pool_texture(context->pool, &desc, &depth));
    DIO_TRY(dio_pool_attach_one(context->pool, dio_target_color(view->destination->view.target, 0), depth, &target));
    dio_pass_options pass = dio_pass_defaults();
    pass.color_load = is_black(backdrop) ? DIO_LOAD_CLEAR : DIO_LOAD_KEEP;
    pass.clear_colors = &backdrop;
    pass.clear_color_count = 1;
    return dio_begin_scene_pass(context, view, target, &pass);
}

static dio_status fill_with_backdrop(const dio_pass_context *context, const dio_pass_view *view, dio_rgba light) {
    dio_effect_desc effect = {"diorama/render/flat_backdrop", "fill", DIO_BLEND_NONE, DIO_COMPARE_NONE};
    dio_draw draw;
    DIO_TRY(dio_find_triangle(context->programs, context->call.gpu, &effect, &draw));
    DIO_TRY(dio_draw_set(draw, DIO_VALUES(dio_bytes("view", &view->uniform, sizeof view->uniform),
                                          dio_floats("backdrop.light", &light.r, 4),
                                          DIO_UINTS("backdrop.isStraight", view->given->scene.straight_alpha))));
    return dio_frame_draw(context->call.frame, draw, 1);
}

dio_status dio_direct_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_lighting *lighting) {
    dio_surface_pass pass = dio_lit_pass(context, view, lighting);
    pass.key.writes = DIO_WRITE_DISPLAY;
    DIO_TRY(dio_frame_set_label(context->call.frame, "opaque"));
    dio_rgba backdrop = dio_flat_backdrop(view);
    DIO_TRY(begin(context, view, backdrop));
    if (!is_black(backdrop)) DIO_TRY(fill_with_backdrop(context, view, backdrop));
    return dio_draw_queues(context, view, &pass, DIO_QUEUE_GBUFFER, DIO_QUEUE_OPAQUE);
}
