#include "render/view/levels.h"

#include "base/vector.h"

dio_level_rule dio_level_rule_of(const dio_retained_surface *surface, const dio_viewpoint *view, uint32_t height) {
    const dio_pooled_mesh *mesh = surface->mesh;
    if (!view) return (dio_level_rule){.count = 1};
    dio_level_rule rule = {.count = dio_level_count(surface), .ignores_distance = view->is_orthographic};
    for (uint32_t i = 1; i < rule.count; i++) {
        rule.distances[i] = mesh->levels[i].error / (surface->lod_error * dio_pixel_size(view, height));
    }
    return rule;
}

uint32_t dio_level_for(const dio_level_rule *rule, dio_bounds bounds, float scale) {
    dio_vec3 nearest = dio_min3(dio_max3((dio_vec3){0}, bounds.min), bounds.max);
    float away = rule->ignores_distance ? 1 : dio_length3(nearest);
    uint32_t level = 0;
    while (level + 1 < rule->count && rule->distances[level + 1] * scale < away) level++;
    return level;
}
