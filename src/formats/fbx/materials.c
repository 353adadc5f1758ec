// FBX's materials. Most are Lambert or Phong; ufbx also knows the physical ones of several programs.
#include "formats/fbx/importer.h"

// ---- Textures ----

// A stack of layers or a graph stands for its first picture. NULL if it has none.
static const ufbx_texture *picture_of(const scene_importer *self, const ufbx_texture *from, dio_path_text *out_name,
                                      model_bytes *out_embedded) {
    if (from && from->type != UFBX_TEXTURE_FILE) from = from->file_textures.count ? from->file_textures.data[0] : NULL;
    if (!from) return NULL;
    ufbx_blob name = from->raw_relative_filename.size ? from->raw_relative_filename : from->raw_absolute_filename;
    ufbx_blob content = from->has_file ? self->scene->texture_files.data[from->file_index].content : from->content;
    const char *text = name.size ? name.data : "";
    bool is_quoted = name.size > 2 && *text == '"' && text[name.size - 1] == '"';
    *out_name =
        dio_format_path("%.*s", (int)DIO_MIN(name.size, sizeof out_name->text) - 2 * is_quoted, text + is_quoted);
    *out_embedded = (model_bytes){content.data, content.size};
    return name.size || content.size ? from : NULL;
}

dio_status dio_ufbx_has_picture(scene_importer *self, const ufbx_texture *from, bool *out) {
    dio_path_text name;
    model_bytes embedded;
    *out = picture_of(self, from, &name, &embedded);
    return *out && !embedded.size ? dio_has_named_image(self->files, self->folder, name.text, out) : DIO_OK;
}

dio_status dio_ufbx_read_texture(scene_importer *self, const ufbx_texture *from, texture_use *out) {
    dio_path_text name;
    model_bytes embedded;
    *out = dio_no_texture();
    from = picture_of(self, from, &name, &embedded);
    if (!from) return DIO_OK;
    if (from->wrap_u == UFBX_WRAP_CLAMP) out->wrap_u = DIO_WRAP_CLAMP;
    if (from->wrap_v == UFBX_WRAP_CLAMP) out->wrap_v = DIO_WRAP_CLAMP;
    const ufbx_uv_set_list sets = self->mesh->uv_sets;
    out->uv_set = sets.count > 1 && from->uv_set.length && strcmp(from->uv_set.data, sets.data[1].name.data) == 0 &&
                  strcmp(from->uv_set.data, sets.data[0].name.data) != 0;
    const ufbx_matrix *m = &from->texture_to_uv;
    if (from->has_uv_transform)
        memcpy(out->transform, (double[]){m->m00, m->m10, m->m01, m->m11, m->m03, m->m13}, sizeof out->transform);
    return dio_add_named_image(self->files, self->folder, name.text, embedded, &out->image);
}

static const ufbx_texture *texture_of(const ufbx_material_map *map) {
    return map->texture_enabled ? map->texture : NULL;
}

static dio_status set_map(scene_importer *self, const ufbx_texture *from, model_material *material, dio_map_slot slot) {
    texture_use texture;
    DIO_TRY(dio_ufbx_read_texture(self, from, &texture));
    dio_set_map(material, slot, &texture);
    return DIO_OK;
}

static dio_status set_loose_map(scene_importer *self, const ufbx_texture *from, model_material *material,
                                dio_map_slot slot, model_channel_map *out) {
    texture_use texture;
    DIO_TRY(dio_ufbx_read_texture(self, from, &texture));
    dio_set_loose_map(material, slot, &texture, out);
    return DIO_OK;
}

// ---- Numbers ----

static double real_of(const ufbx_material_map *map, double otherwise) {
    return map->has_value && !map->feature_disabled ? map->value_real : otherwise;
}

static dio_rgb color_of(const ufbx_material_map *map, double factor, double otherwise) {
    ufbx_vec3 color = map->has_value ? map->value_vec3 : (ufbx_vec3){.v = {otherwise, otherwise, otherwise}};
    if (map->has_value && map->value_components == 1) color.y = color.z = color.x;
    return (dio_rgb){not_negative(color.x * factor), not_negative(color.y * factor), not_negative(color.z * factor)};
}

