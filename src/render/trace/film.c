#include "render/trace/film.h"

#include "base/error.h"
#include "render/bloom.h"
#include "render/output.h"
#include "render/trace/kernels.h"

enum { BLUR_PASSES = 5 };

// As in shaders/trace/denoise.wgsl and resolve.wgsl.
typedef struct denoise_uniform {
    uint32_t width, height;
    float samples;
    int32_t spacing;
} denoise_uniform;

typedef struct resolve_uniform {
    uint32_t width, height;
    float sample_weight, exposure, farthest_depth, brightest;
    uint32_t is_full_size, has_ground;
} resolve_uniform;

dio_status dio_film_fit(dio_film *film, const dio_job *job, bool denoises) {
    uint64_t pixels = (uint64_t)job->given.target_info.width * job->given.target_info.height;
    dio_gpu gpu = job->call.gpu;
    DIO_TRY(dio_check_storage(&job->call, pixels, "pixels"));
    DIO_TRY(dio_fit_buffer(&film->light_sums, gpu, (size_t)pixels * sizeof(dio_vec4)));
    DIO_TRY(dio_fit_buffer(&film->covers, gpu, (size_t)pixels * sizeof(dio_vec2)));
    DIO_TRY(dio_fit_buffer(&film->ground_sums, gpu, (film->has_ground ? (size_t)pixels : 1) * sizeof(dio_vec4)));
    dio_buffer *guides[] = {&film->color_sums, &film->shape_sums, &film->filtered[0], &film->filtered[1]};
    for (size_t i = 0; i < DIO_COUNT_OF(guides); i++) {
        DIO_TRY(dio_fit_buffer(guides[i], gpu, (denoises ? (size_t)pixels : 1) * sizeof(dio_vec4)));
    }
    return DIO_OK;
}

// Each step reads what the one before wrote.
static dio_status denoise(const dio_film *film, dio_job *job, dio_buffer *out) {
    for (uint32_t step = 0; step <= BLUR_PASSES + 1; step++) {
        denoise_uniform uniform = {film->width, film->height, (float)film->sample_count, (1 << step) / 2};
        const char *entry = step == 0 ? "separate" : step <= BLUR_PASSES ? "blur" : "combine";
        dio_compute kernel;
        *out = film->filtered[step % 2];
        DIO_TRY(dio_small_kernel(job, "diorama/trace/denoise", entry, &kernel));
        DIO_TRY(dio_trace_dispatch(
            job, kernel,
            DIO_VALUES(dio_bytes("denoise", &uniform, sizeof uniform), DIO_RESOURCE("lightSums", film->light_sums),
                       DIO_RESOURCE("covers", film->covers), DIO_RESOURCE("colorSums", film->color_sums),
                       DIO_RESOURCE("shapeSums", film->shape_sums),
                       DIO_RESOURCE("source", film->filtered[1 - step % 2]), DIO_RESOURCE("result", *out)),
            dio_groups_over(film->width), dio_groups_over(film->height)));
    }
    return DIO_OK;
}

static dio_status resolve(const dio_film *film, dio_job *job, dio_buffer sums, dio_format format) {
    bool is_reversed = job->inputs.view.is_reversed;
    resolve_uniform uniform = {
        .width = film->width,
        .height = film->height,
        .sample_weight = 1 / (float)film->sample_count,
        .exposure = job->given.scene.exposure,
        .farthest_depth = is_reversed ? 0 : 1,
        .brightest = format == DIO_FORMAT_RGBA32_FLOAT ? 1e15F : 65000,
        .is_full_size = film->width == job->given.target_info.width && film->height == job->given.target_info.height,
        .has_ground = film->has_ground,
    };
    dio_effect_spec spec = {"diorama/trace/resolve", "fs_main", DIO_BLEND_NONE,
                            is_reversed ? DIO_COMPARE_GREATER_EQUAL : DIO_COMPARE_LESS_EQUAL};
    return dio_draw_effect(&job->renderer->effects, job->call.frame, &spec,
                           DIO_VALUES(dio_bytes("resolve", &uniform, sizeof uniform), DIO_RESOURCE("lightSums", sums),
                                      DIO_RESOURCE("covers", film->covers),
                                      DIO_RESOURCE("groundSums", film->ground_sums)));
}

static bool needs_rasterising(const dio_job *job) {
    const dio_draw_list *list = &job->state->list;
    bool is_needed = job->given.scene.line_count > 0;
    for (size_t i = 0; i < list->batches.count; i++) is_needed |= !dio_is_traced(list->batches.items[i].surface);
    return is_needed;
}

static dio_status rasterise_the_rest(dio_job *job) {
    dio_renderer_state *renderer = job->renderer;
    const dio_draw_list *list = &job->state->list;
    for (uint32_t i = 0; i < list->batches.count; i++) {
        if (dio_is_traced(list->batches.items[i].surface)) continue;
        DIO_TRY(dio_encode_batches(&renderer->variants, &job->call, &job->inputs, list, (dio_range){i, 1},
                                   &job->stats.gpu_draw_count));
    }
    return dio_lines_draw(&renderer->lines, &renderer->effects, job->call.frame, &job->inputs.view,
                          job->given.camera.origin, job->given.scene.line_count);
}

dio_status dio_film_show(const dio_film *film, dio_job *job, bool denoises) {
    dio_buffer sums = film->light_sums;
    if (denoises) DIO_TRY(denoise(film, job, &sums));
    // Full floats cannot always be blended or filtered.
    bool is_full = !needs_rasterising(job) && job->given.scene.bloom == 0 &&
                   dio_format_can(job->call.gpu, DIO_FORMAT_RGBA32_FLOAT, DIO_CAN_RENDER);
    dio_format format = is_full ? DIO_FORMAT_RGBA32_FLOAT : job->renderer->radiance_format;
    dio_scratch_spec spec = dio_job_spec(job, format, DIO_FORMAT_DEPTH32_FLOAT);
    dio_target radiance;
    DIO_TRY(dio_scratch_target(&job->state->scratch, job->call.gpu, DIO_SCRATCH_RADIANCE, &spec, &radiance));
    DIO_TRY(dio_lines_send(&job->renderer->lines, job->call.frame, &job->given.scene));
    DIO_TRY(dio_begin_scene_pass(job, radiance, DIO_LOAD_CLEAR));
    DIO_TRY(resolve(film, job, sums, format));
    DIO_TRY(rasterise_the_rest(job));
    job->stats.trace.trace.node_count += 2;
    dio_output_sample sample = {.radiance = dio_target_color(radiance, 0),
                                .view = &job->inputs.view,
                                .count = 1,
                                .depth = dio_target_depth(radiance)};
    DIO_TRY(dio_render_glow(job, sample.radiance, &sample.glow));
    return dio_output(job, &sample);
}

void dio_film_free(dio_film *film) {
    dio_buffer buffers[] = {film->light_sums,  film->covers,      film->color_sums, film->shape_sums,
                            film->filtered[0], film->filtered[1], film->ground_sums};
    for (size_t i = 0; i < DIO_COUNT_OF(buffers); i++) dio_buffer_destroy(buffers[i]);
}
