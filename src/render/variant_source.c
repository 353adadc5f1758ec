#include "render/variant_source.h"

#include "base/error.h"
#include "render/hook.h"
#include "render/store/map_bindings.h"

#include <string.h>

enum { FIXED_VARYINGS = 7, MAX_HOOK_ATTRIBUTES = 6 };

typedef struct writer {
    dio_text *out;
    const dio_surface_shape *surface;
    const dio_hook_source *hook; // or NULL
    const dio_instance_field *attributes[MAX_HOOK_ATTRIBUTES];
    size_t attribute_count;
    const dio_instance_field *id; // or NULL
    bool hook_reads_id;
} writer;

static const struct {
    const char *name, *type, *absent;
} mesh_inputs[DIO_MESH_ATTRIBUTES] = {
    {"position", "vec3f", "vec3f()"}, {"normal", "vec3f", "vec3f()"},   {"tangent", "vec4f", "vec4f()"},
    {"uv0", "vec2f", "vec2f()"},      {"uv1", "vec2f", "vec2f()"},      {"color", "vec4f", "vec4f(1.0)"},
    {"joints0", "vec4u", "vec4u()"},  {"weights0", "vec4f", "vec4f()"}, {"joints1", "vec4u", "vec4u()"},
    {"weights1", "vec4f", "vec4f()"},
};

static const char *wgsl_type_of(const dio_instance_field *field) {
    static const char *const types[] = {"f32",   "vec2f", "vec3f", "vec4f", "i32",   "vec2i",
                                        "vec3i", "vec4i", "u32",   "vec2u", "vec3u", "vec4u"};
    return types[field->format];
}

static bool names_member(const char *source, const char *name) {
    size_t length = strlen(name);
    for (const char *dot = strchr(source, '.'); dot; dot = strchr(dot + 1, '.')) {
        if (dio_identifier_length(dot + 1) == length && strncmp(dot + 1, name, length) == 0) return true;
    }
    return false;
}

static dio_status find_attributes(writer *w, dio_instances collection) {
    if (!collection.id) return DIO_OK;
    dio_instances_view view = dio_instances_view_defaults();
    DIO_TRY(dio_instances_get_view(collection, &view));
    if (w->surface->id_field) w->id = &view.fields[w->surface->id_field - 1];
    for (size_t i = 0; w->hook && i < view.field_count; i++) {
        if (!names_member(w->hook->source, view.fields[i].name)) continue;
        if (w->attribute_count == MAX_HOOK_ATTRIBUTES) {
            return dio_fail(DIO_LIMIT, "hook", "names more than %d instance attributes", MAX_HOOK_ATTRIBUTES);
        }
        w->attributes[w->attribute_count++] = &view.fields[i];
        w->hook_reads_id |= w->id == &view.fields[i];
    }
    return DIO_OK;
}

// Otherwise the vertex shader fetches its instance from a list of those that survived culling.
static bool reads_stream(const writer *w) {
    return w->surface->survivor_source == DIO_SURVIVORS_ALL;
}

// Then it has no streams at all, and fetches its vertex too.
static bool fetches_vertices(const writer *w) {
    return w->surface->survivor_source == DIO_SURVIVORS_IN_TRIANGLES;
}

static void write_imports(const writer *w) {
    dio_text_print(w->out,
                   "import { Material } from \"diorama/pbr/material\";\n"
                   "import { batch, Identity, Influences } from \"diorama/render/batch\";\n"
                   "import { SurfacePoint, Vertex } from \"diorama/render/hook\";\n"
                   "import { Instance } from \"instance\";\n%s",
                   w->hook ? "import * as hook from \"hook\";\n" : "");
    static const char *const modules[] = {[DIO_SURVIVORS_IN_BUFFERS] = "in_buffers",
                                          [DIO_SURVIVORS_IN_TABLE] = "in_table",
                                          [DIO_SURVIVORS_IN_TRIANGLES] = "in_triangles"};
    if (reads_stream(w)) return;
    dio_text_print(w->out, "import * as culled from \"diorama/render/culling/%s\";\n",
                   modules[w->surface->survivor_source]);
}

static void write_flag(dio_text *out, const char *name, bool value) {
    dio_text_print(out, "export const %s = %s;\n", name, value ? "true" : "false");
}

