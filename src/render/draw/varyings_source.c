#include "render/draw/varyings_source.h"

enum { FIXED_VARYINGS = 7 };

typedef struct varying {
    const char *prefix, *name, *type;
    bool is_flat, varies;
    const char *constant; // the arguments of its type's constructor, where it does not vary
} varying;

typedef struct varyings {
    varying items[FIXED_VARYINGS + DIO_MAX_HOOK_ATTRIBUTES + 1];
    size_t count;
} varyings;

static varyings list_varyings(const dio_vertex_source *s, const dio_pass_key *pass) {
    const dio_hook_source *hook = dio_hook_source_of(s->surface->hook);
    dio_vertex_layout layout = s->surface->layout;
    bool may_set_any = s->surface->is_decal || (hook && hook->vertex_function);
    bool has_uvs = dio_layout_has(layout, DIO_ATTRIBUTE_UV0) || dio_layout_has(layout, DIO_ATTRIBUTE_UV1);
    varyings list = {
        {{"", "positionAndScale", "vec4f", false, true, ""},
         {"", "normal", "vec3f", false, may_set_any || dio_layout_has(layout, DIO_ATTRIBUTE_NORMAL), ""},
         {"", "tangent", "vec4f", false, may_set_any || dio_layout_has(layout, DIO_ATTRIBUTE_TANGENT), ""},
         {"", "uvs", "vec4f", false, may_set_any || has_uvs, ""},
         {"", "color", "vec4f", false, may_set_any || s->color || dio_layout_has(layout, DIO_ATTRIBUTE_COLOR), "1.0"},
         {"", "identity", "vec4u", true, true, ""},
         {"", "previousPosition", "vec3f", false, pass->has_velocity, ""}},
        FIXED_VARYINGS};
    for (size_t i = 0; i < s->of_hook_count; i++) {
        list.items[list.count++] =
            (varying){"dio_", s->of_hook[i]->name, dio_wgsl_type_of(s->of_hook[i]), true, true, ""};
    }
    return list;
}

static void write_structs(dio_text *out, const varyings *list) {
    const varying *end = list->items + list->count;
    dio_text_print(out, "export struct Varyings {\n    clip: vec4f,\n");
    for (const varying *v = list->items; v < end; v++)
        dio_text_print(out, "    %s%s: %s,\n", v->prefix, v->name, v->type);
    dio_text_print(out, "}\nexport struct Interpolated {\n    @builtin(position) @invariant clip: vec4f,\n");
    unsigned location = 0;
    for (const varying *v = list->items; v < end; v++) {
        if (!v->varies) continue;
        dio_text_print(out, "    @location(%u) %s%s%s: %s,\n", location++,
                       v->is_flat ? "@interpolate(flat, either) " : "", v->prefix, v->name, v->type);
    }
    dio_text_print(out, "}\n");
}

static void write_packing(dio_text *out, const varyings *list) {
    const varying *end = list->items + list->count;
    dio_text_print(out, "export fn packVaryings(in: Varyings) -> Interpolated {\n    return Interpolated(in.clip");
    for (const varying *v = list->items; v < end; v++) {
        if (v->varies) dio_text_print(out, ", in.%s%s", v->prefix, v->name);
    }
    dio_text_print(out, ");\n}\nexport fn unpackVaryings(in: Interpolated) -> Varyings {\n    return Varyings(in.clip");
    for (const varying *v = list->items; v < end; v++) {
        if (v->varies) dio_text_print(out, ", in.%s%s", v->prefix, v->name);
        if (!v->varies) dio_text_print(out, ", %s(%s)", v->type, v->constant);
    }
    dio_text_print(out, ");\n}\n");
}

// Writes `to`NAME = `from`NAME for each of the hook's attributes.
static void write_copies(const dio_vertex_source *s, const char *to, const char *from) {
    for (size_t i = 0; i < s->of_hook_count; i++) {
        dio_text_print(s->out, "    %s%s = %s%s;\n", to, s->of_hook[i]->name, from, s->of_hook[i]->name);
    }
}

static void write_instance_carriers(const dio_vertex_source *s) {
    dio_text_print(s->out, "export fn carryInstance(instance: Instance, out: ptr<function, Varyings>) {\n");
    write_copies(s, "(*out).dio_", "instance.");
    dio_text_print(s->out, "}\nexport fn carriedInstance(in: Varyings) -> Instance {\n    var instance: Instance;\n");
    write_copies(s, "instance.", "in.dio_");
    dio_text_print(s->out, "    return instance;\n}\nexport fn carriedFrame(in: Varyings) -> f32 { return %s%s; }\n",
                   s->frame ? "in.dio_" : "0.0", s->frame ? s->frame->name : "");
}

void dio_write_varyings(const dio_vertex_source *source, const dio_pass_key *pass) {
    varyings list = list_varyings(source, pass);
    write_structs(source->out, &list);
    write_packing(source->out, &list);
    write_instance_carriers(source);
}
