#include "render/passes/trace/film.h"

#include "base/error.h"
#include "render/draw/batches.h"
#include "render/draw/targets.h"
#include "render/passes/opaque_depth.h"

enum { BLUR_PASSES = 5 };

// As Denoise in shaders/trace/denoise.wgsl.
typedef struct denoise_uniform {
    uint32_t width, height;
    float samples;
    int32_t spacing;
} denoise_uniform;

dio_status dio_film_fit(dio_film *film, const dio_render_call *call, uint64_t pixels, bool denoises) {
    DIO_TRY(dio_check_storage(call, pixels, "pixels"));
    size_t whole = (size_t)pixels * sizeof(dio_vec4), unused = sizeof(dio_vec4);
    DIO_TRY(dio_fit_buffer(&film->light_sums, call->gpu, whole));
    DIO_TRY(dio_fit_buffer(&film->covers, call->gpu, whole));
    DIO_TRY(dio_fit_buffer(&film->ground_sums, call->gpu, film->has_ground ? whole : unused));
    dio_buffer *guides[] = {&film->color_sums, &film->shape_sums, &film->filtered[0], &film->filtered[1]};
    for (size_t i = 0; i < DIO_COUNT_OF(guides); i++) {
        DIO_TRY(dio_fit_buffer(guides[i], call->gpu, denoises ? whole : unused));
    }
    return DIO_OK;
}

dio_status dio_bind_film(const dio_film *film, dio_compute kernel) {
    return dio_compute_set_used(
        kernel, DIO_VALUES(DIO_RESOURCE("lightSums", film->light_sums), DIO_RESOURCE("covers", film->covers),
                           DIO_RESOURCE("colorSums", film->color_sums), DIO_RESOURCE("shapeSums", film->shape_sums),
                           DIO_RESOURCE("groundSums", film->ground_sums)));
}

// Each step reads what the one before wrote.
static dio_status denoise(const dio_tracing *tracing, const dio_film *film, dio_buffer sums, dio_buffer *out) {
    DIO_TRY(dio_frame_label(tracing->context->call.frame, "denoise"));
    for (uint32_t step = 0; step <= BLUR_PASSES + 1; step++) {
        denoise_uniform uniform = {film->width, film->height, (float)film->sample_count, (1 << step) / 2};
        const char *entry = step == 0 ? "separate" : step <= BLUR_PASSES ? "blur" : "combine";
        *out = film->filtered[step % 2];
        DIO_TRY(dio_trace_step(
            tracing, "diorama/trace/denoise", entry,
            DIO_VALUES(dio_bytes("denoise", &uniform, sizeof uniform), DIO_RESOURCE("lightSums", sums),
                       DIO_RESOURCE("covers", film->covers), DIO_RESOURCE("colorSums", film->color_sums),
                       DIO_RESOURCE("shapeSums", film->shape_sums),
                       DIO_RESOURCE("source", film->filtered[1 - step % 2]), DIO_RESOURCE("result", *out)),
            dio_groups_over(film->width), dio_groups_over(film->height)));
    }
    return DIO_OK;
}

static dio_status resolve(const dio_tracing *tracing, const dio_film *film, dio_buffer sums, dio_format format) {
    const dio_pass_view *view = tracing->view;
    dio_effect_desc effect = {"diorama/trace/resolve", "fs_main", DIO_BLEND_NONE,
                              view->viewpoint.is_reversed ? DIO_COMPARE_GREATER_EQUAL : DIO_COMPARE_LESS_EQUAL};
    bool is_full_size = film->width == view->width && film->height == view->height;
    return dio_draw_view_effect(tracing->context, view, &effect,
                                DIO_VALUES(DIO_UINTS("resolve.size", film->width, film->height),
                                           DIO_FLOATS("resolve.sampleWeight", 1 / (float)film->sample_count),
                                           DIO_FLOATS("resolve.brightest", dio_brightest_in(format)),
                                           DIO_UINTS("resolve.isFullSize", is_full_size),
                                           DIO_UINTS("resolve.hasGround", film->has_ground),
                                           DIO_RESOURCE("lightSums", sums), DIO_RESOURCE("covers", film->covers),
                                           DIO_RESOURCE("groundSums", film->ground_sums)));
}

static bool is_not_traced(const dio_draw_batch *batch) {
    return !dio_is_path_traced(batch->surface) && !batch->surface->key.is_decal;
}

static bool reads_color(const dio_draw_batch *batch) {
    return batch->surface->key.reads & DIO_READS_COLOR && is_not_traced(batch);
}

// Draws what the tracer leaves out, which may read the traced picture and its depth.
static dio_status rasterise_the_rest(const dio_pass_context *context, const dio_pass_view *view, dio_range all,
                                     const dio_hdr_image *image) {
    const dio_draw_list *list = &view->workspace->list;
    dio_range readers = dio_queue_range(list, DIO_QUEUE_GLASS, DIO_QUEUE_BLENDED);
    dio_surface_pass pass = dio_lit_pass(context, view, &(dio_lighting){0});
    dio_texture depth, color = {0};
    DIO_TRY(dio_find_opaque_depth(context, view, image, readers, &depth));
    dio_bind(&pass, DIO_RESOURCE("opaqueDepth", depth));
    if (dio_has_batch(list, readers, reads_color)) {
        DIO_TRY(dio_copy_color(context, image->color, 1, &color));
        dio_bind(&pass, DIO_RESOURCE("behindGlass", color));
        pass.uniform.capture_levels = 1;
    }
    if (color.id || depth.id != context->fallbacks->texture.id) DIO_TRY(dio_resume_pass(context, image->target));
    return dio_draw_batches(context, &pass, list, all, is_not_traced);
}

// Full floats cannot always be blended or filtered, so they are used only where nothing will try.
static dio_format choose_format(const dio_tracing *tracing, bool rasterises) {
    const dio_pass_view *view = tracing->view;
    bool is_only_read = !rasterises && !view->plan->needs_filtering;
    bool has_floats = dio_format_can(tracing->context->call.gpu, DIO_FORMAT_RGBA32_FLOAT, DIO_CAN_RENDER);
    return is_only_read && has_floats ? DIO_FORMAT_RGBA32_FLOAT : view->plan->hdr_format;
}

dio_status dio_film_develop(const dio_tracing *tracing, const dio_film *film, dio_buffer sums, dio_hdr_image *out) {
    const dio_pass_context *context = tracing->context;
    const dio_pass_view *view = tracing->view;
    const dio_draw_list *list = &view->workspace->list;
    dio_range all = dio_queue_range(list, DIO_QUEUE_GBUFFER, DIO_QUEUE_BLENDED);
    if (film->has_oidn_result) {
        sums = film->filtered[0];
    } else if (view->given->trace.denoise) {
        DIO_TRY(denoise(tracing, film, sums, &sums));
    }
    DIO_TRY(dio_pool_image(context, view, choose_format(tracing, dio_has_batch(list, all, is_not_traced)), out));
    DIO_TRY(dio_begin_scene_pass(context, view, out->target, NULL));
    DIO_TRY(resolve(tracing, film, sums, out->format));
    tracing->stats->trace.node_count += 2; // this draw, and the tone map's
    return rasterise_the_rest(context, view, all, out);
}

void dio_film_free(dio_film *film) {
    dio_buffer buffers[] = {film->light_sums,  film->covers,      film->color_sums, film->shape_sums,
                            film->filtered[0], film->filtered[1], film->ground_sums};
    for (size_t i = 0; i < DIO_COUNT_OF(buffers); i++) dio_buffer_destroy(buffers[i]);
}
