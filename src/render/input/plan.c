#include "render/input/plan.h"

#include "base/error.h"
#include "render/core/storage.h"

#include <math.h>

static bool has_half_floats(dio_gpu gpu) {
    return dio_format_can(gpu, DIO_FORMAT_RGBA16_FLOAT, DIO_CAN_RENDER | DIO_CAN_FILTER | DIO_CAN_BLEND);
}

static bool wants_temporal_antialiasing(const dio_scene *scene, dio_gpu gpu) {
    return (scene->temporal_antialiasing || scene->resolution_scale < 1) && scene->samples == 1 && has_half_floats(gpu);
}

static const char *reason_to_draw_forward(const dio_scene *scene, const dio_render_call *call) {
    if (scene->method == DIO_METHOD_TRACE && scene->view != DIO_VIEW_SHADED) return "debug views are not traced";
    if (scene->method != DIO_METHOD_DEFERRED) return NULL;
    if (call->has_nothing_to_defer) return "no lit surface would be in the G-buffer";
    if (!call->device->has_compute) return "the device has no compute shaders";
    if (!dio_format_can(call->gpu, DIO_FORMAT_RGBA16_FLOAT, DIO_CAN_STORE))
        return "the device cannot store rgba16float";
    if (scene->msaa && !wants_temporal_antialiasing(scene, call->gpu)) {
        return "a G-buffer has one sample, and the scene asks for MSAA";
    }
    return scene->view != DIO_VIEW_SHADED ? "a debug view needs no lighting" : NULL;
}

// Merged parts are drawn in no order of depth, and a CPU would light each pixel several times over.
static bool pays_to_defer(const dio_scene *scene, const dio_render_call *call) {
    if (!call->has_many_parts || call->device->adapter.type != DIO_ADAPTER_CPU) return false;
    dio_scene deferred = *scene;
    deferred.method = DIO_METHOD_DEFERRED;
    return scene->method == DIO_METHOD_FORWARD && !reason_to_draw_forward(&deferred, call);
}

static void plan_method(const dio_scene *scene, const dio_render_call *call, dio_plan *plan) {
    plan->fallback_reason = reason_to_draw_forward(scene, call);
    plan->method = plan->fallback_reason ? DIO_METHOD_FORWARD : scene->method;
    if (pays_to_defer(scene, call)) plan->method = DIO_METHOD_DEFERRED;
    plan->hdr_format = has_half_floats(call->gpu) ? DIO_FORMAT_RGBA16_FLOAT : DIO_FORMAT_RGBA8_UNORM;
    plan->culls_instances = plan->method != DIO_METHOD_TRACE;
    // The tracer has used up the storage buffers that a kernel may have.
    plan->table_is_buffer =
        dio_has_buffers_to_spare(call->device) || (dio_is_gpu_driven(call->device) && plan->method != DIO_METHOD_TRACE);
}

static dio_status check_tracing(const dio_gpu_info *device) {
    if (device->has_compute && device->has_storage) return DIO_OK;
    return dio_fail_with_fix(DIO_UNSUPPORTED, "scene.method", "Use the forward method, or another back end.",
                             "path tracing needs compute shaders, which %s lacks on the %s back end",
                             device->adapter.name, dio_backend_name(device->adapter.backend));
}

// Debug views are written as they are.
static void plan_tone_map(const dio_scene *scene, dio_format format, dio_plan *plan) {
    plan->exposure = 1;
    plan->tone_map = DIO_TONE_MAP_NONE;
    plan->encoding = DIO_ENCODING_LINEAR;
    if (scene->view != DIO_VIEW_SHADED) return;
    bool is_float = dio_holds_floats(format);
    bool encodes_itself = format == DIO_FORMAT_RGBA8_SRGB || format == DIO_FORMAT_BGRA8_SRGB;
    plan->exposure = scene->exposure;
    plan->bloom = scene->bloom;
    plan->vignette = scene->vignette;
    plan->color_lut = scene->color_lut;
    plan->keeps_unlit = scene->tone_map == DIO_TONE_MAP_AUTO && !is_float;
    if (scene->tone_map != DIO_TONE_MAP_AUTO) plan->tone_map = scene->tone_map;
    if (plan->keeps_unlit) plan->tone_map = DIO_TONE_MAP_NEUTRAL;
    if (scene->encoding != DIO_ENCODING_AUTO) {
        plan->encoding = scene->encoding;
    } else if (!is_float && !encodes_itself) {
        plan->encoding = DIO_ENCODING_SRGB;
    }
    plan->is_for_display = plan->tone_map != DIO_TONE_MAP_NONE || plan->encoding != DIO_ENCODING_LINEAR;
}

// A frame gathers light at half of the width and height, and a still at every pixel. A large picture has its points
// further apart, which bounds both the time and the buffers.
static uint32_t choose_gather_stride(const dio_plan *plan, bool is_still, dio_adapter_type adapter) {
    uint64_t pixels = (uint64_t)plan->width * plan->height;
    uint64_t most_points = (uint64_t)(adapter == DIO_ADAPTER_DISCRETE ? 1 << 20 : 1 << 18) * (is_still ? 2 : 1);
    uint32_t stride = is_still ? 1 : 2;
    while (pixels > most_points * stride * stride) stride++;
    return stride;
}

