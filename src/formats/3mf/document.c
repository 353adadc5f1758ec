// Each element that matters has a function here, which expat calls with its attributes.
#include "formats/3mf/document.h"

#include "formats/letter_case.h"
#include "formats/parts/numbers.h"

#include <diorama/color.h>

#include <expat.h>
#include <stdlib.h>

enum { DEEPEST_ELEMENT = 64, CHUNK_SIZE = 1 << 20, MOST_LAYERS = 4 };

typedef struct resource {
    printed_object *object;
    texture_use texture;
    size_t first_property, property_count;
} resource;

typedef struct parser {
    print_document *document;
    model_builder *builder;
    const char *part;
    XML_Parser xml;
    const char **attributes; // of the current element: names and values in turn
    dio_status status;
    unsigned depth;

    printed_object *object; // the one that is open, or NULL
    uint32_t object_group, object_property;
    resource *group;                    // of properties
    uint32_t group_material;            // of a group of texture coordinates
    uint32_t layer_groups[MOST_LAYERS]; // of a group that layers others
} parser;

// ---- Attributes ----

static const char *without_prefix(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

// "" if there is none.
static const char *text_of(const parser *self, const char *name) {
    for (const char **at = self->attributes; *at; at += 2) {
        if (strcmp(without_prefix(*at), name) == 0) return at[1];
    }
    return "";
}

// Returns how many it read, of up to `most`; or more than that if the text has anything else.
static size_t numbers_of(const parser *self, const char *name, double *out, size_t most) {
    const char *at = text_of(self, name), *end = at + strlen(at);
    for (size_t count = 0;; count++) {
        while (at < end && *at == ' ') at++;
        if (at == end) return count;
        at = count < most ? dio_parse_number(at, end, true, &out[count]) : NULL;
        if (!at) return most + 1;
    }
}

static dio_status bad_attribute(const parser *self, const char *name) {
    return dio_fail(DIO_MODEL_INVALID, "", "line %lu of the 3MF has %s=\"%.60s\", which cannot be used",
                    (unsigned long)XML_GetCurrentLineNumber(self->xml), name, text_of(self, name));
}

static dio_status read_number(const parser *self, const char *name, float *out) {
    double value = 0;
    if (numbers_of(self, name, &value, 1) != 1) return bad_attribute(self, name);
    *out = (float)value;
    return DIO_OK;
}

static uint32_t index_of(const parser *self, const char *name, uint32_t otherwise) {
    double value = 0;
    return numbers_of(self, name, &value, 1) == 1 && value >= 0 && value < UINT32_MAX ? (uint32_t)value : otherwise;
}

// "#RRGGBB" or "#RRGGBBAA", in sRGB.
static dio_status read_color(const parser *self, const char *name, dio_rgba *out) {
    const char *text = text_of(self, name), *digits = text + (*text == '#');
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (length != 6 && length != 8) return bad_attribute(self, name);
    uint32_t bits = (uint32_t)strtoul(digits, NULL, 16);
    if (length == 6) bits = bits << 8 | 255;
    float alpha = bits & 255 ? (float)(bits & 255) / 255 : 1; // CAD programs write 00 where they mean no transparency
    *out =
        (dio_rgba){(float)(bits >> 24) / 255, (float)(bits >> 16 & 255) / 255, (float)(bits >> 8 & 255) / 255, alpha};
    return DIO_OK;
}

// ---- Resources ----

static uint64_t key_of(const char *part, uint32_t id) {
    return dio_hash(dio_hash_in_lower_case(0, part), &id, sizeof id);
}

static const resource *find_resource(const parser *self, uint32_t id) {
    return id == DIO_NO_INDEX ? NULL : dio_table_get(&self->document->resources, key_of(self->part, id));
}

static dio_status add_resource(parser *self) {
    uint32_t id = index_of(self, "id", DIO_NO_INDEX);
    if (id == DIO_NO_INDEX) return bad_attribute(self, "id");
    DIO_TRY(dio_builder_borrow(self->builder, 1, sizeof *self->group, &self->group));
    *self->group = (resource){.texture = dio_no_texture(), .first_property = self->document->properties.count};
    return dio_table_put(&self->document->resources, key_of(self->part, id), self->group);
}

static const surface_property plain_property = {DIO_NO_INDEX, DIO_NO_INDEX, DIO_NO_INDEX};

static surface_property property_of(const parser *self, const resource *group, uint32_t index) {
    bool exists = group && index < group->property_count;
    return exists ? self->document->properties.items[group->first_property + index] : plain_property;
}

static dio_status add_property(parser *self, surface_property property) {
    if (!self->group) return DIO_OK;
    DIO_TRY(dio_builder_push(self->builder, &self->document->properties, property));
    self->group->property_count++;
    return DIO_OK;
}

static dio_status add_material(parser *self, const char *name, dio_rgba srgb, bool blends) {
    model_material material = dio_matte_material();
    dio_rgb color = dio_srgb(srgb.r, srgb.g, srgb.b);
    material.drawn.base_color = (dio_rgba){color.r, color.g, color.b, srgb.a};
    if (blends) material.drawn.alpha_mode = DIO_ALPHA_BLEND;
    return dio_builder_add_material(self->builder, name, &material);
}

static uint32_t material_count(const parser *self) {
    return count_in(self->builder->model, DIO_MODEL_MATERIALS);
}

static dio_status read_base_material(parser *self) {
    dio_rgba color;
    DIO_TRY(read_color(self, "displaycolor", &color));
    DIO_TRY(add_material(self, text_of(self, "name"), color, color.a < 1));
    return add_property(self, (surface_property){material_count(self) - 1, DIO_NO_INDEX, DIO_NO_INDEX});
}

static dio_status read_group_color(parser *self) {
    dio_rgba color;
    DIO_TRY(read_color(self, "color", &color));
    uint32_t *material = &self->document->color_materials[color.a < 1];
    if (!*material) {
        DIO_TRY(add_material(self, NULL, (dio_rgba){1, 1, 1, 1}, color.a < 1));
        *material = material_count(self);
    }
    DIO_TRY(dio_builder_push(self->builder, &self->document->colors, color));
    return add_property(self,
                        (surface_property){*material - 1, (uint32_t)self->document->colors.count - 1, DIO_NO_INDEX});
}

static dio_wrap wrap_of(const parser *self, const char *name) {
    const char *style = text_of(self, name);
    return strcmp(style, "mirror") == 0            ? DIO_WRAP_MIRROR
           : !*style || strcmp(style, "wrap") == 0 ? DIO_WRAP_REPEAT
                                                   : DIO_WRAP_CLAMP;
}

static dio_status read_texture(parser *self) {
    DIO_TRY(add_resource(self));
    texture_use *texture = &self->group->texture;
    texture->wrap_u = wrap_of(self, "tilestyleu"), texture->wrap_v = wrap_of(self, "tilestylev");
    return dio_add_named_image(self->document->files, "", text_of(self, "path"), (model_bytes){0}, &texture->image);
}

static dio_status read_texture_group(parser *self) {
    const resource *picture = find_resource(self, index_of(self, "texid", DIO_NO_INDEX));
    model_material material = dio_matte_material();
    loose_maps maps = dio_no_loose_maps();
    if (picture) dio_set_map(&material, DIO_MAP_BASE_COLOR, &picture->texture);
    self->group_material = material_count(self) + 1;
    DIO_TRY(dio_builder_add_loose_material(self->builder, NULL, &material, &maps));
    return add_resource(self);
}

static dio_status read_coordinate(parser *self) {
    dio_vec2 uv;
    DIO_TRY(read_number(self, "u", &uv.x));
    DIO_TRY(read_number(self, "v", &uv.y));
    DIO_TRY(dio_builder_push(self->builder, &self->document->uvs, uv));
    return add_property(
        self, (surface_property){self->group_material - 1, DIO_NO_INDEX, (uint32_t)self->document->uvs.count - 1});
}

static void read_layer_list(const parser *self, const char *name, uint32_t otherwise, uint32_t out[MOST_LAYERS]) {
    double numbers[MOST_LAYERS] = {-1, -1, -1, -1};
    numbers_of(self, name, numbers, MOST_LAYERS);
    for (size_t i = 0; i < MOST_LAYERS; i++)
        out[i] = numbers[i] >= 0 && numbers[i] < UINT32_MAX ? (uint32_t)numbers[i] : otherwise;
}

static dio_status read_layered_group(parser *self) {
    read_layer_list(self, "pids", DIO_NO_INDEX, self->layer_groups);
    return add_resource(self);
}

// The top layer stands for them all.
static dio_status read_layers(parser *self) {
    uint32_t indices[MOST_LAYERS];
    surface_property top = plain_property;
    read_layer_list(self, "pindices", 0, indices);
    for (size_t i = 0; i < MOST_LAYERS; i++) {
        surface_property layer = property_of(self, find_resource(self, self->layer_groups[i]), indices[i]);
        if (layer.material != DIO_NO_INDEX) top = layer;
    }
    return add_property(self, top);
}

// ---- Objects ----

static dio_status read_object(parser *self) {
    DIO_TRY(add_resource(self));
    DIO_TRY(dio_builder_borrow(self->builder, 1, sizeof *self->object, &self->object));
    self->object->previous = self->document->latest_object;
    self->document->latest_object = self->group->object = self->object;
    self->object_group = index_of(self, "pid", DIO_NO_INDEX);
    self->object_property = index_of(self, "pindex", 0);
    return dio_builder_borrow_text(self->builder, text_of(self, "name"), &self->object->name);
}

static dio_status read_vertex(parser *self) {
    dio_vec3 position;
    if (!self->object) return DIO_OK; // it is a slice's
    DIO_TRY(read_number(self, "x", &position.x));
    DIO_TRY(read_number(self, "y", &position.y));
    DIO_TRY(read_number(self, "z", &position.z));
    return dio_builder_push(self->builder, &self->object->positions, position);
}

static dio_status add_slot(parser *self, uint32_t material) {
    printed_object *object = self->object;
    uint64_t key = dio_hash((uintptr_t)object, &material, sizeof material);
    if (!dio_table_get(&self->document->slots, key)) {
        DIO_TRY(dio_builder_push(self->builder, &object->materials, material));
        DIO_TRY(dio_table_put(&self->document->slots, key, (void *)(uintptr_t)object->materials.count));
    }
    return dio_builder_push(self->builder, &object->slots,
                            (uint32_t)(uintptr_t)dio_table_get(&self->document->slots, key) - 1);
}

static dio_status add_corner(parser *self, uint32_t point, surface_property property) {
    printed_object *object = self->object;
    size_t corner = object->points.count;
    while (property.color != DIO_NO_INDEX && object->colors.count <= corner)
        DIO_TRY(dio_builder_push(self->builder, &object->colors, DIO_NO_INDEX));
    while (property.uv != DIO_NO_INDEX && object->uvs.count <= corner)
        DIO_TRY(dio_builder_push(self->builder, &object->uvs, DIO_NO_INDEX));
    if (property.color != DIO_NO_INDEX) object->colors.items[corner] = property.color;
    if (property.uv != DIO_NO_INDEX) object->uvs.items[corner] = property.uv;
    return dio_builder_push(self->builder, &object->points, point);
}

static dio_status read_triangle(parser *self) {
    static const char *const points[] = {"v1", "v2", "v3"}, *const properties[] = {"p1", "p2", "p3"};
    if (!self->object) return DIO_OK;
    uint32_t first = index_of(self, "p1", DIO_NO_INDEX);
    const resource *group =
        find_resource(self, first == DIO_NO_INDEX ? self->object_group : index_of(self, "pid", self->object_group));
    if (first == DIO_NO_INDEX) first = self->object_property;
    for (size_t i = 0; i < 3; i++) {
        uint32_t point = index_of(self, points[i], DIO_NO_INDEX);
        if (point >= self->object->positions.count) return bad_attribute(self, points[i]);
        DIO_TRY(add_corner(self, point,
                           group ? property_of(self, group, index_of(self, properties[i], first)) : plain_property));
    }
    return add_slot(self, property_of(self, group, first).material);
}

// The transform's rows are where the axes and the origin go.
static dio_status read_placement(parser *self, placement_list *list) {
    placement *added = NULL;
    double numbers[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    size_t count = numbers_of(self, "transform", numbers, DIO_COUNT_OF(numbers));
    if (count && count != DIO_COUNT_OF(numbers)) return bad_attribute(self, "transform");
    DIO_TRY(dio_builder_borrow(self->builder, 1, sizeof *added, &added));
    *added = (placement){.part = self->part, .id = index_of(self, "objectid", DIO_NO_INDEX)};
    memcpy(added->transform.c, numbers, sizeof numbers);
    if (*text_of(self, "path")) DIO_TRY(dio_builder_borrow_text(self->builder, text_of(self, "path"), &added->part));
    *(list->last ? &list->last->next : &list->first) = added;
    list->last = added;
    return DIO_OK;
}

static dio_status read_component(parser *self) {
    return self->object ? read_placement(self, &self->object->components) : DIO_OK;
}

static dio_status read_item(parser *self) {
    return *self->part ? DIO_OK : read_placement(self, &self->document->build);
}

static dio_status read_model(parser *self) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"", 1e-3},       {"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
                 {"inch", 0.0254}, {"foot", 0.3048}, {"meter", 1}};
    for (size_t i = 0; i < DIO_COUNT_OF(units); i++) {
        if (strcmp(text_of(self, "unit"), units[i].name) != 0) continue;
        if (!*self->part) self->document->unit = units[i].metres;
        return DIO_OK;
    }
    return bad_attribute(self, "unit");
}

