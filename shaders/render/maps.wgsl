// How each map changes a material, as glTF and its extensions say. The module "map_source" reads the maps: by
// derivatives in a rasteriser, and by any other means elsewhere.
import { Material, perpendicularTo } from "diorama/pbr/material";
import * as row from "./material_row";
import { unitOr } from "./view";
import { hasMap, MapSite, readMap, tangentsFor } from "map_source";

// White where the material has no such map.
fn mapOrWhite(site: MapSite, slot: u32) -> vec4f {
    if hasMap(site, slot) {
        return readMap(site, slot, vec2f(0.0));
    }
    return vec4f(1.0);
}

fn mappedNormal(site: MapSite, slot: u32, scale: f32, normal: vec3f) -> vec3f {
    if !hasMap(site, slot) {
        return normal;
    }
    let local = readMap(site, slot, vec2f(0.0)).xyz * 2.0 - 1.0;
    return unitOr(tangentsFor(site, slot) * (local.xy * scale) + normal * local.z, normal);
}

// The slope is `strength` times the rise in height from one texel to the next. The bitangent points up the picture.
fn bumpedNormal(site: MapSite, strength: f32, normal: vec3f) -> vec3f {
    if !hasMap(site, row.MAP_BUMP) {
        return normal;
    }
    let rise = vec2f(
        readMap(site, row.MAP_BUMP, vec2f(0.5, 0.0)).r - readMap(site, row.MAP_BUMP, vec2f(-0.5, 0.0)).r,
        readMap(site, row.MAP_BUMP, vec2f(0.0, -0.5)).r - readMap(site, row.MAP_BUMP, vec2f(0.0, 0.5)).r,
    );
    return unitOr(normal - tangentsFor(site, row.MAP_BUMP) * (rise * strength), normal);
}

fn applyAnisotropy(material: ptr<function, Material>, site: MapSite, rotation: vec2f) {
    var along = vec2f(1.0, 0.0);
    // Without a map of its own, the grain follows the tangents that the normal map would use.
    var tangents = tangentsFor(site, row.MAP_NORMAL);
    if hasMap(site, row.MAP_ANISOTROPY) {
        let texel = readMap(site, row.MAP_ANISOTROPY, vec2f(0.0));
        along = texel.rg * 2.0 - 1.0;
        tangents = tangentsFor(site, row.MAP_ANISOTROPY);
        (*material).anisotropy *= texel.b;
    }
    let turned = rotation * along.x + vec2f(-rotation.y, rotation.x) * along.y;
    (*material).anisotropyDirection = unitOr(tangents * turned, perpendicularTo((*material).geometricNormal));
}

export fn mappedBaseColor(site: MapSite, factor: vec4f) -> vec4f {
    return factor * mapOrWhite(site, row.MAP_BASE_COLOR);
}

// `normal` is the mesh's, on the side that is seen.
export fn applyMaps(factors: row.Factors, site: MapSite, normal: vec3f) -> Material {
    var m = factors.material;
    m.baseColor = mappedBaseColor(site, m.baseColor);
    let metallicRoughness = mapOrWhite(site, row.MAP_METALLIC_ROUGHNESS);
    m.metallic *= metallicRoughness.b;
    m.roughness *= metallicRoughness.g;
    if hasMap(site, row.MAP_GLOSSINESS) {
        m.roughness = 1.0 - (1.0 - m.roughness) * readMap(site, row.MAP_GLOSSINESS, vec2f(0.0)).a;
    }
    m.occlusion = 1.0 + factors.occlusionStrength * (mapOrWhite(site, row.MAP_OCCLUSION).r - 1.0);
    m.emissive *= mapOrWhite(site, row.MAP_EMISSIVE).rgb;
    m.specular *= mapOrWhite(site, row.MAP_SPECULAR).a;
    m.specularColor *= mapOrWhite(site, row.MAP_SPECULAR_COLOR).rgb;
    m.transmission *= mapOrWhite(site, row.MAP_TRANSMISSION).r;
    m.thickness *= mapOrWhite(site, row.MAP_THICKNESS).g;
    m.clearcoat *= mapOrWhite(site, row.MAP_CLEARCOAT).r;
    m.clearcoatRoughness *= mapOrWhite(site, row.MAP_CLEARCOAT_ROUGHNESS).g;
    m.sheenColor *= mapOrWhite(site, row.MAP_SHEEN_COLOR).rgb;
    m.sheenRoughness *= mapOrWhite(site, row.MAP_SHEEN_ROUGHNESS).a;
    m.iridescence *= mapOrWhite(site, row.MAP_IRIDESCENCE).r;
    let filmShare = mapOrWhite(site, row.MAP_IRIDESCENCE_THICKNESS).g;
    m.iridescenceThickness = mix(factors.leastIridescenceThickness, m.iridescenceThickness, filmShare);
    m.diffuseTransmission *= mapOrWhite(site, row.MAP_DIFFUSE_TRANSMISSION).a;
    m.diffuseTransmissionColor *= mapOrWhite(site, row.MAP_DIFFUSE_TRANSMISSION_COLOR).rgb;
    if hasMap(site, row.MAP_LIGHT) {
        m.bakedLight = vec4f(readMap(site, row.MAP_LIGHT, vec2f(0.0)).rgb * factors.lightMapStrength, 1.0);
    }

    m.geometricNormal = normal;
    m.normal = bumpedNormal(site, factors.bump, mappedNormal(site, row.MAP_NORMAL, factors.normalScale, normal));
    m.clearcoatNormal = mappedNormal(site, row.MAP_CLEARCOAT_NORMAL, factors.clearcoatNormalScale, normal);
    applyAnisotropy(&m, site, factors.anisotropyRotation);
    return m;
}
