// Materials with their extensions, textures and samplers.
#include "formats/gltf/materials.h"

#include "formats/gltf/properties.h"

#include <string.h>

#define METAL "pbrMetallicRoughness"
#define KHR(name) "extensions/KHR_materials_" name
#define GLOSSY KHR("pbrSpecularGlossiness")
#define BUMP "extensions/EXT_materials_bump"
#define UV_TRANSFORM "extensions/KHR_texture_transform"
#define FIELD(name) offsetof(model_material, drawn.name), sizeof((dio_material *)0)->name / FLOAT_SIZE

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
    {GLOSSY, "glossinessFactor", offsetof(model_material, glossiness), 1},
    {0},
};

static const gltf_property uv_properties[] = {
    {UV_TRANSFORM, "offset", offsetof(model_uv_transform, offset), 2},
    {UV_TRANSFORM, "rotation", offsetof(model_uv_transform, rotation), 1},
    {UV_TRANSFORM, "scale", offsetof(model_uv_transform, scale), 2},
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

static bool applies_to(const map_place *place, const model_material *material) {
    return place->workflow != (material->is_glossy ? FOR_METAL : FOR_GLOSSY);
}

gltf_property dio_gltf_find_material_property(const model_material *material, const char *pointer) {
    gltf_property found = dio_gltf_find_property(material->is_glossy ? glossy_properties : metal_properties, pointer);
    if (!found.width) found = dio_gltf_find_property(common_properties, pointer);
    for (size_t i = 0; i < DIO_COUNT_OF(map_places) && !found.width; i++) {
        if (!applies_to(&map_places[i], material)) continue;
        found = dio_gltf_find_property(uv_properties, dio_gltf_skip_keys(pointer, map_places[i].keys));
        found.offset += (uint32_t)(offsetof(model_material, uv) + map_places[i].slot * sizeof(model_uv_transform));
    }
    return found;
}

// ---- Textures ----

// The position of a sampler's constant in `known`, whose first is the default.
static size_t read_constant(gltf_loader *loader, const json_t *sampler, const char *key, const uint32_t *known,
                            size_t count) {
    gltf_attempt attempt = dio_gltf_attempt(loader);
    uint64_t value = dio_json_whole(loader, sampler, key, UINT32_MAX, known[0]);
    dio_gltf_forgive(attempt, "the default is used");
    for (size_t i = 0; i < count; i++) {
        if (value == known[i]) return i;
    }
    dio_gltf_warn(loader, sampler, key, "%u is not allowed here; %u is used", (unsigned)value, known[0]);
    return 0;
}

static void read_sampler(gltf_loader *loader, const json_t *texture, dio_map *map) {
    enum {
        LINEAR_MIPMAP_LINEAR,
        NEAREST_MIPMAP_LINEAR,
        LINEAR_MIPMAP_NEAREST,
        NEAREST_MIPMAP_NEAREST,
        LINEAR,
        NEAREST
    };
    static const uint32_t filters[] = {9987, 9986, 9985, 9984, 9729, 9728};
    static const uint32_t wraps[] = {10497, 33071, 33648};
    static const dio_wrap meanings[] = {DIO_WRAP_REPEAT, DIO_WRAP_CLAMP, DIO_WRAP_MIRROR};
    gltf_attempt attempt = dio_gltf_attempt(loader);
    const json_t *samplers = dio_json_array(loader, loader->root, "samplers");
    const json_t *sampler =
        dio_json_item(loader, samplers, dio_json_index(loader, texture, "sampler", json_array_size(samplers)));
    dio_gltf_forgive(attempt, "the default sampler is used");
    map->wrap_u = meanings[read_constant(loader, sampler, "wrapS", wraps, DIO_COUNT_OF(wraps))];
    map->wrap_v = meanings[read_constant(loader, sampler, "wrapT", wraps, DIO_COUNT_OF(wraps))];
    map->mag_filter =
        read_constant(loader, sampler, "magFilter", filters + LINEAR, 2) ? DIO_FILTER_NEAREST : DIO_FILTER_LINEAR;
    size_t minify = read_constant(loader, sampler, "minFilter", filters, DIO_COUNT_OF(filters));
    map->min_filter = minify % 2 ? DIO_FILTER_NEAREST : DIO_FILTER_LINEAR;
    if (minify == LINEAR_MIPMAP_NEAREST || minify == NEAREST_MIPMAP_NEAREST) map->mip_filter = DIO_MIP_FILTER_NEAREST;
    map->no_mips = minify >= LINEAR;
}

// The best of the texture's images. Each is the fallback of the one before.
static uint32_t read_sources(gltf_loader *loader, const json_t *texture) {
    static const char *const owners[] = {"", "extensions/KHR_texture_basisu", "extensions/EXT_texture_webp",
                                         "extensions/EXT_texture_avif"};
    uint32_t best = DIO_NO_INDEX;
    for (size_t i = 0; i < DIO_COUNT_OF(owners); i++) {
        gltf_attempt attempt = dio_gltf_attempt(loader);
        uint32_t image =
            dio_json_entry(loader, dio_json_descend(loader, texture, owners[i]), "source", DIO_MODEL_IMAGES);
        dio_gltf_forgive(attempt, "that source is ignored");
        if (image == DIO_NO_INDEX || image == best) continue;
        if (best != DIO_NO_INDEX) dio_builder_set_fallback(loader->builder, image, best);
        best = image;
    }
    if (best == DIO_NO_INDEX) dio_gltf_reject(loader, texture, NULL, "the texture has no source that can be read");
    return best;
}

static uint32_t read_texcoord(gltf_loader *loader, const json_t *json, uint32_t fallback) {
    gltf_attempt attempt = dio_gltf_attempt(loader);
    uint64_t set = dio_json_whole(loader, json, "texCoord", UINT16_MAX, fallback);
    dio_gltf_forgive(attempt, "it is ignored");
    return (uint32_t)set;
}

// Leaves the file's number of the set of coordinates in `uv_set`.
static void read_map(gltf_loader *loader, const json_t *json, model_material *material, dio_map_slot slot) {
    dio_map map = material->drawn.maps[slot];
    model_uv_transform uv = material->uv[slot];
    dio_json_require(loader, json, "index");
    const json_t *texture =
        dio_json_entry_at(loader, DIO_MODEL_TEXTURES, dio_json_entry(loader, json, "index", DIO_MODEL_TEXTURES));
    if (!texture) return;
    uint32_t image = read_sources(loader, texture);
    read_sampler(loader, texture, &map);
    map.uv_set = read_texcoord(loader, dio_json_descend(loader, json, UV_TRANSFORM), read_texcoord(loader, json, 0));
    dio_gltf_read_properties(loader, json, uv_properties, &uv);
    if (loader->status) return;
    material->drawn.maps[slot] = map, material->uv[slot] = uv, material->images[slot] = image;
}

static void read_maps(gltf_loader *loader, const json_t *json, model_material *material) {
    for (size_t i = 0; i < DIO_COUNT_OF(map_places); i++) {
        const map_place *place = &map_places[i];
        if (!applies_to(place, material)) continue;
        gltf_attempt attempt = dio_gltf_attempt(loader);
        const json_t *map = dio_json_descend(loader, json, place->keys);
        if (map) read_map(loader, map, material, place->slot);
        // The emissive factor is usually white, and without its map would make the whole surface glow.
        if (dio_gltf_forgive(attempt, "the map is left out") && place->slot == DIO_MAP_EMISSIVE) {
            material->drawn.emissive_strength = 0;
        }
    }
}

// A mesh has two sets of coordinates. A higher set of the file's takes the place of one that the material leaves free.
static void assign_uv_sets(gltf_loader *loader, const json_t *json, model_material *material, gltf_material *sets) {
    bool *taken = sets->uses_set;
    dio_map *maps = material->drawn.maps;
    for (size_t slot = 0; slot < MODEL_MAP_SLOTS; slot++) {
        if (material->images[slot] != DIO_NO_INDEX && maps[slot].uv_set < 2) taken[maps[slot].uv_set] = true;
    }
    for (size_t slot = 0; slot < MODEL_MAP_SLOTS; slot++) {
        uint32_t wanted = maps[slot].uv_set;
        if (wanted < 2) continue;
        uint32_t set = sets->texcoords[0] == wanted ? 0 : sets->texcoords[1] == wanted || !taken[1];
        if (taken[set] && sets->texcoords[set] != wanted) {
            dio_gltf_warn(loader, json, NULL, "a map on TEXCOORD_%u is left out: a material may use two sets", wanted);
            material->images[slot] = DIO_NO_INDEX;
        } else {
            sets->texcoords[set] = wanted;
        }
        taken[set] = true;
        maps[slot].uv_set = set;
    }
}

// ---- Materials ----

static void read_material(gltf_loader *loader, const json_t *json, model_material *material, gltf_material *sets) {
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    dio_material *drawn = &material->drawn;
    drawn->alpha_mode = DIO_ALPHA_OPAQUE + dio_json_choice(loader, json, "alphaMode", alpha_modes, 0);
    drawn->double_sided = dio_json_bool(loader, json, "doubleSided", false);
    // An extension with no members is an empty object, or from some exporters an empty array.
    const json_t *extensions = dio_json_object(loader, json, "extensions");
    drawn->unlit = dio_json_has(extensions, "KHR_materials_unlit");
    material->is_glossy = dio_json_has(extensions, "KHR_materials_pbrSpecularGlossiness");
    if (material->is_glossy) drawn->ior = drawn->metallic = 0;
    dio_gltf_read_properties(loader, json, material->is_glossy ? glossy_properties : metal_properties, material);
    dio_gltf_read_properties(loader, json, common_properties, material);
    read_maps(loader, json, material);
    assign_uv_sets(loader, json, material, sets);
    dio_model_derive_material(material);
}

void dio_gltf_read_materials(gltf_loader *loader) {
    size_t count = count_of(loader, DIO_MODEL_MATERIALS);
    loader->materials = dio_gltf_borrow(loader, count, sizeof *loader->materials);
    for (size_t i = 0; i < count && !loader->status; i++) {
        model_material material = dio_model_plain_material();
        gltf_attempt attempt = dio_gltf_attempt(loader);
        loader->materials[i] = (gltf_material){.texcoords = {0, 1}};
        read_material(loader, dio_json_entry_at(loader, DIO_MODEL_MATERIALS, i), &material, &loader->materials[i]);
        loader->materials[i].flaw = dio_gltf_set_aside(attempt);
        if (loader->status) return;
        dio_gltf_check(loader,
                       dio_builder_add_material(loader->builder, name_of(loader, DIO_MODEL_MATERIALS, i), &material));
    }
}
