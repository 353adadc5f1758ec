// The only file that knows the order of the passes. Each takes what it reads as arguments, hands back what it makes,
// and does nothing if the view's plan has no use for it.
#include "render/pipeline.h"

#include "base/error.h"
#include "render/draw/batches.h"
#include "render/passes/added_light.h"
#include "render/passes/ambient_occlusion.h"
#include "render/passes/backdrop.h"
#include "render/passes/bloom.h"
#include "render/passes/camera_blur.h"
#include "render/passes/culling/culling.h"
#include "render/passes/deferred.h"
#include "render/passes/direct.h"
#include "render/passes/enlarge.h"
#include "render/passes/exposure.h"
#include "render/passes/fog_light.h"
#include "render/passes/forward.h"
#include "render/passes/indirect/indirect.h"
#include "render/passes/lines.h"
#include "render/passes/outputs.h"
#include "render/passes/probes/probes.h"
#include "render/passes/shadows.h"
#include "render/passes/temporal_antialiasing.h"
#include "render/passes/tone_map.h"
#include "render/passes/trace/trace.h"
#include "render/passes/transparency.h"
#include "render/passes/user_passes.h"
#include "render/passes/vignette.h"

// What is found once for a view, and serves all of its samples.
typedef struct shared_results {
    dio_drawn_gbuffer gbuffer; // if the prepass is made from it
    dio_prepass prepass;
    dio_lighting lighting;
    dio_user_pass lines;
    dio_sample_sums sums;
} shared_results;

static dio_status draw_opaque(const dio_pass_context *context, const dio_pass_view *view, const shared_results *shared,
                              dio_hdr_image *out) {
    if (view->plan->method != DIO_METHOD_DEFERRED) return dio_forward_pass(context, view, &shared->lighting, out);
    dio_drawn_gbuffer gbuffer = shared->gbuffer;
    if (!view->plan->gbuffer_is_prepass) DIO_TRY(dio_gbuffer_pass(context, view, &gbuffer));
    return dio_deferred_pass(context, view, &gbuffer.textures, &shared->lighting, out);
}

static dio_status find_shared_results(const dio_pass_context *context, const dio_pass_view *view, shared_results *out) {
    DIO_TRY(dio_prepare_lines(context, &view->given->scene, &out->lines));
    DIO_TRY(dio_shadow_pass(context, view, &out->lighting.shadow_atlas));
    if (view->plan->gbuffer_is_prepass) DIO_TRY(dio_gbuffer_pass(context, view, &out->gbuffer));
    DIO_TRY(dio_opaque_prepass(context, view, &out->gbuffer, &out->prepass));
    DIO_TRY(dio_ambient_occlusion_pass(context, view, &out->prepass, &out->lighting));
    DIO_TRY(dio_indirect_light_pass(context, view, &out->prepass, &out->lighting));
    DIO_TRY(dio_probes_pass(context, view, &out->prepass, &out->lighting));
    DIO_TRY(dio_fog_light_pass(context, view, &out->lighting));
    DIO_TRY(dio_transparent_prepass(context, view, &out->prepass));
    return dio_take_sample_sums(context, view, &out->sums);
}

// Each method makes radiance and depth.
static dio_status draw_surfaces(const dio_pass_context *context, const dio_pass_view *view,
                                const shared_results *shared, dio_trace_stats *trace_stats, dio_hdr_image *out) {
    if (view->plan->method == DIO_METHOD_TRACE) {
        DIO_TRY(dio_trace_pass(context, view, trace_stats, out));
        return dio_user_passes(context, view, DIO_PASS_AFTER_OPAQUE, &shared->prepass, out);
    }
    bool goes_on = dio_has_queues(view, DIO_QUEUE_DECAL, DIO_QUEUE_BLENDED) || shared->lines.encode ||
                   view->given->scene.pass_count;
    DIO_TRY(draw_opaque(context, view, shared, out));
    out->fog = shared->lighting.fog;
    DIO_TRY(dio_resolve_edges_pass(context, view, goes_on ? DIO_RESOLVE_AND_GO_ON : DIO_RESOLVE_PICTURE, out));
    DIO_TRY(dio_user_passes(context, view, DIO_PASS_AFTER_OPAQUE, &shared->prepass, out));
    return dio_transparency_pass(context, view, &shared->lighting, out);
}

