// Each sample is a dispatch of its own, over all the views. That keeps a thread short: Mesa's CPU driver ends its loops
// after 65,535 iterations in all.
#include "render/cast/kernels.h"

#include "base/error.h"

enum { COLORS = 1U << DIO_CAST_COLOR | 1U << DIO_CAST_FLOAT_COLOR };
enum { SIGHT_BYTES = 48 }; // of Sight in shaders/cast/film.wgsl

static dio_trace_features features_of(const dio_casting *job) {
    dio_trace_features features = job->world->features;
    features.is_direct = features.has_table_buffer = true;
    features.has_cover |= (features.layers & DIO_LAYER_TRANSMISSION) != 0;
    features.has_emitters = features.has_open_faces = false;
    uint32_t depth = dio_cast_needs_forest(job->options) ? job->state->forest.depth : 0;
    size_t deeper = depth > job->world->bvh.depth ? depth - job->world->bvh.depth : 0;
    features.stack_size = (uint16_t)dio_round_up(features.stack_size + deeper * (DIO_BVH_WIDTH - 1), 64);
    return features;
}

static dio_status bind(const dio_casting *job, const dio_cast_sources *sources, dio_compute kernel) {
    const dio_fallbacks *fallbacks = sources->context->fallbacks;
    const dio_bound_environment *environment = sources->environment;
    const dio_cast_options *options = job->options;
    const dio_sky_table sky = {.panorama = environment->panorama.id ? environment->panorama : fallbacks->texture,
                               .cube = environment->specular};
    DIO_TRY(dio_bind_ray_scene(sources->context, sources->rays, &sky, kernel));
    const dio_value values[] = {
        DIO_RESOURCE("cubeSampler", fallbacks->linear),
        dio_bind_store_table(&sources->store->table),
        DIO_RESOURCE("renderTable", job->table->buffer),
        DIO_RESOURCE("brdfTable", environment->brdf),
        DIO_RESOURCE("diffuseCube", environment->diffuse),
        DIO_RESOURCE("sheenCube", environment->sheen),
        DIO_RESOURCE("wholeSpecularCube", environment->whole_specular),
        DIO_RESOURCE("pixels", options->pixels),
        DIO_RESOURCE("sights", job->state->sights),
        DIO_RESOURCE("sums", job->state->sums),
        DIO_RESOURCE("tallies", (options->tallies.id ? options->tallies : job->state->no_tallies)),
    };
    return dio_compute_set_used(kernel, values, DIO_COUNT_OF(values));
}

static dio_status find_kernel(const dio_casting *job, const dio_cast_sources *sources, const char *shader,
                              dio_compute *out) {
    const dio_trace_features features = features_of(job);
    DIO_TRY(dio_find_ray_kernel(sources->context, shader, &sources->rays->world, &features, out));
    return bind(job, sources, *out);
}

// `scale` is how many pictures wide and high the threads are.
static dio_status dispatch(const dio_casting *job, dio_compute kernel, const dio_cast_uniform *uniform,
                           uint32_t scale) {
    DIO_TRY(dio_compute_set(kernel, DIO_VALUES(dio_bytes("batch", uniform, sizeof *uniform))));
    return dio_frame_dispatch(job->call->frame, kernel, dio_groups_over(scale * uniform->width),
                              dio_groups_over(scale * uniform->row_count), job->options->view_count);
}

// An odd number of samples has one at the pixel's centre, which then gives the other outputs too.
static dio_status cast_color(const dio_casting *job, const dio_cast_sources *sources) {
    dio_compute kernel, sky = {0};
    DIO_TRY(find_kernel(job, sources, "diorama/cast/color", &kernel));
    if (job->uniform.shows_sky) DIO_TRY(find_kernel(job, sources, "diorama/cast/sky", &sky));
    for (uint32_t i = 0; i < job->uniform.samples; i++) {
        dio_cast_uniform uniform = job->uniform;
        dio_vec2 jitter = dio_sample_jitter(i, uniform.samples);
        uniform.sample = i;
        uniform.jitter = (dio_vec2){-jitter.x, jitter.y};
        if (2 * i + 1 != uniform.samples) uniform.outputs &= COLORS, uniform.has_tallies = false;
        DIO_TRY(dispatch(job, kernel, &uniform, 1));
        if (sky.id) DIO_TRY(dispatch(job, sky, &uniform, 1));
    }
    return DIO_OK;
}

// Each is bound even where it is not used, and only ever grows.
static dio_status fit_buffer(const dio_casting *job, bool is_used, size_t pixel_size, dio_buffer *buffer) {
    size_t pixels = is_used ? (size_t)job->uniform.width * job->uniform.row_count * job->options->view_count : 1;
    if (pixels * pixel_size <= dio_buffer_size(*buffer)) return DIO_OK;
    return dio_fit_buffer(buffer, job->call->gpu, pixels * pixel_size);
}

dio_status dio_dispatch_casts(const dio_casting *job, const dio_cast_sources *sources) {
    const dio_cast_uniform *uniform = &job->uniform;
    const bool has_color = uniform->outputs & COLORS, has_truth = uniform->outputs & ~(uint32_t)COLORS;
    dio_compute kernel;
    DIO_TRY(fit_buffer(job, has_color && uniform->samples > 1, sizeof(dio_rgba), &job->state->sums));
    DIO_TRY(fit_buffer(job, has_color && uniform->shows_sky, SIGHT_BYTES, &job->state->sights));
    DIO_TRY(fit_buffer(job, false, sizeof(dio_texel), &job->state->no_tallies));
    if (has_color) DIO_TRY(cast_color(job, sources));
    if ((has_truth || uniform->has_tallies) && !(has_color && uniform->samples % 2)) {
        DIO_TRY(find_kernel(job, sources, "diorama/cast/truth", &kernel));
        DIO_TRY(dispatch(job, kernel, uniform, 1));
    }
    if (!uniform->has_tallies) return DIO_OK;
    DIO_TRY(find_kernel(job, sources, "diorama/cast/silhouettes", &kernel));
    return dispatch(job, kernel, uniform, 3);
}
