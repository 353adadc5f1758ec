#include "render/passes/trace/film.h"

#include "base/error.h"
#include "render/core/storage.h"
#include "render/draw/batches.h"
#include "render/draw/targets.h"
#include "render/passes/decals.h"
#include "render/passes/opaque_depth.h"

enum { BLUR_PASSES = 5 };
// In rows: for enlarging, and for all the steps of the denoiser besides.
enum { PLAIN_MARGIN = 2, DENOISED_MARGIN = PLAIN_MARGIN + (1 << BLUR_PASSES) };

// As Denoise in shaders/trace/denoise.wgsl.
typedef struct denoise_uniform {
    uint32_t width, height;
    float samples;
    int32_t spacing;
} denoise_uniform;

static dio_status fit_strip(dio_strip *strip, dio_gpu gpu, size_t pixels, bool has_ground, bool denoises) {
    size_t whole = pixels * sizeof(dio_vec4), unused = sizeof(dio_vec4);
    DIO_TRY(dio_fit_buffer(&strip->light_sums, gpu, whole));
    DIO_TRY(dio_fit_buffer(&strip->covers, gpu, whole));
    DIO_TRY(dio_fit_buffer(&strip->ground_sums, gpu, has_ground ? whole : unused));
    dio_buffer *guides[] = {&strip->color_sums, &strip->shape_sums, &strip->filtered[0], &strip->filtered[1]};
    for (size_t i = 0; i < DIO_COUNT_OF(guides); i++)
        DIO_TRY(dio_fit_buffer(guides[i], gpu, denoises ? whole : unused));
    return DIO_OK;
}

static void free_strip(dio_strip *strip) {
    dio_buffer buffers[] = {strip->light_sums,  strip->covers,      strip->color_sums, strip->shape_sums,
                            strip->filtered[0], strip->filtered[1], strip->ground_sums};
    for (size_t i = 0; i < DIO_COUNT_OF(buffers); i++) dio_buffer_destroy(buffers[i]);
    *strip = (dio_strip){0};
}

// The rows from `first` to `end`, widened by a margin and cut to a picture of that height.
static dio_range rows_within(uint32_t first, uint32_t end, uint32_t margin, uint32_t height) {
    first = DIO_MIN(DIO_MAX(first, margin) - margin, height);
    return (dio_range){first, DIO_MIN(end + margin, height) - first};
}

dio_status dio_film_fit(dio_film *film, const dio_render_call *call, uint32_t width, uint32_t height, bool denoises) {
    uint32_t most_rows = dio_bank_texels(call) / width, margin = denoises ? DENOISED_MARGIN : PLAIN_MARGIN;
    uint32_t rows = height <= most_rows ? height : DIO_MAX(most_rows, 2 * margin) - 2 * margin;
    if (!rows || (uint64_t)rows * DIO_MOST_STRIPS < height) {
        return dio_fail(DIO_LIMIT, "target", "its %ux%u pixels are too many to be path-traced on this device", width,
                        height);
    }
    uint32_t count = dio_divide_up(height, rows);
    film->strip_count = dio_divide_up(film->height, rows);
    for (uint32_t i = count; i < DIO_MOST_STRIPS && film->strips[i].light_sums.id; i++) free_strip(&film->strips[i]);
    for (uint32_t i = 0; i < count; i++) {
        dio_strip *strip = &film->strips[i];
        strip->own = rows_within(i * rows, (i + 1) * rows, 0, film->height);
        strip->held = rows_within(i * rows, (i + 1) * rows, margin, film->height);
        size_t pixels = (size_t)width * rows_within(i * rows, (i + 1) * rows, margin, height).count;
        DIO_TRY(fit_strip(strip, call->gpu, pixels, film->has_ground, denoises));
    }
    return DIO_OK;
}

dio_status dio_bind_strip(const dio_strip *strip, dio_compute kernel) {
    return dio_compute_set_used(
        kernel, DIO_VALUES(DIO_RESOURCE("lightSums", strip->light_sums), DIO_RESOURCE("covers", strip->covers),
                           DIO_RESOURCE("colorSums", strip->color_sums), DIO_RESOURCE("shapeSums", strip->shape_sums),
                           DIO_RESOURCE("groundSums", strip->ground_sums)));
}

