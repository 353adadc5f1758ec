#include "render/passes/probes/probes.h"

#include "base/error.h"
#include "render/draw/targets.h"
#include "render/draw/variants.h"
#include "render/passes/probes/capture.h"

enum { LEAST_STRIDE = 4, MOST_CELLS = 40000 };

static const char gather_shader[] = "diorama/probes/gather", resolve_shader[] = "diorama/probes/resolve";
static const dio_format half = DIO_FORMAT_RGBA16_FLOAT;

// As Grid in shaders/probes/grid.wgsl.
typedef struct grid_uniform {
    uint32_t stride;
    float history_factor, picture_factor;
    float phase;
} grid_uniform;

typedef struct gathering {
    const dio_pass_context *context;
    const dio_pass_view *view;
    const dio_prepass *prepass;
    dio_surface_pass pass;
    grid_uniform grid;
} gathering;

static dio_status draw_step(const gathering *g, const char *shader, const char *entry, dio_target target,
                            const dio_value *values, size_t value_count) {
    dio_surface_pass pass = g->pass;
    const dio_value of_prepass[] = {DIO_PREPASS_VALUES(g->prepass)};
    for (size_t i = 0; i < DIO_COUNT_OF(of_prepass); i++) dio_bind(&pass, of_prepass[i]);
    dio_bind(&pass, dio_bytes("grid", &g->grid, sizeof g->grid));
    DIO_TRY(dio_begin_covering_pass(g->context, target));
    return dio_draw_lighting_effect(g->context, shader, entry, &pass, values, value_count);
}

// From the light of the view's last render to this one's; 0 if that is not to be used.
static float factor_for(const dio_pass_view *view, const dio_history_pair *pair) {
    const dio_view_history *history = view->history;
    if (!pair->is_valid || view->plan->is_still) return 0;
    return view->uniform.light_scale / history->moments[history->timeline.current ^ 1].light_scale;
}

// Each survey looks at other points of its cells, so in time it finds what is small.
static dio_status survey(const gathering *g) {
    static const dio_target_desc desc = {
        .width = DIO_SURVEY_WIDTH, .height = DIO_SURVEY_HEIGHT, .formats = {DIO_FORMAT_RGBA16_FLOAT}};
    const dio_pass_view *view = g->view;
    dio_probe_survey *survey = &view->probes->survey;
    if (!survey->target.id) DIO_TRY(dio_create_target(g->context->call.gpu, &desc, &survey->target));
    survey->work = dio_work_encoded(&g->context->call);
    survey->camera = view->centred;
    survey->unit = view->probes->reach / 1000;
    survey->pixel_extent = view->uniform.pixel_size * (float)view->height;
    if (!view->centred.is_orthographic) survey->pixel_extent = fminf(survey->pixel_extent, 1);
    dio_vec2 place = dio_temporal_jitter(survey->count++ % 4);
    return draw_step(g, gather_shader, "surveyPoint", survey->target,
                     DIO_VALUES(DIO_FLOATS("survey", survey->unit, 0, place.x + 0.5F, place.y + 0.5F)));
}

static dio_status gather(gathering *g, dio_target *out_cells) {
    const dio_pass_view *view = g->view;
    dio_target_desc desc = {.width = dio_divide_up(view->width, g->grid.stride),
                            .height = dio_divide_up(view->height, g->grid.stride),
                            .formats = {half, half}};
    dio_target gathered;
    DIO_TRY(dio_pool_target(g->context->pool, &desc, &gathered));
    DIO_TRY(draw_step(g, gather_shader, "gatherCell", gathered, NULL, 0));
    dio_history_pair cells;
    desc.formats[2] = half;
    DIO_TRY(dio_view_history_pair(g->context, view, gather_shader, &desc, &cells));
    g->grid.history_factor = factor_for(view, &cells);
    *out_cells = cells.current;
    return draw_step(g, gather_shader, "smoothCell", cells.current,
                     DIO_VALUES(DIO_RESOURCE("gatheredDiffuse", dio_target_color(gathered, 0)),
                                DIO_RESOURCE("gatheredGlossy", dio_target_color(gathered, 1)),
                                DIO_RESOURCE("lastDiffuse", dio_target_color(cells.previous, 0)),
                                DIO_RESOURCE("lastGlossy", dio_target_color(cells.previous, 1)),
                                DIO_RESOURCE("lastGuides", dio_target_color(cells.previous, 2))));
}

