// What the renderer keeps for one scene id: everything that all cameras of the scene share.
#pragma once

#include "render/core/states.h"
#include "render/core/timeline.h"
#include "render/scene/choices.h"
#include "render/scene/collections.h"
#include "render/scene/culled.h"
#include "render/scene/merged.h"
#include "render/scene/rest.h"
#include "render/scene/rows.h"
#include "render/scene/steady.h"

// What the threads that place small surfaces have done with one.
typedef struct dio_placing {
    dio_range written_rows;
    bool is_done;
} dio_placing;

// Starts zeroed.
typedef struct dio_retained_scene {
    dio_table surfaces, materials; // by their keys
    dio_collections collections;
    dio_surface_list listed; // as in the caller's array, which is usually their order in memory
    dio_surface_list order;  // by queue, then so that those which can share a draw are together
    bool order_is_current;
    // These two count hidden surfaces too.
    bool has_unlit;          // that hides anything
    size_t deferrable_count; // of the lit surfaces that a G-buffer can hold
    dio_instance_rows rows;
    dio_merged_meshes merged;
    dio_culled_surfaces culled;
    dio_rest rest;
    dio_choices choices;

    // The render's table. The scene fills its first `scene_texels` with records and poses, and each view in turn
    // appends its own lights, clusters and shadow maps after those.
    dio_texel_table table;
    uint32_t scene_texels;
    uint32_t record_texel; // where the surfaces' records start, if this render has them (scene/motion.h)
    dio_timeline motion;   // of the steps between which velocity is measured
    uint64_t motion_step;  // the serial of this render's step; 0 if it wants no velocity

    dio_states states; // what passes keep for the scene, such as the trees of the path tracer

    // These are refilled for each render, and kept only for their memory.
    dio_steady_surfaces steady;      // as `listed`
    DIO_ARRAY(dio_placing) placings; // as `order`
    dio_table poses;                 // the surface that first had each pose
} dio_retained_scene;

// Together, these two cover all of the surfaces.
static inline size_t dio_span_count(const dio_retained_scene *scene) {
    return scene->rest.is_resting ? scene->rest.spans.count : 0;
}

static inline const dio_surface_list *dio_loose_surfaces(const dio_retained_scene *scene) {
    return scene->rest.is_resting ? &scene->rest.loose : &scene->listed;
}

// What the views of a render want of the scene.
typedef struct dio_scene_needs {
    bool ids, motion, culling;
    bool repeats_a_view; // one of them was drawn in the scene's latest step of motion, so time has moved on
} dio_scene_needs;

// Brings the scene up to date with the caller's, uploads what changed, and starts the render's table.
dio_status dio_scene_update(dio_retained_scene *retained, dio_store *store, const dio_render_call *call,
                            const dio_scene *scene, dio_scene_needs needs);

void dio_scene_release(dio_retained_scene *retained, dio_store *store);
