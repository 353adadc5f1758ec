#include "render/view/shadow_plan.h"

#include "base/error.h"
#include "base/vector.h"

#include <string.h>

enum { CASCADES = 4, SMALLEST_CASCADE = 64, USUAL_PAGES = 8, RECORD_TEXELS = 6 };
_Static_assert(sizeof(dio_shadow_record) == RECORD_TEXELS * sizeof(dio_texel), "shadows.wgsl reads six texels");

typedef struct planner {
    const dio_shadow_scene *scene;
    dio_shadow_plan *plan;
    dio_sphere_bounds cascades[CASCADES];
    uint32_t cascade_count;
    bool last_is_whole; // it covers all of the casters
} planner;

// ---- Cascades ----

// Sizes go in steps, so that a texel stays the same size while the camera turns and things move a little.
static float rounded_up(float size) {
    return exp2f(ceilf(log2f(fmaxf(size, 1e-15F)) * 4) / 4);
}

// Its size does not depend on where the camera looks: Valient, "Stable Rendering of Cascaded Shadow Maps", ShaderX6.
static dio_sphere_bounds sphere_round_slice(const dio_viewpoint *view, float from, float to) {
    dio_vec3 corners[8];
    dio_sphere_bounds sphere = {0};
    for (size_t i = 0; i < 8; i++) {
        dio_vec3 point = dio_unproject(view, (dio_vec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, 0.5F});
        float depth = dio_dot3(point, view->forward), wanted = i & 4 ? to : from;
        corners[i] = view->is_orthographic ? dio_add3(point, dio_scale3(view->forward, wanted - depth))
                                           : dio_scale3(point, wanted / depth);
        sphere.centre = dio_add3(sphere.centre, dio_scale3(corners[i], 0.125F));
    }
    for (size_t i = 0; i < 8; i++)
        sphere.radius = fmaxf(sphere.radius, dio_length3(dio_sub3(corners[i], sphere.centre)));
    sphere.radius = rounded_up(sphere.radius);
    return sphere;
}

// Each cascade reaches four times as far as the one before. One that would be as large as all of the casters is
// replaced by a map of just those, which serves at any distance, and slices with nothing in them get no map.
static void choose_cascades(planner *p) {
    const dio_shadow_scene *scene = p->scene;
    dio_sphere_bounds whole = dio_sphere_round(scene->casters);
    whole.radius = rounded_up(whole.radius);
    float limit = scene->settings->shadow_distance, reach = limit > 0 ? limit : 2 * whole.radius;
    dio_vec2 occupied = dio_depth_span(scene->view, scene->receivers);
    float from = scene->view->is_orthographic ? fminf(occupied.x, 0) : 0;
    for (int i = 0; i < CASCADES; i++) {
        float to = ldexpf(reach, 2 * (i + 1 - CASCADES));
        dio_sphere_bounds slice = sphere_round_slice(scene->view, from, to);
        if (slice.radius >= whole.radius || (limit == 0 && i == CASCADES - 1)) {
            p->cascades[p->cascade_count++] = whole;
            p->last_is_whole = true;
            return;
        }
        if (to >= occupied.x && from <= occupied.y) p->cascades[p->cascade_count++] = slice;
        from = to;
    }
}

// ---- Sizes ----

static dio_shadow_budget budget_of(const planner *p, uint32_t device_limit) {
    const dio_shadow_scene *scene = p->scene;
    uint32_t size = SMALLEST_CASCADE, side = SMALLEST_CASCADE;
    while (2 * side <= device_limit) side *= 2;
    while (size < DIO_MIN(scene->settings->shadow_size, side)) size *= 2;
    uint64_t most = (uint64_t)side * side, usual = (uint64_t)DIO_MAX(size, 512) * DIO_MAX(size, 512) * USUAL_PAGES;
    return (dio_shadow_budget){.camera = scene->view,
                               .pixel_size = dio_pixel_size(scene->view, scene->height),
                               .exposure = scene->exposure,
                               .cascade_size = size,
                               .cascade_count = p->cascade_count,
                               .usual_texels = DIO_MIN(usual, most),
                               .most_texels = most};
}

static dio_status size_maps(const planner *p, dio_lights *lights, const dio_shadow_budget *budget) {
    dio_shadow_plan *plan = p->plan;
    for (dio_placed_light *light = lights->placed.items; light < lights->placed.items + lights->placed.count; light++) {
        if (light->casts_shadows && (p->scene->lights_all_round || dio_light_reaches(light, p->scene->view))) {
            DIO_TRY(dio_array_push(&plan->requests, dio_request_shadow(light, budget)));
        }
    }
    if (lights->overhead.casts_shadows)
        DIO_TRY(dio_array_push(&plan->requests, dio_request_shadow(&lights->overhead, budget)));
    plan->lights_left_out = (uint32_t)dio_size_shadows(plan->requests.items, plan->requests.count, budget);
    plan->requests.count -= plan->lights_left_out;
    return DIO_OK;
}

// ---- Aiming ----

// Whether anything in view may lie in that face of a cube, whose pyramid is taken to be a box.
static bool face_is_seen(const dio_shadow_scene *scene, const dio_shadow_map *map, dio_vec3 apex, float reach) {
    dio_vec3 ahead = dio_scale3(map->view.forward, reach), all_round = {reach, reach, reach};
    dio_vec3 low = dio_add3(dio_scale3(all_round, -1), dio_max3(ahead, (dio_vec3){0}));
    dio_vec3 high = dio_add3(all_round, dio_min3(ahead, (dio_vec3){0}));
    return dio_frustum_intersects(&map->view.frustum, scene->receivers) &&
           dio_frustum_intersects(&scene->view->frustum, (dio_bounds){dio_add3(apex, low), dio_add3(apex, high)});
}

