#include "render/passes/indirect/indirect.h"

#include "base/error.h"
#include "render/core/storage.h"
#include "render/draw/batches.h"
#include "render/passes/indirect/cache.h"
#include "render/passes/indirect/changes.h"
#include "render/passes/indirect/points.h"

enum { MOST_FILTER_PASSES = 5 };
// Of a still. Every point takes an eighth of the samples, and the cache is filled in proportion to them.
enum {
    OPEN_SHARE = 8,
    FEWEST_SAMPLES = 4,
    SAMPLES_PER_ROUND = 2,
    QUICK_ROUNDS = 5,
    FEWEST_ROUNDS = 8,
    MOST_ROUNDS = 48
};
// A round takes a GPU as long as its longest path does, so the paths go in few rounds that are wide.
enum { MOST_ROUNDS_IN_TURN = 16, WIDEST_ROUND = 3 };
// An object has few points that are enclosed, and a GPU would wait for those alone.
enum { MOST_OUTSIDE_SHARES = 3 };

// What the views of a renderer use in turn.
typedef struct workspace {
    dio_sky_table sky;
    dio_buffer samples, denoised[2];
    dio_lit_points still;
    dio_light_cache still_cache;
} workspace;

// What a view keeps in real time.
typedef struct history {
    dio_light_cache cache;
    dio_lit_points frames[2]; // by the timeline's slot
    uint64_t written[2];      // the serials of the renders that wrote them
    uint32_t width, height;
    float light_scales[2];
    uint32_t ages[2];
    dio_light_changes changes;
} history;

static void free_lit_points(dio_lit_points lit) {
    dio_buffer_destroy(lit.points);
    dio_buffer_destroy(lit.light);
}

static void release_workspace(void *state) {
    workspace *work = state;
    dio_buffer_destroy(work->sky.table);
    dio_buffer_destroy(work->samples);
    dio_buffer_destroy(work->denoised[0]);
    dio_buffer_destroy(work->denoised[1]);
    free_lit_points(work->still);
    dio_light_cache_free(&work->still_cache);
}

static void release_history(void *state) {
    history *kept = state;
    dio_light_cache_free(&kept->cache);
    free_lit_points(kept->frames[0]);
    free_lit_points(kept->frames[1]);
}

static dio_status fit_grid_buffer(const dio_indirect_job *job, dio_buffer *buffer, size_t item_size) {
    const dio_indirect_grid *grid = &job->uniform.indirect;
    return dio_fit_storage(&job->context->call, buffer, (size_t)grid->width * grid->height * item_size, 0);
}

static dio_status fit_lit_points(const dio_indirect_job *job, dio_lit_points *lit) {
    DIO_TRY(fit_grid_buffer(job, &lit->points, DIO_POINT_BYTES));
    return fit_grid_buffer(job, &lit->light, DIO_POINT_LIGHT_BYTES);
}

static bool is_seen_from_outside(const dio_indirect_job *job) {
    return !dio_holds_the_eye(dio_bounds_of_casters(job->view->scene, &job->view->centred));
}

// On a CPU, a still of something that is seen from outside has a quarter of the points. Its light is mostly the sky's,
// whose detail does not depend on them.
static bool is_quick_still(const dio_indirect_job *job) {
    return job->view->plan->gather_samples && job->context->call.device->adapter.type == DIO_ADAPTER_CPU &&
           is_seen_from_outside(job);
}

static dio_status begin_job(dio_indirect_job *job, workspace *work) {
    const dio_pass_view *view = job->view;
    dio_trace_stats unreported = {0};
    dio_tracing tracing = {job->context, view, &unreported};
    dio_ray_scene *rays = NULL;
    DIO_TRY(dio_update_ray_scene(&tracing, &rays));
    // A sky whose sun has been taken out is smooth, and a frame needs that ray for the sun.
    job->samples_sky = view->plan->gather_samples || view->environment->sun.radius == 0;
    DIO_TRY(dio_update_sky_table(&tracing, job->samples_sky, (dio_texture){0},
                                 view->environment->is_present ? view->environment->specular : (dio_texture){0},
                                 &work->sky));
    job->rays = rays;
    job->sky = &work->sky;
    uint32_t stride = is_quick_still(job) ? DIO_MAX(view->plan->gather_stride, 2) : view->plan->gather_stride;
    job->uniform.indirect = (dio_indirect_grid){
        .width = dio_divide_up(view->width, stride), .height = dio_divide_up(view->height, stride), .stride = stride};
    DIO_TRY(fit_grid_buffer(job, &work->samples, DIO_POINT_SAMPLES_BYTES));
    DIO_TRY(fit_grid_buffer(job, &work->denoised[0], DIO_POINT_LIGHT_BYTES));
    return fit_grid_buffer(job, &work->denoised[1], DIO_POINT_LIGHT_BYTES);
}

static dio_status label(const dio_indirect_job *job, const char *name) {
    return dio_frame_set_label(job->context->call.frame, name);
}

