#include "render/draw/vertex_source.h"

#include <string.h>

static const struct {
    const char *name, *type, *absent;
} mesh_inputs[DIO_MESH_ATTRIBUTES] = {
    {"position", "vec3f", "vec3f()"}, {"normal", "vec3f", "vec3f()"},   {"tangent", "vec4f", "vec4f()"},
    {"uv0", "vec2f", "vec2f()"},      {"uv1", "vec2f", "vec2f()"},      {"color", "vec4f", "vec4f(1.0)"},
    {"joints0", "vec4u", "vec4u()"},  {"weights0", "vec4f", "vec4f()"}, {"joints1", "vec4u", "vec4u()"},
    {"weights1", "vec4f", "vec4f()"},
};

static bool has_instance_stream(const dio_vertex_source *s) {
    return !s->fetch->module;
}

// ---- VertexInput ----

// Instance attributes are matched by name, so they take whatever locations the mesh leaves.
static void write_instance_input(const dio_vertex_source *s, uint32_t *location, const char *name, const char *type) {
    while (dio_layout_has(s->surface->layout, *location)) ++*location;
    dio_text_print(s->out, "    @location(%u) %s: %s,\n", (*location)++, name, type);
}

static void write_input_unless_hooked(const dio_vertex_source *s, uint32_t *location, const dio_instance_field *field) {
    for (size_t i = 0; i < s->of_hook_count; i++) {
        if (s->of_hook[i] == field) return;
    }
    if (field) write_instance_input(s, location, field->name, dio_wgsl_type_of(field));
}

static void write_stream_inputs(const dio_vertex_source *s) {
    static const char *const columns[] = {"world0", "world1", "world2", "world3"};
    uint32_t location = 0;
    for (size_t i = 0; i < 4; i++) write_instance_input(s, &location, columns[i], "vec4f");
    for (size_t i = 0; i < s->of_hook_count; i++) {
        write_instance_input(s, &location, s->of_hook[i]->name, dio_wgsl_type_of(s->of_hook[i]));
    }
    write_input_unless_hooked(s, &location, s->id);
    write_input_unless_hooked(s, &location, s->color);
    if (!s->surface->schema) write_instance_input(s, &location, "dio_row", "vec4u");
}

static void write_vertex_input(const dio_vertex_source *s) {
    dio_text_print(s->out, "export struct VertexInput {\n    @builtin(vertex_index) dio_vertex: u32,\n");
    for (uint32_t i = 0; i < DIO_MESH_ATTRIBUTES && !s->fetch->pulls_vertices; i++) {
        if (!dio_layout_has(s->surface->layout, i)) continue;
        dio_text_print(s->out, "    @location(%u) dio_%s: %s,\n", i, mesh_inputs[i].name, mesh_inputs[i].type);
    }
    if (has_instance_stream(s)) write_stream_inputs(s);
    bool has_index = has_instance_stream(s) ? s->surface->schema != 0 : !s->fetch->pulls_vertices;
    dio_text_print(s->out, "%s}\n", has_index ? "    @builtin(instance_index) dio_item: u32,\n" : "");
}

// ---- The instance ----

// An expression for the number by which the fetch module knows the instance.
static const char *item_of(const dio_vertex_source *s) {
    return s->fetch->pulls_vertices ? "fetch.itemOf(input.dio_vertex)" : "input.dio_item";
}

// Writes an expression for one of the instance's attributes.
static void write_field(const dio_vertex_source *s, const dio_instance_field *field) {
    if (has_instance_stream(s)) {
        dio_text_print(s->out, "input.%s", field->name);
        return;
    }
    dio_instance_field words = {.format = DIO_INSTANCE_UINT32 + field->components - 1};
    dio_text_print(s->out, "bitcast<%s>(%s(", dio_wgsl_type_of(field), dio_wgsl_type_of(&words));
    for (uint32_t i = 0; i < field->components; i++) {
        dio_text_print(s->out, "fetch.wordOf(%s, %uu), ", item_of(s), field->offset / 4 + i);
    }
    dio_text_print(s->out, "))");
}

