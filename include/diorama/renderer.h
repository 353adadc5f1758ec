// The physically based renderer: a scene description in, passes in the caller's frame out. Layer: render.
#ifndef DIORAMA_RENDERER_H
#define DIORAMA_RENDERER_H

#include <diorama/color_lut.h>
#include <diorama/environment.h>
#include <diorama/frame.h>
#include <diorama/gbuffer.h>
#include <diorama/outputs.h>
#include <diorama/surface.h>
#include <diorama/trace.h>
#include <diorama/user_pass.h>

DIO_HANDLE_TYPE(dio_renderer);

// Every method takes the same scene, and one renderer can use another for each picture.
typedef enum dio_method {
    DIO_METHOD_FORWARD,
    // Lights a G-buffer in compute. Surfaces that a G-buffer cannot hold are drawn forward into the same picture.
    // Without compute, with MSAA or in a debug view, it is all drawn forward, and the statistics say why.
    DIO_METHOD_DEFERRED,
    // Follows paths of light in compute, and keeps a history: see trace.h. Debug views are drawn forward.
    DIO_METHOD_TRACE,
} dio_method;

// The numbers are also those of the WGSL module "diorama/pbr/output".
typedef enum dio_tone_map {
    // NONE for a float target. Otherwise NEUTRAL, except that unlit surfaces keep their colours whatever the exposure.
    DIO_TONE_MAP_AUTO = -1,
    DIO_TONE_MAP_NONE,
    DIO_TONE_MAP_REINHARD,
    DIO_TONE_MAP_NEUTRAL, // Khronos PBR Neutral
    DIO_TONE_MAP_ACES,    // Hill's fit, with a gain of 1 / 0.6
    DIO_TONE_MAP_AGX,     // Sobotka's, which takes bright colours to white without turning their hue
} dio_tone_map;

typedef enum dio_encoding {
    DIO_ENCODING_AUTO = -1, // LINEAR for a float target or one that encodes sRGB itself, otherwise SRGB
    DIO_ENCODING_LINEAR,
    DIO_ENCODING_SRGB,
    DIO_ENCODING_GAMMA_2_2,
} dio_encoding;

// What lies behind everything.
typedef enum dio_backdrop {
    DIO_BACKDROP_COLOR,       // the scene's background colour, exposed and tone-mapped like the rest
    DIO_BACKDROP_EXACT_COLOR, // the same colour, only encoded
    DIO_BACKDROP_ENVIRONMENT, // the environment, or the colour where the scene has none
    DIO_BACKDROP_TARGET,      // what the caller has already drawn: its colour is kept, and its depth hides surfaces
} dio_backdrop;

typedef enum dio_transparency {
    DIO_TRANSPARENCY_SURFACE,  // blended surfaces are sorted by the mean depth of their instances' origins
    DIO_TRANSPARENCY_INSTANCE, // each instance is sorted by the centre of its bounds, also between surfaces
    // The nearest `transparency_layers` blended or transmissive surfaces at each pixel are drawn in their true order,
    // and glass shows all that is behind it. Further blended ones are sorted into 16 slices of depth at each pixel.
    // Further glass, and everything with MSAA, is in INSTANCE order.
    DIO_TRANSPARENCY_PIXEL,
} dio_transparency;

// How a rasteriser finds the light that surfaces send to each other, and how much of the sky reaches them.
typedef enum dio_indirect_light {
    DIO_INDIRECT_NONE,   // the environment lights every surface, also through walls
    DIO_INDIRECT_PROBES, // from probes that place themselves, and reflections from the picture. It runs everywhere.
    DIO_INDIRECT_RAYS,   // from rays through the scene. It gives way to PROBES on a device with no compute.
} dio_indirect_light;

// Debug views are written as they are, with no exposure, tone map or encoding.
typedef enum dio_view {
    DIO_VIEW_SHADED,
    DIO_VIEW_DEBUG_NORMALS, // the world-space shading normal, as n / 2 + 1 / 2
    DIO_VIEW_DEBUG_DEPTH,   // grey, from white at the near side of the scene's bounds to black at their far side
} dio_view;

