#include "render/draw/features.h"

typedef struct feature {
    const char *name, *parameters, *result; // of the generated function
    const char *arguments;
    const char *module;   // of shaders/
    const char *function; // in that module; NULL where the variant lacks the feature
    const char *absent;   // what is returned then
} feature;

static const char types[] = "import { Material } from \"diorama/pbr/material\";\n"
                            "import { Reflection, Shading } from \"diorama/pbr/shading\";\n"
                            "import { Behind } from \"diorama/pbr/transmission\";\n"
                            "import { LitPoint } from \"diorama/render/lit_point\";\n"
                            "import { Gathered, nothingGathered } from \"diorama/render/gathered\";\n";

static const char *only_if(bool condition, const char *function) {
    return condition ? function : NULL;
}

static void write_function(dio_text *out, const feature *f) {
    dio_text_print(out, "export fn %s(%s) -> %s { return ", f->name, f->parameters, f->result);
    if (f->function) dio_text_print(out, "%sModule.%s(%s); }\n", f->name, f->function, f->arguments);
    if (!f->function) dio_text_print(out, "%s; }\n", f->absent);
}

static dio_status write_module(dio_text *out, const char *imports, const feature *features, size_t count) {
    dio_text_print(out, "%s", imports);
    for (const feature *f = features; f < features + count; f++) {
        if (f->function) dio_text_print(out, "import * as %sModule from \"diorama/%s\";\n", f->name, f->module);
    }
    for (size_t i = 0; i < count; i++) write_function(out, &features[i]);
    return out->status;
}

static feature gathered_light(const dio_pass_key *pass) {
    feature f = {"gatheredAt",      "at: LitPoint, normal: vec3f, roughness: f32", "Gathered",         "at, normal",
                 "indirect/lookup", only_if(pass->has_rays, "gatheredAt"),         "nothingGathered()"};
    if (!pass->probes) return f;
    f.module = "probes/lookup";
    f.function = pass->probes == DIO_PROBES_BY_PIXEL ? "fromPixel" : "fromBestProbe";
    f.arguments = pass->probes == DIO_PROBES_BY_PIXEL ? "at" : "at, normal, roughness";
    return f;
}

dio_status dio_write_features(const dio_variant_key *key, dio_text *out) {
    const dio_pass_key *pass = &key->pass;
    const dio_material_key *material = &key->surface.material;
    bool is_lit = !material->unlit || key->surface.is_ground, has_sky = pass->has_environment;
    bool is_glass = is_lit && material->layers & DIO_LAYER_TRANSMISSION;
    // Some variants have no binding left for the sheen cube, and do with the diffuse one.
    bool is_full = pass->is_peeled ? pass->probes || pass->has_lit_fog : is_glass && pass->probes && pass->has_lit_fog;
    bool reads_sheen = material->layers & DIO_LAYER_SHEEN && !is_full;
    const char *reflect = reads_sheen ? "reflectSkyWithSheen" : "reflectSky";
    bool is_sliced = pass->is_peeled && !dio_draws_as_glass(&key->surface);
    const char *shadows = key->surface.billboard ? "render/billboard_shadows" : "render/shadows";
    const feature features[] = {
        {"shadingOf", "material: Material, layers: u32, toEye: vec3f", "Shading", "material, layers, toEye",
         "render/brdf", only_if(is_lit, "shadingOf"), "Shading()"},
        {"reflectSky", "shading: Shading", "Reflection", "shading", "render/sky_light", only_if(has_sky, reflect),
         "Reflection()"},
        {"skyIrradiance", "normal: vec3f", "vec3f", "normal", "render/sky_light", only_if(has_sky, "skyIrradiance"),
         "vec3f()"},
        {"skyRadiance", "direction: vec3f, roughness: f32", "vec3f", "direction, roughness", "render/sky_light",
         only_if(has_sky, "skyRadiance"), "vec3f()"},
        {"skyThroughGlass", "direction: vec3f, roughness: f32", "vec3f", "direction, roughness", "render/sky_light",
         only_if(has_sky && is_glass, "skyThroughGlass"), "vec3f()"},
        {"shadowAt", "light: u32, at: LitPoint, toLight: vec3f", "f32", "light, at, toLight", shadows,
         only_if(pass->has_shadows, "shadowAt"), "1.0"},
        {"occlusionAt", "at: LitPoint, normal: vec3f", "vec2f", "at, normal", "render/occlusion",
         only_if(pass->has_occlusion, "occlusionAt"), "vec2f(1.0)"},
        gathered_light(pass),
        {"fogLightAt", "position: vec3f", "vec3f", "position", "render/fog_volume",
         only_if(pass->has_lit_fog, "fogLightAt"), "vec3f()"},
        {"lookThrough", "shading: Shading, position: vec3f", "Behind", "shading, position", "render/glass",
         only_if(is_glass, "lookThrough"), "Behind()"},
        {"layerWeights", "clip: vec4f, alpha: f32", "vec2f", "clip, alpha", "render/layers",
         only_if(pass->is_peeled, is_sliced ? "slicedWeights" : "peeledWeights"), "vec2f(alpha)"},
    };
    return write_module(out, types, features, DIO_COUNT_OF(features));
}

dio_status dio_write_surface_steps(const dio_surface_key *surface, dio_text *out) {
    static const char imports[] = "import { Material } from \"diorama/pbr/material\";\n"
                                  "import { applyMaps } from \"diorama/render/maps\";\n"
                                  "import { Factors } from \"diorama/render/material_row\";\n"
                                  "import { MapSite } from \"map_source\";\n"
                                  "import { Varyings } from \"variant\";\n";
    const char *turn = surface->billboard == DIO_FACING_ABOUT_AXIS ? "turnAboutAxis" : "faceCamera";
    const char *carrier = surface->is_decal ? "render/decal" : "render/billboard";
    const feature steps[] = {
        {"turnBillboard", "world: mat4x4f, offset: vec3f", "mat4x4f", "world, offset", "render/billboard",
         only_if(surface->billboard, turn), "world"},
        {"notePosition", "position: vec3f", "vec3f", "position", "render/opaque_depth",
         only_if(surface->reads, "notePosition"), "position"},
        {"softFade", "position: vec3f", "f32", "position", "render/billboard", only_if(surface->is_soft, "softFade"),
         "1.0"},
        {"mappedMaterial", "factors: Factors, site: MapSite, normal: vec3f, frame: f32", "Material",
         "factors, site, normal, frame", "render/billboard", only_if(surface->has_flipbook, "readFlipbook"),
         "applyMaps(factors, site, normal)"},
        {"finishVertex", "out: Varyings, world: mat4x4f", "Varyings", "out, world", carrier,
         surface->is_decal ? "carryDecal" : only_if(surface->billboard, "carryReach"), "out"},
        {"startFragment", "in: Varyings", "Varyings", "in", carrier,
         surface->is_decal ? "projectDecal" : only_if(surface->billboard, "noteReach"), "in"},
    };
    return write_module(out, imports, steps, DIO_COUNT_OF(steps));
}