static void write_identity_reader(const dio_vertex_source *s) {
    static const dio_instance_field row = {.name = "dio_row",
                                           .format = DIO_INSTANCE_UINT32X4,
                                           .components = 4,
                                           .offset = offsetof(dio_instance_row, material_texel)};
    dio_text_print(s->out, "export fn readIdentity(input: VertexInput) -> Identity {\n    let row = ");
    if (s->surface->schema || !s->fetch->reads_rows) {
        dio_text_print(s->out, "vec4u(batch.materialTexel, batch.surfaceNumber, vec2u(%s(%s)))",
                       has_instance_stream(s) ? "u32" : "fetch.slotOf", item_of(s));
    } else {
        write_field(s, &row);
    }
    dio_text_print(s->out, ";\n    return Identity(row.x, row.y - 1u, row.z, %s", s->id ? "" : "row.w");
    if (s->id) write_field(s, s->id);
    dio_text_print(s->out, ");\n}\n");
}

static void write_instance_reader(const dio_vertex_source *s) {
    dio_text_print(s->out, "export fn readInstance(input: VertexInput) -> Instance {\n    var instance: Instance;\n");
    for (size_t i = 0; i < s->of_hook_count; i++) {
        dio_text_print(s->out, "    instance.%s = ", s->of_hook[i]->name);
        write_field(s, s->of_hook[i]);
        dio_text_print(s->out, ";\n");
    }
    dio_text_print(s->out, "    return instance;\n}\n");
}

static void write_velocity_reader(const dio_vertex_source *s) {
    dio_text_print(s->out, "export fn readVelocity(input: VertexInput) -> vec3f {\n    return vec3f(");
    if (s->velocity) write_field(s, s->velocity);
    dio_text_print(s->out, ");\n}\n");
}

// ---- The vertex ----

static void write_mesh_value(const dio_vertex_source *s, dio_mesh_attribute attribute) {
    dio_vertex_layout layout = s->surface->layout;
    const char *type = mesh_inputs[attribute].type;
    if (!dio_layout_has(layout, attribute)) {
        dio_text_print(s->out, "%s", mesh_inputs[attribute].absent);
    } else if (s->fetch->pulls_vertices) {
        dio_text_print(s->out, "pulled.%s(readVertexIndex(input) * %uu + %uu).%.*s",
                       strcmp(type, "vec4u") == 0 ? "jointsAt" : "floatsAt", dio_layout_stride(layout) / 4,
                       dio_layout_offset(layout, attribute) / 4, type[3] - '0', "xyzw");
    } else {
        dio_text_print(s->out, "input.dio_%s", mesh_inputs[attribute].name);
    }
}

// Writes the attributes from `first` to `last` as a list of arguments.
static void write_mesh_values(const dio_vertex_source *s, uint32_t first, uint32_t last) {
    for (uint32_t i = first; i <= last; i++) {
        write_mesh_value(s, i);
        if (i == DIO_ATTRIBUTE_COLOR && s->color) {
            dio_text_print(s->out, " * ");
            write_field(s, s->color);
        }
        dio_text_print(s->out, ", ");
    }
}

static void write_vertex_readers(const dio_vertex_source *s) {
    dio_text_print(s->out,
                   "export fn readVertexIndex(input: VertexInput) -> u32 {\n    return %s(input.dio_vertex);\n}\n",
                   s->fetch->pulls_vertices ? "fetch.vertexOf" : "u32");
    dio_text_print(s->out, "export fn readVertex(input: VertexInput) -> Vertex {\n    return Vertex(");
    write_mesh_values(s, DIO_ATTRIBUTE_POSITION, DIO_ATTRIBUTE_COLOR);
    if (has_instance_stream(s)) {
        dio_text_print(s->out, "mat4x4f(input.world0, input.world1, input.world2, input.world3)");
    } else {
        dio_text_print(s->out, "fetch.worldOf(%s)", item_of(s));
    }
    dio_text_print(s->out, ", 0u, 0.0, vec4f());\n}\n"
                           "export fn readInfluences(input: VertexInput, group: u32) -> Influences {\n"
                           "    if group == 0u { return Influences(");
    write_mesh_values(s, DIO_ATTRIBUTE_JOINTS0, DIO_ATTRIBUTE_WEIGHTS0);
    dio_text_print(s->out, "); }\n    return Influences(");
    write_mesh_values(s, DIO_ATTRIBUTE_JOINTS1, DIO_ATTRIBUTE_WEIGHTS1);
    dio_text_print(s->out, ");\n}\n");
}

void dio_write_vertex_source(const dio_vertex_source *source) {
    write_vertex_input(source);
    write_vertex_readers(source);
    write_identity_reader(source);
    write_instance_reader(source);
    write_velocity_reader(source);
}