static dio_status aim_lamp(const dio_shadow_scene *scene, const dio_placed_light *light, uint32_t index, float margin,
                           dio_shadow_map *map) {
    // In the order of cubeFace in shaders/render/shadows.wgsl.
    static const dio_vec3 faces[DIO_CUBE_FACES] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    dio_sphere_bounds casters = dio_sphere_round(scene->casters);
    float reach = rounded_up(dio_length3(dio_sub3(casters.centre, light->position)) + casters.radius);
    if (light->range > 0) reach = fminf(reach, light->range);
    bool is_cube = dio_needs_cube(light);
    DIO_TRY(dio_aim_perspective_map(map, scene->view->eye, light->position, is_cube ? faces[index] : light->direction,
                                    is_cube ? 1 : tanf(light->outer_cone), reach, margin));
    map->key = dio_hash(map->key, &light->world_position, sizeof light->world_position);
    // Surfaces beyond the last caster are shadowed too, so only a range limits where the map is read.
    dio_sphere_bounds receivers = dio_sphere_round(scene->receivers);
    float farthest = dio_length3(dio_sub3(receivers.centre, light->position)) + receivers.radius;
    if (light->range > 0) farthest = fminf(farthest, light->range);
    if (is_cube && !scene->lights_all_round && farthest <= reach) {
        map->is_seen = face_is_seen(scene, map, light->position, farthest);
    }
    return DIO_OK;
}

static dio_status aim(const planner *p, const dio_placed_light *light, uint32_t index, dio_shadow_map *map) {
    const dio_shadow_scene *scene = p->scene;
    float margin = dio_filter_margin(scene->settings->shadow_softness);
    if (light->type != DIO_LIGHT_DIRECTIONAL) return aim_lamp(scene, light, index, margin, map);
    bool is_overhead = light->radius > 0;
    bool follows_camera = is_overhead || index + 1 < p->cascade_count || !p->last_is_whole;
    if (scene->is_one_of_many_frames) map->slack = follows_camera ? 1 / 8.0F : 1 / 32.0F;
    map->may_lag = is_overhead && scene->is_one_of_many_frames; // only fog reads it, and blurs it
    dio_sphere_bounds area = is_overhead ? (dio_sphere_bounds){.radius = light->radius} : p->cascades[index];
    return dio_aim_parallel_map(map, scene->view->eye, light->direction, area, scene->casters, margin);
}

// *out_page_size does not follow the maps' sizes, since changing it costs every map that was kept.
static dio_status aim_maps(const planner *p, uint32_t cascade_size, uint32_t *out_page_size) {
    dio_shadow_plan *plan = p->plan;
    *out_page_size = cascade_size / 2;
    for (const dio_shadow_request *r = plan->requests.items; r < plan->requests.items + plan->requests.count; r++) {
        *out_page_size = DIO_MAX(*out_page_size, r->full_size);
        for (uint32_t index = 0; index < r->map_count; index++) {
            dio_shadow_map map = {.size = r->size, .is_seen = true};
            DIO_TRY(aim(p, r->light, index, &map));
            DIO_TRY(dio_array_push(&plan->maps, map));
        }
    }
    return DIO_OK;
}

static dio_status record_maps(const planner *p, dio_texel_table *table, const dio_render_call *call) {
    dio_shadow_plan *plan = p->plan;
    uint32_t width = plan->atlas.columns * plan->atlas.page_size, height = plan->atlas.rows * plan->atlas.page_size;
    float margin = dio_filter_margin(p->scene->settings->shadow_softness);
    uint32_t texel = 0;
    DIO_TRY(dio_texels_append(table, call, plan->maps.count * RECORD_TEXELS, &texel));
    const dio_shadow_map *map = plan->maps.items;
    for (const dio_shadow_request *r = plan->requests.items; r < plan->requests.items + plan->requests.count; r++) {
        r->light->shadow_texel = texel;
        r->light->shadow_map_count = r->map_count;
        for (uint32_t index = 0; index < r->map_count; index++, map++, texel += RECORD_TEXELS) {
            dio_shadow_record record = dio_record_of(map, width, height, margin);
            memcpy(&table->texels.items[texel], &record, sizeof record);
            plan->maps_to_draw += map->must_draw;
        }
    }
    return DIO_OK;
}

dio_status dio_plan_shadows(dio_shadow_plan *plan, const dio_shadow_scene *scene, dio_lights *lights,
                            dio_texel_table *table, const dio_render_call *call) {
    plan->requests.count = plan->maps.count = plan->maps_to_draw = plan->lights_left_out = 0;
    planner p = {.scene = scene, .plan = plan};
    dio_atlas_request request = {.changes = scene->changes};
    if (!dio_bounds_is_empty(scene->casters) && !dio_bounds_is_empty(scene->receivers)) {
        choose_cascades(&p);
        dio_shadow_budget budget = budget_of(&p, call->device->max_texture_size);
        DIO_TRY(size_maps(&p, lights, &budget));
        DIO_TRY(aim_maps(&p, budget.cascade_size, &request.page_size));
    }
    DIO_TRY(dio_place_shadow_maps(&plan->atlas, &plan->maps, request, call));
    return record_maps(&p, table, call);
}

void dio_free_shadow_plan(dio_shadow_plan *plan) {
    dio_release_shadow_atlas(&plan->atlas);
    dio_free(plan->requests.items);
    dio_free(plan->maps.items);
    *plan = (dio_shadow_plan){0};
}
