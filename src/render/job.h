// A renderer's state, and one render in progress.
#pragma once

#include "render/batches.h"
#include "render/culling/counts.h"
#include "render/culling/on_processor.h"
#include "render/culling/triangles.h"
#include "render/descriptors.h"
#include "render/lines.h"
#include "render/scratch.h"
#include "render/shadows.h"
#include "render/sky_cells.h"

// What is kept for one scene id. It starts zeroed.
typedef struct dio_scene_state {
    dio_retained_scene retained;
    dio_scratch scratch;
    dio_gbuffer gbuffer; // for a scene that brings none
    struct {
        uint64_t serial;
        dio_viewpoint view;
        float time;
    } previous;                // the last render
    struct dio_tracer *tracer; // made by the first render that traces
    dio_device_culling device_culling;
    dio_triangle_culling triangle_culling;
    dio_cull_counts cull_counts;
    // These are refilled for each render, and kept only for their memory.
    dio_texel_table table;
    dio_lights lights;
    dio_clusters clusters;
    dio_draw_list list, casters;
    dio_shadow_plan shadows;
    dio_processor_culling processor_culling;
} dio_scene_state;

// Made with the first render.
typedef struct dio_fixtures {
    dio_texture blank, blank_cube, blank_depth; // one transparent texel
    dio_texture brdf_table;                     // only once a scene has had no environment
    dio_sampler linear, panorama, shadow;
} dio_fixtures;

typedef struct dio_renderer_state {
    dio_gpu gpu;
    dio_gpu_info device;
    dio_format radiance_format;
    dio_store store;
    dio_variants variants;
    dio_effects effects;
    dio_lines lines;
    dio_fixtures fixtures;
    dio_compute resolves[8]; // of the deferred method, by the three features of lighting
    dio_compute eraser;
    dio_sky_cells sky;
    dio_cull_kernels cull_kernels;
    dio_table trace_kernels;
    dio_table scenes, models;         // of dio_scene_state, by a scene's id and by a model's
    DIO_ARRAY(dio_frame) open_frames; // that it has rendered into, and that were open when it last looked
    uint64_t serial;
} dio_renderer_state;

typedef struct dio_job {
    dio_renderer_state *renderer;
    dio_scene_state *state;
    dio_render_call call;
    dio_checked_scene given;
    dio_pass_inputs inputs; // of the main view, unjittered
    dio_render_stats stats;
    bool has_velocity;
    bool may_cull; // instances, and choose levels of detail
} dio_job;

// NULL after raising an error.
dio_renderer_state *dio_renderer_state_of(dio_renderer renderer);

// The same with no error.
dio_renderer_state *dio_renderer_state_if_live(dio_renderer renderer);

// Releases an entry of `scenes` or `models`, if there is one.
void dio_renderer_forget(dio_renderer_state *renderer, dio_table *table, uint64_t id);

// Returns `status`, which if it is an error also sticks to the frame.
static inline dio_status dio_stick_to_frame(dio_frame frame, dio_status status) {
    return dio_frame_is_open(frame) ? dio_frame_fail(frame, status) : status;
}

// Checks the call's arguments, and fills all of the job but `state`.
dio_status dio_job_begin(dio_job *job, dio_renderer_state *renderer, dio_frame frame, dio_target target,
                         const dio_scene *scene);

// Retains and uploads the scene, and builds the draw list and the pass inputs.
dio_status dio_job_prepare(dio_job *job, dio_scene_state *state);

// Frees what nothing uses, unless a frame that is still open may. With `eagerly`, also what is only kept in case.
void dio_renderer_collect(dio_renderer_state *renderer, bool eagerly);

void dio_scene_state_release(dio_scene_state *state, dio_store *store);

static inline dio_scratch_spec dio_job_spec(const dio_job *job, dio_format color, dio_format depth) {
    return (dio_scratch_spec){job->given.target_info.width, job->given.target_info.height, {color}, depth, 1, 1, false};
}

static inline dio_status dio_job_target(dio_job *job, dio_scratch_role role, dio_scratch_spec spec, dio_target *out) {
    return dio_scratch_target(&job->state->scratch, job->call.gpu, role, &spec, out);
}

// Draws an effect in the open pass, with the values of `inputs` as well as its own.
dio_status dio_job_effect(dio_job *job, const dio_effect_spec *spec, const dio_pass_inputs *inputs,
                          const dio_value *values, size_t value_count);

static inline dio_status dio_job_draw(dio_job *job, const dio_pass_inputs *inputs, dio_draw_stage first,
                                      dio_draw_stage last) {
    const dio_draw_list *list = &job->state->list;
    return dio_encode_batches(&job->renderer->variants, &job->call, inputs, list, dio_stage_range(list, first, last),
                              &job->stats.gpu_draw_count);
}