static float brightest_of(dio_rgb color) {
    return fmaxf(color.r, fmaxf(color.g, color.b));
}

// Beckmann's width is sqrt(2 / (n + 2)) (Walter and others, "Microfacet Models for Refraction through Rough Surfaces",
// 2007), and a material's roughness is the root of the width.
float dio_roughness_of_exponent(double exponent) {
    return (float)pow(2 / (fmax(exponent, 0) + 2), 0.25);
}

// ---- Lambert and Phong ----

// Programs disagree on whether the factor or the colour is the transparency, and their product suits them all. A
// material that would be invisible comes from one that has the meaning the other way round.
static float opacity_of_phong(const ufbx_material *from) {
    dio_rgb clear = color_of(&from->fbx.transparency_color, real_of(&from->fbx.transparency_factor, 0), 1);
    float opacity = unit_interval(ufbx_find_real(&from->props, "Opacity", 1 - (clear.r + clear.g + clear.b) / 3));
    return opacity > 0 ? opacity : 1;
}

// None becomes a metal: its reflection factor is left at a half or at one by programs in which it does nothing.
static dio_status read_phong(scene_importer *self, const ufbx_material *from, model_material *out, loose_maps *maps) {
    const ufbx_material_fbx_maps *fbx = &from->fbx;
    bool is_matte = from->shader_type == UFBX_SHADER_FBX_LAMBERT || !fbx->specular_color.has_value;
    float highlight = is_matte ? 0 : brightest_of(color_of(&fbx->specular_color, real_of(&fbx->specular_factor, 1), 0));
    out->drawn.specular = texture_of(&fbx->specular_color) ? 1 : unit_interval(2 * highlight);
    out->drawn.roughness = is_matte ? 1 : dio_roughness_of_exponent(real_of(&fbx->specular_exponent, 20));
    out->drawn.base_color.a = opacity_of_phong(from);
    maps->alpha_may_cut_out = true;
    DIO_TRY(set_map(self, texture_of(&fbx->specular_color), out, DIO_MAP_SPECULAR_COLOR));
    // Maya puts a physical material's roughness map here, and 3ds Max a map of gloss. Only its name can tell.
    const ufbx_texture *shine = texture_of(&fbx->specular_exponent);
    DIO_TRY(set_loose_map(self, shine, out, DIO_MAP_METALLIC_ROUGHNESS, &maps->roughness));
    if (shine && !strstr(shine->filename.data, "ough")) maps->roughness.scale = -1, maps->roughness.bias = 1;
    const ufbx_texture *metal = texture_of(&fbx->reflection_factor);
    bool is_metal_map = metal && strstr(metal->filename.data, "etal");
    return set_loose_map(self, is_metal_map ? metal : NULL, out, DIO_MAP_METALLIC_ROUGHNESS, &maps->metallic);
}

// ---- Physical materials ----

static void read_layers(const ufbx_material *from, dio_material *out) {
    const ufbx_material_pbr_maps *pbr = &from->pbr;
    double ior = real_of(&pbr->specular_ior, 1.5);
    if (ior >= 1 && ior < 10) out->ior = (float)ior;
    if (from->shader_type != UFBX_SHADER_BLENDER_PHONG && pbr->specular_factor.has_value &&
        from->features.specular.enabled)
        out->specular = unit_interval(pbr->specular_factor.value_real);
    if (from->features.transmission.enabled) out->transmission = unit_interval(real_of(&pbr->transmission_factor, 0));
    out->clearcoat = unit_interval(real_of(&pbr->coat_factor, 0));
    out->clearcoat_roughness = unit_interval(real_of(&pbr->coat_roughness, 0));
    out->sheen_color = color_of(&pbr->sheen_color, unit_interval(real_of(&pbr->sheen_factor, 0)), 0);
    out->sheen_roughness = unit_interval(real_of(&pbr->sheen_roughness, 0.3));
    out->unlit = from->features.unlit.enabled;
}

