// UsdPreviewSurface, and the graph behind its inputs: pictures, their transforms, and the primvars that they are read
// at. MaterialX has the same nodes under names that start with "ND_".
#include "formats/usd/converter.h"

enum { LONGEST_CHAIN = 32 };

// Where an input's value comes from: a shader's output, or else an attribute.
typedef struct source {
    const usd_prim *shader; // or NULL
    const char *output;
    usd_attribute attribute;
} source;

typedef struct material_reader {
    converter *converter;
    const usd_stage *stage;
    const usd_prim *surface;
    usd_material *out;
    model_material material;
    loose_maps maps;
} material_reader;

// A connection may lead through the inputs and outputs of materials and graphs, and the last value on the way counts.
static source trace(const usd_stage *stage, const usd_prim *prim, const char *name) {
    source found = {.output = ""};
    for (int step = 0; prim && step < LONGEST_CHAIN; step++) {
        usd_attribute own = dio_usd_attribute(stage, prim, name);
        usd_targets targets = dio_usd_targets(stage, prim, name);
        if (own.property) found.attribute = own;
        if (!targets.next) break;
        name = targets.next->property;
        prim = dio_usd_next_target(stage, &targets);
        if (prim && is_type(prim, "Shader") && strncmp(name, "outputs:", 8) == 0)
            return (source){prim, name + 8, found.attribute};
    }
    return found;
}

static source input_of(const usd_stage *stage, const usd_prim *shader, const char *name) {
    return trace(stage, shader, DIO_PATH("inputs:%s", name));
}

static bool is_shader(const usd_stage *stage, const usd_prim *prim, const char *id) {
    return prim && strstr(dio_usd_text(stage, prim, "info:id"), id);
}

// Leaves `out` alone if the input has no such numbers.
static void read_numbers(const usd_stage *stage, const usd_prim *shader, const char *name, size_t width, double *out) {
    dio_usd_numbers_at(input_of(stage, shader, name).attribute, stage->start, width, false, out);
}

static double number_of_input(const material_reader *self, const char *name, double otherwise) {
    read_numbers(self->stage, self->surface, name, 1, &otherwise);
    return otherwise;
}

static const char *text_of_input(const usd_stage *stage, const usd_prim *shader, const char *name) {
    usd_value value = dio_usd_held_value(input_of(stage, shader, name).attribute, stage->start);
    return text_at(&value, 0);
}

// ---- Pictures ----

typedef struct picture {
    texture_use texture;
    double scale[4], bias[4];
    size_t channel; // of one that gives a single number
} picture;

// A mesh has two sets of coordinates, so a third primvar is read as the first.
static uint32_t set_for(usd_material *material, const char *name) {
    for (uint32_t set = 0; set < 2; set++) {
        if (!material->uv_names[set]) material->uv_names[set] = name;
        if (strcmp(material->uv_names[set], name) == 0) return set;
    }
    return 0;
}

// UsdTransform2d scales, turns counter-clockwise by degrees, and then moves.
static void read_coordinates(material_reader *self, const usd_prim *shader, texture_use *texture) {
    const usd_prim *from = input_of(self->stage, shader, "st").shader;
    if (is_shader(self->stage, from, "UsdTransform2d")) {
        double degrees = 0, scale[2] = {1, 1}, *t = texture->transform;
        read_numbers(self->stage, from, "rotation", 1, &degrees);
        read_numbers(self->stage, from, "scale", 2, scale);
        read_numbers(self->stage, from, "translation", 2, t + 4);
        double cosine = cos(degrees * DIO_PI / 180), sine = sin(degrees * DIO_PI / 180);
        t[0] = cosine * scale[0], t[1] = sine * scale[0], t[2] = -sine * scale[1], t[3] = cosine * scale[1];
        from = input_of(self->stage, from, "in").shader;
    }
    texture->uv_set = set_for(self->out, from ? text_of_input(self->stage, from, "varname") : "");
}

static dio_wrap wrap_of(const char *mode) {
    return strcmp(mode, "mirror") == 0                                ? DIO_WRAP_MIRROR
           : strcmp(mode, "clamp") == 0 || strcmp(mode, "black") == 0 ? DIO_WRAP_CLAMP
                                                                      : DIO_WRAP_REPEAT;
}