static dio_status warn_of_lattice(parser *self) {
    return dio_builder_warn(self->builder, "", "a lattice of beams is left out");
}

// ---- XML ----

static void stop_on(parser *self, dio_status status) {
    self->status = status;
    if (status) XML_StopParser(self->xml, XML_FALSE);
}

static void XMLCALL begin_element(void *context, const char *name, const char **attributes) {
    static const struct {
        const char *name;
        dio_status (*read)(parser *self);
    } elements[] = {
        {"triangle", read_triangle},   {"vertex", read_vertex},
        {"color", read_group_color},   {"tex2coord", read_coordinate},
        {"multi", read_layers},        {"base", read_base_material},
        {"component", read_component}, {"item", read_item},
        {"object", read_object},       {"basematerials", add_resource},
        {"colorgroup", add_resource},  {"multiproperties", read_layered_group},
        {"texture2d", read_texture},   {"texture2dgroup", read_texture_group},
        {"model", read_model},         {"beamlattice", warn_of_lattice},
    };
    parser *self = context;
    self->attributes = attributes;
    name = without_prefix(name);
    if (!self->status) stop_on(self, dio_check_model_limit(++self->depth, "levels of XML", DEEPEST_ELEMENT, "fixed"));
    for (size_t i = 0; i < DIO_COUNT_OF(elements) && !self->status; i++) {
        if (strcmp(name, elements[i].name) != 0) continue;
        stop_on(self, elements[i].read(self));
        return;
    }
}

