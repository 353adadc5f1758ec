// MTL describes Phong's model (Ramey, Rose and Tyerman, "MTL material format", 1995). An extension by Exocortex adds
// physical quantities: Pr, Pm, Ps, Pc, Pcr, Ke, aniso, anisor and norm.
#include "formats/obj/materials.h"

enum { MOST_LIBRARIES = 1024 };

// ---- Files ----

// ufbx refuses a material without a name, which no face can use anyway.
static void append_lines(dio_text *to, model_bytes text) {
    for (obj_line line; take_line(&text, &line);) {
        dio_text_append(to, line.keyword, (size_t)(line.end - line.keyword));
        if (has_keyword(&line, "newmtl") && line.rest == line.end) dio_text_append(to, " -", 2);
        dio_text_append(to, "\n", 1);
    }
}

static dio_status add_library(model_files *files, const char *name, obj_libraries *libraries, bool *out_exists) {
    const char *found = NULL;
    model_bytes text;
    model_path folder;
    DIO_TRY(dio_model_files_search(files, "", name, &found));
    dio_status status = dio_model_files_fetch(files, found, name, &text);
    *out_exists = !status;
    if (status) return status == DIO_OUT_OF_MEMORY || status == DIO_LIMIT ? status : DIO_OK;
    uint64_t key = (uintptr_t)text.data;
    if (dio_table_get(&libraries->known, key)) return DIO_OK;
    DIO_TRY(dio_table_put(&libraries->known, key, libraries));
    text = without_byte_order_mark(text);
    if (memchr(text.data, 0, DIO_MIN(text.size, 64)))
        return dio_builder_warn(files->builder, "", "materials left out: \"%.300s\" is not text in UTF-8", name);
    DIO_TRY(dio_builder_spend(files->builder, 2 * (double)text.size));
    libraries->is_blenders |= starts_with(text, "# Blender");
    append_lines(&libraries->text, text);
    DIO_TRY(libraries->text.status);
    dio_join_path(found, "..", &folder);
    return libraries->folder ? DIO_OK : dio_builder_borrow_text(files->builder, folder.text, &libraries->folder);
}

// The line may hold several names, and a name may hold spaces. So each name is taken to end with ".mtl".
dio_status dio_obj_add_libraries(model_files *files, const obj_line *line, obj_libraries *libraries) {
    for (const char *start = line->rest, *at = start; at < line->end && libraries->count < MOST_LIBRARIES;) {
        const char *stop = skip_word(at, line->end);
        at = skip_spaces(stop, line->end);
        bool is_quoted = *start == '"' && stop[-1] == '"' && stop - start > 1, exists = false;
        dio_path_text name =
            dio_format_path("%.*s", (int)DIO_MIN(stop - start - 2 * is_quoted, 500), start + is_quoted);
        if (at < line->end && !dio_has_ending(name.text, ".mtl")) continue;
        start = at, libraries->count++;
        DIO_TRY(add_library(files, name.text, libraries, &exists));
        if (!exists && !libraries->missing)
            DIO_TRY(dio_builder_borrow_text(files->builder, DIO_PATH("%s", dio_last_error()->message),
                                            &libraries->missing));
    }
    return DIO_OK;
}

dio_status dio_obj_finish_libraries(model_files *files, obj_libraries *libraries) {
    const char *dot = files->own_name ? strrchr(files->own_name, '.') : NULL;
    bool exists = false;
    if (!libraries->folder && dot) {
        dio_path_text twin = dio_format_path("%.*s.mtl", (int)(dot - files->own_name), files->own_name);
        DIO_TRY(dio_model_files_has(files, twin.text, &exists));
        if (exists) DIO_TRY(add_library(files, twin.text, libraries, &exists));
    }
    dio_obj_tidy(libraries->text.chars, libraries->text.length);
    if (!libraries->missing || exists) return DIO_OK;
    return dio_builder_warn(files->builder, "", "materials left out: %s", libraries->missing);
}

// ---- Statements, which programs write in any letter case ----

