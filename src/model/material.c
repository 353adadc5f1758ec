#include "model/model.h"

#include <string.h>

model_material dio_model_plain_material(void) {
    model_material material = {.drawn = dio_material_defaults(), .glossiness = 1, .animated_index = DIO_NO_INDEX};
    material.drawn.alpha_mode = DIO_ALPHA_OPAQUE;
    for (size_t slot = 0; slot < MODEL_MAP_SLOTS; slot++) {
        material.uv[slot] = (model_uv_transform){.scale = {1, 1}};
        material.images[slot] = DIO_NO_INDEX;
    }
    return material;
}

void dio_model_derive_material(model_material *material) {
    dio_map *maps = material->drawn.maps;
    for (size_t slot = 0; slot < MODEL_MAP_SLOTS; slot++) {
        // KHR_texture_transform: scale, then rotate counter-clockwise with v pointing down, then offset.
        const model_uv_transform *uv = &material->uv[slot];
        float cosine = cosf(uv->rotation), sine = sinf(uv->rotation);
        float transform[6] = {cosine * uv->scale[0], 0 - sine * uv->scale[0], sine * uv->scale[1],
                              cosine * uv->scale[1], uv->offset[0],           uv->offset[1]};
        memcpy(maps[slot].transform, transform, sizeof transform);
    }
    if (!material->is_glossy) return;
    material->drawn.roughness = 1 - material->glossiness;
    maps[DIO_MAP_GLOSSINESS] = maps[DIO_MAP_SPECULAR_COLOR];
    material->images[DIO_MAP_GLOSSINESS] = material->images[DIO_MAP_SPECULAR_COLOR];
}
