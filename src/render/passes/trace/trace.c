#include "render/passes/trace/trace.h"

#include "base/error.h"
#include "base/platform/clock.h"
#include "render/passes/trace/oidn.h"
#include "render/passes/trace/pace.h"
#include "render/passes/trace/ray_scene.h"
#include "render/passes/trace/reproject.h"
#include "render/passes/trace/uniform.h"

#include <string.h>

// What one view keeps.
typedef struct traced_view {
    dio_film film;
    dio_past_film past;
    dio_pace pace;
} traced_view;

static void release_traced_view(void *state) {
    traced_view *traced = state;
    dio_film_free(&traced->film);
    dio_past_film_free(&traced->past);
    dio_timer_destroy(traced->pace.timer);
}

// Of all that the light depends on but the camera, which is the uniform's first part.
static uint64_t hash_scene(const dio_pass_view *view, const dio_ray_scene *rays, dio_trace_uniform uniform) {
    memset(&uniform, 0, offsetof(dio_trace_uniform, background));
    uniform.light_texel = 0; // where they lie in the table makes no difference
    uniform.fog.level = uniform.far_distance = 0;
    uint64_t hash = dio_hash(0, &uniform, sizeof uniform);
    hash = dio_hash(hash, &view->given->scene.fog_base, sizeof(float));
    hash = dio_hash(hash, &rays->world.hashes, sizeof rays->world.hashes);
    hash = dio_hash(hash, rays->sky.source, sizeof rays->sky.source);
    return dio_hash_lights(&view->workspace->lights, hash);
}

// Of all that it depends on. The lights' rows are relative to the eye.
static uint64_t hash_subject(const dio_pass_view *view, uint64_t scene, dio_trace_uniform uniform) {
    const dio_texel *lights = &view->scene->table.texels.items[uniform.light_texel];
    uniform.light_texel = 0;
    uint64_t hash = dio_hash(scene, &uniform, sizeof uniform);
    if (!uniform.light_count) return hash;
    return dio_hash(hash, lights, (size_t)uniform.light_count * DIO_LIGHT_TEXELS * sizeof(dio_texel));
}

// Chooses the film's size, and starts it again unless it holds this very picture.
static dio_status load_film(const dio_tracing *tracing, traced_view *traced, const dio_ray_scene *rays,
                            dio_trace_uniform *uniform) {
    const dio_pass_view *view = tracing->view;
    const dio_render_call *call = &tracing->context->call;
    const dio_trace_options *options = &view->given->trace;
    dio_film *film = &traced->film;
    film->scene = hash_scene(view, rays, *uniform);
    uint64_t subject = hash_subject(view, film->scene, *uniform);
    bool has_changed = subject != film->subject;
    float scale = 1;
    DIO_TRY(dio_pace_poll(&traced->pace, call));
    if (options->frame_seconds > 0 && has_changed) {
        double paths = (double)uniform->width * uniform->height * view->given->scene.samples;
        scale = dio_pace_scale(&traced->pace, paths, options->frame_seconds, options->min_resolution_scale);
    }
    uniform->width = (uint32_t)ceilf((float)uniform->width * scale);
    uniform->height = (uint32_t)ceilf((float)uniform->height * scale);
    bool is_resized = uniform->width != film->width || uniform->height != film->height;
    if (has_changed || is_resized || options->restart || !dio_work_holds(&film->last_samples, call)) {
        film->sample_count = 0;
    }
    film->subject = subject;
    // New samples must not be those that the last picture had.
    if (options->reproject && film->sample_count == 0) film->seed_offset = view->history->age;
    if (!options->reproject && film->seed_offset) film->sample_count = film->seed_offset = 0;
    uniform->seed += film->seed_offset;
    film->has_ground = rays->world.features.has_ground;
    film->width = tracing->stats->width = uniform->width;
    film->height = tracing->stats->height = uniform->height;
    tracing->stats->resolution_scale = scale;
    return dio_film_fit(film, call, view->width, view->height, options->denoise);
}

static dio_status run_on_strip(const dio_tracing *tracing, dio_compute kernel, const dio_strip *strip,
                               dio_trace_uniform uniform, dio_range samples, dio_batch_size batch) {
    DIO_TRY(dio_bind_strip(strip, kernel));
    uint32_t end = samples.first + samples.count;
    uniform.strip_top = strip->held.first;
    uniform.strip_end = strip->held.first + strip->held.count;
    for (uniform.first_sample = samples.first; uniform.first_sample < end; uniform.first_sample += batch.samples) {
        uniform.end_sample = DIO_MIN(uniform.first_sample + batch.samples, end);
        for (uniform.first_row = uniform.strip_top; uniform.first_row < uniform.strip_end;
             uniform.first_row += batch.rows) {
            DIO_TRY(dio_trace_dispatch(tracing, kernel, DIO_VALUES(dio_bytes("trace", &uniform, sizeof uniform)),
                                       dio_groups_over(uniform.width), dio_groups_over(batch.rows)));
        }
    }
    return DIO_OK;
}