static void plan_indirect_light(const dio_scene *scene, const dio_render_call *call, dio_plan *plan) {
    if (!has_half_floats(call->gpu)) return;
    plan->occlusion = scene->ambient_occlusion;
    plan->indirect = scene->indirect_light;
    plan->is_still = scene->occlusion_directions > 0;
    if (scene->ambient_occlusion && scene->occlusion_directions && !plan->indirect) plan->indirect = DIO_INDIRECT_RAYS;
    if (plan->indirect != DIO_INDIRECT_RAYS) return;
    if (!call->device->has_compute || call->is_too_big_for_rays) {
        plan->indirect = DIO_INDIRECT_PROBES;
        return;
    }
    plan->occlusion = false;
    plan->gather_samples = scene->occlusion_directions / 4; // they are for four pixels
    plan->gather_stride = choose_gather_stride(plan, plan->gather_samples > 0, call->device->adapter.type);
}

// The caller's G-buffer and depth have the full size.
static void plan_upscaling(const dio_scene *scene, const dio_checked_view *view, dio_plan *plan) {
    if (!plan->temporal_antialiasing || view->view.gbuffer.id || scene->backdrop == DIO_BACKDROP_TARGET) return;
    plan->width = (uint32_t)ceilf((float)plan->width * scene->resolution_scale);
    plan->height = (uint32_t)ceilf((float)plan->height * scene->resolution_scale);
    plan->upscales = plan->width < view->view.viewport.width || plan->height < view->view.viewport.height;
}

static void plan_rasterising(const dio_scene *scene, const dio_checked_view *view, const dio_render_call *call,
                             dio_plan *plan) {
    dio_gpu gpu = call->gpu;
    plan->samples = scene->samples;
    plan->temporal_antialiasing = wants_temporal_antialiasing(scene, gpu);
    plan_upscaling(scene, view, plan);
    plan->msaa =
        scene->msaa && !plan->temporal_antialiasing && dio_format_can(gpu, plan->hdr_format, DIO_CAN_MULTISAMPLE);
    plan->resolves_edges = plan->msaa && plan->is_for_display && has_half_floats(gpu);
    plan->peels = scene->transparency == DIO_TRANSPARENCY_PIXEL && !plan->msaa &&
                  dio_format_can(gpu, DIO_FORMAT_R32_FLOAT, DIO_CAN_RENDER);
    if (scene->view != DIO_VIEW_SHADED) return;
    plan->shadows = scene->shadows;
    plan->separates_sun = plan->shadows;
    if (has_half_floats(gpu)) plan->adaptation_seconds = scene->exposure_adaptation;
    if (has_half_floats(gpu)) plan->motion_blur = scene->motion_blur, plan->lens_radius = scene->lens_radius;
    plan_indirect_light(scene, call, plan);
}

static void plan_fog(const dio_scene *scene, dio_gpu gpu, dio_plan *plan) {
    if (scene->fog_density == 0 || scene->view != DIO_VIEW_SHADED) return;
    dio_rgb albedo = scene->fog_albedo;
    plan->lights_fog = albedo.r + albedo.g + albedo.b > 0 && has_half_floats(gpu);
    plan->fogs_flat_backdrop = plan->lights_fog || scene->fog_height > 0;
}

static bool has_outputs(const dio_render_view *view) {
    bool has_any = false;
    for (size_t kind = 0; kind < DIO_OUTPUT_SLOTS; kind++) has_any |= view->outputs[kind].id != 0;
    return has_any;
}

// These two leave out what one point of each pixel does not see, so no pass may look at another point.
static void plan_culling(const dio_scene *scene, const dio_render_view *view, const dio_render_call *call,
                         dio_plan *plan) {
    bool has_one_point = plan->samples == 1 && !plan->msaa && !(plan->temporal_antialiasing && has_outputs(view));
    bool is_possible = has_one_point && plan->culls_instances && dio_is_gpu_driven(call->device);
    plan->culls_occluded = is_possible && scene->occlusion_culling;
    plan->culls_triangles = is_possible && (scene->triangle_culling || call->has_many_triangles);
}

// What the passes after the surfaces need of the HDR image.
static void plan_finishing(const dio_checked_scene *scene, dio_plan *plan) {
    plan->needs_filtering = scene->scene.line_count || scene->scene.pass_count || plan->bloom > 0;
    plan->needs_backdrop =
        plan->fogs_flat_backdrop || plan->temporal_antialiasing || plan->vignette > 0 || plan->adaptation_seconds > 0;
    for (size_t i = 0; i < scene->scene.pass_count; i++) {
        plan->needs_backdrop |= scene->passes[i].point == DIO_PASS_BEFORE_TONE_MAP;
    }
}

