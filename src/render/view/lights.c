#include "render/view/lights.h"

#include "base/error.h"
#include "base/vector.h"
#include "render/input/descriptors.h"

// Testing this many lights at every pixel costs less than finding a cluster.
enum { FEW_LIGHTS = 4 };

static dio_vec3 intensity_of(const dio_light *light) {
    dio_vec3 product = dio_scale3((dio_vec3){light->color.r, light->color.g, light->color.b}, light->intensity);
    return dio_min3(product, (dio_vec3){1e20F, 1e20F, 1e20F});
}

static dio_placed_light place(const dio_light *light, const dio_viewpoint *view) {
    dio_placed_light placed = {
        .type = light->type,
        .position = dio_relative_to_eye(view, light->origin, light->position),
        .direction = dio_normalize3(light->direction),
        .intensity = intensity_of(light),
        .world_position = {light->origin.x + light->position.x, light->origin.y + light->position.y,
                           light->origin.z + light->position.z},
        .range = light->type == DIO_LIGHT_DIRECTIONAL ? 0 : light->range,
        .inner_cone = light->inner_cone,
        .outer_cone = light->outer_cone,
        .casts_shadows = light->cast_shadows,
    };
    // The smallest sphere round a cone with a spherical cap: through its apex if it is narrow, else round its rim.
    float along = 0, cosine = cosf(light->outer_cone);
    placed.radius = placed.range;
    if (light->type == DIO_LIGHT_SPOT && cosine > 0) {
        bool is_narrow = light->outer_cone < (float)DIO_PI / 4;
        along = placed.range * (is_narrow ? 0.5F / cosine : cosine);
        placed.radius = is_narrow ? along : placed.range * sinf(light->outer_cone);
    }
    placed.centre = dio_add3(placed.position, dio_scale3(placed.direction, along));
    return placed;
}

bool dio_light_reaches(const dio_placed_light *light, const dio_viewpoint *view) {
    dio_vec3 reach = {light->radius, light->radius, light->radius};
    return light->range == 0 || dio_frustum_intersects(&view->frustum, (dio_bounds){dio_sub3(light->centre, reach),
                                                                                    dio_add3(light->centre, reach)});
}

static dio_placed_light place_sun(const dio_sun *sun) {
    return (dio_placed_light){.type = DIO_LIGHT_DIRECTIONAL,
                              .direction = dio_scale3(sun->direction, -1),
                              .intensity = dio_min3(sun->illuminance, (dio_vec3){1e20F, 1e20F, 1e20F}),
                              .casts_shadows = dio_length3(sun->illuminance) > 0};
}

dio_status dio_lights_gather(dio_lights *lights, const dio_scene *scene, const dio_sun *sun, const dio_viewpoint *view,
                             bool bounces) {
    lights->placed.count = lights->global_count = 0;
    lights->ambient = (dio_vec3){0};
    lights->overhead = (dio_placed_light){0};
    lights->overhead_texel = 0;
    DIO_TRY(dio_array_reserve(&lights->placed, scene->light_count + 1));
    dio_placed_light *placed = lights->placed.items;
    if (sun->radius > 0) {
        placed[0] = place_sun(sun);
        lights->placed.count = lights->global_count = 1;
    }
    for (size_t i = 0; i < scene->light_count; i++) {
        dio_light light;
        DIO_TRY(dio_read_light(scene, i, &light));
        if (light.type == DIO_LIGHT_AMBIENT) {
            lights->ambient = dio_add3(lights->ambient, intensity_of(&light));
            continue;
        }
        dio_placed_light next = place(&light, view);
        bool matters = bounces || dio_light_reaches(&next, view);
        if (dio_length3(next.intensity) == 0 || !matters) continue;
        size_t end = lights->placed.count++, home = next.range == 0 ? lights->global_count++ : end;
        placed[end] = placed[home];
        placed[home] = next;
    }
    if (lights->placed.count - lights->global_count <= FEW_LIGHTS)
        lights->global_count = (uint32_t)lights->placed.count;
    return DIO_OK;
}

void dio_lights_add_overhead(dio_lights *lights, dio_vec3 up, float radius) {
    lights->overhead = (dio_placed_light){.type = DIO_LIGHT_DIRECTIONAL,
                                          .direction = dio_scale3(dio_normalize3(up), -1),
                                          .casts_shadows = true,
                                          .radius = radius};
}

// The cone's scale and offset are those of KHR_lights_punctual.
static void pack(const dio_placed_light *light, dio_texel out[DIO_LIGHT_TEXELS]) {
    float cone_scale = 0, cone_offset = 1;
    if (light->type == DIO_LIGHT_SPOT) {
        cone_scale = 1 / fmaxf(cosf(light->inner_cone) - cosf(light->outer_cone), 1e-4F);
        cone_offset = -cosf(light->outer_cone) * cone_scale;
    }
    out[0] = dio_texel_of(light->position, light->range);
    out[1] = dio_texel_of(light->intensity, cone_scale);
    out[2] = dio_texel_of(light->direction, cone_offset);
    out[3] = (dio_texel){.u = {light->type == DIO_LIGHT_DIRECTIONAL, light->shadow_texel, light->shadow_map_count,
                               light->casts_shadows}};
}

dio_status dio_lights_append(dio_lights *lights, dio_texel_table *table, const dio_render_call *call) {
    DIO_TRY(dio_texels_append(table, call, lights->placed.count * DIO_LIGHT_TEXELS, &lights->first_texel));
    for (size_t i = 0; i < lights->placed.count; i++) {
        pack(&lights->placed.items[i], &table->texels.items[lights->first_texel + i * DIO_LIGHT_TEXELS]);
    }
    if (!lights->overhead.shadow_map_count) return DIO_OK;
    DIO_TRY(dio_texels_append(table, call, DIO_LIGHT_TEXELS, &lights->overhead_texel));
    pack(&lights->overhead, &table->texels.items[lights->overhead_texel]);
    return DIO_OK;
}