// Runs a kernel that follows rays, for `count` more samples of every pixel, in dispatches that are each short.
static dio_status run_kernel(const dio_tracing *tracing, const traced_view *traced, const dio_ray_scene *rays,
                             const char *shader, dio_trace_uniform uniform, uint32_t count) {
    const dio_pass_context *context = tracing->context;
    const dio_film *film = &traced->film;
    dio_trace_features features = rays->world.features;
    features.has_cover |= (uniform.light_count || features.has_ground || tracing->view->plan->lights_fog) &&
                          features.layers & DIO_LAYER_TRANSMISSION;
    dio_compute kernel;
    DIO_TRY(dio_find_ray_kernel(context, shader, &rays->world, &features, &kernel));
    DIO_TRY(dio_bind_ray_scene(context, rays, &rays->sky, kernel));
    const dio_view_uniform *view = &tracing->view->uniform;
    DIO_TRY(dio_compute_set_used(
        kernel, DIO_VALUES(dio_bytes("view", view, sizeof *view), dio_bind_store_table(&tracing->view->store->table),
                           dio_bind_render_table(&tracing->view->scene->table, tracing->view->plan->table_is_buffer),
                           DIO_RESOURCE("brdfTable", tracing->view->environment->brdf))));
    dio_batch_size batch =
        dio_pace_batch(&traced->pace, context->call.device, film, count,
                       uniform.max_bounces + 32 * uniform.shadow_rounds + (features.has_scattering ? 256 : 0));
    for (uint32_t i = 0; i < film->strip_count; i++) {
        DIO_TRY(
            run_on_strip(tracing, kernel, &film->strips[i], uniform, (dio_range){film->sample_count, count}, batch));
    }
    return DIO_OK;
}

static dio_status add_samples(const dio_tracing *tracing, traced_view *traced, const dio_ray_scene *rays,
                              const dio_trace_uniform *uniform, uint32_t count) {
    const dio_render_call *call = &tracing->context->call;
    dio_film *film = &traced->film;
    // A render that also fills the sky's table would give a false measure.
    if (rays->sky.filled != call->serial) DIO_TRY(dio_pace_begin(&traced->pace, call, film, count));
    film->last_samples = dio_work_encoded(call);
    DIO_TRY(run_kernel(tracing, traced, rays, "diorama/trace/kernel", *uniform, count));
    if (film->has_ground) DIO_TRY(run_kernel(tracing, traced, rays, "diorama/trace/ground", *uniform, count));
    if (tracing->view->plan->lights_fog)
        DIO_TRY(run_kernel(tracing, traced, rays, "diorama/trace/fog", *uniform, count));
    film->sample_count += count;
    return DIO_OK;
}

// Only samples that earlier frames have submitted can be read back.
static dio_status denoise_if_finished(const dio_tracing *tracing, dio_film *film, bool has_new_samples) {
    const dio_trace_options *options = &tracing->view->given->trace;
    const dio_render_call *call = &tracing->context->call;
    if (has_new_samples || !options->denoise || !options->denoise_with_oidn) {
        film->tried_oidn = film->has_oidn_result = false;
    } else if (!film->tried_oidn && !call->scene_is_open && !call->is_rehearsal) {
        DIO_TRY(dio_denoise_with_oidn(film, &film->has_oidn_result));
        film->tried_oidn = true;
    }
    tracing->stats->used_oidn = film->has_oidn_result;
    return DIO_OK;
}

dio_status dio_trace_pass(const dio_pass_context *context, const dio_pass_view *view, dio_trace_stats *stats,
                          dio_hdr_image *out) {
    static const dio_state_kind kind = {sizeof(traced_view), release_traced_view, false};
    traced_view *traced = dio_state_of(&view->history->states, &kind);
    if (!traced) return DIO_OUT_OF_MEMORY;
    const dio_trace_options *options = &view->given->trace;
    dio_tracing tracing = {context, view, stats};
    dio_film *film = &traced->film;
    dio_ray_scene *rays = NULL;
    traced->pace.is_timing = false;
    DIO_TRY(dio_frame_set_label(context->call.frame, "trace"));
    DIO_TRY(dio_update_ray_scene(&tracing, &rays));
    dio_warn_of_untraced(rays, &view->scene->listed);
    const dio_environment *environment = &view->given->environment;
    DIO_TRY(dio_update_sky_table(&tracing, true, environment->background, environment->specular, &rays->sky));

    double started = dio_now();
    dio_trace_uniform uniform = dio_trace_uniform_of(view, &rays->world, rays->sky.kind);
    DIO_TRY(load_film(&tracing, traced, rays, &uniform));
    uint32_t room = options->max_samples - DIO_MIN(film->sample_count, options->max_samples);
    uint32_t count = DIO_MIN(view->given->scene.samples, room);
    bool is_new = film->sample_count == 0;
    if (count) DIO_TRY(add_samples(&tracing, traced, rays, &uniform, count));
    stats->sample_count = film->sample_count;
    double pixels = count ? (double)film->width * film->height : 0;
    stats->pixel_coverage = (float)(pixels / view->width / view->height);
    stats->gpu_seconds = (float)(pixels * count * traced->pace.seconds_per_path);
    DIO_TRY(denoise_if_finished(&tracing, film, count > 0));
    dio_buffer sums = {0};
    bool reprojects = options->reproject && (uint64_t)view->width * view->height <= dio_bank_texels(&context->call);
    if (reprojects) DIO_TRY(dio_reproject(&tracing, film, is_new, &traced->past, &sums));
    if (!reprojects) dio_past_film_free(&traced->past);
    DIO_TRY(dio_film_develop(&tracing, film, sums, out));
    stats->trace.encode_seconds += dio_now() - started;
    return dio_pace_end(&traced->pace, &context->call);
}
