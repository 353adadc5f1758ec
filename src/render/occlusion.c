#include "render/occlusion.h"

#include "base/error.h"
#include "base/vector.h"
#include "render/output.h"
#include "render/shadow_pass.h"

enum { GRID = 4, MAPS_PER_ATLAS = GRID * GRID, TOTAL_POWER = 100 };
static const float least_lobe_in_cells = 1.5F, map_texels_per_pixel = 1.5F;

// As Sky in shaders/render/sky_visibility.wgsl.
typedef struct sky_uniform {
    struct sky_direction {
        dio_shadow_record map;
        dio_vec3 to_light;
        float solid_angle;
        dio_vec3 power;
        float filter_radius;
    } directions[MAPS_PER_ATLAS];
    float least_alpha, power_unit, padding[2];
} sky_uniform;

typedef struct sky_job {
    dio_job *job;
    dio_target prepass, atlas, sums;
    dio_bounds casters;
    uint32_t map_size;
    float power_unit; // in which the sums lie well within half floats
    float least_alpha;
} sky_job;

static dio_status draw_prepass(dio_job *job, dio_target *out) {
    dio_scratch_spec spec = dio_job_spec(job, DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_DEPTH32_FLOAT);
    spec.formats[1] = DIO_FORMAT_RGBA16_FLOAT;
    spec.formats[2] = DIO_FORMAT_RGBA8_UNORM;
    DIO_TRY(dio_job_target(job, DIO_SCRATCH_PREPASS, spec, out));
    dio_pass_inputs inputs = dio_unlit_inputs(&job->inputs, DIO_PASS_NORMALS);
    inputs.uniform.lod_bias = 0;
    DIO_TRY(dio_begin_empty_pass(job, *out));
    return dio_job_draw(job, &inputs, DIO_STAGE_PLAIN, DIO_STAGE_GROUND);
}

static dio_status estimate_from_depth(dio_job *job, dio_target prepass, dio_target openness) {
    static const dio_effect_spec estimate = {"diorama/render/horizons", "estimated", DIO_BLEND_NONE, DIO_COMPARE_NONE};
    static const dio_effect_spec smooth = {"diorama/render/horizons", "smoothed", DIO_BLEND_NONE, DIO_COMPARE_NONE};
    dio_target estimates;
    DIO_TRY(dio_job_target(job, DIO_SCRATCH_OCCLUSION_SUMS, dio_job_spec(job, DIO_FORMAT_R8_UNORM, DIO_FORMAT_NONE),
                           &estimates));
    DIO_TRY(dio_begin_covering_pass(job, estimates));
    DIO_TRY(dio_job_effect(
        job, &estimate, &job->inputs,
        DIO_VALUES(DIO_PREPASS_VALUES(prepass), DIO_FLOATS("radius", job->given.scene.occlusion_radius, 0, 0, 0))));
    DIO_TRY(dio_begin_covering_pass(job, openness));
    return dio_job_effect(job, &smooth, &job->inputs,
                          DIO_VALUES(DIO_PREPASS_VALUES(prepass), DIO_RESOURCE("estimates", estimates)));
}

static dio_vec3 power_of(const dio_job *job, const dio_sky_cell *cell) {
    float intensity = job->inputs.shape.has_environment ? job->given.environment.intensity : 0;
    return dio_add3(dio_scale3(cell->power, intensity), dio_scale3(job->state->lights.ambient, cell->solid_angle));
}

// Covers only where casters and receivers in view overlap, when that is less than all of the casters.
static dio_sphere_bounds area_to_cover(const sky_job *sky) {
    dio_sphere_bounds casters = dio_sphere_round(sky->casters),
                      receivers = dio_sphere_round(sky->job->state->list.bounds);
    return receivers.radius < casters.radius ? receivers : casters;
}

static dio_status aim_direction(const sky_job *sky, size_t cell_index, dio_shadow_map *map, struct sky_direction *out) {
    const dio_job *job = sky->job;
    const dio_sky_cell *cell = &job->renderer->sky.cells.items[cell_index];
    dio_vec3 d = cell->direction, power = dio_scale3(power_of(job, cell), 1 / sky->power_unit);
    float cosine = job->inputs.uniform.environment.y, sine = job->inputs.uniform.environment.z;
    dio_vec3 to_light = {cosine * d.x + sine * d.z, d.y, cosine * d.z - sine * d.x};
    uint32_t place = (uint32_t)(cell_index % MAPS_PER_ATLAS), side = sky->map_size * GRID;
    *map =
        (dio_shadow_map){.x = place % GRID * sky->map_size, .y = place / GRID * sky->map_size, .size = sky->map_size};
    float radius = dio_luminance(power) > 0.04F * TOTAL_POWER ? 1 : 0; // the texels of a sun's shadow would show
    float margin = dio_filter_margin(radius);
    DIO_TRY(dio_aim_parallel_map(map, job->inputs.view.eye, dio_scale3(to_light, -1), area_to_cover(sky), sky->casters,
                                 margin));
    *out = (struct sky_direction){dio_record_of(map, side, side, margin), to_light, cell->solid_angle, power, radius};
    return DIO_OK;
}

