#include "render/view/probe_plan.h"

#include "base/error.h"
#include "base/precise.h"

enum { SURVEY_POINTS = DIO_SURVEY_WIDTH * DIO_SURVEY_HEIGHT, PROBE_TEXELS = 2 };
// Probes borrow light from each other, so it takes this many drawings of each for a change to reach all of them.
enum { ROUNDS = 6, RENDERS_AT_REST = 8 };

// These are shares of extentAt in shaders/probes/grid.wgsl, which is about the view's height at a point.
static const float clearance = 0.22F;     // between a new probe and the surface, as in shaders/probes/gather.wgsl
static const float served_within = 0.6F;  // a point needs no probe nearer than this
static const float least_spacing = 0.08F; // a probe nearer than this to another would see no more than that one does

static void release_plan(void *state) {
    dio_probe_plan *plan = state;
    dio_target_destroy(plan->pictures);
    dio_target_destroy(plan->surfels);
    dio_target_destroy(plan->survey.target);
    dio_readback_destroy(plan->survey.readback);
    *plan = (dio_probe_plan){0};
}

uint64_t dio_hash_lights(const dio_lights *lights, uint64_t seed) {
    uint64_t sum = dio_hash(seed, &lights->ambient, sizeof lights->ambient);
    for (const dio_placed_light *l = lights->placed.items; l < lights->placed.items + lights->placed.count; l++) {
        const double numbers[] = {l->world_position.x,
                                  l->world_position.y,
                                  l->world_position.z,
                                  l->direction.x,
                                  l->direction.y,
                                  l->direction.z,
                                  l->intensity.x,
                                  l->intensity.y,
                                  l->intensity.z,
                                  l->range,
                                  l->inner_cone,
                                  l->outer_cone,
                                  l->type,
                                  l->casts_shadows};
        sum += dio_hash(0, numbers, sizeof numbers);
    }
    return sum;
}

// ---- Reading the survey ----

static bool is_near_any(const dio_probe *probes, uint32_t count, dio_dvec3 position, double distance) {
    for (uint32_t i = 0; i < count; i++) {
        if (dio_dlength(dio_dsub(probes[i].position, position)) < distance) return true;
    }
    return false;
}

static float remoteness_of(dio_rgba point) {
    return point.a >= 0 ? point.a - floorf(point.a) : 0;
}

static void consider(dio_probe_plan *plan, dio_rgba point) {
    const dio_probe_survey *survey = &plan->survey;
    dio_vec3 place = dio_scale3((dio_vec3){point.r, point.g, point.b}, survey->unit);
    float depth = survey->camera.is_orthographic ? 1 : dio_dot3(place, survey->camera.forward);
    float extent = survey->pixel_extent * depth;
    dio_dvec3 position = dio_dadd(survey->camera.eye, dio_widen3(place));
    if (!(extent > 0) || !isfinite(place.x + place.y + place.z)) return;
    if (is_near_any(plan->waiting, plan->waiting_count, position, served_within * extent)) return;
    if (is_near_any(plan->probes, plan->count, position, least_spacing * extent)) return;
    plan->waiting[plan->waiting_count++] = (dio_probe){.position = position, .unit = clearance * extent};
}

// A point that its neighbours agree with is part of a region, and one that they do not may be a speck.
static float need_at(const dio_rgba *points, size_t index) {
    if (remoteness_of(points[index]) <= served_within) return 0;
    int column = (int)(index % DIO_SURVEY_WIDTH), row = (int)(index / DIO_SURVEY_WIDTH);
    float need = 0;
    for (int y = DIO_MAX(row - 1, 0); y <= DIO_MIN(row + 1, DIO_SURVEY_HEIGHT - 1); y++) {
        for (int x = DIO_MAX(column - 1, 0); x <= DIO_MIN(column + 1, DIO_SURVEY_WIDTH - 1); x++) {
            need += fmaxf(remoteness_of(points[y * DIO_SURVEY_WIDTH + x]) - served_within, 0);
        }
    }
    return need;
}

