#include "render/store/material_row.h"

#include "base/error.h"
#include "base/vector.h"

#define FIELD(name) {#name, offsetof(dio_material, name), sizeof((dio_material *)0)->name / sizeof(float)}
static const struct {
    const char *name;
    size_t offset, count;
} numeric_fields[] = {
    // NOLINTBEGIN(bugprone-sizeof-expression): a colour is counted in floats
    FIELD(alpha_cutoff),
    FIELD(base_color),
    FIELD(metallic),
    FIELD(roughness),
    FIELD(normal_scale),
    FIELD(occlusion_strength),
    FIELD(bump),
    FIELD(emissive),
    FIELD(emissive_strength),
    FIELD(ior),
    FIELD(specular),
    FIELD(specular_color),
    FIELD(transmission),
    FIELD(thickness),
    FIELD(attenuation_color),
    FIELD(attenuation_distance),
    FIELD(dispersion),
    FIELD(clearcoat),
    FIELD(clearcoat_roughness),
    FIELD(clearcoat_normal_scale),
    FIELD(sheen_color),
    FIELD(sheen_roughness),
    FIELD(iridescence),
    FIELD(iridescence_ior),
    FIELD(iridescence_thickness_min),
    FIELD(iridescence_thickness_max),
    FIELD(anisotropy),
    FIELD(anisotropy_rotation),
    FIELD(diffuse_transmission),
    FIELD(diffuse_transmission_color),
    FIELD(light_map_strength),
    FIELD(multiscatter_color),
    FIELD(scatter_anisotropy),
    // NOLINTEND(bugprone-sizeof-expression)
};

static const char *fault_in_map(const dio_map *map, size_t slot) {
    if (!map->image.id && !map->texture.id) return NULL;
    if (slot >= DIO_USED_MAP_SLOTS) return "is a reserved slot";
    if (map->image.id && map->texture.id) return "has both an image and a texture";
    if (!dio_all_finite(map->transform, 6)) return "has a transform that is not finite";
    if (map->uv_set > 1) return "has a uv_set above 1";
    if ((unsigned)map->wrap_u > DIO_WRAP_MIRROR || (unsigned)map->wrap_v > DIO_WRAP_MIRROR)
        return "has an unknown wrap";
    bool has_filters = (unsigned)map->mag_filter <= DIO_FILTER_LINEAR && (unsigned)map->min_filter <= DIO_FILTER_LINEAR;
    return has_filters && map->mip_filter <= DIO_MIP_FILTER_NEAREST ? NULL : "has an unknown filter";
}

dio_status dio_check_material(const dio_material *material, const char *path) {
    if ((unsigned)material->alpha_mode > DIO_ALPHA_BLEND) {
        return dio_fail(DIO_RENDER_VALUE, DIO_PATH("%s.alpha_mode", path), "is no dio_alpha_mode");
    }
    if (material->blending > DIO_BLENDING_PREMULTIPLIED)
        return dio_fail(DIO_RENDER_VALUE, DIO_PATH("%s.blending", path), "is no dio_blending");
    for (size_t i = 0; i < DIO_COUNT_OF(numeric_fields); i++) {
        const float *numbers = (const float *)((const char *)material + numeric_fields[i].offset);
        if (dio_all_finite(numbers, numeric_fields[i].count)) continue;
        return dio_fail(DIO_RENDER_VALUE, DIO_PATH("%s.%s", path, numeric_fields[i].name), "is not finite");
    }
    for (size_t slot = 0; slot < DIO_MAP_SLOTS; slot++) {
        const char *fault = fault_in_map(&material->maps[slot], slot);
        if (fault) return dio_fail(DIO_RENDER_VALUE, DIO_PATH("%s.maps[%zu]", path, slot), "%s", fault);
    }
    return DIO_OK;
}

static unsigned layers_of(const dio_material *m) {
    if (m->unlit) return 0;
    unsigned layers = 0;
    if (m->transmission > 0) layers |= DIO_LAYER_TRANSMISSION;
    if (m->transmission > 0 && m->thickness > 0 && m->dispersion > 0) layers |= DIO_LAYER_DISPERSION;
    if (m->clearcoat > 0) layers |= DIO_LAYER_CLEARCOAT;
    if (m->sheen_color.r > 0 || m->sheen_color.g > 0 || m->sheen_color.b > 0) layers |= DIO_LAYER_SHEEN;
    if (m->iridescence > 0) layers |= DIO_LAYER_IRIDESCENCE;
    if (m->anisotropy > 0) layers |= DIO_LAYER_ANISOTROPY;
    if (m->diffuse_transmission > 0) layers |= DIO_LAYER_DIFFUSE_TRANSMISSION;
    return layers;
}