// The steps that stills and frames share, once the cache is ready.
static dio_status light_points(const dio_indirect_job *job, workspace *work, const dio_indirect_step *step,
                               dio_lit_points before, dio_lit_points now, dio_gathered_light *out) {
    DIO_TRY(label(job, "light rays"));
    DIO_TRY(dio_choose_points(job, now.points));
    DIO_TRY(dio_gather_samples(job, now.points, out->cache, *step, work->samples));
    DIO_TRY(label(job, "light filter"));
    DIO_TRY(dio_accumulate_light(job, work->samples, before, step, now));
    out->points = now.points;
    out->grid = job->uniform.indirect;
    // The taps of the last pass are at most an eighth of the picture apart.
    uint32_t passes = DIO_MIN(dio_highest_bit(DIO_MAX(out->grid.height, 16)) - 2, MOST_FILTER_PASSES);
    return dio_denoise_light(job, now, work->denoised, passes, &out->light);
}

static dio_status light_still(dio_indirect_job *job, workspace *work, dio_gathered_light *out) {
    uint32_t count = job->view->plan->gather_samples;
    uint32_t rounds = DIO_MIN(DIO_MAX(count / SAMPLES_PER_ROUND, FEWEST_ROUNDS), MOST_ROUNDS);
    if (is_quick_still(job)) rounds = QUICK_ROUNDS;
    uint32_t first = DIO_MAX(count / OPEN_SHARE, FEWEST_SAMPLES);
    if (!is_quick_still(job) && is_seen_from_outside(job)) count = DIO_MIN(count, first * MOST_OUTSIDE_SHARES);
    dio_indirect_step step = {.end_sample = first,
                              .most_samples = count,
                              .samples_sky = job->samples_sky,
                              .block_bits = dio_highest_bit(first)};
    DIO_TRY(fit_lit_points(job, &work->still));
    DIO_TRY(dio_light_cache_open(&work->still_cache, job, false));
    uint32_t in_turn = DIO_MIN(rounds, is_seen_from_outside(job) ? FEWEST_ROUNDS : MOST_ROUNDS_IN_TURN);
    DIO_TRY(dio_light_cache_fill(&work->still_cache, job, in_turn, DIO_MIN(rounds / in_turn, WIDEST_ROUND)));
    out->cache = work->still_cache.settled;
    dio_lit_points none = {work->still.points, work->denoised[0]}; // bound, and not read
    return light_points(job, work, &step, none, work->still, out);
}

static dio_status light_frame(dio_indirect_job *job, workspace *work, dio_gathered_light *out) {
    static const dio_state_kind kind = {sizeof(history), release_history, true};
    const dio_pass_view *view = job->view;
    const dio_timeline *timeline = &view->history->timeline;
    history *kept = dio_state_of(&view->history->states, &kind);
    if (!kept) return DIO_OUT_OF_MEMORY;
    if (kept->width != view->width || kept->height != view->height) kept->written[0] = kept->written[1] = 0;
    uint32_t now = timeline->current, before = now ^ 1, frames = 0;
    bool is_valid = timeline->previous && kept->written[before] == timeline->previous;
    uint32_t age = kept->ages[now] = is_valid ? kept->ages[before] + 1 : 0;
    kept->written[now] = 0;
    kept->width = view->width;
    kept->height = view->height;
    kept->light_scales[now] = job->uniform.light_scale;
    DIO_TRY(dio_choose_light_history(&kept->changes, view, &job->rays->world, !is_valid, &frames));

    DIO_TRY(fit_lit_points(job, &kept->frames[0]));
    DIO_TRY(fit_lit_points(job, &kept->frames[1]));
    DIO_TRY(dio_light_cache_open(&kept->cache, job, is_valid));
    if (is_valid && kept->light_scales[now] != kept->light_scales[before]) {
        DIO_TRY(dio_light_cache_rescale(&kept->cache, job));
    }
    DIO_TRY(dio_light_cache_update(&kept->cache, job, age, frames - DIO_SHORTEST_LIGHT_HISTORY));
    out->cache = kept->cache.settled;
    dio_indirect_step step = {.first_sample = age, .end_sample = age + 1, .samples_sky = job->samples_sky};
    if (is_valid) {
        step.longest_history = (float)frames;
        step.history_scale = kept->light_scales[now] / kept->light_scales[before];
    }
    DIO_TRY(light_points(job, work, &step, kept->frames[before], kept->frames[now], out));
    kept->written[now] = job->context->call.serial;
    return DIO_OK;
}

dio_status dio_indirect_light_pass(const dio_pass_context *context, const dio_pass_view *view,
                                   const dio_prepass *prepass, dio_lighting *lighting) {
    static const dio_state_kind kind = {sizeof(workspace), release_workspace, false};
    if (view->plan->indirect != DIO_INDIRECT_RAYS) return DIO_OK;
    if (!dio_has_queues(view, DIO_QUEUE_GBUFFER, DIO_QUEUE_BLENDED)) return DIO_OK;
    workspace *work = dio_state_of(context->states, &kind);
    if (!work) return DIO_OUT_OF_MEMORY;
    dio_indirect_job job = {context, view, prepass, .uniform = view->uniform};
    DIO_TRY(dio_frame_end_pass(context->call.frame));
    DIO_TRY(label(&job, "light cache"));
    DIO_TRY(begin_job(&job, work));
    return view->plan->gather_samples ? light_still(&job, work, &lighting->rays)
                                      : light_frame(&job, work, &lighting->rays);
}
