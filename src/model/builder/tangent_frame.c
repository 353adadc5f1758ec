// Which tangents a material needs.
//
// A mesh has one set of tangents. Where that cannot serve, because maps are turned different ways or an animation turns
// them, it gets none: the renderer then derives a frame for each map from the triangle, at some cost in smoothness.
#include "model/builder/steps.h"

static const tangent_frame no_frame = {.uv_set = DIO_NO_INDEX};

static bool has_map(const model_material *material, dio_map_slot slot) {
    const dio_map *map = &material->drawn.maps[slot];
    return material->images[slot] != DIO_NO_INDEX || map->image.id || map->texture.id;
}

// The way that u rises is the first column of the transform's inverse. Adding zero turns -0 into 0.
static tangent_frame frame_of_map(const dio_map *map) {
    const float *t = map->transform;
    double determinant = (double)t[0] * t[3] - (double)t[1] * t[2];
    if (determinant == 0 || !isfinite(determinant)) return (tangent_frame){map->uv_set, 1, 0, 1};
    double sign = determinant < 0 ? -1 : 1, length = hypot((double)t[3], (double)t[1]) * sign;
    return (tangent_frame){map->uv_set, (float)(t[3] / length) + 0, (float)(-t[1] / length) + 0, (float)sign};
}

static bool agree(tangent_frame a, tangent_frame b) {
    return a.uv_set == b.uv_set && a.handedness == b.handedness && fabsf(a.u - b.u) + fabsf(a.v - b.v) < 1e-3f;
}

tangent_frame dio_tangent_frame_of(const model_material *material) {
    static const dio_map_slot directed[] = {DIO_MAP_NORMAL, DIO_MAP_CLEARCOAT_NORMAL, DIO_MAP_ANISOTROPY, DIO_MAP_BUMP};
    const dio_material *drawn = &material->drawn;
    // Anisotropy without a map of its own follows the normal map's slot, even an empty one.
    bool has_plain_grain = drawn->anisotropy > 0 && !has_map(material, DIO_MAP_ANISOTROPY);
    tangent_frame chosen = no_frame;
    for (size_t i = 0; i < DIO_COUNT_OF(directed) && !drawn->unlit; i++) {
        dio_map_slot slot = directed[i];
        if (!has_map(material, slot) && !(slot == DIO_MAP_NORMAL && has_plain_grain)) continue;
        if (slot == DIO_MAP_BUMP && chosen.uv_set == DIO_NO_INDEX) break; // it was baked against no tangents
        tangent_frame frame = frame_of_map(&drawn->maps[slot]);
        if (chosen.uv_set == DIO_NO_INDEX) chosen = frame;
        if (material->animated_maps >> slot & 1 || !agree(chosen, frame)) return no_frame;
    }
    return chosen;
}
