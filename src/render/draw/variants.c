#include "render/draw/variants.h"

#include "base/error.h"
#include "render/draw/features.h"
#include "render/draw/hook_errors.h"
#include "render/draw/variant_source.h"

#include <string.h>

enum { SHADER_SEED = 1, DRAW_SEED, EFFECT_SEED };

static const struct {
    const char *entry;
    bool is_lit;     // it is in forward.wgsl, and the rest are in surface_data.wgsl
    bool needs_maps; // even of an opaque surface
} outputs[DIO_SURFACE_OUTPUTS] = {
    [DIO_WRITE_RADIANCE] = {"radiance", true, true},
    [DIO_WRITE_RESOLVABLE] = {"resolvable", true, true},
    [DIO_WRITE_DISPLAY] = {"display", true, true},
    [DIO_WRITE_GBUFFER] = {"gbuffer", false, true},
    [DIO_WRITE_DEPTH] = {"depth", false, false},
    [DIO_WRITE_SHADOW] = {"shadow", false, false},
    [DIO_WRITE_NORMALS] = {"normals", false, true},
    [DIO_WRITE_VELOCITY] = {"velocity", false, false},
    [DIO_WRITE_OUTPUTS] = {"outputs", false, true},
    [DIO_WRITE_NEXT_LAYER] = {"nextLayer", false, false},
    [DIO_WRITE_DEEPEST_LAYER] = {"deepestLayer", false, false},
    [DIO_WRITE_ABSORBANCE] = {"absorbance", false, false},
};

// Modules cannot export what they import, so this one stands between.
static const char raster_map_source[] =
    "import * as raster from \"diorama/render/raster_maps\";\n"
    "export const SLOTS = raster.SLOTS;\n"
    "export alias MapSite = raster.MapSite;\n"
    "export fn hasMap(site: MapSite, slot: u32) -> bool { return raster.hasMap(site, slot); }\n"
    "export fn readMap(site: MapSite, slot: u32, by: vec2f) -> vec4f { return raster.readMap(site, slot, by); }\n"
    "export fn tangentsFor(site: MapSite, slot: u32) -> mat2x3f { return raster.tangentsFor(site, slot); }\n";

// ---- Keys ----

static bool needs_material(const dio_variant_key *key) {
    const dio_material_key *material = &key->surface.material;
    uint32_t shaded_outputs = 1U << DIO_OUTPUT_NORMAL | 1U << DIO_OUTPUT_ALBEDO;
    if (!dio_has_no_holes(&key->surface)) return true;
    if (key->pass.writes == DIO_WRITE_SHADOW) return material->layers & DIO_LAYER_TRANSMISSION;
    if (key->pass.writes == DIO_WRITE_OUTPUTS) return key->pass.outputs & shaded_outputs;
    return outputs[key->pass.writes].needs_maps;
}

static bool needs_fragment_stage(const dio_variant_key *key) {
    bool writes_only_depth = key->pass.writes == DIO_WRITE_DEPTH || key->pass.writes == DIO_WRITE_SHADOW;
    return !writes_only_depth || needs_material(key) || key->surface.faces_inwards;
}

// Drops what makes no difference, so that more surfaces and passes share a variant.
static void simplify(dio_variant_key *key, dio_queue queue) {
    dio_material_key *material = &key->surface.material;
    dio_pass_key *pass = &key->pass;
    bool is_lit = outputs[pass->writes].is_lit, is_shadow = pass->writes == DIO_WRITE_SHADOW;
    if (!needs_material(key)) {
        *material = (dio_material_key){.alpha_mode = DIO_ALPHA_OPAQUE, .double_sided = material->double_sided};
        key->surface.color_field = 0;
        key->surface.has_flipbook = false;
    }
    if (is_shadow) material->double_sided = true;
    if (is_shadow && !key->surface.faces_inwards) key->is_clockwise = false; // both sides cast alike
    if (!is_lit && !is_shadow) material->layers = 0;
    if (is_lit) key->surface.has_sound_normals = false;
    if (!(pass->outputs & 1U << DIO_OUTPUT_ID)) key->surface.id_field = 0;
    if (queue > DIO_QUEUE_GROUND) pass->has_occlusion = false; // the map is of what lies behind it
    if (queue > DIO_QUEUE_GROUND && pass->probes) pass->probes = DIO_PROBES_BY_PLACE;
    if (material->unlit && !key->surface.is_ground) {
        pass->has_environment = pass->has_sun = pass->has_shadows = pass->has_occlusion = pass->has_rays = false;
        pass->probes = DIO_PROBES_NONE;
    } else {
        pass->has_fog = true; // fog needs the fragment's position, and so does lighting
    }
}

