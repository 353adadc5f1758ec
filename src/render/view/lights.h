// A render's lights, as rows of its table.
#pragma once

#include "render/input/environment.h"
#include "render/store/texel_table.h"
#include "render/view/viewpoint.h"

#include <diorama/renderer.h>

enum { DIO_LIGHT_TEXELS = 4 };

// A light that is not ambient, relative to the eye.
typedef struct dio_placed_light {
    dio_light_type type;
    dio_vec3 position, direction, intensity;
    dio_dvec3 world_position; // which does not change when the eye moves
    float range, inner_cone, outer_cone;
    bool casts_shadows;
    dio_vec3 centre; // of a sphere round all that it reaches, if it has a range or is overhead
    float radius;
    uint32_t shadow_texel, shadow_map_count;
} dio_placed_light;

// Starts zeroed, and is refilled for each render.
typedef struct dio_lights {
    // First those that every pixel tests, then those that clusters list. Any that light nothing in view are left out.
    DIO_ARRAY(dio_placed_light) placed;
    uint32_t global_count;
    uint32_t first_texel;
    dio_vec3 ambient;
    // It lights nothing. Its one shadow map tells the fog where something hides the sky. It is absent unless it casts.
    dio_placed_light overhead;
    uint32_t overhead_texel; // 0 if it is absent
} dio_lights;

bool dio_light_reaches(const dio_placed_light *light, const dio_viewpoint *view);

// The environment's sun, if it has a radius, is the first light. If light `bounces`, all lights may reach the view.
dio_status dio_lights_gather(dio_lights *lights, const dio_scene *scene, const dio_sun *sun, const dio_viewpoint *view,
                             bool bounces);

// For the air within `radius` of the eye.
void dio_lights_add_overhead(dio_lights *lights, dio_vec3 up, float radius);

dio_status dio_lights_append(dio_lights *lights, dio_texel_table *table, const dio_render_call *call);