static bool slot_matters(size_t slot, const dio_material_key *key) {
    static const uint8_t needs_one_of[DIO_USED_MAP_SLOTS] = {
        [DIO_MAP_TRANSMISSION] = DIO_LAYER_TRANSMISSION,
        [DIO_MAP_THICKNESS] = DIO_LAYER_TRANSMISSION | DIO_LAYER_DIFFUSE_TRANSMISSION,
        [DIO_MAP_CLEARCOAT] = DIO_LAYER_CLEARCOAT,
        [DIO_MAP_CLEARCOAT_ROUGHNESS] = DIO_LAYER_CLEARCOAT,
        [DIO_MAP_CLEARCOAT_NORMAL] = DIO_LAYER_CLEARCOAT,
        [DIO_MAP_SHEEN_COLOR] = DIO_LAYER_SHEEN,
        [DIO_MAP_SHEEN_ROUGHNESS] = DIO_LAYER_SHEEN,
        [DIO_MAP_IRIDESCENCE] = DIO_LAYER_IRIDESCENCE,
        [DIO_MAP_IRIDESCENCE_THICKNESS] = DIO_LAYER_IRIDESCENCE,
        [DIO_MAP_ANISOTROPY] = DIO_LAYER_ANISOTROPY,
        [DIO_MAP_DIFFUSE_TRANSMISSION] = DIO_LAYER_DIFFUSE_TRANSMISSION,
        [DIO_MAP_DIFFUSE_TRANSMISSION_COLOR] = DIO_LAYER_DIFFUSE_TRANSMISSION,
    };
    if (key->unlit) return slot == DIO_MAP_BASE_COLOR;
    return needs_one_of[slot] == 0 || (needs_one_of[slot] & key->layers) != 0;
}

// KHR_materials_volume: the faces of a volume are its boundary, on which `doubleSided` has no effect.
static bool is_volume(const dio_material *material) {
    return material->thickness > 0 && layers_of(material) & (DIO_LAYER_TRANSMISSION | DIO_LAYER_DIFFUSE_TRANSMISSION);
}

dio_material_key dio_material_key_of(const dio_material *material) {
    dio_material_key key = {
        .layers = (uint8_t)layers_of(material),
        .alpha_mode = (uint8_t)dio_material_alpha_mode(material),
        .double_sided = material->double_sided && !is_volume(material),
        .unlit = material->unlit,
    };
    if (key.alpha_mode == DIO_ALPHA_BLEND) key.blending = material->blending;
    for (size_t slot = 0; slot < DIO_USED_MAP_SLOTS; slot++) {
        const dio_map *map = &material->maps[slot];
        if ((map->image.id || map->texture.id) && slot_matters(slot, &key)) key.maps |= 1U << slot;
    }
    return key;
}

bool dio_slot_is_srgb(dio_map_slot slot) {
    return slot == DIO_MAP_BASE_COLOR || slot == DIO_MAP_EMISSIVE || slot == DIO_MAP_SPECULAR_COLOR ||
           slot == DIO_MAP_SHEEN_COLOR || slot == DIO_MAP_DIFFUSE_TRANSMISSION_COLOR || slot == DIO_MAP_GLOSSINESS ||
           slot == DIO_MAP_LIGHT;
}

// Where alpha is coverage, a clear texel must lend no colour to its neighbours or to the mips, and filtering
// premultiplied colours gives just that (Porter and Duff, "Compositing Digital Images", 1984). An opaque material, or a
// mask that cuts nothing out, shows the colours of clear texels, and so needs them kept.
bool dio_map_is_premultiplied(const dio_material *material, dio_map_slot slot) {
    if (slot != DIO_MAP_BASE_COLOR) return false;
    dio_alpha_mode mode = dio_material_alpha_mode(material);
    if (mode == DIO_ALPHA_BLEND) return material->blending != DIO_BLENDING_PREMULTIPLIED; // which already is
    return mode == DIO_ALPHA_MASK && material->alpha_cutoff > 0;
}

// Far beyond any real value, and small enough that products of two stay finite.
static const float huge = 1e15F;

static float clamp(float value, float low, float high) {
    return fminf(fmaxf(value, low), high);
}

static float saturate(float value) {
    return clamp(value, 0, 1);
}

