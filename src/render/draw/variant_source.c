#include "render/draw/variant_source.h"

#include "base/error.h"
#include "render/draw/varyings_source.h"
#include "render/store/map_bindings.h"

// A flip-book's frame reaches the fragment stage as one more of the hook's attributes.
static dio_status choose_carried(dio_vertex_source *s, const dio_hook_source *hook, const dio_instance_field *fields,
                                 size_t field_count) {
    if (hook) DIO_TRY(dio_find_hook_attributes(hook, fields, field_count, s->frame, s->of_hook, &s->of_hook_count));
    if (s->frame) s->of_hook[s->of_hook_count++] = s->frame;
    return DIO_OK;
}

static dio_status find_particle_attributes(dio_vertex_source *s, const dio_hook_source *hook) {
    static const dio_instance_field fields[] = {
        {"color", DIO_INSTANCE_FLOAT32X4, DIO_VALUE_FLOAT, 4, offsetof(dio_particle, color)},
        {"velocity", DIO_INSTANCE_FLOAT32X3, DIO_VALUE_FLOAT, 3, offsetof(dio_particle, velocity)},
        {"frame", DIO_INSTANCE_FLOAT32, DIO_VALUE_FLOAT, 1, offsetof(dio_particle, frame)},
    };
    s->color = &fields[0];
    s->velocity = &fields[1];
    s->frame = &fields[2];
    return choose_carried(s, hook, fields, DIO_COUNT_OF(fields));
}

static dio_status find_attributes(dio_vertex_source *s, const dio_hook_source *hook, dio_instances collection) {
    if (s->fetch == &dio_fetch_methods[DIO_FETCH_BUFFER]) return find_particle_attributes(s, hook);
    if (!collection.id) return DIO_OK;
    dio_instances_view view = dio_instances_view_defaults();
    DIO_TRY(dio_instances_get_view(collection, &view));
    if (s->surface->id_field) s->id = &view.fields[s->surface->id_field - 1];
    if (s->surface->color_field) s->color = &view.fields[s->surface->color_field - 1];
    if (s->surface->frame_field) s->frame = &view.fields[s->surface->frame_field - 1];
    return choose_carried(s, hook, view.fields, view.field_count);
}

static void write_imports(const dio_vertex_source *s, const dio_hook_source *hook) {
    dio_text_print(s->out, "import { Material } from \"diorama/pbr/material\";\n"
                           "import { batch, Identity, Influences } from \"diorama/render/batch\";\n"
                           "import { SurfacePoint, Vertex } from \"diorama/render/hook\";\n"
                           "import { Instance } from \"instance\";\n");
    if (hook) dio_text_print(s->out, "import * as hook from \"%s\";\n", hook->code.modules[0].name);
    if (s->fetch->module) {
        dio_text_print(s->out, "import * as fetch from \"diorama/render/fetch/%s\";\n", s->fetch->module);
    }
    if (s->fetch->pulls_vertices)
        dio_text_print(s->out, "import * as pulled from \"diorama/render/fetch/vertices\";\n");
}

static void write_flag(dio_text *out, const char *name, bool value) {
    dio_text_print(out, "export const %s = %s;\n", name, value ? "true" : "false");
}

static void write_number(dio_text *out, const char *name, uint32_t value) {
    dio_text_print(out, "export const %s = %uu;\n", name, value);
}

static void write_surface_constants(dio_text *out, const dio_surface_key *surface, const dio_hook_source *hook) {
    const dio_material_key *material = &surface->material;
    dio_vertex_layout layout = surface->layout;
    bool is_triangles = layout.topology == DIO_TRIANGLE_LIST;
    bool has_normals = dio_layout_has(layout, DIO_ATTRIBUTE_NORMAL);
    write_flag(out, "IS_TRIANGLES", is_triangles);
    write_flag(out, "IS_BARE", !is_triangles && !has_normals);
    write_flag(out, "HAS_SOUND_NORMALS", surface->has_sound_normals && !(hook && hook->vertex_function));
    write_flag(out, "HAS_TANGENTS",
               surface->is_decal || (has_normals && dio_layout_has(layout, DIO_ATTRIBUTE_TANGENT)));
    write_flag(out, "HAS_EIGHT_JOINTS", dio_layout_has(layout, DIO_ATTRIBUTE_JOINTS1));
    write_flag(out, "IS_SKINNED", surface->is_skinned);
    write_flag(out, "IS_MORPHED", surface->is_morphed);
    write_flag(out, "IS_GROUND", surface->is_ground);
    write_flag(out, "IS_DECAL", surface->is_decal);
    write_flag(out, "FACES_INWARDS", surface->faces_inwards);
    write_flag(out, "IS_UNLIT", material->unlit);
    write_flag(out, "IS_MASKED", material->alpha_mode == DIO_ALPHA_MASK);
    write_flag(out, "IS_BLENDED", material->alpha_mode == DIO_ALPHA_BLEND);
    write_flag(out, "IS_ADDED", material->blending == DIO_BLENDING_ADD);
    write_flag(out, "IS_PREMULTIPLIED", material->blending == DIO_BLENDING_PREMULTIPLIED);
    write_number(out, "LAYERS", material->layers);
    write_number(out, "MAPS", material->maps);
    write_number(out, "WRAPPING_MAPS", material->wrapping_maps);
}

