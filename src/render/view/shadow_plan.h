// Which shadow maps a render needs for its lights, and where they go in the atlas.
#pragma once

#include "render/view/lights.h"
#include "render/view/shadow_map.h"

// Starts zeroed.
typedef struct dio_shadow_plan {
    DIO_ARRAY(dio_shadow_map) maps;
    uint32_t atlas_width, atlas_height;
    uint32_t lights_left_out;
} dio_shadow_plan;

// Bounds are relative to the eye.
typedef struct dio_shadow_scene {
    const dio_scene *settings;
    const dio_viewpoint *view;
    dio_bounds casters, receivers;
} dio_shadow_scene;

// Also appends the maps' records to `table`, and tells each light where its own are.
dio_status dio_plan_shadows(dio_shadow_plan *plan, const dio_shadow_scene *scene, dio_lights *lights,
                            dio_texel_table *table, const dio_render_call *call);