static dio_status find_pictures(const dio_pass_context *context, const dio_pass_view *view, dio_history_pair *out) {
    dio_target_desc desc = {
        .width = dio_divide_up(view->width, 2), .height = dio_divide_up(view->height, 2), .formats = {half}};
    *out = (dio_history_pair){0};
    return view->plan->is_still ? DIO_OK : dio_view_history_pair(context, view, resolve_shader, &desc, out);
}

static dio_status resolve(gathering *g, dio_target cells, dio_texture occlusion, dio_texture *out) {
    const dio_pass_view *view = g->view;
    dio_target_desc desc = dio_target_desc_of(view, DIO_FORMAT_RGBA32_UINT, DIO_FORMAT_NONE);
    dio_target target;
    dio_history_pair pictures;
    DIO_TRY(dio_pool_target(g->context->pool, &desc, &target));
    DIO_TRY(find_pictures(g->context, view, &pictures));
    g->grid.picture_factor = factor_for(view, &pictures);
    g->pass.key.has_environment = false;
    dio_bind(&g->pass, DIO_RESOURCE("occlusionMap", occlusion));
    g->pass.key.has_occlusion = occlusion.id != 0;
    *out = dio_target_color(target, 0);
    dio_texture last = pictures.is_valid ? dio_target_color(pictures.previous, 0) : g->context->fallbacks->texture;
    return draw_step(g, resolve_shader, "resolve", target,
                     DIO_VALUES(DIO_RESOURCE("cellDiffuse", dio_target_color(cells, 0)),
                                DIO_RESOURCE("cellGlossy", dio_target_color(cells, 1)),
                                DIO_RESOURCE("cellGuides", dio_target_color(cells, 2)),
                                DIO_RESOURCE("lastPicture", last)));
}

dio_status dio_probes_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_prepass *prepass,
                           dio_lighting *lighting) {
    if (!view->probes) return DIO_OK;
    dio_frame frame = context->call.frame;
    if (view->probes->to_draw) {
        DIO_TRY(dio_frame_set_label(frame, "probe capture"));
        DIO_TRY(dio_capture_probe(context, view, lighting));
    }
    lighting->probe_pictures = dio_target_color(view->probes->pictures, 0);
    const dio_lighting nothing_found = {0};
    gathering g = {context,
                   view,
                   prepass,
                   dio_lit_pass(context, view, &nothing_found),
                   {.stride = LEAST_STRIDE, .phase = (float)(view->history->age % 4) * 0.25F}};
    while ((uint64_t)view->width * view->height > (uint64_t)MOST_CELLS * g.grid.stride * g.grid.stride) g.grid.stride++;
    g.pass.key.has_shadows = g.pass.key.has_sun = g.pass.key.has_fog = false; // it needs only the sky
    dio_bind_probes(&g.pass, view->probes);
    dio_target cells;
    DIO_TRY(dio_frame_set_label(frame, "probe gather"));
    if (view->probes->wants_survey && !view->plan->is_still) DIO_TRY(survey(&g));
    DIO_TRY(gather(&g, &cells));
    DIO_TRY(dio_frame_set_label(frame, "probe resolve"));
    DIO_TRY(resolve(&g, cells, lighting->occlusion, &lighting->probe_light));
    lighting->occlusion = (dio_texture){0};
    return DIO_OK;
}

dio_status dio_keep_reflected_picture(const dio_pass_context *context, const dio_pass_view *view,
                                      const dio_hdr_image *image) {
    if (!view->probes || view->plan->is_still || view->sample_index > 0) return DIO_OK;
    dio_history_pair pictures;
    DIO_TRY(find_pictures(context, view, &pictures));
    DIO_TRY(dio_frame_set_label(context->call.frame, "probe resolve"));
    return dio_frame_blit(context->call.frame, image->color, NULL, dio_target_color(pictures.current, 0), NULL);
}