static dio_texel color_texel(dio_rgb color, float brightest, float w) {
    return (dio_texel){
        .f = {clamp(color.r, 0, brightest), clamp(color.g, 0, brightest), clamp(color.b, 0, brightest), w}};
}

static dio_texel texel(float x, float y, float z, float w) {
    return (dio_texel){.f = {x, y, z, w}};
}

// The share that each event scatters, for a thick volume to reflect `color` after all of them. It inverts van de
// Hulst's fit: Kulla and Conty, "Revisiting Physically Based Shading at Imageworks", SIGGRAPH 2017.
static float single_scatter_albedo(float color, float anisotropy) {
    float c = saturate(color), s = 4.09712F + 4.20863F * c - sqrtf(9.59217F + 41.6808F * c + 17.7126F * c * c);
    return c > 0 ? saturate((1 - s * s) / (1 - anisotropy * s * s)) : 0;
}

void dio_pack_factors(const dio_material *m, dio_texel row[DIO_MATERIAL_TEXELS]) {
    float strength = clamp(m->emissive_strength, 0, huge);
    dio_rgb base = {m->base_color.r, m->base_color.g, m->base_color.b};
    dio_rgb emission = {m->emissive.r * strength, m->emissive.g * strength, m->emissive.b * strength};
    row[0] = color_texel(base, m->unlit ? huge : 1, saturate(m->base_color.a));
    row[1] = color_texel(emission, huge, m->alpha_cutoff);
    row[2] = texel(saturate(m->metallic), saturate(m->roughness), clamp(m->normal_scale, -1e6F, 1e6F),
                   saturate(m->occlusion_strength));
    row[3] = color_texel(m->specular_color, huge, saturate(m->specular));
    row[4] = texel(m->ior == 0 ? 0 : clamp(m->ior, 1, 1e6F), saturate(m->transmission), clamp(m->thickness, 0, huge),
                   clamp(m->dispersion, 0, 1e3F));
    row[5] = color_texel(m->attenuation_color, 1, clamp(m->attenuation_distance, 1 / huge, huge));
    row[6] = texel(saturate(m->clearcoat), saturate(m->clearcoat_roughness),
                   clamp(m->clearcoat_normal_scale, -1e6F, 1e6F), clamp(m->bump, -1e6F, 1e6F));
    row[7] = color_texel(m->sheen_color, 1, saturate(m->sheen_roughness));
    row[8] = texel(saturate(m->iridescence), clamp(m->iridescence_ior, 1, 1e3F),
                   clamp(m->iridescence_thickness_min, 0, 1e6F), clamp(m->iridescence_thickness_max, 0, 1e6F));
    row[9] = texel(saturate(m->anisotropy), cosf(m->anisotropy_rotation), sinf(m->anisotropy_rotation),
                   clamp(m->light_map_strength, 0, huge));
    row[10] = color_texel(m->diffuse_transmission_color, 1, saturate(m->diffuse_transmission));
    float g = clamp(m->scatter_anisotropy, -0.99F, 0.99F);
    dio_rgb deep = m->multiscatter_color;
    row[11] =
        texel(single_scatter_albedo(deep.r, g), single_scatter_albedo(deep.g, g), single_scatter_albedo(deep.b, g), g);
}

// As locateMap in shaders/render/material_row.wgsl reads them.
static uint32_t map_bits(const dio_map *map, const dio_map_layer *layer) {
    uint32_t bits = layer->index | map->uv_set << 16 | (uint32_t)map->wrap_u << 18 | (uint32_t)map->wrap_v << 20;
    bits |= (uint32_t)layer->source.is_premultiplied << 22 | (uint32_t)map->no_mips << 23;
    bits |= (uint32_t)(map->mag_filter == DIO_FILTER_NEAREST) << 24;
    if (!layer->source.is_padded) return bits;
    dio_map_desc padded = layer->array->desc;
    return bits | dio_highest_bit(padded.width / 8) << 25 | dio_highest_bit(padded.height / 8) << 28;
}

void dio_pack_map(const dio_map *map, dio_map_slot slot, const dio_map_layer *layer, dio_map_desc native,
                  dio_texel row[DIO_MATERIAL_TEXELS]) {
    const float *t = map->transform;
    dio_texel *texels = &row[DIO_FACTOR_TEXELS + 2 * slot];
    texels[0] = texel(t[0], t[1], t[2], t[3]);
    texels[1] = texel(t[4], t[5], 0, 0);
    texels[1].u[2] = map_bits(map, layer);
    texels[1].u[3] = (native.width - 1) | (native.height - 1) << 16;
}