static void write_pass_constants(dio_text *out, const dio_pass_key *pass) {
    write_number(out, "DEBUG_VIEW", pass->debug_view);
    write_flag(out, "HAS_ENVIRONMENT", pass->has_environment);
    write_flag(out, "HAS_SHADOWS", pass->has_shadows);
    write_flag(out, "HAS_SUN", pass->has_sun);
    write_flag(out, "HAS_OCCLUSION", pass->has_occlusion);
    write_flag(out, "GATHERS_LIGHT", pass->has_rays || pass->probes);
    write_flag(out, "HAS_FOG", pass->has_fog);
    write_flag(out, "HAS_VELOCITY", pass->has_velocity);
    write_flag(out, "IS_PEELED", pass->is_peeled);
}

static void write_hook_call(dio_text *out, const char *signature, const char *function, const char *arguments) {
    dio_text_print(out, "export fn %s {\n", signature);
    if (function) {
        dio_text_print(out, "    return hook.%s(%s);\n}\n", function, arguments);
    } else {
        dio_text_print(out, "    return value;\n}\n");
    }
}

// The outputs that the pass has, at consecutive locations. A struct cannot be empty, so with none it has the depth.
static void write_outputs(dio_text *out, uint32_t wanted) {
    static const char *const names[] = {"depth", "normal", "albedo", "id", "velocity"};
    if (!wanted) wanted = 1U << DIO_OUTPUT_DEPTH;
    dio_text_print(out, "export struct Outputs {\n");
    for (uint32_t left = wanted, location = 0; left; left &= left - 1, location++) {
        uint32_t kind = dio_lowest_bit(left);
        dio_text_print(out, "    @location(%u) %s: vec4%c,\n", location, names[kind],
                       kind == DIO_OUTPUT_ID ? 'u' : 'f');
    }
    dio_text_print(out, "}\nexport fn chooseOutputs(depth: vec4f, normal: vec4f, albedo: vec4f, id: vec4u, "
                        "velocity: vec4f) -> Outputs {\n    return Outputs(");
    for (uint32_t left = wanted; left; left &= left - 1) dio_text_print(out, "%s, ", names[dio_lowest_bit(left)]);
    dio_text_print(out, ");\n}\n");
}

dio_status dio_write_variant(const dio_variant_key *key, dio_instances collection, dio_text *variant,
                             dio_text *instance) {
    const dio_hook_source *hook = dio_hook_source_of(key->surface.hook);
    dio_vertex_source source = {.out = variant, .surface = &key->surface, .fetch = &dio_fetch_methods[key->fetch]};
    DIO_TRY(find_attributes(&source, hook, collection));
    write_imports(&source, hook);
    write_surface_constants(variant, &key->surface, hook);
    write_pass_constants(variant, &key->pass);
    dio_write_vertex_source(&source);
    dio_write_varyings(&source, &key->pass);
    write_hook_call(variant, "hookVertex(value: Vertex, instance: Instance) -> Vertex",
                    hook ? hook->vertex_function : NULL, "value, instance");
    write_hook_call(variant, "hookMaterial(value: Material, point: SurfacePoint, instance: Instance) -> Material",
                    hook ? hook->material_function : NULL, "value, point, instance");
    write_outputs(variant, key->pass.outputs);
    dio_write_map_bindings(variant, &key->surface.material, key->surface.is_decal);
    dio_write_instance_module(instance, source.of_hook, source.of_hook_count);
    return variant->status ? variant->status : instance->status;
}
