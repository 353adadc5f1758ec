// What the tracer's kernel is told of the camera and the scene.
#pragma once

#include "render/passes/trace/sky.h"
#include "render/scene/rays/world.h"

// As Trace in shaders/trace/scene.wgsl.
typedef struct dio_trace_uniform {
    dio_vec4 origins[3], directions[3];
    dio_vec4 clip_z, clip_w;
    dio_vec3 eye;
    float lens_radius;
    dio_vec3 forward;
    float focus_distance;
    dio_rgba background;
    dio_fog_uniform fog;
    dio_vec3 ambient;
    float white;
    dio_sky_uniform environment;
    uint32_t width, height, seed, max_bounces;
    uint32_t root, light_texel, light_count, emitter_texel;
    uint32_t emitter_count, sky, glass_shows_sky, keeps_guides;
    float indirect_limit;
    uint32_t first_row, first_sample, end_sample;
    float unlit_scale, far_distance, sun_radius, fogged_backdrop;
    uint32_t shadow_rounds, strip_top, strip_end, padding;
} dio_trace_uniform;

// For the view's whole size, and no samples.
dio_trace_uniform dio_trace_uniform_of(const dio_pass_view *view, const dio_world *world, dio_sky_kind sky);