// What the passes after temporal anti-aliasing read.
static uint32_t needs_of_finishing(const dio_checked_scene *scene, const dio_plan *plan) {
    uint32_t needs = 0;
    for (size_t i = 0; i < scene->scene.pass_count; i++) {
        if (scene->passes[i].point == DIO_PASS_BEFORE_TONE_MAP) needs |= scene->passes[i].needs;
    }
    if (plan->lens_radius > 0) needs |= DIO_NEEDS_DEPTH;
    if (plan->motion_blur > 0) needs |= DIO_NEEDS_VELOCITY;
    return needs;
}

static void plan_prepass(const dio_checked_scene *scene, const dio_checked_view *view, dio_plan *plan) {
    uint32_t needs = 0;
    for (size_t i = 0; i < scene->scene.pass_count; i++) needs |= scene->passes[i].needs;
    needs |= needs_of_finishing(scene, plan);
    if (plan->upscales) plan->enlarges = needs_of_finishing(scene, plan) & ~(uint32_t)DIO_NEEDS_COLOR;
    // The picture's own depth will do, unless it is multisampled, or the caller's target wants the pixels' centres.
    bool writes_depth = view->target.depth_format != DIO_FORMAT_NONE;
    if ((plan->msaa && needs & DIO_NEEDS_DEPTH) || (writes_depth && (plan->msaa || plan->samples > 1))) {
        plan->prepass |= DIO_NEEDS_DEPTH;
    }
    plan->prepass |= needs & (DIO_NEEDS_NORMALS | DIO_NEEDS_VELOCITY);
    if (plan->occlusion || plan->indirect) plan->prepass |= DIO_NEEDS_NORMALS;
    if (plan->indirect == DIO_INDIRECT_RAYS && !plan->gather_samples) plan->prepass |= DIO_NEEDS_VELOCITY;
    if (plan->temporal_antialiasing || plan->gbuffer.velocity.id) plan->prepass |= DIO_NEEDS_VELOCITY;
    plan->gbuffer_is_prepass =
        plan->method == DIO_METHOD_DEFERRED && plan->samples == 1 && plan->prepass & DIO_NEEDS_NORMALS;
}

// One whole texture, which can be given a depth of the renderer's.
static bool has_plain_target(const dio_checked_view *view) {
    const dio_target_info *target = &view->target;
    dio_texture color = dio_target_color(view->view.target, 0);
    dio_texture_info info = dio_texture_info_defaults();
    if (!color.id || dio_texture_get_info(color, &info)) return false;
    return view->fills_target && target->color_count == 1 && target->samples == 1 &&
           target->depth_format == DIO_FORMAT_NONE && info.mips == 1 && info.kind == DIO_TEXTURE_2D;
}

// On a GPU, the tone map's pass costs less than tone-mapping what is later drawn over.
static bool can_be_direct(const dio_scene *scene, const dio_checked_view *view, const dio_render_call *call,
                          const dio_plan *plan) {
    if (!call->is_all_opaque || call->device->adapter.type != DIO_ADAPTER_CPU || !has_plain_target(view)) return false;
    bool has_effects = plan->needs_backdrop || plan->needs_filtering || plan->motion_blur > 0 ||
                       plan->lens_radius > 0 || plan->color_lut.id || plan->indirect;
    return plan->method == DIO_METHOD_FORWARD && plan->samples == 1 && !plan->msaa && !has_effects &&
           scene->backdrop == DIO_BACKDROP_COLOR && scene->view == DIO_VIEW_SHADED;
}

dio_status dio_make_plan(const dio_checked_scene *scene, const dio_checked_view *view, const dio_render_call *call,
                         dio_plan *out) {
    const dio_scene *asked = &scene->scene;
    *out = (dio_plan){.samples = 1,
                      .width = view->view.viewport.width,
                      .height = view->view.viewport.height,
                      .transmission = asked->transmission && asked->view == DIO_VIEW_SHADED};
    plan_method(asked, call, out);
    plan_tone_map(asked, view->target.formats[0], out);
    if (view->view.target.id) {
        if (out->method == DIO_METHOD_TRACE) DIO_TRY(check_tracing(call->device));
        if (out->method != DIO_METHOD_TRACE) plan_rasterising(asked, view, call, out);
        if (out->method == DIO_METHOD_DEFERRED && view->view.gbuffer.id) DIO_TRY(dio_read_gbuffer(view, &out->gbuffer));
        plan_fog(asked, call->gpu, out);
        plan_finishing(scene, out);
        plan_prepass(scene, view, out);
        out->is_direct = can_be_direct(asked, view, call, out);
    }
    plan_culling(asked, &view->view, call, out);
    out->needs_motion = out->prepass & DIO_NEEDS_VELOCITY || view->view.outputs[DIO_OUTPUT_VELOCITY].id;
    if (out->prepass & (DIO_NEEDS_NORMALS | DIO_NEEDS_VELOCITY) && !has_half_floats(call->gpu)) {
        return dio_fail(DIO_UNSUPPORTED, "scene.passes", "need normals or velocity, and the device cannot draw floats");
    }
    return DIO_OK;
}