static void XMLCALL end_element(void *context, const char *name) {
    parser *self = context;
    self->depth--;
    if (strcmp(without_prefix(name), "object") == 0) self->object = NULL;
}

// 3MF forbids a document type, whose entities could make a small file unfold into a huge one.
static void XMLCALL refuse_doctype(void *context, const char *name, const char *system, const char *public,
                                   int has_subset) {
    (void)name, (void)system, (void)public, (void)has_subset;
    stop_on(context, dio_fail(DIO_MODEL_INVALID, "", "the 3MF has a DOCTYPE, which the format forbids"));
}

static dio_status feed(parser *self, model_bytes text) {
    for (size_t at = 0, size = 0; at < text.size; at += size) {
        size = DIO_MIN(text.size - at, CHUNK_SIZE);
        if (XML_Parse(self->xml, (const char *)text.data + at, (int)size, at + size == text.size) == XML_STATUS_OK)
            continue;
        DIO_TRY(self->status);
        enum XML_Error error = XML_GetErrorCode(self->xml);
        return dio_fail(error == XML_ERROR_NO_MEMORY ? DIO_OUT_OF_MEMORY : DIO_MODEL_INVALID, "",
                        "line %lu of the 3MF is not sound XML: %s", (unsigned long)XML_GetCurrentLineNumber(self->xml),
                        XML_ErrorString(error));
    }
    return DIO_OK;
}