static dio_status read_physical(scene_importer *self, const ufbx_material *from, model_material *out,
                                loose_maps *maps) {
    const ufbx_material_pbr_maps *pbr = &from->pbr;
    out->drawn.roughness = unit_interval(real_of(&pbr->roughness, 0.5));
    out->drawn.metallic = unit_interval(real_of(&pbr->metalness, 0));
    out->drawn.base_color.a = unit_interval(real_of(&pbr->opacity, 1));
    read_layers(from, &out->drawn);
    const ufbx_texture *rough = texture_of(&pbr->roughness), *gloss = texture_of(&pbr->glossiness);
    DIO_TRY(set_loose_map(self, rough ? rough : gloss, out, DIO_MAP_METALLIC_ROUGHNESS, &maps->roughness));
    if (!rough && gloss) maps->roughness.scale = -1, maps->roughness.bias = 1;
    DIO_TRY(set_loose_map(self, texture_of(&pbr->metalness), out, DIO_MAP_METALLIC_ROUGHNESS, &maps->metallic));
    return set_loose_map(self, texture_of(&pbr->ambient_occlusion), out, DIO_MAP_OCCLUSION, &maps->occlusion);
}

// ---- Both ----

static const ufbx_texture *first_texture(const ufbx_material_map *a, const ufbx_material_map *b,
                                         const ufbx_material_map *c) {
    return texture_of(a) ? a->texture : texture_of(b) ? b->texture : texture_of(c);
}

static dio_status read_shared_maps(scene_importer *self, const ufbx_material *from, model_material *out,
                                   loose_maps *maps) {
    const ufbx_material_pbr_maps *pbr = &from->pbr;
    const ufbx_material_fbx_maps *fbx = &from->fbx;
    DIO_TRY(set_map(self, first_texture(&pbr->base_color, &fbx->diffuse_color, &fbx->diffuse_factor), out,
                    DIO_MAP_BASE_COLOR));
    DIO_TRY(set_map(self, first_texture(&pbr->normal_map, &fbx->normal_map, &fbx->bump), out, DIO_MAP_NORMAL));
    DIO_TRY(set_map(self, first_texture(&pbr->emission_color, &fbx->emission_color, &fbx->emission_factor), out,
                    DIO_MAP_EMISSIVE));
    maps->normal_may_be_height = true;
    const ufbx_texture *opacity = first_texture(&pbr->opacity, &fbx->transparency_color, &fbx->transparency_factor);
    return set_loose_map(self, opacity, out, DIO_MAP_BASE_COLOR, &maps->opacity);
}

dio_status dio_fbx_read_material(scene_importer *self, const ufbx_material *from, model_material *out,
                                 loose_maps *out_maps, bool *out_is_known) {
    const ufbx_material_pbr_maps *pbr = &from->pbr;
    dio_material *drawn = &out->drawn;
    bool is_physical = from->features.pbr.enabled || from->shader_type == UFBX_SHADER_BLENDER_PHONG;
    *out_is_known = true;
    // A weight of 0 belongs to glass or to a program that ignores it, and neither should be black.
    double weight = real_of(&pbr->base_factor, 1);
    dio_rgb color = color_of(&pbr->base_color, weight > 0 ? weight : 1, 0.5);
    drawn->base_color = (dio_rgba){fminf(color.r, 1), fminf(color.g, 1), fminf(color.b, 1), 1};
    DIO_TRY(read_shared_maps(self, from, out, out_maps));
    DIO_TRY(is_physical ? read_physical(self, from, out, out_maps) : read_phong(self, from, out, out_maps));
    if (drawn->base_color.a < 1) drawn->alpha_mode = DIO_ALPHA_BLEND;
    float glow = not_negative(real_of(&pbr->emission_factor, 1));
    bool has_glow_map = out->images[DIO_MAP_EMISSIVE] != DIO_NO_INDEX;
    drawn->emissive = has_glow_map ? (dio_rgb){1, 1, 1} : color_of(&pbr->emission_color, glow > 0, 0);
    drawn->emissive_strength = glow > 0 ? glow : 1;
    return DIO_OK;
}