static dio_status add_image(material_reader *self, usd_attribute file, uint32_t *out) {
    usd_value value = dio_usd_held_value(file, self->stage->start);
    dio_path_text name = dio_format_path("%s", text_at(&value, 0));
    const char *tile = strstr(name.text, "<UDIM>");
    if (!file.opinion || !*name.text) return DIO_OK;
    if (tile) {
        DIO_TRY(dio_builder_warn(self->converter->builder, "", "of the tiles of \"%.200s\", only the first is used",
                                 name.text));
        name = dio_format_path("%.*s1001%s", (int)(tile - name.text), name.text, tile + strlen("<UDIM>"));
    }
    return dio_add_named_image(self->stage->layers.files, file.opinion->spec->layer->folder, name.text,
                               (model_bytes){0}, out);
}

// Leaves the image DIO_NO_INDEX if the input has no picture.
static dio_status read_picture(material_reader *self, const char *input, picture *out) {
    static const char channels[] = "rgba";
    source from = input_of(self->stage, self->surface, input);
    *out = (picture){dio_no_texture(), .scale = {1, 1, 1, 1}};
    if (!is_shader(self->stage, from.shader, "UsdUVTexture") && !is_shader(self->stage, from.shader, "ND_image_"))
        return DIO_OK;
    const char *channel = *from.output ? strchr(channels, *from.output) : NULL;
    out->channel = channel ? (size_t)(channel - channels) : 0;
    read_numbers(self->stage, from.shader, "scale", 4, out->scale);
    read_numbers(self->stage, from.shader, "bias", 4, out->bias);
    read_coordinates(self, from.shader, &out->texture);
    out->texture.wrap_u = wrap_of(text_of_input(self->stage, from.shader, "wrapS"));
    out->texture.wrap_v = wrap_of(text_of_input(self->stage, from.shader, "wrapT"));
    return add_image(self, input_of(self->stage, from.shader, "file").attribute, &out->texture.image);
}

static dio_rgb rgb_of(const double *color) {
    return (dio_rgb){not_negative(color[0]), not_negative(color[1]), not_negative(color[2])};
}

// *out is the input's own colour, and *out_factor what its picture is multiplied by, if it has one.
static dio_status read_color(material_reader *self, const char *input, dio_map_slot slot, dio_rgb *out,
                             dio_rgb *out_factor) {
    double color[3] = {out->r, out->g, out->b};
    picture own;
    read_numbers(self->stage, self->surface, input, 3, color);
    *out = rgb_of(color);
    DIO_TRY(read_picture(self, input, &own));
    dio_set_map(&self->material, slot, &own.texture);
    if (own.texture.image != DIO_NO_INDEX) *out_factor = rgb_of(own.scale);
    return DIO_OK;
}

static dio_status read_channel(material_reader *self, const char *input, dio_map_slot slot, model_channel_map *out) {
    picture own;
    DIO_TRY(read_picture(self, input, &own));
    dio_set_loose_map(&self->material, slot, &own.texture, out);
    *out = (model_channel_map){own.texture.image, (unsigned)own.channel, dio_saturate(own.scale[own.channel]),
                               dio_saturate(own.bias[own.channel])};
    return DIO_OK;
}

// ---- The surface ----

static dio_status read_colors(material_reader *self) {
    dio_material *drawn = &self->material.drawn;
    dio_rgb color = {0.18f, 0.18f, 0.18f};
    DIO_TRY(read_color(self, "diffuseColor", DIO_MAP_BASE_COLOR, &color, &self->maps.color_factor));
    const usd_prim *from = input_of(self->stage, self->surface, "diffuseColor").shader;
    if (is_shader(self->stage, from, "UsdPrimvarReader"))
        self->out->color_name = text_of_input(self->stage, from, "varname"), color = (dio_rgb){1, 1, 1};
    drawn->base_color = (dio_rgba){color.r, color.g, color.b, unit_interval(number_of_input(self, "opacity", 1))};
    DIO_TRY(read_color(self, "emissiveColor", DIO_MAP_EMISSIVE, &drawn->emissive, &drawn->emissive));
    if (number_of_input(self, "useSpecularWorkflow", 0) == 0) return DIO_OK;
    drawn->metallic = drawn->ior = 0; // which makes the specular colour the reflectance itself
    drawn->specular_color = (dio_rgb){0, 0, 0};
    self->maps.metallic.image = DIO_NO_INDEX;
    return read_color(self, "specularColor", DIO_MAP_SPECULAR_COLOR, &drawn->specular_color, &drawn->specular_color);
}

