#include "render/passes/culling/culling.h"

#include "base/error.h"
#include "render/draw/batches.h"
#include "render/draw/targets.h"
#include "render/passes/culling/counts.h"
#include "render/passes/culling/instances.h"
#include "render/passes/culling/triangles.h"

// All else is shared by a scene's views.
typedef struct view_culling {
    dio_cull_memory memory;
    dio_cull_counts counts;
} view_culling;

static void release_view_culling(void *state) {
    view_culling *culling = state;
    dio_free_cull_memory(&culling->memory);
    dio_counts_free(&culling->counts);
}

// Whatever was seen last time is drawn where it is now, and hides the rest. So the last render only decides how much
// is culled, and never what the picture is. After Haar and Aaltonen, "GPU-Driven Rendering Pipelines", SIGGRAPH 2015;
// here the first pass writes only depth, so that every later pass can draw from one list, in the surfaces' own order.
static dio_status draw_occluders(const dio_pass_context *context, const dio_pass_view *view, dio_cull_memory *memory) {
    dio_draw_list *list = &view->workspace->list;
    DIO_TRY(
        dio_cull_instances(context, view, &view->viewpoint, DIO_TEST_SEEN_BEFORE, memory, &list->visible_instances));
    dio_target_desc desc = dio_target_desc_of(view, DIO_FORMAT_NONE, DIO_FORMAT_DEPTH32_FLOAT);
    dio_surface_pass pass = dio_unlit_pass(context, view, DIO_WRITE_DEPTH);
    dio_target target;
    uint32_t mark = dio_pool_mark(context->pool);
    DIO_TRY(dio_pool_target(context->pool, &desc, &target));
    DIO_TRY(dio_begin_empty_pass(context, view, target));
    DIO_TRY(dio_draw_queues(context, view, &pass, DIO_QUEUE_GBUFFER, DIO_QUEUE_OPAQUE));
    dio_pool_give_back(context->pool, mark);
    return dio_build_pyramid(context, view, dio_target_depth(target));
}

// *out_drawn is what compute was found to draw a few renders ago, or NULL if that is not known.
static dio_status cull_instances(const dio_pass_context *context, const dio_pass_view *view,
                                 const dio_drawn **out_drawn) {
    static const dio_state_kind kind = {sizeof(view_culling), release_view_culling, true};
    view_culling *culling = dio_state_of(&view->history->states, &kind);
    if (!culling) return DIO_OUT_OF_MEMORY;
    if (view->given->scene.count_culled) {
        DIO_TRY(dio_counts_advance(&culling->counts, culling->memory.arguments, &view->scene->culled, &context->call));
    } else {
        dio_counts_free(&culling->counts);
    }
    *out_drawn = culling->counts.is_known ? &culling->counts.drawn : NULL;
    DIO_TRY(dio_begin_instance_culling(context, view));
    bool tests_occlusion = view->plan->culls_occluded;
    if (tests_occlusion) DIO_TRY(draw_occluders(context, view, &culling->memory));
    return dio_cull_instances(context, view, &view->viewpoint, tests_occlusion ? DIO_TEST_UNHIDDEN : DIO_TEST_IN_VIEW,
                              &culling->memory, &view->workspace->list.visible_instances);
}

dio_status dio_culling_pass(const dio_pass_context *context, const dio_pass_view *view, dio_render_stats *stats) {
    const dio_drawn *by_compute = NULL;
    dio_draw_list *list = &view->workspace->list;
    if (view->plan->culls_triangles || view->scene->culled.groups.count) {
        DIO_TRY(dio_frame_set_label(context->call.frame, "culling"));
    }
    if (view->plan->culls_triangles) DIO_TRY(dio_cull_triangles(context, view, list));
    if (view->scene->culled.groups.count) DIO_TRY(cull_instances(context, view, &by_compute));
    if (!stats) return DIO_OK;
    stats->culled_surface_count += list->culled_surfaces;
    if (view->plan->culls_instances) dio_count_culled(list, by_compute, stats);
    return DIO_OK;
}

dio_status dio_cull_casters(const dio_pass_context *context, const dio_pass_view *view, const dio_viewpoint *light,
                            dio_visible_instances *out) {
    return dio_cull_instances(context, view, light, DIO_TEST_IN_VIEW, NULL, out);
}
