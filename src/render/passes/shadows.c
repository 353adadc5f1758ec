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

static dio_status confine_to(dio_frame frame, const dio_shadow_map *map) {
    DIO_TRY(dio_frame_set_viewport(frame, (float)map->x, (float)map->y, (float)map->size, (float)map->size, 0, 1));
    return dio_frame_set_scissor(frame, map->x + map->stale.x, map->y + map->stale.y, map->stale.width,
                                 map->stale.height);
}

static dio_status draw_map(const dio_pass_context *context, const dio_pass_view *view, dio_target atlas,
                           const dio_shadow_map *map) {
    dio_draw_list *casters = &view->workspace->casters;
    DIO_TRY(dio_list_casters(view, &map->view, &context->call));
    if (view->scene->culled.groups.count) {
        DIO_TRY(dio_cull_casters(context, view, &map->view, &casters->visible_instances));
        DIO_TRY(dio_resume_pass(context, atlas));
    }
    dio_surface_pass pass = pass_for(context, view, map);
    DIO_TRY(confine_to(context->call.frame, map));
    return dio_draw_batches(context, &pass, casters, dio_queue_range(casters, DIO_QUEUE_GBUFFER, DIO_QUEUE_BLENDED),
                            NULL);
}

// A pass can only clear all of its target. This draws the far plane over one map, with no fragment shader.
static dio_status erase_map(const dio_pass_context *context, const dio_shadow_map *map) {
    static const char name[] = "diorama/render/far_plane";
    dio_program *program = dio_find_program(context->programs, dio_hash(0, name, sizeof name));
    if (!program) return DIO_OUT_OF_MEMORY;
    if (!program->draw.id) {
        dio_shader shader;
        dio_draw_options options = dio_effect_defaults();
        options.label = "far plane";
        options.depth_compare = DIO_COMPARE_ALWAYS;
        options.depth_write = options.no_fragment = true;
        DIO_TRY(dio_builtin_shader(context->programs, context->call.gpu, name, &shader));
        DIO_TRY(dio_draw_create(shader, (dio_geometry){0}, &options, &program->draw));
    }
    DIO_TRY(confine_to(context->call.frame, map));
    return dio_frame_draw(context->call.frame, program->draw, 1);
}

static dio_status begin_atlas_pass(const dio_pass_context *context, const dio_shadow_plan *plan) {
    dio_pass_options pass = dio_pass_defaults();
    pass.clear_depth = 0;
    if (plan->atlas.is_blank) return dio_frame_begin_pass(context->call.frame, plan->atlas.target, &pass);
    DIO_TRY(dio_resume_pass(context, plan->atlas.target));
    for (size_t i = 0; i < plan->maps.count; i++) {
        if (plan->maps.items[i].must_draw) DIO_TRY(erase_map(context, &plan->maps.items[i]));
    }
    return DIO_OK;
}

// All maps use the same pipelines, so one will do.
static dio_status rehearse(const dio_pass_context *context, const dio_pass_view *view, const dio_shadow_plan *plan) {
    DIO_TRY(dio_resume_pass(context, plan->atlas.target));
    DIO_TRY(erase_map(context, plan->maps.items));
    return draw_map(context, view, plan->atlas.target, plan->maps.items);
}

dio_status dio_shadow_pass(const dio_pass_context *context, const dio_pass_view *view, dio_texture *out_atlas) {
    const dio_shadow_plan *plan = &view->workspace->shadows;
    *out_atlas = plan->maps.count ? dio_target_depth(plan->atlas.target) : (dio_texture){0};
    if (context->call.is_rehearsal && plan->maps.count) return rehearse(context, view, plan);
    if (!plan->maps_to_draw) return DIO_OK;
    DIO_TRY(dio_frame_set_label(context->call.frame, "shadows"));
    DIO_TRY(begin_atlas_pass(context, plan));
    for (size_t i = 0; i < plan->maps.count; i++) {
        const dio_shadow_map *map = &plan->maps.items[i];
        if (map->must_draw) DIO_TRY(draw_map(context, view, plan->atlas.target, map));
    }
    return DIO_OK;
}
