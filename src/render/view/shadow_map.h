// One shadow map: a view from a light, and its square of an atlas. Depth is reversed, for precision far from the light.
#pragma once

#include "render/view/viewpoint.h"

#include <diorama/renderer.h>

typedef struct dio_shadow_map {
    dio_viewpoint view; // with the main view's eye, to which positions are relative
    uint32_t x, y, size;
    float width;    // in world units, where clip w is 1
    dio_vec4 light; // where it is, or with a w of 0 the direction towards it
    float slack;    // a parallel map is wider by this share, and in return moves only in steps of twice that
    uint64_t key;   // equal for maps that see the same part of the world in the same way, wherever the eye is
    bool is_seen;   // some pixel may read it
    bool may_lag;   // it need not show a change at once
    bool has_place, must_draw;
    dio_viewport stale; // the texels of the map that must be drawn
} dio_shadow_map;

// As ShadowMap in shaders/render/shadow_filter.wgsl.
typedef struct dio_shadow_record {
    dio_mat4 to_atlas;
    dio_vec4 inside;
    dio_vec2 texel_uv;
    float texel_size, padding;
} dio_shadow_record;

typedef struct dio_sphere_bounds {
    dio_vec3 centre;
    float radius;
} dio_sphere_bounds;

dio_sphere_bounds dio_sphere_round(dio_bounds bounds);

// How many texels at a map's edge a filter of that radius cannot be centred on.
static inline float dio_filter_margin(float radius) {
    return radius * 1.25F + 2;
}

// These aim a map whose `size` and `slack` are set, and fail for a view that is beyond float.

// Along `direction`, so as to cover `area` and be deep enough for all `casters`. It moves in whole texels of the world.
dio_status dio_aim_parallel_map(dio_shadow_map *map, dio_dvec3 eye, dio_vec3 direction, dio_sphere_bounds area,
                                dio_bounds casters, float margin);
// From `position`, so as to cover `tangent` times the distance to each side of `direction`. The key leaves out
// the position, which is relative to the eye.
dio_status dio_aim_perspective_map(dio_shadow_map *map, dio_dvec3 eye, dio_vec3 position, dio_vec3 direction,
                                   float tangent, float reach, float margin);

// The texels of the map that anything in the box, which is relative to the eye, may cover.
dio_viewport dio_texels_under(const dio_shadow_map *map, dio_bounds box);

dio_shadow_record dio_record_of(const dio_shadow_map *map, uint32_t atlas_width, uint32_t atlas_height, float margin);
