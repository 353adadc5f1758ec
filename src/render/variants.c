#include "render/variants.h"

#include "base/error.h"
#include "render/hook.h"

typedef struct variant {
    dio_variant_key key;
    dio_shader shader;         // only for a key that source_key_for gives
    dio_variant_draw draws[2]; // for counter-clockwise fronts, and for clockwise ones
} variant;

// Modules cannot export what they import, so this one stands between.
static const char raster_map_source[] =
    "import * as raster from \"diorama/render/raster_maps\";\n"
    "export alias MapSite = raster.MapSite;\n"
    "export fn hasMap(site: MapSite, slot: u32) -> bool { return raster.hasMap(site, slot); }\n"
    "export fn readMap(site: MapSite, slot: u32, by: vec2f) -> vec4f { return raster.readMap(site, slot, by); }\n"
    "export fn tangentsFor(site: MapSite, slot: u32) -> mat2x3f { return raster.tangentsFor(site, slot); }\n";

static bool is_lit(dio_pass_shape pass) {
    return pass.kind == DIO_PASS_RADIANCE || pass.kind == DIO_PASS_DISPLAY;
}

static bool needs_fragment_stage(const dio_variant_key *key) {
    const dio_material_key *material = &key->surface.material;
    if (material->alpha_mode != DIO_ALPHA_OPAQUE) return true;
    if (key->pass.kind == DIO_PASS_SHADOW) return material->layers & DIO_LAYER_TRANSMISSION;
    return key->pass.kind != DIO_PASS_DEPTH;
}

// Drops what makes no difference, so that more surfaces and passes share a variant.
static dio_variant_key key_for(const dio_retained_surface *surface, dio_pass_shape pass) {
    dio_variant_key key = {surface->shape, pass};
    dio_material_key *material = &key.surface.material;
    bool is_solid = material->alpha_mode == DIO_ALPHA_OPAQUE;
    if (!needs_fragment_stage(&key) || (is_solid && (pass.kind == DIO_PASS_PEEL || pass.kind == DIO_PASS_ID))) {
        *material = (dio_material_key){.alpha_mode = DIO_ALPHA_OPAQUE, .double_sided = material->double_sided};
    }
    if (pass.kind == DIO_PASS_SHADOW) material->double_sided = true;
    if (!is_lit(pass) && pass.kind != DIO_PASS_SHADOW) material->layers = 0;
    if (is_lit(pass)) key.surface.has_sound_normals = false;
    if (pass.kind != DIO_PASS_ID) key.surface.id_field = 0;
    if (surface->stage > DIO_STAGE_GROUND) key.pass.has_occlusion = false; // the map is of what lies behind it
    if (material->unlit && !key.surface.is_ground) {
        key.pass.has_environment = key.pass.has_shadows = key.pass.has_occlusion = false;
    } else {
        key.pass.lacks_fog = false; // fog needs the fragment's position, and so does lighting
    }
    return key;
}

// Also drops what only chooses an entry point or fixed state, so that more variants share a shader.
static dio_variant_key source_key_for(dio_variant_key key) {
    key.pass.kind = is_lit(key.pass) ? DIO_PASS_RADIANCE : DIO_PASS_DEPTH;
    key.pass.is_reversed = key.surface.material.double_sided = false;
    return key;
}

dio_status dio_compile_variant(dio_gpu gpu, const char *root, const dio_variant_key *key, dio_instances collection,
                               dio_shader *out) {
    dio_text features = {0}, instance = {0};
    dio_status status = dio_write_variant(key, collection, &features, &instance);
    const dio_hook_source *hook = dio_hook_source_of(key->surface.hook);
    dio_shader_module modules[] = {
        {"variant", features.chars},        {"instance", instance.chars},
        {"map_source", raster_map_source},  {"render_table", dio_render_table_module(key->pass.has_table_buffer)},
        {"hook", hook ? hook->source : ""},
    };
    dio_shader_options options = dio_shader_defaults();
    options.modules = modules;
    options.module_count = DIO_COUNT_OF(modules);
    options.imported_bindings = true;
    if (!status) status = dio_shader_load(gpu, root, &options, out);
    dio_free(features.chars);
    dio_free(instance.chars);
    return status;
}