// An unlit line one pixel wide, hidden by what is in front of it. Its ends are relative to the camera's origin. One
// with a number that is not finite is left out.
typedef struct dio_line {
    dio_vec3 from, to;
    dio_rgba color;
} dio_line;

// What is drawn, and how. Each comment starts with the default. A stride of 0 takes the first item's struct_size.
typedef struct dio_scene {
    size_t struct_size;
    uint64_t id; // 0. The renderer retains what it uploaded for each id, until dio_renderer_destroy_frame.
    const dio_surface *surfaces;
    size_t surface_count, surface_stride;
    const dio_light *lights;
    size_t light_count, light_stride;
    const dio_line *lines;
    size_t line_count;
    const dio_camera *camera;           // required by dio_renderer_render
    const dio_environment *environment; // NULL. It lights the scene only if it is complete.

    dio_backdrop backdrop; // COLOR
    dio_rgba background;   // opaque black; linear, with straight alpha
    dio_rgb fog_color;     // black
    float
        fog_density; // 0. Fog leaves exp(-density * distance) of a surface's light, and of the sky's at the far plane.
    float exposure;  // 1
    dio_tone_map tone_map; // AUTO
    dio_encoding encoding; // AUTO
    dio_view view;         // SHADED
    float time;            // 0; for hooks

    dio_method method;              // FORWARD
    const dio_trace_options *trace; // NULL, the defaults; for the TRACE method
    // null. The deferred method fills this one, of the target's size, in place of one of its own.
    dio_gbuffer gbuffer;
    // null. Textures of the target's size to write beside the colour; outputs.h says what each holds.
    dio_texture outputs[DIO_OUTPUT_SLOTS];

    uint32_t shadow_size;  // 2,048: texels across each cascade. A spot light has up to half, a point light a quarter.
    float shadow_distance; // 0, all of the scene; otherwise directional lights' shadows fade out this far from the eye
    float shadow_softness; // 1: half of the width of a shadow's edge, in texels, up to 8
    // 0, for frames: rays add to the view's history, and ambient occlusion is estimated from the picture's own depth.
    // From 16 to 1,024, for stills: rays find all of the light anew, with up to that many for every four pixels.
    // With it, `ambient_occlusion` is found by rays, unless `indirect_light` is PROBES.
    uint32_t occlusion_directions;
    float occlusion_radius; // 0, an eighth of the view's height there; otherwise how far the estimate looks
    float bloom;            // 0: the fraction of the light that is spread into a glow, up to 1

    dio_transparency transparency; // SURFACE
    uint32_t transparency_layers;  // 4, up to 8. Each draws those surfaces twice more.
    // 1, the pixel's centre. More, up to 4,096, draws the scene that many times across the pixel, for stills.
    uint32_t samples;
    bool shadows;           // false
    bool ambient_occlusion; // false; of diffuse and specular light from the environment and ambient lights
    // false. True: surfaces with `cull_instances` also leave out what opaque ones hide, at the price of a pass of
    // depth, and `triangle_culling` leaves out small triangles that other small ones hide. The picture is the same. It
    // needs compute and one sample with no MSAA, and does best with a view for each camera.
    bool occlusion_culling;
    // false. True: compute leaves out the opaque triangles that face away or cover no pixel's centre, which pays where
    // most are smaller than a pixel and the GPU rasterises slowly. The picture is the same. It needs one sample with
    // no MSAA, holds 12 bytes for each of up to 67 million triangles, and passes over surfaces with `cull_instances`.
    // The statistics do not count them.
    bool triangle_culling;
    bool count_culled; // false. True reads back what compute has culled, for the statistics of a few renders later.
    bool msaa;         // false; 4 samples of coverage
    bool transmission; // true. False skips the capture, and glass then shows only the environment or the background.
    // false: glass lets a transparent backdrop through. True: it shows the environment there, and is opaque.
    bool glass_shows_environment;
    bool straight_alpha; // false: the target gets premultiplied colour, as compositors want. Files want straight.
    // false. True smooths edges over several renders of a moving scene, at the price of a prepass. It replaces MSAA,
    // and gives way to more `samples` than one and to the path tracer. The target's depth is then a fraction of a pixel
    // off centre.
    bool temporal_antialiasing;
    bool faint_outputs; // false. True: a blended surface is in the outputs wherever it shows at all.
    // false. True: the renderer turns on `triangle_culling` and each surface's `cull_instances` where they pay, and
    // leaves out passes that the scene does not need. The picture is the same, but for rounding.
    bool auto_optimize;

    const dio_user_pass *passes; // up to 64 of the application's own: see user_pass.h
    size_t pass_count, pass_stride;

    // 0, off; up to 1. Light is multiplied by 1 / (1 + vignette * r^2)^2, where r is the distance from the view's
    // centre and is 1 at its corners.
    float vignette;
    dio_indirect_light indirect_light; // NONE

    // 0, the exposure is fixed. Above 0, each view's exposure follows its picture, and goes about two thirds of the way
    // in this many seconds of `time`; 0.5 suits a walk. `exposure` then multiplies the adapted one.
    // The path tracer ignores it.
    float exposure_adaptation;

    // 0, off; up to 1. The share of the time since the view's last render for which the shutter is open; films use 0.5.
    // The path tracer ignores it.
    float motion_blur;
    // 0, a pinhole. Above 0, a lens of that radius in world units blurs what is not at `focus_distance`. The path
    // tracer uses these two unless its own options have a lens.
    float lens_radius;
    float focus_distance;  // 1, along the view axis
    dio_texture color_lut; // null. It grades the picture after the tone map; color_lut.h has its layout.

    // 0, the fog is the same everywhere. Above 0, it thins by a factor of e over this height, and has `fog_density` at
    // a height of `fog_base`. Up is the environment's `up`, or +Y.
    float fog_height;
    float fog_base; // 0
    // Black: the fog has only `fog_color`. Otherwise it also scatters this share, up to 1, of the light of the sun, the
    // sky and lamps. Shadows then cut shafts in it.
    dio_rgb fog_albedo;
    float fog_anisotropy; // 0.5, from -0.95 to 0.95. Above 0, lit fog is brighter towards a light.
    float fog_distance;   // 64: the distance from the eye within which rasterisers draw shafts in detail

    // 1; down to 0.25. Below 1, surfaces are drawn at this share of the width and height, and temporal anti-aliasing,
    // which it turns on, builds the full picture from several renders. It is ignored where that gives way, and with a
    // `gbuffer` or DIO_BACKDROP_TARGET. Outputs keep their full size.
    float resolution_scale;

    // 0 and INFINITY. An exposure that adapts stays between these, before `exposure` multiplies it. Without a maximum,
    // dusk looks as bright as noon.
    float min_adapted_exposure, max_adapted_exposure;

    // 0: the surfaces are read at every render. Otherwise nothing about them may change unless this number, `surfaces`
    // or `surface_count` does: no field, material, matrix, pose or collection. Renders then pass over most of them,
    // which pays from a few thousand. Meshes, hooks and textures may still change. A stage's content has such a number.
    uint64_t surfaces_version;

    float lod_error; // 0. It is that of every surface whose own is 0.
    uint32_t reserved;
} dio_scene;
DIO_DEFAULTS(dio_scene, dio_scene);