static void choose_new_probes(dio_probe_plan *plan, const dio_rgba *points, uint64_t serial) {
    float needs[SURVEY_POINTS];
    for (size_t i = 0; i < SURVEY_POINTS; i++) {
        needs[i] = need_at(points, i);
        if (points[i].a >= 0 && points[i].a < DIO_MOST_PROBES) plan->probes[(size_t)points[i].a].used_at = serial;
    }
    while (plan->waiting_count < DIO_MOST_WAITING_PROBES) {
        size_t worst = 0;
        for (size_t i = 1; i < SURVEY_POINTS; i++) worst = needs[i] > needs[worst] ? i : worst;
        if (needs[worst] == 0) return;
        needs[worst] = 0;
        consider(plan, points[worst]);
    }
}

static dio_status advance_survey(dio_probe_plan *plan, const dio_render_call *call) {
    dio_probe_survey *survey = &plan->survey;
    if (survey->readback.id) {
        bool is_ready = false;
        DIO_TRY(dio_readback_poll(survey->readback, &is_ready));
        if (!is_ready) return DIO_OK;
        dio_rgba points[SURVEY_POINTS];
        DIO_TRY(dio_readback_get_colors(survey->readback, points, SURVEY_POINTS));
        dio_readback_destroy(survey->readback);
        survey->readback = (dio_readback){0};
        survey->read_at = call->serial;
        choose_new_probes(plan, points, call->serial);
        return DIO_OK;
    }
    bool has_run = survey->work.frame.id && dio_work_holds(&survey->work, call) && survey->work.has_run;
    survey->work = (dio_frame_work){0};
    return has_run ? dio_readback_from_texture(dio_target_color(survey->target, 0), NULL, &survey->readback) : DIO_OK;
}

// ---- Which to draw ----

// NULL if the view uses all of them.
static dio_probe *free_slot(dio_probe_plan *plan) {
    if (plan->count < DIO_MOST_PROBES) return &plan->probes[plan->count++];
    dio_probe *oldest = plan->probes;
    for (dio_probe *probe = oldest; probe < plan->probes + plan->count; probe++) {
        if (probe->used_at < oldest->used_at) oldest = probe;
    }
    return oldest->used_at < plan->survey.read_at ? oldest : NULL;
}

static dio_probe *add_waiting_probe(dio_probe_plan *plan, uint64_t serial) {
    dio_probe *slot = plan->waiting_count ? free_slot(plan) : NULL;
    if (!slot) {
        plan->waiting_count = 0;
        return NULL;
    }
    *slot = plan->waiting[--plan->waiting_count];
    slot->used_at = serial;
    for (uint32_t i = 0; i < plan->count; i++) plan->probes[i].rounds = DIO_MIN(plan->probes[i].rounds, ROUNDS - 1);
    return slot;
}

// Half floats hold a probe's light well only at about the scale that it was drawn with.
static bool needs_drawing(const dio_probe_plan *plan, const dio_probe *probe, const dio_probe_scene *scene) {
    return probe->version != plan->version || (probe->rounds < ROUNDS && plan->count > 1) ||
           fabsf(log2f(probe->light_scale / scene->light_scale)) > 5;
}

// The one that has waited longest. One that the view does not use waits four times as long.
static dio_probe *stalest_probe(dio_probe_plan *plan, const dio_probe_scene *scene, uint64_t serial) {
    dio_probe *stalest = NULL;
    uint64_t longest = 0;
    for (dio_probe *probe = plan->probes; probe < plan->probes + plan->count; probe++) {
        uint64_t wait = (serial - probe->drawn_at) * (probe->used_at < plan->survey.read_at ? 1 : 4);
        if (wait <= longest || !needs_drawing(plan, probe, scene)) continue;
        stalest = probe;
        longest = wait;
    }
    return stalest;
}

