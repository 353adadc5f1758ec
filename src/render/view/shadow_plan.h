// Which shadow maps a view needs for its lights, where they go in the atlas, and which of them must be drawn.
#pragma once

#include "render/view/shadow_atlas.h"
#include "render/view/shadow_sizes.h"

// Starts zeroed. The atlas lasts from view to view, and the rest is refilled.
typedef struct dio_shadow_plan {
    dio_shadow_atlas atlas;
    DIO_ARRAY(dio_shadow_request) requests;
    dio_shadow_maps maps;
    uint32_t maps_to_draw, lights_left_out;
} dio_shadow_plan;

// Bounds are relative to the eye.
typedef struct dio_shadow_scene {
    const dio_scene *settings;
    const dio_viewpoint *view;
    uint32_t height; // of its picture
    float exposure;
    dio_bounds casters, receivers;
    const dio_changes *changes; // NULL keeps no map
    bool is_one_of_many_frames; // so cascades are made a little wider, and need not follow each step of the camera
    bool lights_all_round;      // shadows are looked up out of view too
} dio_shadow_scene;

// Also appends the maps' records to `table`, and tells each light where its own are.
dio_status dio_plan_shadows(dio_shadow_plan *plan, const dio_shadow_scene *scene, dio_lights *lights,
                            dio_texel_table *table, const dio_render_call *call);

void dio_free_shadow_plan(dio_shadow_plan *plan);