static dio_status accumulate_atlas(const sky_job *sky, size_t first_cell) {
    static const dio_effect_spec spec = {"diorama/render/sky_visibility", "accumulate", DIO_BLEND_ADDITIVE,
                                         DIO_COMPARE_NONE};
    dio_job *job = sky->job;
    size_t cell_count = job->renderer->sky.cells.count, count = DIO_MIN(cell_count - first_cell, MAPS_PER_ATLAS);
    sky_uniform uniform = {.least_alpha = sky->least_alpha};
    dio_shadow_map maps[MAPS_PER_ATLAS];
    for (size_t i = 0; i < count; i++) DIO_TRY(aim_direction(sky, first_cell + i, &maps[i], &uniform.directions[i]));
    DIO_TRY(dio_draw_shadow_maps(job, sky->atlas, maps, count, (float)first_cell / (float)cell_count));
    DIO_TRY(first_cell ? dio_resume_pass(job, sky->sums) : dio_begin_empty_pass(job, sky->sums));
    dio_pass_inputs inputs = job->inputs;
    inputs.resources.shadow_atlas = dio_target_depth(sky->atlas).id;
    return dio_job_effect(job, &spec, &inputs,
                          DIO_VALUES(DIO_PREPASS_VALUES(sky->prepass), dio_bytes("sky", &uniform, sizeof uniform)));
}

static dio_status measure_with_shadow_maps(sky_job *sky, dio_target openness) {
    static const dio_effect_spec ratios = {"diorama/render/sky_visibility", "ratios", DIO_BLEND_NONE, DIO_COMPARE_NONE};
    dio_job *job = sky->job;
    dio_sky_cells *cells = &job->renderer->sky;
    DIO_TRY(dio_divide_sky(cells, job->given.environment.preview, job->given.scene.occlusion_directions));
    sky->least_alpha = least_lobe_in_cells / sqrtf((float)cells->cells.count);
    sky->power_unit = 1e-30F;
    for (size_t i = 0; i < cells->cells.count; i++)
        sky->power_unit += dio_luminance(power_of(job, &cells->cells.items[i])) / TOTAL_POWER;
    bool knows_the_sky = job->given.environment.preview.id || !job->inputs.shape.has_environment;
    job->inputs.uniform.measured_roughness = knows_the_sky ? sqrtf(sky->least_alpha) : 0;

    dio_scratch_spec spec = dio_job_spec(job, DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_NONE);
    spec.formats[1] = spec.formats[2] = spec.formats[3] = DIO_FORMAT_RGBA16_FLOAT;
    DIO_TRY(dio_job_target(job, DIO_SCRATCH_OCCLUSION_SUMS, spec, &sky->sums));
    uint32_t largest = DIO_MIN(job->given.scene.shadow_size / 2, job->call.device->max_texture_size / GRID);
    sky->map_size = DIO_MIN((uint32_t)((float)DIO_MAX(spec.width, spec.height) * map_texels_per_pixel) + 32, largest);
    spec = (dio_scratch_spec){
        .width = sky->map_size * GRID, .height = sky->map_size * GRID, .depth_format = DIO_FORMAT_DEPTH32_FLOAT};
    DIO_TRY(dio_job_target(job, DIO_SCRATCH_SKY_SHADOWS, spec, &sky->atlas));

    for (size_t first = 0; first < cells->cells.count; first += MAPS_PER_ATLAS) DIO_TRY(accumulate_atlas(sky, first));
    DIO_TRY(dio_begin_covering_pass(job, openness));
    sky_uniform uniform = {.power_unit = sky->power_unit};
    return dio_job_effect(job, &ratios, &job->inputs,
                          DIO_VALUES(DIO_PREPASS_VALUES(sky->prepass),
                                     DIO_RESOURCE("arrivingSums", dio_target_color(sky->sums, 0)),
                                     DIO_RESOURCE("totalSums", dio_target_color(sky->sums, 1)),
                                     DIO_RESOURCE("specularSums", dio_target_color(sky->sums, 2)),
                                     DIO_RESOURCE("lobeSums", dio_target_color(sky->sums, 3)),
                                     dio_bytes("sky", &uniform, sizeof uniform)));
}

dio_status dio_render_occlusion(dio_job *job, dio_target *out_prepass) {
    *out_prepass = (dio_target){0};
    const dio_scene *scene = &job->given.scene;
    if (!scene->ambient_occlusion || job->renderer->radiance_format != DIO_FORMAT_RGBA16_FLOAT) return DIO_OK;
    if (dio_stage_range(&job->state->list, DIO_STAGE_PLAIN, DIO_STAGE_GROUND).count == 0) return DIO_OK;
    sky_job sky = {.job = job, .casters = dio_bounds_of_casters(&job->state->retained, &job->inputs.view)};
    if (scene->occlusion_directions && dio_bounds_is_empty(sky.casters)) return DIO_OK;
    dio_target openness;
    DIO_TRY(dio_job_target(job, DIO_SCRATCH_OPENNESS, dio_job_spec(job, DIO_FORMAT_RGBA32_UINT, DIO_FORMAT_NONE),
                           &openness));
    DIO_TRY(draw_prepass(job, &sky.prepass));
    DIO_TRY(scene->occlusion_directions ? measure_with_shadow_maps(&sky, openness)
                                        : estimate_from_depth(job, sky.prepass, openness));
    *out_prepass = sky.prepass;
    job->inputs.shape.has_occlusion = true;
    job->inputs.resources.openness = dio_target_color(openness, 0).id;
    return DIO_OK;
}
