// One camera's view of a scene during one render: all that a pass may know of it. Passes only read it.
#pragma once

#include "render/input/plan.h"
#include "render/view/adaptation.h"
#include "render/view/draw_list.h"
#include "render/view/history.h"
#include "render/view/probe_plan.h"
#include "render/view/shadow_plan.h"
#include "render/view/uniform.h"

// The working memory of a view. A scene has one, which its views use in turn. It starts zeroed.
typedef struct dio_view_workspace {
    dio_lights lights;
    dio_clusters clusters;
    dio_changes changes; // this and the shadows' atlas are handed on from each view to the next
    dio_shadow_plan shadows;
    dio_draw_list list;
    dio_bounds caster_bounds; // relative to the eye, if the view has shadows or probes
    dio_draw_list casters;    // of whichever shadow map is being drawn
} dio_view_workspace;

typedef struct dio_pass_view {
    // What the caller asked for, and what was decided.
    const dio_checked_scene *given;
    const dio_checked_view *destination;
    const dio_plan *plan;
    const dio_bound_environment *environment;

    const dio_store *store;
    dio_retained_scene *scene;
    dio_view_history *history;
    dio_view_workspace *workspace;

    uint32_t width, height;  // of what is being drawn, which is less than the viewport's before upscaling
    dio_viewpoint viewpoint; // shifted by `jitter`
    dio_viewpoint centred;   // through the pixels' centres
    dio_viewpoint previous;  // the same at the last render, or now if there was none
    dio_vec2 jitter;         // how far the picture is moved, in pixels to the right and up
    uint32_t sample_index;
    bool has_history;           // the last render's pictures may be built on
    bool marks_unlit;           // the picture needs a mask of its unlit surfaces, which pass by the tone map
    dio_adaptation *adaptation; // NULL if the exposure is fixed
    dio_probe_plan *probes;     // NULL if it has none
    dio_view_uniform uniform;
} dio_pass_view;

// Given the first eight fields, fills in the rest: it advances the history, lists the lights and the draws, plans the
// shadow maps, and sends the render's table.
dio_status dio_prepare_view(const dio_pass_context *context, dio_pass_view *view);

// The same view with another jitter.
dio_pass_view dio_jittered_view(const dio_pass_view *view, dio_vec2 jitter);

// The same view at the viewport's size. Its jitter stays in the pixels that surfaces were drawn with.
dio_pass_view dio_full_size_view(const dio_pass_view *view);

// Detail is chosen for the pixels that will be shown.
static inline uint32_t dio_shown_height(const dio_pass_view *view) {
    return view->destination->view.viewport.height;
}

// The view of one of the plan's `samples`.
dio_pass_view dio_view_of_sample(const dio_pass_view *view, uint32_t index);

// Fills the workspace's list of casters, for a shadow map.
dio_status dio_list_casters(const dio_pass_view *view, const dio_viewpoint *light, const dio_render_call *call);

// Two targets for a pass to keep. `key` is the address of any constant of the pass that asks. The pair is released
// after a render that does not.
dio_status dio_view_history_pair(const dio_pass_context *context, const dio_pass_view *view, const void *key,
                                 const dio_target_desc *desc, dio_history_pair *out);

static inline dio_target_desc dio_target_desc_of(const dio_pass_view *view, dio_format color, dio_format depth) {
    return (dio_target_desc){.width = view->width, .height = view->height, .formats = {color}, .depth_format = depth};
}

static inline dio_texture_desc dio_texture_desc_of(const dio_pass_view *view, dio_format format) {
    return (dio_texture_desc){.width = view->width, .height = view->height, .format = format};
}

void dio_free_workspace(dio_view_workspace *workspace);
