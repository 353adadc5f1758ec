// Materials with their extensions, textures and samplers.
#include "gltf/materials.h"

#include "gltf/properties.h"

#include <string.h>

#define METAL "pbrMetallicRoughness"
#define KHR(name) "extensions/KHR_materials_" name
#define GLOSSY KHR("pbrSpecularGlossiness")
#define BUMP "extensions/EXT_materials_bump"
#define UV_TRANSFORM "extensions/KHR_texture_transform"
#define FIELD(name) offsetof(gltf_material, drawn.name), sizeof((dio_material *)0)->name / FLOAT_SIZE

enum { FLOAT_SIZE = sizeof(float) };

static const gltf_property common_properties[] = {
    {"", "alphaCutoff", FIELD(alpha_cutoff)},
    {"", "emissiveFactor", FIELD(emissive)},
    {"normalTexture", "scale", FIELD(normal_scale)},
    {"occlusionTexture", "strength", FIELD(occlusion_strength)},
    {BUMP, "bumpFactor", FIELD(bump)},
    {KHR("anisotropy"), "anisotropyStrength", FIELD(anisotropy)},
    {KHR("anisotropy"), "anisotropyRotation", FIELD(anisotropy_rotation)},
    {KHR("clearcoat"), "clearcoatFactor", FIELD(clearcoat)},
    {KHR("clearcoat"), "clearcoatRoughnessFactor", FIELD(clearcoat_roughness)},
    {KHR("clearcoat/clearcoatNormalTexture"), "scale", FIELD(clearcoat_normal_scale)},
    {KHR("diffuse_transmission"), "diffuseTransmissionFactor", FIELD(diffuse_transmission)},
    {KHR("diffuse_transmission"), "diffuseTransmissionColorFactor", FIELD(diffuse_transmission_color)},
    {KHR("dispersion"), "dispersion", FIELD(dispersion)},
    {KHR("emissive_strength"), "emissiveStrength", FIELD(emissive_strength)},
    {KHR("iridescence"), "iridescenceFactor", FIELD(iridescence)},
    {KHR("iridescence"), "iridescenceIor", FIELD(iridescence_ior)},
    {KHR("iridescence"), "iridescenceThicknessMinimum", FIELD(iridescence_thickness_min)},
    {KHR("iridescence"), "iridescenceThicknessMaximum", FIELD(iridescence_thickness_max)},
    {KHR("sheen"), "sheenColorFactor", FIELD(sheen_color)},
    {KHR("sheen"), "sheenRoughnessFactor", FIELD(sheen_roughness)},
    {KHR("transmission"), "transmissionFactor", FIELD(transmission)},
    {KHR("volume"), "thicknessFactor", FIELD(thickness)},
    {KHR("volume"), "attenuationColor", FIELD(attenuation_color)},
    {KHR("volume"), "attenuationDistance", FIELD(attenuation_distance)},
    {0},
};

static const gltf_property metal_properties[] = {
    {METAL, "baseColorFactor", FIELD(base_color)},
    {METAL, "metallicFactor", FIELD(metallic)},
    {METAL, "roughnessFactor", FIELD(roughness)},
    {KHR("ior"), "ior", FIELD(ior)},
    {KHR("specular"), "specularFactor", FIELD(specular)},
    {KHR("specular"), "specularColorFactor", FIELD(specular_color)},
    {0},
};

static const gltf_property glossy_properties[] = {
    {GLOSSY, "diffuseFactor", FIELD(base_color)},
    {GLOSSY, "specularFactor", FIELD(specular_color)},
    {GLOSSY, "glossinessFactor", offsetof(gltf_material, glossiness), 1},
    {0},
};

static const gltf_property uv_properties[] = {
    {UV_TRANSFORM, "offset", offsetof(gltf_uv_transform, offset), 2},
    {UV_TRANSFORM, "rotation", offsetof(gltf_uv_transform, rotation), 1},
    {UV_TRANSFORM, "scale", offsetof(gltf_uv_transform, scale), 2},
    {0},
};

typedef struct map_place {
    const char *keys;
    dio_map_slot slot;
    enum { FOR_ANY, FOR_METAL, FOR_GLOSSY } workflow;
} map_place;

