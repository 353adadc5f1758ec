#include "render/trace/trace.h"

#include "base/error.h"
#include "base/platform/clock.h"
#include "render/trace/kernels.h"
#include "render/trace/tracer.h"

#include <math.h>

static dio_status make_tracer(dio_job *job) {
    if (!job->call.device->has_compute || !job->call.device->has_storage) {
        return dio_fail_with_fix(DIO_UNSUPPORTED, "scene.method", "Use the forward method, or another back end.",
                                 "path tracing needs compute shaders, which %s lacks on the %s back end",
                                 job->call.device->adapter.name, dio_backend_name(job->call.device->adapter.backend));
    }
    if (!job->state->tracer) job->state->tracer = dio_allocate(1, sizeof(dio_tracer));
    dio_tracer *tracer = job->state->tracer;
    if (!tracer) return DIO_OUT_OF_MEMORY;
    dio_texture_options options = dio_texture_defaults();
    options.kind = DIO_TEXTURE_ARRAY;
    options.layers = 2; // OpenGL would take one layer for a plain texture
    if (!tracer->no_maps.id) DIO_TRY(dio_texture_create(job->call.gpu, 1, 1, &options, &tracer->no_maps));
    return dio_fit_buffer(&tracer->no_records, job->call.gpu, sizeof(dio_texel));
}

static void warn_of_hooks(dio_tracer *tracer) {
    for (size_t i = 0; i < tracer->world.surfaces.count && !tracer->has_warned_of_hooks; i++) {
        const dio_retained_surface *surface = tracer->world.surfaces.items[i];
        if (!surface->given.hook.id) continue;
        dio_warn(DIO_UNSUPPORTED, DIO_PATH("surfaces[%u].hook", surface->index), "does not run in the path tracer");
        tracer->has_warned_of_hooks = true;
    }
}

static uint64_t hash_subject(const dio_tracer *tracer, const dio_job *job, const dio_trace_uniform *uniform) {
    uint64_t hash = dio_hash(0, uniform, sizeof *uniform);
    hash = dio_hash(hash, &tracer->world.hashes, sizeof tracer->world.hashes);
    hash = dio_hash(hash, tracer->sky.source, sizeof tracer->sky.source);
    if (!uniform->light_count) return hash;
    return dio_hash(hash, &job->state->table.texels.items[uniform->light_texel],
                    (size_t)uniform->light_count * DIO_LIGHT_TEXELS * sizeof(dio_texel));
}

// Chooses the film's size, and starts it again unless it holds this very picture.
static dio_status load_film(dio_tracer *tracer, dio_job *job, const dio_trace_options *options,
                            dio_trace_uniform *uniform) {
    dio_film *film = &tracer->film;
    uint64_t subject = hash_subject(tracer, job, uniform);
    bool has_changed = subject != film->subject;
    float scale = 1;
    DIO_TRY(dio_pace_poll(&tracer->pace, &job->call));
    if (options->frame_seconds > 0 && has_changed) {
        double paths = (double)uniform->width * uniform->height * job->given.scene.samples;
        scale = dio_pace_scale(&tracer->pace, paths, options->frame_seconds, options->min_resolution_scale);
    }
    uniform->width = (uint32_t)ceilf((float)uniform->width * scale);
    uniform->height = (uint32_t)ceilf((float)uniform->height * scale);
    bool is_resized = uniform->width != film->width || uniform->height != film->height;
    if (has_changed || is_resized || options->restart || !dio_work_holds(&film->exposure, &job->call)) {
        film->sample_count = 0;
    }
    film->subject = subject;
    film->has_ground = tracer->world.features.has_ground;
    film->width = job->stats.trace.width = uniform->width;
    film->height = job->stats.trace.height = uniform->height;
    job->stats.trace.resolution_scale = scale;
    return dio_film_fit(film, job, options->denoise);
}