// A rectangle of a target, in pixels from the top left. Its layout is frozen.
typedef struct dio_viewport {
    uint32_t x, y, width, height;
} dio_viewport;

// One camera's picture of a scene, for dio_renderer_render_views. Each comment starts with the default.
typedef struct dio_render_view {
    size_t struct_size;
    // 0. The view's history is found again by this id, which must be unique in the call. A view with 0 is known by its
    // position in the array. The history of a view that is left out of 120 renders of its scene is released.
    uint64_t id;
    const dio_camera *camera; // required
    dio_target target;        // may be null if there are outputs
    // All zeros, the whole target. Otherwise only this rectangle of the target and of the outputs is written.
    dio_viewport viewport;
    dio_gbuffer gbuffer;                   // null; as a scene's, of the viewport's size
    dio_texture outputs[DIO_OUTPUT_SLOTS]; // null; as a scene's
} dio_render_view;
DIO_DEFAULTS(dio_render_view, dio_render_view);

// The first four count every visible surface that has an instance, whether or not it is in view. The counts of draws,
// shadow maps and what was culled are totals over all views.
typedef struct dio_render_stats {
    size_t struct_size;
    uint64_t surface_count;
    uint64_t instance_count;
    uint64_t draw_count; // one for each surface
    uint64_t triangle_count;
    uint64_t gpu_draw_count;       // the draws of surfaces that were really encoded, after merging, in all passes
    uint64_t culled_surface_count; // outside the view
    // Left out of the camera's view, by culling or by a level of detail. Those that compute leaves out need
    // `count_culled`.
    uint64_t culled_instance_count, culled_triangle_count;
    dio_trace_stats trace;
    uint64_t deferred_surface_count; // those that the G-buffer holds
    const char *fallback_reason;     // why `method` is not the scene's, as a constant string; NULL if it is
    dio_method method;               // the one that ran
    uint32_t shadow_map_count;
    uint32_t unshadowed_light_count; // lights in view beyond the 4,096 that have shadows, or the device's room
    uint32_t drawn_shadow_map_count; // the other maps were kept from an earlier render, or nothing in view reads them
    float exposure; // of the last view. One that adapts is as it was a few renders ago, and a guess until then.
    dio_indirect_light indirect_light; // the kind that ran, for the first view
} dio_render_stats;
DIO_DEFAULTS(dio_render_stats, dio_render_stats);