static void write_number(dio_text *out, const char *name, uint32_t value) {
    dio_text_print(out, "export const %s = %uu;\n", name, value);
}

static void write_constants(const writer *w, const dio_variant_key *key) {
    dio_text *out = w->out;
    const dio_material_key *material = &key->surface.material;
    dio_vertex_layout layout = key->surface.layout;
    bool is_triangles = layout.topology == DIO_TRIANGLE_LIST,
         has_normals = dio_layout_has(layout, DIO_ATTRIBUTE_NORMAL);
    write_flag(out, "IS_TRIANGLES", is_triangles);
    write_flag(out, "IS_BARE", !is_triangles && !has_normals);
    write_flag(out, "HAS_SOUND_NORMALS", key->surface.has_sound_normals && !(w->hook && w->hook->vertex_function));
    write_flag(out, "HAS_TANGENTS", has_normals && dio_layout_has(layout, DIO_ATTRIBUTE_TANGENT));
    write_flag(out, "HAS_EIGHT_JOINTS", dio_layout_has(layout, DIO_ATTRIBUTE_JOINTS1));
    write_flag(out, "IS_SKINNED", key->surface.is_skinned);
    write_flag(out, "IS_MORPHED", key->surface.is_morphed);
    write_flag(out, "IS_UNLIT", material->unlit);
    write_flag(out, "IS_MASKED", material->alpha_mode == DIO_ALPHA_MASK);
    write_flag(out, "IS_BLENDED", material->alpha_mode == DIO_ALPHA_BLEND);
    write_number(out, "LAYERS", material->layers);
    write_number(out, "MAPS", material->maps);
    write_number(out, "WRAPPING_MAPS", material->wrapping_maps);
    write_number(out, "VIEW", key->pass.view);
    write_flag(out, "IS_GROUND", key->surface.is_ground);
    write_flag(out, "HAS_ENVIRONMENT", key->pass.has_environment);
    write_flag(out, "HAS_SHADOWS", key->pass.has_shadows);
    write_flag(out, "HAS_OCCLUSION", key->pass.has_occlusion);
    write_flag(out, "HAS_FOG", !key->pass.lacks_fog);
    write_flag(out, "HAS_VELOCITY", key->pass.has_velocity);
    write_flag(out, "IS_PEELED", key->pass.is_peeled);
}

// Instance attributes are matched by name, so they take whatever locations the mesh leaves.
static void write_instance_input(const writer *w, uint32_t *location, const char *name, const char *type) {
    while (dio_layout_has(w->surface->layout, *location)) ++*location;
    dio_text_print(w->out, "    @location(%u) %s: %s,\n", (*location)++, name, type);
}

static void write_stream_inputs(const writer *w) {
    static const char *const columns[] = {"world0", "world1", "world2", "world3"};
    uint32_t location = 0;
    for (size_t i = 0; i < 4; i++) write_instance_input(w, &location, columns[i], "vec4f");
    for (size_t i = 0; i < w->attribute_count; i++) {
        write_instance_input(w, &location, w->attributes[i]->name, wgsl_type_of(w->attributes[i]));
    }
    if (w->id && !w->hook_reads_id) write_instance_input(w, &location, w->id->name, "u32");
    if (!w->surface->schema) write_instance_input(w, &location, "dio_row", "vec4u");
}

static void write_vertex_input(const writer *w) {
    dio_text_print(w->out, "export struct VertexInput {\n    @builtin(vertex_index) dio_vertex: u32,\n");
    for (uint32_t i = 0; i < DIO_MESH_ATTRIBUTES && !fetches_vertices(w); i++) {
        if (!dio_layout_has(w->surface->layout, i)) continue;
        dio_text_print(w->out, "    @location(%u) dio_%s: %s,\n", i, mesh_inputs[i].name, mesh_inputs[i].type);
    }
    if (reads_stream(w)) write_stream_inputs(w);
    bool has_index = reads_stream(w) ? w->surface->schema != 0 : !fetches_vertices(w);
    dio_text_print(w->out, "%s}\n", has_index ? "    @builtin(instance_index) dio_item: u32,\n" : "");
}

