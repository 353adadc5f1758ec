#include "render/culling/culling.h"

#include "base/error.h"
#include "render/forward/forward.h"
#include "render/hook.h"
#include "render/output.h"

static dio_cull_context context_of(const dio_job *job) {
    const dio_target_info *target = &job->given.target_info;
    return (dio_cull_context){&job->state->device_culling,
                              &job->renderer->cull_kernels,
                              &job->call,
                              &job->inputs.view,
                              target->width,
                              target->height};
}

// A hook may move vertices anywhere, and instances that are sorted one by one are drawn one by one.
static bool can_cull_instances(const dio_job *job, const dio_retained_surface *surface) {
    if (surface->given.hook.id && dio_hook_source_of(surface->given.hook)->vertex_function) return false;
    return surface->stage != DIO_STAGE_BLENDED || job->given.scene.transparency == DIO_TRANSPARENCY_SURFACE;
}

static dio_status plan_surface(dio_job *job, const dio_cull_context *context, dio_retained_surface *surface) {
    const dio_viewpoint *view = &job->inputs.view;
    dio_level_rule rule = dio_level_rule_of(surface, view, context->height);
    dio_bounds bounds = dio_bounds_from_eye(view, surface->given.origin, surface->summary.bounds);
    surface->survivors.level = dio_level_for(&rule, bounds, surface->summary.largest_scale);
    surface->survivors.level_count = rule.count;
    if (!surface->given.cull_instances || !can_cull_instances(job, surface)) return DIO_OK;
    if (dio_device_can_cull(job->call.device)) return dio_device_culling_add(context, surface, &rule);
    return dio_cull_on_processor(&job->state->processor_culling, surface, view, &rule, &job->state->table, &job->call);
}

static dio_status plan_surfaces(dio_job *job, const dio_cull_context *context) {
    const dio_retained_scene *retained = &job->state->retained;
    dio_device_culling_restart(context->culling);
    for (size_t i = 0; i < retained->listed.count; i++) {
        dio_retained_surface *surface = retained->listed.items[i];
        dio_survivors *survivors = &surface->survivors;
        // Another surface may have taken the cells of one that the last render left out.
        survivors->has_boxes &= survivors->source == DIO_SURVIVORS_IN_BUFFERS;
        survivors->source = DIO_SURVIVORS_ALL;
        survivors->level = 0;
        bool asks = surface->given.cull_instances || surface->given.lod_error > 0;
        if (asks && job->may_cull && dio_surface_is_drawn(surface)) DIO_TRY(plan_surface(job, context, surface));
    }
    return DIO_OK;
}

dio_status dio_plan_culling(dio_job *job) {
    dio_cull_context context = context_of(job);
    dio_cull_counts *counts = &job->state->cull_counts;
    bool is_counting = job->given.scene.count_culled;
    if (is_counting) DIO_TRY(dio_counts_advance(counts, context.culling, &job->call));
    DIO_TRY(plan_surfaces(job, &context));
    if (!is_counting || !dio_culls_on_device(job)) dio_counts_free(counts);
    if (!dio_culls_on_device(job)) {
        dio_device_culling_free(context.culling);
        return DIO_OK;
    }
    if (is_counting) DIO_TRY(dio_counts_expect(counts, context.culling, &job->call));
    return dio_device_culling_send(&context);
}

static dio_status fill_list(dio_job *job, dio_cull_audience audience, const dio_viewpoint *view, dio_cull_test test) {
    dio_cull_context context = context_of(job);
    DIO_TRY(dio_cull_on_device(&context, audience, view, test));
    dio_draw_list *list = audience == DIO_FOR_CAMERA ? &job->state->list : &job->state->casters;
    list->survivors = context.culling->lists[audience];
    return DIO_OK;
}

// Whatever was seen last time is drawn where it is now, and hides the rest. So the last render only decides how much
// is culled, and never what the picture is. After Haar and Aaltonen, "GPU-Driven Rendering Pipelines", SIGGRAPH 2015;
// here the first pass writes only depth, so that every later pass can draw from one list, in the surfaces' own order.
static dio_status draw_occluders(dio_job *job) {
    DIO_TRY(fill_list(job, DIO_FOR_CAMERA, &job->inputs.view, DIO_TEST_SEEN_BEFORE));
    dio_target target;
    DIO_TRY(dio_job_target(job, DIO_SCRATCH_OCCLUDERS, dio_job_spec(job, DIO_FORMAT_NONE, DIO_FORMAT_DEPTH32_FLOAT),
                           &target));
    dio_pass_inputs inputs = dio_unlit_inputs(&job->inputs, DIO_PASS_DEPTH);
    DIO_TRY(dio_begin_empty_pass(job, target));
    DIO_TRY(dio_job_draw(job, &inputs, DIO_STAGE_PLAIN, DIO_STAGE_OPAQUE));
    dio_cull_context context = context_of(job);
    return dio_build_pyramid(&context, dio_target_depth(target));
}

// What is hidden or missed is known at pixels' centres, and another sample might see it.
static bool samples_only_centres(const dio_job *job) {
    return job->given.scene.samples == 1 && !dio_uses_msaa(job);
}

static dio_status cull_triangles(dio_job *job) {
    dio_triangle_culling *culling = &job->state->triangle_culling;
    bool is_possible = job->may_cull && dio_device_can_cull(job->call.device) && samples_only_centres(job);
    if (!job->given.scene.triangle_culling || !is_possible) {
        dio_triangle_culling_free(culling);
        return DIO_OK;
    }
    const dio_target_info *target = &job->given.target_info;
    bool depths_fit = sizeof(float) * (uint64_t)target->width * target->height <= dio_largest_storage(job->call.device);
    dio_triangle_context context = {
        .culling = culling,
        .kernels = &job->renderer->cull_kernels,
        .call = &job->call,
        .inputs = &job->inputs,
        .width = target->width,
        .height = target->height,
        .tests_depth = job->given.scene.occlusion_culling && depths_fit,
    };
    return dio_cull_triangles(&context, &job->state->list);
}

dio_status dio_cull_for_camera(dio_job *job) {
    DIO_TRY(cull_triangles(job));
    if (!dio_culls_on_device(job)) return DIO_OK;
    bool tests_occlusion = job->given.scene.occlusion_culling && samples_only_centres(job);
    if (tests_occlusion) DIO_TRY(draw_occluders(job));
    return fill_list(job, DIO_FOR_CAMERA, &job->inputs.view, tests_occlusion ? DIO_TEST_UNHIDDEN : DIO_TEST_IN_VIEW);
}

dio_status dio_cull_for_shadow(dio_job *job, const dio_viewpoint *view) {
    return fill_list(job, DIO_FOR_SHADOWS, view, DIO_TEST_IN_VIEW);
}
