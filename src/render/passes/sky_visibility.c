#include "render/passes/sky_visibility.h"

#include "base/error.h"
#include "render/draw/targets.h"
#include "render/passes/shadows.h"
#include "render/passes/sky_cells.h"

enum { GRID = 4, TOTAL_POWER = 100 };
_Static_assert(GRID *GRID == DIO_SKY_MAPS_PER_ATLAS, "an atlas is a square of maps");
static const float least_lobe_in_cells = 1.5F, map_texels_per_pixel = 1.5F;

typedef struct measurement {
    const dio_pass_context *context;
    const dio_pass_view *view;
    const dio_prepass *prepass;
    const dio_sky_cells *sky;
    dio_target atlas, sums;
    dio_bounds casters;
    uint32_t map_size;
    float power_unit;  // in which the sums lie well within half floats
    float least_alpha; // of a specular lobe that is wide enough for the cells to resolve
} measurement;

static dio_vec3 power_of(const dio_pass_view *view, const dio_sky_cell *cell) {
    float intensity = view->environment->preview_intensity;
    return dio_add3(dio_scale3(cell->power, intensity), dio_scale3(view->uniform.ambient, cell->solid_angle));
}

// The casters, or the receivers in view where those are less.
static dio_sphere_bounds area_to_cover(const measurement *m) {
    dio_sphere_bounds casters = dio_sphere_round(m->casters);
    dio_sphere_bounds receivers = dio_sphere_round(m->view->workspace->list.bounds);
    return receivers.radius < casters.radius ? receivers : casters;
}

static dio_status aim_direction(const measurement *m, size_t cell_index, dio_shadow_map *map, dio_sky_direction *out) {
    const dio_sky_cell *cell = &m->sky->cells.items[cell_index];
    dio_vec3 power = dio_scale3(power_of(m->view, cell), 1 / m->power_unit);
    dio_vec3 to_light = dio_sky_to_world(&m->view->environment->sky, cell->direction);
    uint32_t place = (uint32_t)(cell_index % DIO_SKY_MAPS_PER_ATLAS), side = m->map_size * GRID;
    *map = (dio_shadow_map){.x = place % GRID * m->map_size, .y = place / GRID * m->map_size, .size = m->map_size};
    float radius = dio_luminance(power) > 0.04F * TOTAL_POWER ? 1 : 0; // the texels of a sun's shadow would show
    float margin = dio_filter_margin(radius);
    DIO_TRY(dio_aim_parallel_map(map, m->view->centred.eye, dio_scale3(to_light, -1), area_to_cover(m), m->casters,
                                 margin));
    *out = (dio_sky_direction){dio_record_of(map, side, side, margin), to_light, cell->solid_angle, power, radius};
    return DIO_OK;
}

// Draws the shadow maps of the next cells, and adds their light to the sums.
static dio_status accumulate_atlas(const measurement *m, size_t first_cell) {
    static const dio_effect_desc effect = {"diorama/render/sky_visibility", "accumulate", DIO_BLEND_ADDITIVE,
                                           DIO_COMPARE_NONE};
    size_t cell_count = m->sky->cells.count, count = DIO_MIN(cell_count - first_cell, DIO_SKY_MAPS_PER_ATLAS);
    dio_sky_direction directions[DIO_SKY_MAPS_PER_ATLAS] = {0};
    dio_shadow_map maps[DIO_SKY_MAPS_PER_ATLAS];
    for (size_t i = 0; i < count; i++) DIO_TRY(aim_direction(m, first_cell + i, &maps[i], &directions[i]));
    DIO_TRY(dio_draw_shadow_maps(m->context, m->view, m->atlas, maps, count, (float)first_cell / (float)cell_count));
    DIO_TRY(first_cell ? dio_resume_pass(m->context, m->sums) : dio_begin_empty_pass(m->context, m->view, m->sums));
    return dio_draw_view_effect(m->context, m->view, &effect,
                                DIO_VALUES(DIO_PREPASS_VALUES(m->prepass),
                                           DIO_RESOURCE("shadowAtlas", dio_target_depth(m->atlas)),
                                           DIO_RESOURCE("shadowSampler", m->context->fallbacks->shadow),
                                           dio_bytes("directions", directions, sizeof directions),
                                           DIO_FLOATS("leastAlpha", m->least_alpha, 0, 0, 0)));
}