static const char *item_of(const writer *w) {
    return fetches_vertices(w) ? "culled.itemOf(input.dio_vertex)" : "input.dio_item";
}

// Writes an expression for one of the instance's attributes.
static void write_field(const writer *w, const dio_instance_field *field) {
    if (reads_stream(w)) {
        dio_text_print(w->out, "input.%s", field->name);
        return;
    }
    dio_instance_field words = {.format = DIO_INSTANCE_UINT32 + field->components - 1};
    dio_text_print(w->out, "bitcast<%s>(%s(", wgsl_type_of(field), wgsl_type_of(&words));
    for (uint32_t i = 0; i < field->components; i++) {
        dio_text_print(w->out, "culled.wordOf(%s, %uu), ", item_of(w), field->offset / 4 + i);
    }
    dio_text_print(w->out, "))");
}

// Writes a statement that gives `row` the material's texel, the surface and the instance's slot.
static void write_row(const writer *w) {
    if (w->surface->schema || !(reads_stream(w) || fetches_vertices(w))) {
        dio_text_print(w->out, "    let row = vec3u(batch.materialTexel, batch.surfaceIndex, %s(%s));\n",
                       reads_stream(w) ? "u32" : "culled.slotOf", item_of(w));
        return;
    }
    dio_instance_field row = {.name = "dio_row",
                              .format = DIO_INSTANCE_UINT32X4,
                              .components = 4,
                              .offset = offsetof(dio_instance_row, material_texel)};
    dio_text_print(w->out, "    let row = ");
    write_field(w, &row);
    dio_text_print(w->out, ";\n");
}

static void write_identity_reader(const writer *w) {
    dio_text_print(w->out, "export fn readIdentity(input: VertexInput) -> Identity {\n");
    write_row(w);
    dio_text_print(w->out, "    return Identity(row.x, row.y, row.z, %s", w->id ? "" : "row.z");
    if (w->id) write_field(w, w->id);
    dio_text_print(w->out, ");\n}\n");
}

static void write_fetch(const writer *w, dio_mesh_attribute attribute) {
    dio_vertex_layout layout = w->surface->layout;
    const char *type = mesh_inputs[attribute].type;
    dio_text_print(w->out, "culled.%s(readVertexIndex(input) * %uu + %uu).%.*s, ",
                   strcmp(type, "vec4u") == 0 ? "jointsAt" : "floatsAt", dio_layout_stride(layout) / 4,
                   dio_layout_offset(layout, attribute) / 4, type[3] - '0', "xyzw");
}

// Writes the attributes from `first` to `last` as a list of arguments.
static void write_mesh_values(const writer *w, uint32_t first, uint32_t last) {
    for (uint32_t i = first; i <= last; i++) {
        bool is_present = dio_layout_has(w->surface->layout, i);
        if (is_present && fetches_vertices(w)) {
            write_fetch(w, i);
            continue;
        }
        dio_text_print(w->out, "%s%s, ", is_present ? "input.dio_" : "",
                       is_present ? mesh_inputs[i].name : mesh_inputs[i].absent);
    }
}

static void write_readers(const writer *w) {
    dio_text_print(w->out,
                   "export fn readVertexIndex(input: VertexInput) -> u32 {\n    return %s(input.dio_vertex);\n}\n",
                   fetches_vertices(w) ? "culled.vertexOf" : "u32");
    dio_text_print(w->out, "export fn readVertex(input: VertexInput) -> Vertex {\n    return Vertex(");
    write_mesh_values(w, DIO_ATTRIBUTE_POSITION, DIO_ATTRIBUTE_COLOR);
    if (reads_stream(w)) {
        dio_text_print(w->out, "mat4x4f(input.world0, input.world1, input.world2, input.world3)");
    } else {
        dio_text_print(w->out, "culled.worldOf(%s)", item_of(w));
    }
    dio_text_print(w->out, ", 0u, 0.0, vec4f());\n}\n"
                           "export fn readInfluences(input: VertexInput, group: u32) -> Influences {\n"
                           "    if group == 0u { return Influences(");
    write_mesh_values(w, DIO_ATTRIBUTE_JOINTS0, DIO_ATTRIBUTE_WEIGHTS0);
    dio_text_print(w->out, "); }\n    return Influences(");
    write_mesh_values(w, DIO_ATTRIBUTE_JOINTS1, DIO_ATTRIBUTE_WEIGHTS1);
    dio_text_print(w->out, ");\n}\n");
}