// Each step reads what the one before wrote, and the last writes filtered[0].
static dio_status denoise(const dio_tracing *tracing, const dio_film *film, const dio_strip *strip, dio_buffer sums) {
    _Static_assert(BLUR_PASSES % 2 == 1, "the steps take turns");
    for (uint32_t step = 0; step <= BLUR_PASSES + 1; step++) {
        denoise_uniform uniform = {film->width, strip->held.count, (float)film->sample_count, (1 << step) / 2};
        const char *entry = step == 0 ? "separate" : step <= BLUR_PASSES ? "blur" : "combine";
        DIO_TRY(dio_trace_step(tracing, "diorama/trace/denoise", entry,
                               DIO_VALUES(dio_bytes("denoise", &uniform, sizeof uniform),
                                          DIO_RESOURCE("lightSums", sums), DIO_RESOURCE("covers", strip->covers),
                                          DIO_RESOURCE("colorSums", strip->color_sums),
                                          DIO_RESOURCE("shapeSums", strip->shape_sums),
                                          DIO_RESOURCE("source", strip->filtered[1 - step % 2]),
                                          DIO_RESOURCE("result", strip->filtered[step % 2])),
                               dio_groups_over(film->width), dio_groups_over(strip->held.count)));
    }
    return DIO_OK;
}

static dio_status resolve_strip(const dio_tracing *tracing, const dio_film *film, const dio_strip *strip,
                                dio_buffer sums, dio_format format) {
    const dio_pass_view *view = tracing->view;
    dio_effect_desc effect = {"diorama/trace/resolve", "fs_main", DIO_BLEND_NONE,
                              view->viewpoint.is_reversed ? DIO_COMPARE_GREATER_EQUAL : DIO_COMPARE_LESS_EQUAL};
    bool is_full_size = film->width == view->width && film->height == view->height;
    uint32_t top = strip->own.first * view->height / film->height;
    uint32_t end = (strip->own.first + strip->own.count) * view->height / film->height;
    DIO_TRY(dio_frame_set_scissor(tracing->context->call.frame, 0, top, view->width, end - top));
    tracing->stats->trace.node_count++;
    return dio_draw_view_effect(
        tracing->context, view, &effect,
        DIO_VALUES(DIO_UINTS("resolve.size", film->width, film->height),
                   DIO_FLOATS("resolve.sampleWeight", 1 / (float)film->sample_count),
                   DIO_FLOATS("resolve.brightest", dio_brightest_in(format)),
                   DIO_UINTS("resolve.isFullSize", is_full_size), DIO_UINTS("resolve.hasGround", film->has_ground),
                   DIO_UINTS("resolve.stripTop", strip->held.first), DIO_RESOURCE("lightSums", sums),
                   DIO_RESOURCE("covers", strip->covers), DIO_RESOURCE("groundSums", strip->ground_sums)));
}

static bool is_not_traced(const dio_draw_batch *batch) {
    return !dio_is_path_traced(batch->surface);
}

static bool reads_color(const dio_draw_batch *batch) {
    return batch->surface->key.reads & DIO_READS_COLOR && is_not_traced(batch);
}

// Draws what the tracer leaves out, which may read the traced picture and its depth.
static dio_status rasterise_the_rest(const dio_pass_context *context, const dio_pass_view *view, dio_range all,
                                     const dio_hdr_image *image) {
    const dio_draw_list *list = &view->workspace->list;
    if (!dio_has_batch(list, all, is_not_traced)) return DIO_OK;
    dio_range readers = dio_queue_range(list, DIO_QUEUE_DECAL, DIO_QUEUE_BLENDED);
    dio_surface_pass pass = dio_lit_pass(context, view, &(dio_lighting){0});
    dio_texture depth, color = {0};
    DIO_TRY(dio_find_opaque_depth(context, view, image, readers, &depth));
    dio_bind(&pass, DIO_RESOURCE("opaqueDepth", depth));
    DIO_TRY(dio_bind_refusing_depth(context, view, &pass));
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
    const dio_strip *strips = film->strips, *end = strips + film->strip_count;
    bool is_denoised = view->given->trace.denoise, filters = is_denoised && !film->has_oidn_result;
    if (filters) DIO_TRY(dio_frame_set_label(context->call.frame, "denoise"));
    for (const dio_strip *strip = strips; filters && strip < end; strip++) {
        DIO_TRY(denoise(tracing, film, strip, sums.id ? sums : strip->light_sums));
    }
    DIO_TRY(dio_pool_image(context, view, choose_format(tracing, dio_has_batch(list, all, is_not_traced)), out));
    DIO_TRY(dio_begin_scene_pass(context, view, out->target, NULL));
    for (const dio_strip *strip = strips; strip < end; strip++) {
        dio_buffer shown = is_denoised ? strip->filtered[0] : sums.id ? sums : strip->light_sums;
        DIO_TRY(resolve_strip(tracing, film, strip, shown, out->format));
    }
    DIO_TRY(dio_frame_set_scissor(context->call.frame, 0, 0, view->width, view->height));
    tracing->stats->trace.node_count++; // the tone map's draw
    return rasterise_the_rest(context, view, all, out);
}

void dio_film_free(dio_film *film) {
    for (size_t i = 0; i < DIO_MOST_STRIPS; i++) free_strip(&film->strips[i]);
}
