// The plan of one view: what the caller asked for, settled against what the device can do. Every fallback is decided
// here, once, and the passes only read the result.
#pragma once

#include "render/core/call.h"
#include "render/input/descriptors.h"
#include "render/input/views.h"

typedef struct dio_plan {
    // These are the same for every view of a render.
    dio_method method;
    const char *fallback_reason; // why that is not the scene's method; NULL if it is
    dio_format hdr_format;       // of the picture before the tone map
    bool culls_instances;        // and chooses levels of detail
    bool table_is_buffer;        // the render's table; otherwise it is a texture

    // Anti-aliasing: more samples than one may go with MSAA, and temporal anti-aliasing goes with neither.
    uint32_t samples;
    bool msaa, temporal_antialiasing;
    uint32_t width, height; // at which surfaces are drawn
    bool upscales;          // that is less than the viewport's size, which temporal anti-aliasing then gives
    uint32_t enlarges;      // dio_pass_needs flags: what passes read after it has
    bool resolves_edges;    // MSAA averages opaque surfaces as the tone map will show them

    bool shadows;
    bool separates_sun; // a panorama's sun is a light of its own, and the cubes lack it
    bool occlusion;     // it is estimated from the picture's own depth
    dio_indirect_light indirect;
    bool is_still;           // its indirect light is found afresh, and builds on no earlier render
    uint32_t gather_stride;  // for rays: the pixels from one point that gathers light to the next
    uint32_t gather_samples; // at most, at each point of a still; 0 for one, which is added to the view's history
    bool lights_fog;         // the fog scatters the scene's light
    bool fogs_flat_backdrop; // as well as an environment
    bool transmission;
    bool peels; // transparent surfaces are ordered at each pixel
    bool culls_occluded, culls_triangles;
    float bloom, vignette, motion_blur, lens_radius;
    dio_texture color_lut;

    uint32_t prepass;        // dio_pass_needs flags: DEPTH, NORMALS and VELOCITY
    bool gbuffer_is_prepass; // the deferred method's G-buffer is drawn first, and the prepass is made from it
    bool is_direct;          // there is no HDR image: the surfaces go straight to the target
    bool needs_motion;       // some pass reads where the surfaces were
    bool needs_backdrop;     // some pass reads the finished picture, so even a flat backdrop must be drawn into it
    bool needs_filtering;    // some pass filters or blends into the finished picture, which rules out 32-bit floats

    float exposure;           // the scene's; passes take the view's own from its uniform
    float adaptation_seconds; // 0 if it is fixed
    dio_tone_map tone_map;    // these two are never AUTO
    dio_encoding encoding;
    bool is_for_display; // it is tone-mapped or encoded, so edges are averaged as the eye will see them
    bool keeps_unlit;    // unlit surfaces pass by the exposure and the tone map

    dio_gbuffer_textures gbuffer; // the caller's, for the deferred method; otherwise null
} dio_plan;

dio_status dio_make_plan(const dio_checked_scene *scene, const dio_checked_view *view, const dio_render_call *call,
                         dio_plan *out);