static void write_varyings(const writer *w) {
    dio_text_print(w->out, "export struct Varyings {\n"
                           "    @builtin(position) @invariant clip: vec4f,\n"
                           "    @location(0) positionAndScale: vec4f,\n"
                           "    @location(1) normal: vec3f,\n"
                           "    @location(2) tangent: vec4f,\n"
                           "    @location(3) uvs: vec4f,\n"
                           "    @location(4) color: vec4f,\n"
                           "    @location(5) @interpolate(flat, either) identity: vec4u,\n"
                           "    @location(6) previousPosition: vec3f,\n");
    for (size_t i = 0; i < w->attribute_count; i++) {
        dio_text_print(w->out, "    @location(%zu) @interpolate(flat, either) dio_%s: %s,\n", FIXED_VARYINGS + i,
                       w->attributes[i]->name, wgsl_type_of(w->attributes[i]));
    }
    dio_text_print(w->out, "}\n");
}

// Writes `to`NAME = `from`NAME for each of the hook's attributes.
static void write_copies(const writer *w, const char *to, const char *from) {
    for (size_t i = 0; i < w->attribute_count; i++) {
        dio_text_print(w->out, "    %s%s = %s%s;\n", to, w->attributes[i]->name, from, w->attributes[i]->name);
    }
}

static void write_instance_carriers(const writer *w) {
    dio_text_print(w->out, "export fn readInstance(input: VertexInput) -> Instance {\n    var instance: Instance;\n");
    for (size_t i = 0; i < w->attribute_count; i++) {
        dio_text_print(w->out, "    instance.%s = ", w->attributes[i]->name);
        write_field(w, w->attributes[i]);
        dio_text_print(w->out, ";\n");
    }
    dio_text_print(w->out, "    return instance;\n}\n"
                           "export fn carryInstance(instance: Instance, out: ptr<function, Varyings>) {\n");
    write_copies(w, "(*out).dio_", "instance.");
    dio_text_print(w->out, "}\nexport fn carriedInstance(in: Varyings) -> Instance {\n    var instance: Instance;\n");
    write_copies(w, "instance.", "in.dio_");
    dio_text_print(w->out, "    return instance;\n}\n");
}

static void write_hook_call(dio_text *out, const char *signature, const char *function, const char *arguments) {
    dio_text_print(out, "export fn %s {\n", signature);
    if (function) {
        dio_text_print(out, "    return hook.%s(%s);\n}\n", function, arguments);
    } else {
        dio_text_print(out, "    return value;\n}\n");
    }
}

static void write_instance_module(const writer *w, dio_text *out) {
    dio_text_print(out, "export struct Instance {\n%s", w->attribute_count ? "" : "    dio_nothing: u32,\n");
    for (size_t i = 0; i < w->attribute_count; i++) {
        dio_text_print(out, "    %s: %s,\n", w->attributes[i]->name, wgsl_type_of(w->attributes[i]));
    }
    dio_text_print(out, "}\n");
}

dio_status dio_write_variant(const dio_variant_key *key, dio_instances collection, dio_text *variant,
                             dio_text *instance) {
    writer w = {.out = variant, .surface = &key->surface, .hook = dio_hook_source_of(key->surface.hook)};
    DIO_TRY(find_attributes(&w, collection));
    write_imports(&w);
    write_constants(&w, key);
    write_vertex_input(&w);
    write_readers(&w);
    write_identity_reader(&w);
    write_varyings(&w);
    write_instance_carriers(&w);
    write_hook_call(variant, "hookVertex(value: Vertex, instance: Instance) -> Vertex",
                    w.hook ? w.hook->vertex_function : NULL, "value, instance");
    write_hook_call(variant, "hookMaterial(value: Material, point: SurfacePoint, instance: Instance) -> Material",
                    w.hook ? w.hook->material_function : NULL, "value, point, instance");
    dio_write_map_bindings(variant, &key->surface.material);
    write_instance_module(&w, instance);
    return variant->status ? variant->status : instance->status;
}