static const map_place map_places[] = {
    {METAL "/baseColorTexture", DIO_MAP_BASE_COLOR, FOR_METAL},
    {METAL "/metallicRoughnessTexture", DIO_MAP_METALLIC_ROUGHNESS, FOR_METAL},
    {KHR("specular/specularTexture"), DIO_MAP_SPECULAR, FOR_METAL},
    {KHR("specular/specularColorTexture"), DIO_MAP_SPECULAR_COLOR, FOR_METAL},
    {GLOSSY "/diffuseTexture", DIO_MAP_BASE_COLOR, FOR_GLOSSY},
    {GLOSSY "/specularGlossinessTexture", DIO_MAP_SPECULAR_COLOR, FOR_GLOSSY},
    {"normalTexture", DIO_MAP_NORMAL, FOR_ANY},
    {"occlusionTexture", DIO_MAP_OCCLUSION, FOR_ANY},
    {"emissiveTexture", DIO_MAP_EMISSIVE, FOR_ANY},
    {BUMP "/bumpTexture", DIO_MAP_BUMP, FOR_ANY},
    {KHR("anisotropy/anisotropyTexture"), DIO_MAP_ANISOTROPY, FOR_ANY},
    {KHR("clearcoat/clearcoatTexture"), DIO_MAP_CLEARCOAT, FOR_ANY},
    {KHR("clearcoat/clearcoatRoughnessTexture"), DIO_MAP_CLEARCOAT_ROUGHNESS, FOR_ANY},
    {KHR("clearcoat/clearcoatNormalTexture"), DIO_MAP_CLEARCOAT_NORMAL, FOR_ANY},
    {KHR("diffuse_transmission/diffuseTransmissionTexture"), DIO_MAP_DIFFUSE_TRANSMISSION, FOR_ANY},
    {KHR("diffuse_transmission/diffuseTransmissionColorTexture"), DIO_MAP_DIFFUSE_TRANSMISSION_COLOR, FOR_ANY},
    {KHR("iridescence/iridescenceTexture"), DIO_MAP_IRIDESCENCE, FOR_ANY},
    {KHR("iridescence/iridescenceThicknessTexture"), DIO_MAP_IRIDESCENCE_THICKNESS, FOR_ANY},
    {KHR("sheen/sheenColorTexture"), DIO_MAP_SHEEN_COLOR, FOR_ANY},
    {KHR("sheen/sheenRoughnessTexture"), DIO_MAP_SHEEN_ROUGHNESS, FOR_ANY},
    {KHR("transmission/transmissionTexture"), DIO_MAP_TRANSMISSION, FOR_ANY},
    {KHR("volume/thicknessTexture"), DIO_MAP_THICKNESS, FOR_ANY},
};

static bool applies_to(const map_place *place, const gltf_material *material) {
    return place->workflow != (material->is_glossy ? FOR_METAL : FOR_GLOSSY);
}

bool dio_gltf_slot_is_srgb(dio_map_slot slot) {
    return slot == DIO_MAP_BASE_COLOR || slot == DIO_MAP_EMISSIVE || slot == DIO_MAP_SPECULAR_COLOR ||
           slot == DIO_MAP_SHEEN_COLOR || slot == DIO_MAP_DIFFUSE_TRANSMISSION_COLOR || slot == DIO_MAP_GLOSSINESS;
}

uint32_t dio_gltf_tangent_uv_set(const gltf_material *material) {
    static const dio_map_slot directed[] = {DIO_MAP_NORMAL, DIO_MAP_CLEARCOAT_NORMAL, DIO_MAP_ANISOTROPY};
    if (material->drawn.unlit) return DIO_NO_INDEX;
    for (size_t i = 0; i < DIO_COUNT_OF(directed); i++) {
        if (material->images[directed[i]] != DIO_NO_INDEX) return material->drawn.maps[directed[i]].uv_set;
    }
    return material->drawn.anisotropy > 0 ? 0 : DIO_NO_INDEX;
}

