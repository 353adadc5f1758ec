#include "render/view/shadow_sizes.h"

#include <stdlib.h>

// A lamp's importance is below 1. So the lamps are down to a quarter of their size before cascades shrink.
static const float directional_importance = 4;
// A lamp counts as reaching to where it leaves a white surface this bright.
static const float faintest_light = 1 / 64.0F;

// Two texels for each pixel that the light's range spans. Without a range it may light all that is in view.
static uint32_t size_on_screen(const dio_placed_light *light, const dio_shadow_budget *budget, uint32_t full_size) {
    float distance = budget->camera->is_orthographic ? 1 : dio_length3(light->centre) - light->radius;
    if (light->range == 0 || distance <= 0) return full_size;
    float texels = 4 * light->radius / (distance * budget->pixel_size);
    uint32_t size = full_size;
    while (size > 2 * DIO_SMALLEST_MAP && (float)size >= 2 * texels) size /= 2;
    return size;
}

// About the angle that the lit space takes up: near 1 for an eye well inside it, and near 0 for one far away.
static float importance_of(const dio_placed_light *light, const dio_shadow_budget *budget) {
    float candela = fmaxf(fmaxf(light->intensity.x, light->intensity.y), light->intensity.z);
    float reach = sqrtf(fminf(candela * budget->exposure, 1e30F) / ((float)DIO_PI * faintest_light));
    if (light->range > 0) reach = fminf(reach, light->range);
    return fmaxf(reach / (reach + dio_length3(light->position)), 1e-6F);
}

dio_shadow_request dio_request_shadow(dio_placed_light *light, const dio_shadow_budget *budget) {
    uint32_t size = budget->cascade_size;
    if (light->type == DIO_LIGHT_DIRECTIONAL) {
        bool is_overhead = light->radius > 0;
        if (is_overhead) size /= 2;
        return (dio_shadow_request){light, is_overhead ? 1 : budget->cascade_count, size, size, directional_importance,
                                    size};
    }
    bool is_cube = dio_needs_cube(light);
    size = DIO_MAX(size / (is_cube ? 4 : 2), DIO_SMALLEST_MAP);
    uint32_t wanted = size_on_screen(light, budget, size);
    return (dio_shadow_request){light,  is_cube ? DIO_CUBE_FACES : 1, size,
                                wanted, importance_of(light, budget), wanted};
}

// Gives each light the full size times its importance times `scale`, within its limits. Returns the texels used.
static uint64_t apply_scale(dio_shadow_request *requests, size_t count, float scale) {
    uint64_t texels = 0;
    for (dio_shadow_request *r = requests; r < requests + count; r++) {
        float allowed = (float)r->full_size * r->importance * scale;
        r->size = r->wanted_size;
        while (r->size > DIO_SMALLEST_MAP && (float)r->size > allowed) r->size /= 2;
        texels += (uint64_t)r->size * r->size * r->map_count;
    }
    return texels;
}

static int most_important_first(const void *left, const void *right) {
    const dio_shadow_request *a = left, *b = right;
    if (a->importance != b->importance) return a->importance > b->importance ? -1 : 1;
    const float of_a[] = {a->light->position.x, a->light->position.y, a->light->position.z};
    const float of_b[] = {b->light->position.x, b->light->position.y, b->light->position.z};
    for (size_t i = 0; i < 3; i++) {
        if (of_a[i] != of_b[i]) return of_a[i] < of_b[i] ? -1 : 1;
    }
    return 0;
}

static size_t count_that_fits(dio_shadow_request *requests, size_t count, uint64_t most_texels) {
    if (count <= DIO_MOST_SHADOWED_LIGHTS && apply_scale(requests, count, 0) <= most_texels) return count;
    qsort(requests, count, sizeof *requests, most_important_first);
    size_t kept = 0;
    for (uint64_t texels = 0; kept < DIO_MIN(count, DIO_MOST_SHADOWED_LIGHTS); kept++) {
        texels += apply_scale(&requests[kept], 1, 0);
        if (texels > most_texels) break;
    }
    for (size_t i = kept; i < count; i++) requests[i].size = 0;
    return kept;
}

size_t dio_size_shadows(dio_shadow_request *requests, size_t count, const dio_shadow_budget *budget) {
    size_t kept = count_that_fits(requests, count, budget->most_texels);
    if (apply_scale(requests, kept, INFINITY) <= budget->usual_texels) return count - kept;
    float fits = -16, overflows = 24; // as powers of two
    for (int i = 0; i < 10; i++) {
        float middle = (fits + overflows) / 2;
        *(apply_scale(requests, kept, exp2f(middle)) <= budget->usual_texels ? &fits : &overflows) = middle;
    }
    apply_scale(requests, kept, exp2f(fits));
    return count - kept;
}