static dio_status take_targets(measurement *m) {
    const dio_pass_view *view = m->view;
    dio_target_desc desc = dio_target_desc_of(view, DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_NONE);
    desc.formats[1] = desc.formats[2] = desc.formats[3] = DIO_FORMAT_RGBA16_FLOAT;
    DIO_TRY(dio_pool_target(m->context->pool, &desc, &m->sums));
    uint32_t largest = DIO_MIN(view->given->scene.shadow_size / 2, m->context->call.device->max_texture_size / GRID);
    m->map_size = DIO_MIN((uint32_t)((float)DIO_MAX(view->width, view->height) * map_texels_per_pixel) + 32, largest);
    desc = (dio_target_desc){
        .width = m->map_size * GRID, .height = m->map_size * GRID, .depth_format = DIO_FORMAT_DEPTH32_FLOAT};
    return dio_pool_target(m->context->pool, &desc, &m->atlas);
}

static dio_status find_ratios(const measurement *m, dio_texture *out) {
    static const dio_fullscreen_desc ratios = {"diorama/render/sky_visibility", "ratios", DIO_FORMAT_RGBA32_UINT, 0};
    return dio_fullscreen_pass(m->context, m->view, &ratios,
                               DIO_VALUES(DIO_PREPASS_VALUES(m->prepass),
                                          DIO_RESOURCE("arrivingSums", dio_target_color(m->sums, 0)),
                                          DIO_RESOURCE("totalSums", dio_target_color(m->sums, 1)),
                                          DIO_RESOURCE("specularSums", dio_target_color(m->sums, 2)),
                                          DIO_RESOURCE("lobeSums", dio_target_color(m->sums, 3)),
                                          DIO_FLOATS("powerUnit", m->power_unit, 0, 0, 0)),
                               out);
}

static void release_cells(void *state) {
    dio_free(((dio_sky_cells *)state)->cells.items);
}

dio_status dio_measure_sky(const dio_pass_context *context, const dio_pass_view *view, const dio_prepass *prepass,
                           dio_lighting *lighting) {
    static const dio_state_kind cells_kind = {sizeof(dio_sky_cells), release_cells, false};
    measurement m = {context, view, prepass, .casters = dio_bounds_of_casters(view->scene, &view->centred)};
    if (dio_bounds_is_empty(m.casters)) return DIO_OK;
    dio_sky_cells *sky = dio_state_of(context->states, &cells_kind);
    if (!sky) return DIO_OUT_OF_MEMORY;
    DIO_TRY(dio_divide_sky(sky, view->environment->preview, view->given->scene.occlusion_directions));
    m.sky = sky;
    m.least_alpha = least_lobe_in_cells / sqrtf((float)sky->cells.count);
    m.power_unit = 1e-30F;
    for (size_t i = 0; i < sky->cells.count; i++) {
        m.power_unit += dio_luminance(power_of(view, &sky->cells.items[i])) / TOTAL_POWER;
    }
    bool knows_the_sky = view->environment->preview.id || !view->environment->is_present;
    lighting->measured_roughness = knows_the_sky ? sqrtf(m.least_alpha) : 0;
    DIO_TRY(take_targets(&m));
    for (size_t first = 0; first < sky->cells.count; first += DIO_SKY_MAPS_PER_ATLAS) {
        DIO_TRY(accumulate_atlas(&m, first));
    }
    return find_ratios(&m, &lighting->occlusion);
}