// A peeled surface that reads probes has no binding left for the fog's light on a small device, if it has all the
// arrays of maps that it may.
static bool has_room_for_fog(const dio_variant_key *key, const dio_gpu_info *device) {
    enum { OTHER_TEXTURES = 11 };
    uint32_t arrays = 0;
    DIO_FOR_EACH_SLOT(slot, key->surface.material.maps) {
        arrays = DIO_MAX(arrays, key->surface.material.binding_of[slot] + 1U);
    }
    return !key->pass.is_peeled || !key->pass.probes || OTHER_TEXTURES + arrays <= device->max_textures;
}

// Also drops what only chooses an entry point or fixed state, so that more variants share a shader.
static dio_variant_key shader_key_of(dio_variant_key key) {
    key.pass.writes = outputs[key.pass.writes].is_lit ? DIO_WRITE_RADIANCE : DIO_WRITE_DEPTH;
    key.pass.is_reversed = key.is_clockwise = key.surface.material.double_sided = false;
    return key;
}

// ---- Building ----

static dio_status compile_with_hook(const dio_pass_context *context, const char *root,
                                    const dio_shader_module *generated, size_t count, const dio_hook_source *hook,
                                    dio_shader *out) {
    size_t hook_count = hook ? hook->code.module_count : 0;
    dio_shader_module *modules = dio_allocate(count + hook_count, sizeof *modules);
    if (!modules) return DIO_OUT_OF_MEMORY;
    memcpy(modules, generated, count * sizeof *modules);
    if (hook) memcpy(modules + count, hook->code.modules, hook_count * sizeof *modules);
    if (hook) dio_mute_errors();
    dio_status status = dio_compile_shader(context->programs, context->call.gpu, root, modules, count + hook_count,
                                           hook ? 1 << DIO_HOOK_GROUP : 0, out);
    if (hook) dio_unmute_errors();
    dio_free(modules);
    return status && hook && !context->programs->is_postponed ? dio_explain_hook_error(hook) : status;
}

static dio_status compile(const dio_pass_context *context, const char *root, const dio_variant_key *key,
                          dio_instances collection, dio_shader *out) {
    dio_text variant = {0}, instance = {0}, features = {0}, steps = {0};
    dio_status status = dio_write_variant(key, collection, &variant, &instance);
    if (!status) status = dio_write_features(key, &features);
    if (!status) status = dio_write_surface_steps(&key->surface, &steps);
    const dio_hook_source *hook = dio_hook_source_of(key->surface.hook);
    dio_shader_module modules[] = {
        {"variant", variant.chars},
        {"instance", instance.chars},
        {"features", features.chars},
        {"map_source", raster_map_source},
        dio_table_sources(context->call.device, key->pass.has_table_buffer),
        {"surface_steps", steps.chars},
    };
    if (!status) status = compile_with_hook(context, root, modules, DIO_COUNT_OF(modules), hook, out);
    dio_free(variant.chars);
    dio_free(instance.chars);
    dio_free(features.chars);
    dio_free(steps.chars);
    return status;
}

static dio_instances collection_of(const dio_retained_surface *surface) {
    return surface->collection ? surface->given.instances : (dio_instances){0};
}

dio_status dio_check_variant(const dio_pass_context *context, const dio_retained_surface *surface) {
    dio_variant_key key = {.surface = surface->key,
                           .fetch = dio_is_in_buffer(surface) ? DIO_FETCH_BUFFER : DIO_FETCH_STREAMS};
    dio_shader shader;
    DIO_TRY(compile(context, "diorama/render/forward", &key, collection_of(surface), &shader));
    dio_shader_destroy(shader);
    return DIO_OK;
}

static dio_status find_shader(const dio_pass_context *context, const char *root, dio_variant_key key,
                              dio_instances collection, dio_program **out) {
    key = shader_key_of(key);
    *out = dio_find_program(context->programs, dio_hash(dio_hash(SHADER_SEED, root, strlen(root)), &key, sizeof key));
    if (!*out) return DIO_OUT_OF_MEMORY;
    (*out)->hook = key.surface.hook;
    (*out)->hook_version = key.surface.hook_version;
    return (*out)->shader.id ? DIO_OK : compile(context, root, &key, collection, &(*out)->shader);
}