// NULL unless it has a number.
static const ufbx_prop *find(const ufbx_props *props, const char *name) {
    const uint32_t has_number = UFBX_PROP_FLAG_VALUE_REAL | UFBX_PROP_FLAG_VALUE_VEC2 | UFBX_PROP_FLAG_VALUE_VEC3 |
                                UFBX_PROP_FLAG_VALUE_VEC4 | UFBX_PROP_FLAG_VALUE_INT;
    for (const ufbx_prop *prop = props->props.data; prop < props->props.data + props->props.count; prop++) {
        if (prop->flags & has_number && dio_same_ignoring_case(prop->name.data, name, SIZE_MAX)) return prop;
    }
    return NULL;
}

static double number_in(const ufbx_props *props, const char *name, double otherwise) {
    const ufbx_prop *prop = find(props, name);
    return prop && isfinite(prop->value_real) ? prop->value_real : otherwise;
}

// One number stands for all three.
static dio_rgb color_in(const ufbx_props *props, const char *name, float otherwise) {
    const ufbx_prop *prop = find(props, name);
    if (!prop) return (dio_rgb){otherwise, otherwise, otherwise};
    const double *parts = prop->value_real_arr;
    size_t step = prop->flags & (UFBX_PROP_FLAG_VALUE_VEC3 | UFBX_PROP_FLAG_VALUE_VEC4) ? 1 : 0;
    return (dio_rgb){not_negative(parts[0]), not_negative(parts[step]), not_negative(parts[2 * step])};
}

static const ufbx_texture *find_texture(const ufbx_material *material, const char *name) {
    for (size_t i = 0; i < material->textures.count; i++) {
        const ufbx_material_texture *entry = &material->textures.data[i];
        if (dio_same_ignoring_case(entry->material_prop.data, name, SIZE_MAX)) return entry->texture;
    }
    return NULL;
}

// `from` may be NULL.
static dio_status read_texture(scene_importer *self, const ufbx_texture *from, texture_use *out) {
    DIO_TRY(dio_ufbx_read_texture(self, from, out));
    if (!from) return DIO_OK;
    const ufbx_prop *scale = find(&from->props, "s"), *offset = find(&from->props, "o");
    if (scale)
        out->transform[0] = scale->value_vec2.x,
        out->transform[3] = scale->flags & UFBX_PROP_FLAG_VALUE_REAL ? 1 : scale->value_vec2.y;
    if (offset) out->transform[4] = offset->value_vec2.x, out->transform[5] = offset->value_vec2.y;
    if (number_in(&from->props, "clamp", 0) != 0) out->wrap_u = out->wrap_v = DIO_WRAP_CLAMP;
    return DIO_OK;
}

// ---- Materials ----

static dio_status read_maps(scene_importer *self, const ufbx_material *from, model_material *out, loose_maps *maps,
                            bool is_blenders) {
    const struct {
        const char *name;
        dio_map_slot slot;
        model_channel_map *loose;
    } statements[] = {
        {"Kd", DIO_MAP_BASE_COLOR, NULL},
        {"Ke", DIO_MAP_EMISSIVE, NULL},
        {"Ks", DIO_MAP_SPECULAR_COLOR, NULL},
        {"Ps", DIO_MAP_SHEEN_COLOR, NULL},
        {"bump", DIO_MAP_NORMAL, NULL},
        {"Kn", DIO_MAP_NORMAL, NULL},
        {"norm", DIO_MAP_NORMAL, NULL},
        {"d", DIO_MAP_BASE_COLOR, &maps->opacity},
        {"Ns", DIO_MAP_METALLIC_ROUGHNESS, &maps->roughness},
        {"Pr", DIO_MAP_METALLIC_ROUGHNESS, &maps->roughness},
        {is_blenders ? "refl" : "Pm", DIO_MAP_METALLIC_ROUGHNESS, &maps->metallic},
        {"Pm", DIO_MAP_METALLIC_ROUGHNESS, &maps->metallic},
        {"ao", DIO_MAP_OCCLUSION, &maps->occlusion},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(statements); i++) {
        const ufbx_texture *own = find_texture(from, statements[i].name);
        texture_use texture;
        DIO_TRY(read_texture(self, own, &texture));
        if (statements[i].loose) dio_set_loose_map(out, statements[i].slot, &texture, statements[i].loose);
        if (!statements[i].loose) dio_set_map(out, statements[i].slot, &texture);
        if (own && statements[i].slot == DIO_MAP_NORMAL)
            out->drawn.normal_scale = dio_saturate(number_in(&own->props, "bm", 1));
    }
    // A map of the exponent is bright where it shines, but Blender puts its roughness map there.
    if (!is_blenders && !find_texture(from, "Pr")) maps->roughness.scale = -1, maps->roughness.bias = 1;
    maps->normal_may_be_height = maps->alpha_may_cut_out = true;
    return DIO_OK;
}