gltf_property dio_gltf_find_material_property(const gltf_material *material, const char *pointer) {
    gltf_property found = dio_gltf_find_property(material->is_glossy ? glossy_properties : metal_properties, pointer);
    if (!found.width) found = dio_gltf_find_property(common_properties, pointer);
    for (size_t i = 0; i < DIO_COUNT_OF(map_places) && !found.width; i++) {
        if (!applies_to(&map_places[i], material)) continue;
        found = dio_gltf_find_property(uv_properties, dio_gltf_skip_keys(pointer, map_places[i].keys));
        found.offset += (uint32_t)(offsetof(gltf_material, uv) + map_places[i].slot * sizeof(gltf_uv_transform));
    }
    return found;
}

void dio_gltf_derive_material(gltf_material *material) {
    dio_map *maps = material->drawn.maps;
    for (size_t slot = 0; slot < GLTF_MAP_SLOTS; slot++) {
        // KHR_texture_transform: scale, then rotate counter-clockwise with v pointing down, then offset.
        const gltf_uv_transform *uv = &material->uv[slot];
        float cosine = cosf(uv->rotation), sine = sinf(uv->rotation);
        float transform[6] = {cosine * uv->scale[0], 0 - sine * uv->scale[0], sine * uv->scale[1],
                              cosine * uv->scale[1], uv->offset[0],           uv->offset[1]};
        memcpy(maps[slot].transform, transform, sizeof transform);
    }
    if (!material->is_glossy) return;
    material->drawn.roughness = 1 - material->glossiness;
    maps[DIO_MAP_GLOSSINESS] = maps[DIO_MAP_SPECULAR_COLOR];
}

// ---- Textures ----

// The position of a sampler's constant in `known`, whose first is the default.
static size_t read_constant(gltf_loader *loader, const json_t *sampler, const char *key, const uint32_t *known,
                            size_t count) {
    uint64_t value = dio_json_whole(loader, sampler, key, UINT32_MAX, known[0]);
    for (size_t i = 0; i < count; i++) {
        if (value == known[i]) return i;
    }
    dio_gltf_warn(loader, sampler, key, "%u is not allowed here; %u is used", (unsigned)value, known[0]);
    return 0;
}

static void read_sampler(gltf_loader *loader, const json_t *sampler, dio_map *map) {
    static const uint32_t wraps[] = {10497, 33071, 33648};
    static const dio_wrap meanings[] = {DIO_WRAP_REPEAT, DIO_WRAP_CLAMP, DIO_WRAP_MIRROR};
    static const uint32_t filters[] = {9987, 9986, 9985,
                                       9984, 9729, 9728}; // linear, nearest; the last two have no mips
    map->wrap_u = meanings[read_constant(loader, sampler, "wrapS", wraps, DIO_COUNT_OF(wraps))];
    map->wrap_v = meanings[read_constant(loader, sampler, "wrapT", wraps, DIO_COUNT_OF(wraps))];
    map->mag_filter =
        read_constant(loader, sampler, "magFilter", filters + 4, 2) ? DIO_FILTER_NEAREST : DIO_FILTER_LINEAR;
    size_t minify = read_constant(loader, sampler, "minFilter", filters, DIO_COUNT_OF(filters));
    map->min_filter = minify % 2 ? DIO_FILTER_NEAREST : DIO_FILTER_LINEAR;
    map->no_mips = minify >= 4;
}

static uint32_t read_source(gltf_loader *loader, const json_t *texture) {
    static const char *const owners[] = {"extensions/EXT_texture_webp", "extensions/KHR_texture_basisu", ""};
    for (size_t i = 0; i < DIO_COUNT_OF(owners); i++) {
        uint32_t image =
            dio_json_entry(loader, dio_json_descend(loader, texture, owners[i]), "source", DIO_MODEL_IMAGES);
        if (image != DIO_NO_INDEX) return image;
    }
    dio_gltf_warn(loader, texture, NULL, "the texture has no source that can be read, and is left out");
    return DIO_NO_INDEX;
}

