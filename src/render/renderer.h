// A renderer's state, and the steps that begin a render. PBR models share them with whole scenes.
#pragma once

#include "render/scene/stand_ins.h"
#include "render/view/view.h"

// What is kept for one scene id. It starts zeroed.
typedef struct dio_scene_state {
    dio_retained_scene retained;
    dio_view_workspace workspace;
    dio_frame last_frame;
    dio_table views;         // of dio_view_history, by the view's id or position
    dio_stand_ins stand_ins; // if it is the copy of a scene that a rehearsal has made
} dio_scene_state;

typedef struct dio_planned_view {
    dio_checked_view checked;
    dio_plan plan;
} dio_planned_view;

typedef struct dio_renderer_state {
    dio_gpu gpu;
    dio_gpu_info device;
    dio_store store;
    dio_pool pool;
    dio_programs programs;
    dio_fallbacks fallbacks;
    dio_states states;
    dio_table scenes, models;          // of dio_scene_state, by a scene's id and by a PBR model's
    DIO_ARRAY(dio_frame) open_frames;  // that it has rendered into, and that were open when it last looked
    DIO_ARRAY(dio_planned_view) views; // of the render in progress
    uint64_t serial;                   // counts its renders
    bool is_rendering;                 // so a call to it comes from a user pass
} dio_renderer_state;

// What the views of one render share. It points into itself.
typedef struct dio_render {
    dio_renderer_state *renderer;
    dio_pass_context context;
    dio_checked_scene given;
    dio_bound_environment environment, environment_without_sun;
    dio_render_stats stats;
} dio_render;

// NULL after raising an error.
dio_renderer_state *dio_renderer_state_of(dio_renderer renderer);

// The same with no error.
dio_renderer_state *dio_renderer_state_if_live(dio_renderer renderer);

dio_pass_context dio_context_of(dio_renderer_state *renderer, dio_render_call call, uint64_t *draw_count);

// Checks the frame and the scene, and binds the environment.
dio_status dio_begin_render(dio_renderer_state *renderer, dio_frame frame, const dio_scene *scene, dio_render *out);

// The view that a scene's own camera, G-buffer and outputs make.
dio_render_view dio_view_of_scene(const dio_scene *scene, dio_target target);

// Finds the view's history, and prepares it. The scene must have been updated in this render.
dio_status dio_open_view(const dio_render *render, dio_scene_state *scene, const dio_planned_view *planned,
                         dio_pass_view *out);

// Releases an entry of `scenes` or `models`, if there is one.
void dio_renderer_forget(dio_renderer_state *renderer, dio_table *table, uint64_t id);

// Releases the histories of the scene's views that have long been idle, or with `all` every one.
void dio_collect_views(dio_renderer_state *renderer, dio_scene_state *scene, bool all);

// Frees what nothing uses, unless a frame that is still open may. With `eagerly`, also what is only kept in case.
void dio_renderer_collect(dio_renderer_state *renderer, bool eagerly);

// Returns `status`, which if it is an error also sticks to the frame.
static inline dio_status dio_stick_to_frame(dio_frame frame, dio_status status) {
    return dio_frame_is_open(frame) ? dio_frame_fail(frame, status) : status;
}