// "Tr" is 1 - d, but some programs write d there. No material is meant to be invisible.
static float opacity_of(const ufbx_props *props) {
    float opacity = unit_interval(number_in(props, "d", 1 - number_in(props, "Tr", 0)));
    return opacity > 0 ? opacity : 1;
}

// A reflection that "illum" asks for is no reason for a metal, since programs set it on anything. Blender alone has a
// rule: it writes 1000 (1 - roughness)^2 as the exponent, and for a metal sets "illum" to 3 or 6 and Ka to its share.
static void read_highlight(const ufbx_props *props, bool is_blenders, dio_material *out) {
    dio_rgb highlight = color_in(props, "Ks", 0.5f);
    double model = number_in(props, "illum", 2), exponent = number_in(props, "Ns", 10);
    bool is_physical = find(props, "Pr") || find(props, "Pm"), is_metal = is_blenders && (model == 3 || model == 6);
    out->specular =
        is_physical && !is_blenders ? 1 : unit_interval(2 * fmaxf(highlight.r, fmaxf(highlight.g, highlight.b)));
    out->roughness = unit_interval(
        number_in(props, "Pr", is_blenders ? 1 - sqrt(fabs(exponent) / 1000) : dio_roughness_of_exponent(exponent)));
    out->metallic = unit_interval(number_in(props, "Pm", is_metal ? number_in(props, "Ka", 0) : 0));
    double ior = number_in(props, "Ni", 0);
    if (ior > 1.05 && ior < 5)
        out->ior = (float)ior; // 1 is many programs' default, and would take away every highlight
}

static void read_physical_layers(const ufbx_props *props, dio_material *out) {
    out->sheen_color = color_in(props, "Ps", 0);
    out->sheen_roughness = 0.5f;
    out->clearcoat = unit_interval(number_in(props, "Pc", 0));
    out->clearcoat_roughness = unit_interval(number_in(props, "Pcr", 0));
    out->anisotropy = unit_interval(number_in(props, "aniso", 0));
    out->anisotropy_rotation = (float)(2 * DIO_PI) * unit_interval(number_in(props, "anisor", 0));
}

dio_status dio_obj_read_material(scene_importer *self, const obj_libraries *libraries, const ufbx_material *from,
                                 model_material *out, loose_maps *out_maps) {
    const ufbx_props *props = &from->props;
    dio_material *drawn = &out->drawn;
    dio_rgb color = color_in(props, "Kd", 0.5f);
    float range = fmaxf(color.r, fmaxf(color.g, color.b)) > 2 ? 255 : 1;
    drawn->base_color = (dio_rgba){unit_interval(color.r / range), unit_interval(color.g / range),
                                   unit_interval(color.b / range), opacity_of(props)};
    if (drawn->base_color.a < 1) drawn->alpha_mode = DIO_ALPHA_BLEND;
    drawn->emissive = color_in(props, "Ke", 0);
    read_highlight(props, libraries->is_blenders, drawn);
    read_physical_layers(props, drawn);
    if (libraries->is_blenders && find(props, "Pr")) drawn->transmission = unit_interval(number_in(props, "Tf", 0));
    DIO_TRY(read_maps(self, from, out, out_maps, libraries->is_blenders));
    // Programs leave a factor at 0 where its map replaces it.
    if (out->images[DIO_MAP_EMISSIVE] != DIO_NO_INDEX &&
        !(drawn->emissive.r + drawn->emissive.g + drawn->emissive.b > 0))
        drawn->emissive = (dio_rgb){1, 1, 1};
    if (out->images[DIO_MAP_SHEEN_COLOR] != DIO_NO_INDEX) drawn->sheen_color = (dio_rgb){1, 1, 1};
    if (out->images[DIO_MAP_SPECULAR_COLOR] != DIO_NO_INDEX) drawn->specular = 1;
    return DIO_OK;
}