static dio_draw_options state_of(const dio_variant_key *key, bool is_clockwise) {
    static const char *const entries[] = {
        [DIO_PASS_RADIANCE] = "radiance", [DIO_PASS_DISPLAY] = "display", [DIO_PASS_DEPTH] = "depth",
        [DIO_PASS_SHADOW] = "shadow",     [DIO_PASS_PEEL] = "peel",       [DIO_PASS_NORMALS] = "normals",
        [DIO_PASS_OUTPUT] = "output",     [DIO_PASS_ID] = "id",           [DIO_PASS_GBUFFER] = "gbuffer",
    };
    const dio_material_key *material = &key->surface.material;
    bool is_blended = material->alpha_mode == DIO_ALPHA_BLEND && is_lit(key->pass);
    dio_draw_options options = dio_draw_defaults();
    options.label = "renderer surface";
    options.front_face = is_clockwise ? DIO_FRONT_CW : DIO_FRONT_CCW;
    options.cull = material->double_sided ? DIO_CULL_NONE : DIO_CULL_BACK;
    options.depth_compare = key->pass.is_reversed ? DIO_COMPARE_GREATER_EQUAL : DIO_COMPARE_LESS_EQUAL;
    options.depth_write = !is_blended;
    options.blend = is_blended ? DIO_BLEND_PREMULTIPLIED : DIO_BLEND_NONE;
    options.no_fragment = !needs_fragment_stage(key);
    options.fragment_entry = options.no_fragment ? NULL : entries[key->pass.kind];
    return options;
}

static variant *find_variant(dio_variants *variants, const dio_variant_key *key) {
    variant *v = dio_table_get_or_add(&variants->by_key, dio_hash(0, key, sizeof *key), sizeof *v);
    if (v) v->key = *key;
    return v;
}

static dio_status shader_for(dio_variants *variants, dio_gpu gpu, dio_variant_key key, dio_instances collection,
                             dio_shader *out) {
    key = source_key_for(key);
    variant *owner = find_variant(variants, &key);
    if (!owner) return DIO_OUT_OF_MEMORY;
    const char *root = is_lit(key.pass) ? "diorama/render/forward" : "diorama/render/surface_data";
    if (!owner->shader.id) DIO_TRY(dio_compile_variant(gpu, root, &key, collection, &owner->shader));
    *out = owner->shader;
    return DIO_OK;
}

static dio_status make_draw(variant *v, dio_shader shader, dio_geometry geometry, bool is_clockwise) {
    dio_draw_options options = state_of(&v->key, is_clockwise);
    dio_variant_draw made = {0};
    DIO_TRY(dio_draw_create(shader, geometry, &options, &made.draw));
    dio_status status = dio_draw_find(made.draw, "batch", &made.batch);
    if (status) {
        dio_draw_destroy(made.draw);
        return status;
    }
    v->draws[is_clockwise] = made;
    return DIO_OK;
}

static void free_variant(variant *v) {
    for (size_t i = 0; i < DIO_COUNT_OF(v->draws); i++) dio_draw_destroy(v->draws[i].draw);
    dio_shader_destroy(v->shader);
    dio_free(v);
}

dio_status dio_variant_for(dio_variants *variants, dio_gpu gpu, const dio_batch *batch, dio_pass_shape pass,
                           bool is_clockwise, dio_variant_draw **out) {
    dio_variant_key key = key_for(batch->surface, pass);
    key.surface.survivor_source = (uint8_t)batch->source;
    variant *v = find_variant(variants, &key);
    if (!v) return DIO_OUT_OF_MEMORY;
    if (pass.kind == DIO_PASS_SHADOW) is_clockwise = false; // both sides cast alike
    *out = &v->draws[is_clockwise];
    if ((*out)->draw.id) return DIO_OK;
    dio_shader shader;
    DIO_TRY(shader_for(variants, gpu, key, batch->surface->collection, &shader));
    return make_draw(v, shader, dio_batch_geometry(batch), is_clockwise);
}

static bool free_if_unwanted(void *value, void *everything) {
    variant *v = value;
    dio_hook hook = v->key.surface.hook;
    if (!everything && (!hook.id || dio_hook_source_of(hook))) return false;
    free_variant(v);
    return true;
}

void dio_variants_collect(dio_variants *variants) {
    dio_table_remove_if(&variants->by_key, free_if_unwanted, NULL);
}

void dio_variants_free(dio_variants *variants) {
    dio_table_remove_if(&variants->by_key, free_if_unwanted, variants);
    dio_free(variants->by_key.slots);
}