// Whether maps from Basis Universal stay compressed, as BC7 or ASTC, on a device that has either.
typedef enum dio_map_compression {
    DIO_MAP_COMPRESSION_AUTO, // unless the device is a CPU, which reads them more slowly
    DIO_MAP_COMPRESSION_ON,
    DIO_MAP_COMPRESSION_OFF,
} dio_map_compression;

typedef struct dio_renderer_options {
    size_t struct_size;
    uint32_t max_anisotropy; // 8: of the filter for maps, from 1 to 16
    dio_map_compression map_compression;
} dio_renderer_options;
DIO_DEFAULTS(dio_renderer_options, dio_renderer);

// A renderer counts as one of its device's resources: for the rule on threads, and in that it ends with the device.
DIO_API dio_status dio_renderer_create(dio_gpu gpu, const dio_renderer_options *options, dio_renderer *out);

// Records the scene into `frame`, between the caller's passes, and submits nothing of the caller's. Writes the target's
// first colour, and its depth if it has one; the target may be null if the scene has outputs. Everything in `scene` is
// borrowed for the call. `out_stats` may be NULL, or starts from dio_render_stats_defaults(). A field out of its
// range is DIO_RENDER_VALUE, and an id that comes twice DIO_RENDER_ID. An error also sticks to the frame.
DIO_API dio_status dio_renderer_render(dio_renderer renderer, dio_frame frame, dio_target target,
                                       const dio_scene *scene, dio_render_stats *out_stats);

// The same from up to 65,536 cameras, in the order of the array. The scene is checked, uploaded and posed once, and the
// views share their working memory. They replace the scene's own `camera`, `gbuffer` and `outputs`, which are not read.
// A `view_stride` of 0 takes the first view's struct_size.
DIO_API dio_status dio_renderer_render_views(dio_renderer renderer, dio_frame frame, const dio_scene *scene,
                                             const dio_render_view *views, size_t view_count, size_t view_stride,
                                             dio_render_stats *out_stats);

// Does a little of what the scene's first render to `target` would, and draws nothing: it uploads, compiles one shader,
// and starts pipelines off this thread. Call it once a frame until `out_ready`. No render of those surfaces with those
// settings then builds a pipeline, wherever the camera goes, and also once those that are empty or hidden now are
// drawn. It is one render in a rehearsal: see rehearsal.h.
DIO_API dio_status dio_renderer_prepare(dio_renderer renderer, dio_target target, const dio_scene *scene,
                                        bool *out_ready);

// Releases what is retained for one dio_scene's `id`; it has nothing to do with a dio_frame. The caller's meshes,
// images and textures are untouched. What a scene no longer shows is released without this call.
DIO_API void dio_renderer_destroy_frame(dio_renderer renderer, uint64_t scene_id);

// Releases what is retained for every scene. What was encoded before still runs.
DIO_API void dio_renderer_destroy(dio_renderer renderer);

#endif
