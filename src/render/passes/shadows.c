#include "render/passes/shadows.h"

#include "base/error.h"
#include "render/draw/batches.h"
#include "render/draw/targets.h"
#include "render/passes/culling/culling.h"

static dio_surface_pass pass_for(const dio_pass_context *context, const dio_pass_view *view,
                                 const dio_shadow_map *map) {
    dio_vec3 back = dio_scale3(view->centred.forward, -1);
    dio_surface_pass pass = dio_unlit_pass(context, view, DIO_WRITE_SHADOW);
    pass.key.is_reversed = map->view.is_reversed;
    pass.is_mirrored = map->view.is_mirrored;
    dio_describe_viewpoint(&pass.uniform, &map->view);
    pass.uniform.lod_bias = 0;
    pass.uniform.light_place = map->light;
    pass.uniform.camera_place =
        view->centred.is_orthographic ? (dio_vec4){back.x, back.y, back.z, 0} : (dio_vec4){.w = 1};
    return pass;
}

static dio_status draw_map(const dio_pass_context *context, const dio_pass_view *view, dio_target atlas,
                           const dio_shadow_map *map, float phase) {
    dio_frame frame = context->call.frame;
    dio_draw_list *casters = &view->workspace->casters;
    DIO_TRY(dio_list_casters(view, &map->view));
    if (view->scene->culled.groups.count) {
        DIO_TRY(dio_cull_casters(context, view, &map->view, &casters->visible_instances));
        DIO_TRY(dio_resume_pass(context, atlas));
    }
    dio_surface_pass pass = pass_for(context, view, map);
    pass.uniform.dither_phase = phase;
    DIO_TRY(dio_frame_set_viewport(frame, (float)map->x, (float)map->y, (float)map->size, (float)map->size, 0, 1));
    DIO_TRY(dio_frame_set_scissor(frame, map->x, map->y, map->size, map->size));
    return dio_draw_batches(context, &pass, casters, dio_queue_range(casters, DIO_QUEUE_GBUFFER, DIO_QUEUE_BLENDED),
                            NULL);
}

dio_status dio_draw_shadow_maps(const dio_pass_context *context, const dio_pass_view *view, dio_target atlas,
                                const dio_shadow_map *maps, size_t count, float phase) {
    dio_pass_options pass = dio_pass_defaults();
    pass.clear_depth = 0;
    DIO_TRY(dio_frame_begin_pass(context->call.frame, atlas, &pass));
    for (size_t i = 0; i < count; i++) {
        DIO_TRY(draw_map(context, view, atlas, &maps[i], fmodf(phase + 0.618034F * (float)i, 1)));
    }
    return DIO_OK;
}

dio_status dio_shadow_pass(const dio_pass_context *context, const dio_pass_view *view, dio_texture *out_atlas) {
    const dio_shadow_plan *plan = &view->workspace->shadows;
    *out_atlas = (dio_texture){0};
    if (!plan->maps.count) return DIO_OK;
    dio_target_desc desc = {
        .width = plan->atlas_width, .height = plan->atlas_height, .depth_format = DIO_FORMAT_DEPTH32_FLOAT};
    dio_target atlas;
    DIO_TRY(dio_frame_label(context->call.frame, "shadows"));
    DIO_TRY(dio_pool_target(context->pool, &desc, &atlas));
    *out_atlas = dio_target_depth(atlas);
    return dio_draw_shadow_maps(context, view, atlas, plan->maps.items, plan->maps.count, 0);
}