dio_status dio_3mf_parse(print_document *document, const char *part, model_bytes text) {
    parser self = {
        .document = document, .builder = document->files->builder, .part = part, .xml = XML_ParserCreate(NULL)};
    if (!self.xml) return dio_fail(DIO_OUT_OF_MEMORY, "", "the XML parser ran out of memory");
    XML_SetUserData(self.xml, &self);
    XML_SetElementHandler(self.xml, begin_element, end_element);
    XML_SetStartDoctypeDeclHandler(self.xml, refuse_doctype);
    dio_status status = feed(&self, text);
    XML_ParserFree(self.xml);
    return status;
}

// A part's path starts at the top of the package, which may itself lie in an archive.
static dio_status read_part(print_document *document, const char *part) {
    static resource is_read;
    model_files *files = document->files;
    model_path path;
    model_bytes text;
    if (!*part || dio_table_get(&document->resources, key_of(part, DIO_NO_INDEX))) return DIO_OK;
    DIO_TRY(dio_table_put(&document->resources, key_of(part, DIO_NO_INDEX), &is_read));
    dio_join_path(files->package ? files->package : "..", part + (*part == '/'), &path);
    dio_status status = dio_model_files_fetch(files, path.text, part, &text);
    return status ? status : dio_3mf_parse(document, part, text);
}

dio_status dio_3mf_find_object(print_document *document, const placement *where, printed_object **out) {
    DIO_TRY(read_part(document, where->part));
    const resource *found = dio_table_get(&document->resources, key_of(where->part, where->id));
    *out = found ? found->object : NULL;
    return *out ? DIO_OK
                : dio_fail(DIO_MODEL_INVALID, "", "the 3MF places object %u, and has no such object", where->id);
}

void dio_3mf_free(print_document *document) {
    for (printed_object *object = document->latest_object; object; object = object->previous) {
        void *arrays[] = {object->positions.items, object->points.items, object->colors.items,
                          object->uvs.items,       object->slots.items,  object->materials.items};
        for (size_t i = 0; i < DIO_COUNT_OF(arrays); i++) dio_free(arrays[i]);
    }
    void *arrays[] = {document->resources.slots, document->slots.slots, document->properties.items,
                      document->colors.items, document->uvs.items};
    for (size_t i = 0; i < DIO_COUNT_OF(arrays); i++) dio_free(arrays[i]);
}
