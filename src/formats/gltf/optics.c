// Punctual lights and cameras.
#include "formats/gltf/properties.h"

const gltf_property dio_gltf_light_properties[] = {
    {"", "color", offsetof(dio_light, color), 3},
    {"", "intensity", offsetof(dio_light, intensity), 1},
    {"", "range", offsetof(dio_light, range), 1},
    {"spot", "innerConeAngle", offsetof(dio_light, inner_cone), 1},
    {"spot", "outerConeAngle", offsetof(dio_light, outer_cone), 1},
    {0},
};

const gltf_property dio_gltf_lens_properties[] = {
    {"perspective", "yfov", offsetof(model_lens, fov_y), 1},
    {"perspective", "aspectRatio", offsetof(model_lens, aspect), 1},
    {"perspective", "znear", offsetof(model_lens, near_plane), 1},
    {"perspective", "zfar", offsetof(model_lens, far_plane), 1},
    {"orthographic", "xmag", offsetof(model_lens, half_width), 1},
    {"orthographic", "ymag", offsetof(model_lens, half_height), 1},
    {"orthographic", "znear", offsetof(model_lens, near_plane), 1},
    {"orthographic", "zfar", offsetof(model_lens, far_plane), 1},
    {0},
};

static void read_light(gltf_loader *loader, const json_t *json, dio_light *light) {
    static const char *const types[] = {
        [DIO_LIGHT_DIRECTIONAL] = "directional", [DIO_LIGHT_POINT] = "point", [DIO_LIGHT_SPOT] = "spot", NULL};
    dio_json_require(loader, json, "type");
    light->type = dio_json_choice(loader, json, "type", types, DIO_LIGHT_POINT);
    dio_gltf_read_properties(loader, json, dio_gltf_light_properties, light);
}

void dio_gltf_read_lights(gltf_loader *loader) {
    loader->light_flaws = dio_gltf_borrow(loader, count_of(loader, DIO_MODEL_LIGHTS), sizeof(gltf_flaw *));
    for (size_t i = 0; i < count_of(loader, DIO_MODEL_LIGHTS) && !loader->status; i++) {
        dio_light light = dio_light_defaults();
        gltf_attempt attempt = dio_gltf_attempt(loader);
        read_light(loader, dio_json_entry_at(loader, DIO_MODEL_LIGHTS, i), &light);
        loader->light_flaws[i] = dio_gltf_set_aside(attempt);
        if (loader->status) return;
        dio_gltf_check(loader, dio_builder_add_light(loader->builder, name_of(loader, DIO_MODEL_LIGHTS, i), &light));
    }
}

static void read_lens(gltf_loader *loader, const json_t *json, model_lens *lens) {
    static const char *const types[] = {"perspective", "orthographic", NULL};
    dio_json_require(loader, json, "type");
    lens->is_orthographic = dio_json_choice(loader, json, "type", types, 0);
    const char *type = types[lens->is_orthographic];
    const json_t *numbers = dio_json_object(loader, json, type);
    if (!numbers) dio_gltf_reject(loader, json, type, "is required, and missing");
    dio_json_require(loader, numbers, lens->is_orthographic ? "ymag" : "yfov");
    dio_gltf_read_properties(loader, json, dio_gltf_lens_properties, lens);
}

void dio_gltf_read_cameras(gltf_loader *loader) {
    for (size_t i = 0; i < count_of(loader, DIO_MODEL_CAMERAS) && !loader->status; i++) {
        model_lens lens = {0};
        gltf_attempt attempt = dio_gltf_attempt(loader);
        read_lens(loader, dio_json_entry_at(loader, DIO_MODEL_CAMERAS, i), &lens);
        lens.is_broken = dio_gltf_forgive(attempt, "the camera cannot be used");
        if (loader->status) return;
        dio_gltf_check(loader, dio_builder_add_camera(loader->builder, name_of(loader, DIO_MODEL_CAMERAS, i), &lens));
    }
}