static dio_draw_options state_of(const dio_variant_key *key) {
    const dio_material_key *material = &key->surface.material;
    dio_surface_output writes = key->pass.writes;
    bool is_blended = material->alpha_mode == DIO_ALPHA_BLEND, is_lit = outputs[writes].is_lit;
    bool picks_own_depth = writes == DIO_WRITE_DEEPEST_LAYER;
    dio_draw_options options = dio_draw_defaults();
    options.label = "renderer surface";
    options.front_face = key->is_clockwise ? DIO_FRONT_CW : DIO_FRONT_CCW;
    options.cull = material->double_sided ? DIO_CULL_NONE : DIO_CULL_BACK;
    options.depth_compare =
        key->pass.is_reversed && !picks_own_depth ? DIO_COMPARE_GREATER_EQUAL : DIO_COMPARE_LESS_EQUAL;
    options.depth_write = !(is_blended && (is_lit || writes == DIO_WRITE_VELOCITY || writes == DIO_WRITE_ABSORBANCE));
    if (is_blended && is_lit) options.blend = DIO_BLEND_PREMULTIPLIED;
    if (writes == DIO_WRITE_ABSORBANCE) options.blend = DIO_BLEND_ADDITIVE;
    // The back faces of a decal's cube cover its pixels once, also when the eye is inside it.
    if (key->surface.is_decal) options.cull = DIO_CULL_FRONT, options.depth_compare = DIO_COMPARE_ALWAYS;
    options.no_fragment = !needs_fragment_stage(key);
    options.vertex_entry = options.no_fragment ? "onlyPosition" : NULL;
    options.fragment_entry = options.no_fragment ? NULL : outputs[writes].entry;
    return options;
}

static dio_status build_draw(const dio_pass_context *context, const dio_variant_key *key,
                             const dio_retained_surface *surface, dio_geometry geometry, dio_program *program) {
    const char *root = outputs[key->pass.writes].is_lit ? "diorama/render/forward" : "diorama/render/surface_data";
    dio_program *shared = NULL;
    dio_draw_options options = state_of(key);
    dio_draw draw;
    program->hook = key->surface.hook;
    program->hook_version = key->surface.hook_version;
    DIO_TRY(find_shader(context, root, *key, collection_of(surface), &shared));
    DIO_TRY(dio_draw_create(shared->shader, geometry, &options, &draw));
    dio_status status = dio_draw_find(draw, "batch", &program->batch);
    if (status) dio_draw_destroy(draw);
    if (!status) program->draw = draw;
    return status;
}

dio_status dio_find_variant(const dio_pass_context *context, const dio_surface_pass *pass, const dio_draw_batch *batch,
                            dio_geometry geometry, dio_program **out) {
    dio_variant_key key = {.surface = batch->surface->key,
                           .pass = pass->key,
                           .fetch = (uint8_t)(dio_is_merged(batch) ? DIO_FETCH_MERGED : batch->fetch),
                           .is_clockwise = batch->is_mirrored != pass->is_mirrored};
    key.surface.faces_inwards = batch->is_seen_from_back;
    simplify(&key, batch->surface->queue);
    if (key.pass.has_lit_fog) key.pass.has_lit_fog = has_room_for_fog(&key, context->call.device);
    *out = dio_find_program(context->programs, dio_hash(DRAW_SEED, &key, sizeof key));
    if (!*out) return DIO_OUT_OF_MEMORY;
    return (*out)->draw.id ? DIO_OK : build_draw(context, &key, batch->surface, geometry, *out);
}

dio_status dio_find_lighting_kernel(const dio_pass_context *context, const char *shader, dio_pass_key pass,
                                    dio_compute *out) {
    dio_program *program = NULL;
    pass.has_fog = true;
    DIO_TRY(find_shader(context, shader, (dio_variant_key){.pass = pass}, (dio_instances){0}, &program));
    if (!program->compute.id) DIO_TRY(dio_compute_create(program->shader, NULL, &program->compute));
    *out = program->compute;
    return DIO_OK;
}

dio_status dio_draw_lighting_effect(const dio_pass_context *context, const char *shader, const char *entry,
                                    const dio_surface_pass *pass, const dio_value *values, size_t value_count) {
    dio_program *shared = NULL;
    DIO_TRY(find_shader(context, shader, (dio_variant_key){.pass = pass->key}, (dio_instances){0}, &shared));
    uint64_t key = dio_hash(dio_hash(EFFECT_SEED, &shared->shader, sizeof shared->shader), entry, strlen(entry));
    dio_program *program = dio_find_program(context->programs, key);
    if (!program) return DIO_OUT_OF_MEMORY;
    if (!program->draw.id) {
        dio_draw_options options = dio_effect_defaults();
        options.label = options.fragment_entry = entry;
        DIO_TRY(dio_effect_create(shared->shader, &options, &program->draw));
    }
    DIO_TRY(dio_draw_set_used(program->draw, DIO_VALUES(dio_bytes("view", &pass->uniform, sizeof pass->uniform))));
    DIO_TRY(dio_draw_set_used(program->draw, pass->bindings, pass->binding_count));
    DIO_TRY(dio_draw_set_used(program->draw, values, value_count));
    return dio_frame_draw(context->call.frame, program->draw, 1);
}