static dio_status read_surface(material_reader *self) {
    dio_material *drawn = &self->material.drawn;
    picture normal;
    drawn->roughness = unit_interval(number_of_input(self, "roughness", 0.5));
    drawn->metallic = unit_interval(number_of_input(self, "metallic", 0));
    drawn->clearcoat = unit_interval(number_of_input(self, "clearcoat", 0));
    drawn->clearcoat_roughness = unit_interval(number_of_input(self, "clearcoatRoughness", 0.01));
    drawn->ior = fmaxf(not_negative(number_of_input(self, "ior", 1.5)), 1);
    DIO_TRY(read_channel(self, "metallic", DIO_MAP_METALLIC_ROUGHNESS, &self->maps.metallic));
    DIO_TRY(read_channel(self, "roughness", DIO_MAP_METALLIC_ROUGHNESS, &self->maps.roughness));
    DIO_TRY(read_channel(self, "occlusion", DIO_MAP_OCCLUSION, &self->maps.occlusion));
    DIO_TRY(read_colors(self));
    DIO_TRY(read_channel(self, "opacity", DIO_MAP_BASE_COLOR, &self->maps.opacity));
    DIO_TRY(read_picture(self, "normal", &normal));
    dio_set_map(&self->material, DIO_MAP_NORMAL, &normal.texture);
    float threshold = unit_interval(number_of_input(self, "opacityThreshold", 0));
    if (threshold > 0) drawn->alpha_cutoff = threshold;
    drawn->alpha_mode = threshold > 0 ? DIO_ALPHA_MASK : drawn->base_color.a < 1 ? DIO_ALPHA_BLEND : DIO_ALPHA_OPAQUE;
    return DIO_OK;
}

// The bytes between fields may differ where the fields are equal, which costs no more than a second material.
dio_status dio_usd_share_material(converter *self, const char *name, const model_material *material,
                                  const loose_maps *maps, uint32_t *out) {
    uint64_t key = dio_hash(dio_hash(0, name, strlen(name)), material, offsetof(model_material, is_used));
    key = dio_hash(key, maps, offsetof(loose_maps, normal_may_be_height));
    if (!dio_table_get(&self->materials, key)) {
        DIO_TRY(dio_builder_add_loose_material(self->builder, name, material, maps));
        DIO_TRY(dio_table_put(&self->materials, key,
                              (void *)(uintptr_t)count_in(self->builder->model, DIO_MODEL_MATERIALS)));
    }
    *out = (uint32_t)(uintptr_t)dio_table_get(&self->materials, key) - 1;
    return DIO_OK;
}

dio_status dio_usd_read_material(converter *self, usd_prim *prim, const usd_material **out) {
    *out = prim->material;
    if (*out) return DIO_OK;
    DIO_TRY(dio_builder_borrow(self->builder, 1, sizeof *prim->material, &prim->material));
    *out = prim->material;
    prim->material->index = DIO_NO_INDEX;
    const usd_stage *stage = &self->stage;
    material_reader reader = {self,
                              stage,
                              trace(stage, prim, "outputs:surface").shader,
                              prim->material,
                              dio_matte_material(),
                              dio_no_loose_maps()};
    if (!is_shader(stage, reader.surface, "UsdPreviewSurface"))
        reader.surface = trace(stage, prim, "outputs:mtlx:surface").shader;
    if (!is_shader(stage, reader.surface, "UsdPreviewSurface"))
        return dio_builder_warn(self->builder, "", "the material <%.200s> has no UsdPreviewSurface, and is left out",
                                prim->path);
    DIO_TRY(read_surface(&reader));
    return dio_usd_share_material(self, prim->name, &reader.material, &reader.maps, &prim->material->index);
}