static dio_status run_kernel(dio_tracer *tracer, dio_job *job, const char *shader, dio_trace_uniform uniform,
                             uint32_t count) {
    const dio_film *film = &tracer->film;
    dio_trace_features features = tracer->world.features;
    features.has_cover |= (uniform.light_count || features.has_ground) && features.layers & DIO_LAYER_TRANSMISSION;
    dio_compute kernel;
    DIO_TRY(dio_ray_kernel(job, shader, features, &kernel));
    DIO_TRY(dio_tracer_bind(tracer, job->renderer, &job->inputs.resources, kernel));
    dio_batch_size batch = dio_pace_batch(&tracer->pace, job->call.device, film, count, uniform.max_bounces);
    uint32_t end = film->sample_count + count;
    for (uniform.first_sample = film->sample_count; uniform.first_sample < end; uniform.first_sample += batch.samples) {
        uniform.end_sample = DIO_MIN(uniform.first_sample + batch.samples, end);
        for (uniform.first_row = 0; uniform.first_row < uniform.height; uniform.first_row += batch.rows) {
            DIO_TRY(dio_trace_dispatch(job, kernel, DIO_VALUES(dio_bytes("trace", &uniform, sizeof uniform)),
                                       dio_groups_over(uniform.width), dio_groups_over(batch.rows)));
        }
    }
    return DIO_OK;
}

static dio_status add_samples(dio_tracer *tracer, dio_job *job, const dio_trace_uniform *uniform, uint32_t count) {
    dio_film *film = &tracer->film;
    // A render that also fills the sky's table would give a false measure.
    if (!job->stats.trace.trace.node_count) DIO_TRY(dio_pace_begin(&tracer->pace, &job->call, film, count));
    film->exposure = dio_work_encoded(&job->call);
    DIO_TRY(run_kernel(tracer, job, "diorama/trace/kernel", *uniform, count));
    if (film->has_ground) DIO_TRY(run_kernel(tracer, job, "diorama/trace/ground", *uniform, count));
    film->sample_count += count;
    return DIO_OK;
}

static dio_status expose(dio_tracer *tracer, dio_job *job, const dio_trace_options *options) {
    dio_film *film = &tracer->film;
    DIO_TRY(dio_sky_update(&tracer->sky, job));
    dio_trace_uniform uniform = dio_trace_uniform_of(job, options, &tracer->world, &tracer->sky);
    DIO_TRY(load_film(tracer, job, options, &uniform));
    uint32_t count =
        DIO_MIN(job->given.scene.samples, options->max_samples - DIO_MIN(film->sample_count, options->max_samples));
    if (count) DIO_TRY(add_samples(tracer, job, &uniform, count));
    job->stats.trace.sample_count = film->sample_count;
    DIO_TRY(dio_film_show(film, job, options->denoise));
    return dio_pace_end(&tracer->pace, &job->call);
}

void dio_settle_traced(dio_job *job) {
    if (job->stats.method != DIO_METHOD_TRACE || job->given.scene.view == DIO_VIEW_SHADED) return;
    job->stats.method = DIO_METHOD_FORWARD;
    job->stats.fallback_reason = "debug views are not traced";
}

dio_status dio_render_traced(dio_job *job) {
    dio_trace_options options;
    DIO_TRY(dio_read_trace_options(job->given.scene.trace, &options));
    DIO_TRY(make_tracer(job));
    dio_tracer *tracer = job->state->tracer;
    tracer->pace.is_timing = false;
    DIO_TRY(dio_world_update(&tracer->world, &job->call, &job->state->retained, &job->inputs.view, &job->stats.trace));
    warn_of_hooks(tracer);
    double started = dio_now();
    DIO_TRY(expose(tracer, job, &options));
    job->stats.trace.trace.encode_seconds = dio_now() - started;
    return DIO_OK;
}

void dio_tracer_free(dio_tracer *tracer) {
    if (!tracer) return;
    dio_world_free(&tracer->world);
    dio_film_free(&tracer->film);
    dio_buffer_destroy(tracer->sky.table);
    dio_buffer_destroy(tracer->no_records);
    dio_texture_destroy(tracer->no_maps);
    dio_timer_destroy(tracer->pace.timer);
    dio_free(tracer);
}