// Leaves the file's number of the set of coordinates in `uv_set`.
static void read_map(gltf_loader *loader, const json_t *samplers, const json_t *json, gltf_material *material,
                     dio_map_slot slot) {
    dio_map *map = &material->drawn.maps[slot];
    dio_json_require(loader, json, "index");
    const json_t *texture =
        json_of(loader, DIO_MODEL_TEXTURES, dio_json_entry(loader, json, "index", DIO_MODEL_TEXTURES));
    if (!texture) return;
    material->images[slot] = read_source(loader, texture);
    uint32_t sampler = dio_json_index(loader, texture, "sampler", json_array_size(samplers));
    read_sampler(loader, json_array_get(samplers, sampler), map);
    uint64_t set = dio_json_whole(loader, json, "texCoord", UINT16_MAX, 0);
    map->uv_set =
        (uint32_t)dio_json_whole(loader, dio_json_descend(loader, json, UV_TRANSFORM), "texCoord", UINT16_MAX, set);
    dio_gltf_read_properties(loader, json, uv_properties, &material->uv[slot]);
}

// A mesh has two sets of coordinates. A higher set of the file's takes the place of one that the material leaves free.
static void assign_uv_sets(gltf_loader *loader, const json_t *json, gltf_material *material) {
    bool taken[2] = {false, false};
    dio_map *maps = material->drawn.maps;
    for (size_t slot = 0; slot < GLTF_MAP_SLOTS; slot++) {
        if (material->images[slot] != DIO_NO_INDEX && maps[slot].uv_set < 2) taken[maps[slot].uv_set] = true;
    }
    for (size_t slot = 0; slot < GLTF_MAP_SLOTS; slot++) {
        uint32_t wanted = maps[slot].uv_set;
        if (wanted < 2) continue;
        uint32_t set = material->texcoords[0] == wanted ? 0 : material->texcoords[1] == wanted || !taken[1];
        if (taken[set] && material->texcoords[set] != wanted) {
            dio_gltf_warn(loader, json, NULL, "a map on TEXCOORD_%u is left out: a material may use two sets", wanted);
            material->images[slot] = DIO_NO_INDEX;
        } else {
            material->texcoords[set] = wanted;
        }
        taken[set] = true;
        maps[slot].uv_set = set;
    }
}

// ---- Materials ----

static void start_material(gltf_material *material) {
    *material = (gltf_material){
        .drawn = dio_material_defaults(), .glossiness = 1, .texcoords = {0, 1}, .animated_index = DIO_NO_INDEX};
    material->drawn.id = dio_gltf_take_ids(1);
    material->drawn.alpha_mode = DIO_ALPHA_OPAQUE;
    for (size_t slot = 0; slot < GLTF_MAP_SLOTS; slot++) {
        material->uv[slot] = (gltf_uv_transform){.scale = {1, 1}};
        material->images[slot] = DIO_NO_INDEX;
    }
}

static void read_material(gltf_loader *loader, const json_t *samplers, const json_t *json, gltf_material *material) {
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    dio_material *drawn = &material->drawn;
    start_material(material);
    drawn->alpha_mode = DIO_ALPHA_OPAQUE + dio_json_choice(loader, json, "alphaMode", alpha_modes, 0);
    drawn->double_sided = dio_json_bool(loader, json, "doubleSided", false);
    drawn->unlit = dio_json_descend(loader, json, KHR("unlit"));
    material->is_glossy = dio_json_descend(loader, json, GLOSSY);
    if (material->is_glossy) drawn->ior = drawn->metallic = 0;
    dio_gltf_read_properties(loader, json, material->is_glossy ? glossy_properties : metal_properties, material);
    dio_gltf_read_properties(loader, json, common_properties, material);
    for (size_t i = 0; i < DIO_COUNT_OF(map_places); i++) {
        const map_place *place = &map_places[i];
        const json_t *map = applies_to(place, material) ? dio_json_descend(loader, json, place->keys) : NULL;
        if (map) read_map(loader, samplers, map, material, place->slot);
    }
    assign_uv_sets(loader, json, material);
}

void dio_gltf_read_materials(gltf_loader *loader) {
    gltf_model *model = loader->model;
    const json_t *samplers = dio_json_objects(loader, loader->root, "samplers");
    start_material(&model->default_material);
    model->materials = dio_gltf_keep(loader, count_in(model, DIO_MODEL_MATERIALS), sizeof *model->materials);
    for (size_t i = 0; i < count_in(model, DIO_MODEL_MATERIALS) && !loader->status; i++) {
        read_material(loader, samplers, json_of(loader, DIO_MODEL_MATERIALS, i), &model->materials[i]);
    }
}
