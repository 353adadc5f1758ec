// The path tracer's settings and statistics, for scenes whose method is DIO_METHOD_TRACE. Layer: render.
//
// Each render adds the scene's `samples` to a history that is kept for each view, and shows the mean. The history
// starts again when anything changes that the light depends on; exposure, tone map and encoding can change freely.
#ifndef DIORAMA_TRACE_H
#define DIORAMA_TRACE_H

#include <diorama/base.h>

// Each comment starts with the default.
typedef struct dio_trace_options {
    size_t struct_size;
    uint32_t seed;        // 0. The same scene and seed give the same bytes on one adapter.
    uint32_t max_bounces; // 16, up to 256: how often light may be scattered. 1 is direct light, and 0 emission alone.
    uint32_t max_samples; // 0, which is 2 to the 20th, the most: at this many, a render only shows the history
    // 0, none. Otherwise a sample of light that has bounced more than once is dimmed to this radiance at most, which
    // removes bright specks and loses some of the light of caustics.
    float indirect_limit;
    float lens_radius;    // 0, a pinhole; otherwise of a thin lens, in world units
    float focus_distance; // 1: along the view axis, to the plane that is sharp
    // 0: always the target's own size. Otherwise, while the scene keeps changing, it is traced at a size that takes
    // about this long, and enlarged.
    float frame_seconds;
    float min_resolution_scale; // 0.25: the least fraction of the width and height that this may choose
    bool denoise;               // false: true shows the history through an edge-aware filter
    bool restart;               // false: true discards the history first
    // false. True: when only the camera has moved, what the last picture showed of each surface is mixed with the new
    // samples. It has faded by 64 of those. A cut or a restart drops it.
    bool reproject;
    // false. True, with `denoise`: the first render that finds `max_samples` in the history waits for the GPU, and
    // has Open Image Denoise filter it in place of the usual filter, where that library is installed.
    bool denoise_with_oidn;
    bool reserved[4];
    // 1: a path sends one shadow ray from each surface, to a light of any kind. From 2 to 32, it sends that many more
    // to punctual lights from the first surface; to each one if there are no more than that. 0 is the same as 32.
    uint32_t shadow_samples;
    uint32_t reserved_end;
} dio_trace_options;
DIO_DEFAULTS(dio_trace_options, dio_trace);

// One kind of work in one render; all zeros if none was done. Its layout is frozen.
typedef struct dio_trace_stage {
    double encode_seconds;    // of CPU time
    uint32_t node_count;      // pieces of work: trees on the CPU, or dispatches and the draws that show the picture
    uint32_t pass_count;      // compute passes
    uint32_t coalesced_count; // dispatches that joined the pass of an earlier one
    uint32_t reserved;
} dio_trace_stage;

// All zeros for another method. Its layout is frozen.
typedef struct dio_trace_stats {
    dio_trace_stage topology;     // building the trees of meshes
    dio_trace_stage acceleration; // building the tree of instances
    dio_trace_stage refit;        // moving the boxes of trees, for new placements or poses
    dio_trace_stage trace;        // in every render
    uint32_t sample_count;        // in the history, with this render's
    uint32_t width, height;       // at which it was traced
    float resolution_scale;
    float pixel_coverage; // the share of the target's pixels that this render traced; 0 once it has `max_samples`
    // What this render's paths will take, from the speed of those of a few renders before; 0 until that is known.
    float gpu_seconds;
    bool used_oidn; // the picture is from Open Image Denoise
    bool reserved[23];
} dio_trace_stats;

#endif
