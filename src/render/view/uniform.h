// What shaders are told of a view, as View in shaders/render/view.wgsl, which explains the fields.
#pragma once

#include "render/input/environment.h"
#include "render/view/clusters.h"

typedef struct dio_indirect_grid {
    uint32_t width, height, stride, cache_mask;
    dio_vec3 cache_origin;
    float cell_size;
} dio_indirect_grid;

// As Fog in shaders/render/fog.wgsl.
typedef struct dio_fog_uniform {
    dio_rgb color;
    float density;
    dio_vec3 slope;
    float level;
    dio_rgb albedo;
    float anisotropy;
} dio_fog_uniform;

typedef struct dio_view_uniform {
    dio_mat4 view_projection, inverse_view_projection;
    dio_vec3 forward;
    uint32_t is_orthographic;
    uint32_t is_reversed;
    float pixel_size;
    dio_vec2 depth_span;
    float far_distance, lod_bias, time;
    uint32_t record_texel;

    dio_mat4 previous_view_projection;
    dio_vec3 eye_shift;
    float previous_time;

    dio_sky_uniform sky;
    dio_vec3 ambient;
    float sheen_levels;
    dio_fog_uniform fog;
    dio_rgba background;
    dio_cluster_grid clusters;
    uint32_t light_texel, global_lights, probe_texel;
    float shadow_softness, shadow_distance;
    float sun_radius;
    uint32_t glass_shows_sun;
    float fog_distance;

    float exposure, light_scale;
    uint32_t tone_map, encoding;
    uint32_t keeps_unlit, glass_shows_environment, has_surface_motion;

    // Only the pass that needs one of these sets it.
    uint32_t layer_test;
    float capture_levels, least_alpha, padding[2];
    dio_vec4 light_place, camera_place;
    dio_indirect_grid indirect;
} dio_view_uniform;

static inline void dio_describe_viewpoint(dio_view_uniform *uniform, const dio_viewpoint *viewpoint) {
    uniform->view_projection = viewpoint->view_projection;
    uniform->inverse_view_projection = viewpoint->inverse;
    uniform->forward = viewpoint->forward;
    uniform->is_orthographic = viewpoint->is_orthographic;
    uniform->is_reversed = viewpoint->is_reversed;
}
