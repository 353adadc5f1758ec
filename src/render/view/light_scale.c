#include "render/view/light_scale.h"

#include "base/vector.h"

static float largest(dio_vec3 color) {
    return fmaxf(fmaxf(color.x, color.y), color.z);
}

static float largest_rgb(dio_rgb color) {
    return fmaxf(fmaxf(color.r, color.g), color.b);
}

// The radiance that the light would give a white matte surface in the middle of the view.
static float radiance_from(const dio_placed_light *light, dio_bounds bounds) {
    float illuminance = largest(light->intensity);
    if (light->type == DIO_LIGHT_DIRECTIONAL) return illuminance / (float)DIO_PI;
    if (dio_bounds_is_empty(bounds)) return 0;
    dio_vec3 half = dio_scale3(dio_sub3(bounds.max, bounds.min), 0.5F);
    float away = dio_length3(dio_sub3(dio_add3(bounds.min, half), light->position));
    float distance = fmaxf(fmaxf(away, dio_length3(half) / 4), 1e-9F);
    return illuminance / (distance * distance) / (float)DIO_PI;
}

static float brightest_material(const dio_table *materials) {
    float brightest = 0;
    for (size_t i = 0; i < materials->capacity; i++) {
        const dio_retained_material *retained = materials->slots[i].value;
        if (!retained) continue;
        const dio_material *m = &retained->source;
        dio_rgb base = {m->base_color.r, m->base_color.g, m->base_color.b};
        brightest = fmaxf(brightest, m->unlit ? largest_rgb(base) : largest_rgb(m->emissive) * m->emissive_strength);
    }
    return brightest;
}

float dio_estimate_brightest(const dio_lit_scene *scene) {
    const dio_scene *settings = scene->settings;
    const dio_lights *lights = scene->lights;
    dio_rgba back = settings->background;
    float brightest = fmaxf(largest(lights->ambient), scene->sky_intensity);
    brightest = fmaxf(brightest, brightest_material(&scene->retained->materials));
    if (settings->fog_density > 0) brightest = fmaxf(brightest, largest_rgb(settings->fog_color));
    if (settings->backdrop == DIO_BACKDROP_COLOR) {
        brightest = fmaxf(brightest, largest_rgb((dio_rgb){back.r, back.g, back.b}) * back.a);
    }
    for (size_t i = 0; i < lights->placed.count; i++) {
        brightest = fmaxf(brightest, radiance_from(&lights->placed.items[i], scene->bounds));
    }
    return brightest;
}

static float power_of_two_near(float scale) {
    return ldexpf(1, (int)lrintf(fminf(fmaxf(log2f(scale), -100), 100)));
}

float dio_choose_light_scale(const dio_plan *plan, float exposure, dio_format format, const dio_lit_scene *scene) {
    // Where a device has no half floats, the picture is of 8 bits and holds nothing above 1.
    if (plan->hdr_format == DIO_FORMAT_RGBA8_UNORM) return exposure > 0 ? power_of_two_near(exposure) : 1;
    bool holds_any_light = plan->tone_map == DIO_TONE_MAP_NONE && format >= DIO_FORMAT_R32_FLOAT;
    if (!holds_any_light) {
        bool is_ordinary = exposure == 0 || (exposure >= 1 / 16.0F && exposure <= 16);
        return is_ordinary ? 1 : power_of_two_near(exposure);
    }
    // The exposure says nothing of what matters in such a target, so the scene's own light decides. This leaves room
    // for highlights 4,000 times as bright, and for shadows 250,000 times as dark.
    float brightest = scene->settings->view == DIO_VIEW_SHADED ? dio_estimate_brightest(scene) : 1;
    bool is_ordinary = brightest == 0 || (brightest >= 1 / 16.0F && brightest <= 64);
    return is_ordinary ? 1 : power_of_two_near(16 / brightest);
}