// Light that probes lend to each other takes many rounds to die away. So after a lamp is switched, none is borrowed
// from a probe that was drawn before. While lamps keep changing, old light is the better guess.
static void note_changes(dio_probe_plan *plan, const dio_probe_scene *scene, uint64_t serial) {
    bool lights_changed = scene->lights != plan->lights;
    if (lights_changed && plan->renders_since_lights_changed > RENDERS_AT_REST) plan->switched_at = serial;
    plan->renders_since_lights_changed = lights_changed ? 0 : plan->renders_since_lights_changed + 1;
    plan->version += lights_changed || scene->surfaces != plan->surfaces;
    plan->lights = scene->lights;
    plan->surfaces = scene->surfaces;
}

static dio_probe *choose_probe(dio_probe_plan *plan, const dio_probe_scene *scene, uint64_t serial) {
    dio_dvec3 eye = scene->camera->eye;
    bool is_at_eye = plan->count == 1 && dio_dlength(dio_dsub(plan->probes[0].position, eye)) == 0;
    if (!plan->count || (scene->is_from_outside && !is_at_eye)) {
        plan->count = 1;
        plan->waiting_count = 0;
        plan->probes[0] = (dio_probe){.position = eye, .unit = plan->reach / 2000, .used_at = serial};
        return plan->probes;
    }
    dio_probe *added = add_waiting_probe(plan, serial);
    return added ? added : stalest_probe(plan, scene, serial);
}

static dio_status append_probes(dio_probe_plan *plan, const dio_viewpoint *camera, dio_texel_table *table,
                                const dio_render_call *call) {
    DIO_TRY(dio_texels_append(table, call, 1 + PROBE_TEXELS * plan->count, &plan->first_texel));
    dio_texel *texel = &table->texels.items[plan->first_texel];
    *texel++ = (dio_texel){.u = {plan->count}};
    for (const dio_probe *probe = plan->probes; probe < plan->probes + plan->count; probe++) {
        *texel++ = dio_texel_of(dio_relative_to_eye(camera, probe->position, (dio_vec3){0}), probe->unit);
        *texel++ = dio_texel_of((dio_vec3){probe->light_scale, probe->drawn_at < plan->switched_at ? 1 : 0, 0}, 0);
    }
    return DIO_OK;
}

// What a cancelled frame drew is lost, and two frames that are open at once cannot share the textures.
static void forget_doubtful_probes(dio_probe_plan *plan, const dio_probe_scene *scene, const dio_render_call *call) {
    if (plan->count && !dio_work_holds(&plan->work, call)) release_plan(plan);
    if (!scene->starts_afresh && !scene->is_from_outside) return;
    dio_readback_destroy(plan->survey.readback);
    plan->survey = (dio_probe_survey){.target = plan->survey.target};
    if (scene->starts_afresh) plan->count = 0;
}

dio_status dio_plan_probes(dio_view_history *history, const dio_probe_scene *scene, dio_texel_table *table,
                           const dio_render_call *call, dio_probe_plan **out) {
    static const dio_state_kind kind = {sizeof(dio_probe_plan), release_plan, true};
    dio_probe_plan *plan = *out = dio_state_of(&history->states, &kind);
    if (!plan) return DIO_OUT_OF_MEMORY;
    forget_doubtful_probes(plan, scene, call);
    note_changes(plan, scene, call->serial);
    DIO_TRY(advance_survey(plan, call));
    dio_vec3 farthest = dio_max3(scene->bounds.max, dio_scale3(scene->bounds.min, -1));
    plan->reach = fminf(fmaxf(dio_length3(farthest), 1e-12F), 1e18F);
    dio_probe *chosen = choose_probe(plan, scene, call->serial);
    plan->to_draw = chosen;
    if (chosen) {
        chosen->rounds = chosen->version == plan->version ? chosen->rounds + 1 : 1;
        chosen->version = plan->version;
        chosen->light_scale = scene->light_scale;
        chosen->drawn_at = call->serial;
        plan->work = dio_work_encoded(call);
    }
    plan->wants_survey = !plan->survey.readback.id && !plan->waiting_count && !scene->is_from_outside;
    return append_probes(plan, scene->camera, table, call);
}
