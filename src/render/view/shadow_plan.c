#include "render/view/shadow_plan.h"

#include "base/error.h"
#include "base/vector.h"

#include <string.h>

enum { CASCADES = 4, CUBE_FACES = 6, MAX_MAPS = 128, SMALLEST_SIZE = 64, RECORD_TEXELS = 6 };
_Static_assert(sizeof(dio_shadow_record) == RECORD_TEXELS * sizeof(dio_texel), "shadows.wgsl reads six texels");

typedef struct planner {
    const dio_shadow_scene *scene;
    dio_shadow_plan *plan;
    dio_sphere_bounds cascades[CASCADES];
    uint32_t cascade_count;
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
            return;
        }
        if (to >= occupied.x && from <= occupied.y) p->cascades[p->cascade_count++] = slice;
        from = to;
    }
}

// ---- The atlas ----

static bool needs_cube(const dio_placed_light *light) {
    return light->type == DIO_LIGHT_POINT || (light->type == DIO_LIGHT_SPOT && light->outer_cone > (float)DIO_PI / 3);
}

static dio_status add_maps(planner *p, dio_placed_light *light, uint32_t size) {
    bool is_parallel = light->type == DIO_LIGHT_DIRECTIONAL;
    uint32_t count = is_parallel ? p->cascade_count : needs_cube(light) ? CUBE_FACES : 1;
    if (p->plan->maps.count + count > MAX_MAPS) {
        p->plan->lights_left_out++;
        return DIO_OK;
    }
    light->shadow_map_count = count;
    dio_shadow_map map = {.size = is_parallel ? size : needs_cube(light) ? size / 4 : size / 2};
    for (uint32_t i = 0; i < count; i++) DIO_TRY(dio_array_push(&p->plan->maps, map));
    return DIO_OK;
}

// Fills shelves with the largest maps first. There are three sizes, each half of the one before.
static void pack(dio_shadow_plan *plan, uint32_t largest, uint32_t width) {
    uint32_t x = 0, y = 0;
    plan->atlas_width = plan->atlas_height = 0;
    for (uint32_t step = 0; step < 3; step++) {
        for (size_t i = 0; i < plan->maps.count; i++) {
            dio_shadow_map *map = &plan->maps.items[i];
            if (map->size != largest >> step) continue;
            if (x + map->size > width) {
                x = 0;
                y = plan->atlas_height;
            }
            map->x = x;
            map->y = y;
            x += map->size;
            plan->atlas_width = DIO_MAX(plan->atlas_width, x);
            plan->atlas_height = DIO_MAX(plan->atlas_height, y + map->size);
        }
    }
}

// Halves every map until they fit in an atlas of two by four of the size asked for.
static void fit_atlas(dio_shadow_plan *plan, uint32_t size, uint32_t device_limit) {
    uint32_t width = DIO_MIN(DIO_MAX(2 * size, 1024), device_limit), height = DIO_MIN(2 * width, device_limit);
    for (;; size /= 2) {
        pack(plan, size, width);
        if ((plan->atlas_width <= width && plan->atlas_height <= height) || size <= SMALLEST_SIZE) return;
        for (size_t i = 0; i < plan->maps.count; i++) plan->maps.items[i].size /= 2;
    }
}

// ---- Aiming ----

static dio_status aim(const planner *p, const dio_placed_light *light, uint32_t index, dio_shadow_map *map) {
    static const dio_vec3 faces[CUBE_FACES] = {{0, -1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {0, 1, 0}};
    const dio_shadow_scene *scene = p->scene;
    float margin = dio_filter_margin(scene->settings->shadow_softness);
    dio_dvec3 eye = scene->view->eye;
    if (light->type == DIO_LIGHT_DIRECTIONAL) {
        return dio_aim_parallel_map(map, eye, light->direction, p->cascades[index], scene->casters, margin);
    }
    dio_sphere_bounds casters = dio_sphere_round(scene->casters);
    float reach = dio_length3(dio_sub3(casters.centre, light->position)) + casters.radius;
    if (light->range > 0) reach = fminf(reach, light->range);
    if (needs_cube(light)) return dio_aim_perspective_map(map, eye, light->position, faces[index], 1, reach, margin);
    return dio_aim_perspective_map(map, eye, light->position, light->direction, tanf(light->outer_cone), reach, margin);
}

static dio_status aim_and_record(const planner *p, dio_lights *lights, dio_texel_table *table,
                                 const dio_render_call *call) {
    dio_shadow_plan *plan = p->plan;
    uint32_t texel = 0;
    DIO_TRY(dio_texels_append(table, call, plan->maps.count * RECORD_TEXELS, &texel));
    dio_shadow_map *map = plan->maps.items;
    for (size_t i = 0; i < lights->placed.count; i++) {
        dio_placed_light *light = &lights->placed.items[i];
        light->shadow_texel = texel;
        for (uint32_t index = 0; index < light->shadow_map_count; index++, map++, texel += RECORD_TEXELS) {
            DIO_TRY(aim(p, light, index, map));
            float margin = dio_filter_margin(p->scene->settings->shadow_softness);
            dio_shadow_record record = dio_record_of(map, plan->atlas_width, plan->atlas_height, margin);
            memcpy(&table->texels.items[texel], &record, sizeof record);
        }
    }
    return DIO_OK;
}

dio_status dio_plan_shadows(dio_shadow_plan *plan, const dio_shadow_scene *scene, dio_lights *lights,
                            dio_texel_table *table, const dio_render_call *call) {
    plan->maps.count = plan->lights_left_out = 0;
    if (dio_bounds_is_empty(scene->casters) || dio_bounds_is_empty(scene->receivers)) return DIO_OK;
    planner p = {.scene = scene, .plan = plan};
    choose_cascades(&p);
    uint32_t size = SMALLEST_SIZE;
    while (size < scene->settings->shadow_size) size *= 2;
    for (size_t i = 0; i < lights->placed.count; i++) {
        if (lights->placed.items[i].casts_shadows) DIO_TRY(add_maps(&p, &lights->placed.items[i], size));
    }
    fit_atlas(plan, size, call->device->max_texture_size);
    return aim_and_record(&p, lights, table, call);
}