// The lens and the film, at the viewport's size.
static dio_status apply_camera(const dio_pass_context *context, const dio_pass_view *view, const shared_results *shared,
                               dio_hdr_image *image) {
    dio_prepass surfaces = shared->prepass;
    if (!(view->plan->prepass & DIO_NEEDS_DEPTH)) surfaces.depth = image->depth;
    DIO_TRY(dio_enlarge_pass(context, view, &surfaces));
    if (view->plan->upscales) image->depth = surfaces.depth;
    DIO_TRY(dio_depth_of_field_pass(context, view, surfaces.depth, image));
    DIO_TRY(dio_motion_blur_pass(context, view, surfaces.velocity, image));
    DIO_TRY(dio_bloom_pass(context, view, image));
    DIO_TRY(dio_vignette_pass(context, view, image));
    DIO_TRY(dio_user_passes(context, view, DIO_PASS_BEFORE_TONE_MAP, &surfaces, image));
    return dio_tone_map_pass(context, view, image, surfaces.depth, &shared->sums);
}

// All that follows the surfaces is the same for every method.
static dio_status finish_picture(const dio_pass_context *context, const dio_pass_view *view,
                                 const shared_results *shared, dio_hdr_image *image) {
    const dio_prepass *prepass = &shared->prepass;
    DIO_TRY(dio_keep_reflected_picture(context, view, image));
    if (shared->lines.encode) DIO_TRY(dio_run_user_pass(context, view, &shared->lines, prepass, image));
    DIO_TRY(dio_user_passes(context, view, DIO_PASS_AFTER_TRANSPARENT, prepass, image));
    DIO_TRY(dio_added_light_pass(context, view, image));
    DIO_TRY(dio_backdrop_pass(context, view, image));
    dio_texture gain;
    DIO_TRY(dio_exposure_pass(context, view, image, &gain));
    dio_pass_view full = dio_full_size_view(view);
    DIO_TRY(dio_temporal_antialiasing_pass(context, &full, prepass->velocity, gain, image));
    return apply_camera(context, &full, shared, image);
}

static dio_status draw_picture(const dio_pass_context *context, const dio_pass_view *view, dio_render_stats *stats) {
    shared_results shared = {0};
    DIO_TRY(find_shared_results(context, view, &shared));
    if (view->plan->is_direct) return dio_direct_pass(context, view, &shared.lighting);
    uint32_t mark = dio_pool_mark(context->pool);
    for (uint32_t i = 0; i < view->plan->samples; i++) {
        dio_pass_view sample = dio_view_of_sample(view, i);
        dio_hdr_image image;
        DIO_TRY(draw_surfaces(context, &sample, &shared, &stats->trace, &image));
        DIO_TRY(finish_picture(context, &sample, &shared, &image));
        dio_pool_give_back(context->pool, mark);
    }
    return DIO_OK;
}

dio_status dio_draw_view(const dio_pass_context *context, const dio_pass_view *view, bool counts_culled,
                         dio_render_stats *stats) {
    DIO_TRY(dio_culling_pass(context, view, counts_culled ? stats : NULL));
    if (view->destination->view.target.id) DIO_TRY(draw_picture(context, view, stats));
    dio_pass_view full = dio_full_size_view(view);
    DIO_TRY(dio_outputs_pass(context, &full));
    stats->exposure = view->uniform.exposure;
    stats->shadow_map_count += (uint32_t)view->workspace->shadows.maps.count;
    stats->drawn_shadow_map_count += view->workspace->shadows.maps_to_draw;
    stats->unshadowed_light_count += view->workspace->shadows.lights_left_out;
    DIO_TRY(dio_frame_end_pass(context->call.frame));
    return dio_frame_set_label(context->call.frame, NULL);
}
