// How each map changes a material, as glTF and its extensions say. The module "map_source" reads the maps: by
// derivatives in a rasteriser, and by any other means elsewhere.
import { Material, perpendicularTo } from "diorama/pbr/material";
import * as row from "./material_row";
import { unitOr } from "./view";
import { hasMap, MapSite, readMap, SLOTS, tangentsFor } from "map_source";

// Whether the variant may have those maps. Its shader is compiled without the code for the others (src/wgsl/prune.h).
const HAS_BASE_COLOR = (SLOTS & (1u << row.MAP_BASE_COLOR)) != 0u;
const HAS_METALLIC_ROUGHNESS = (SLOTS & (1u << row.MAP_METALLIC_ROUGHNESS)) != 0u;
const HAS_NORMAL = (SLOTS & (1u << row.MAP_NORMAL)) != 0u;
const HAS_OCCLUSION = (SLOTS & (1u << row.MAP_OCCLUSION)) != 0u;
const HAS_EMISSIVE = (SLOTS & (1u << row.MAP_EMISSIVE)) != 0u;
const HAS_SPECULAR = (SLOTS & (3u << row.MAP_SPECULAR)) != 0u;
const HAS_GLASS = (SLOTS & (3u << row.MAP_TRANSMISSION)) != 0u;
const HAS_CLEARCOAT = (SLOTS & (7u << row.MAP_CLEARCOAT)) != 0u;
const HAS_SHEEN = (SLOTS & (3u << row.MAP_SHEEN_COLOR)) != 0u;
const HAS_IRIDESCENCE = (SLOTS & (3u << row.MAP_IRIDESCENCE)) != 0u;
const HAS_ANISOTROPY = (SLOTS & (1u << row.MAP_ANISOTROPY)) != 0u;
const HAS_TRANSLUCENCY = (SLOTS & (3u << row.MAP_DIFFUSE_TRANSMISSION)) != 0u;
const HAS_BUMP = (SLOTS & (1u << row.MAP_BUMP)) != 0u;
const HAS_GLOSSINESS = (SLOTS & (1u << row.MAP_GLOSSINESS)) != 0u;
const HAS_LIGHT = (SLOTS & (1u << row.MAP_LIGHT)) != 0u;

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
    if HAS_ANISOTROPY && hasMap(site, row.MAP_ANISOTROPY) {
        let texel = readMap(site, row.MAP_ANISOTROPY, vec2f(0.0));
        along = texel.rg * 2.0 - 1.0;
        tangents = tangentsFor(site, row.MAP_ANISOTROPY);
        (*material).anisotropy *= texel.b;
    }
    let turned = rotation * along.x + vec2f(-rotation.y, rotation.x) * along.y;
    (*material).anisotropyDirection = unitOr(tangents * turned, perpendicularTo((*material).geometricNormal));
}

export fn mappedBaseColor(site: MapSite, factor: vec4f) -> vec4f {
    if !HAS_BASE_COLOR {
        return factor;
    }
    return factor * mapOrWhite(site, row.MAP_BASE_COLOR);
}

fn applyLayerMaps(m: ptr<function, Material>, factors: row.Factors, site: MapSite) {
    if HAS_SPECULAR {
        (*m).specular *= mapOrWhite(site, row.MAP_SPECULAR).a;
        (*m).specularColor *= mapOrWhite(site, row.MAP_SPECULAR_COLOR).rgb;
    }
    if HAS_GLASS {
        (*m).transmission *= mapOrWhite(site, row.MAP_TRANSMISSION).r;
        (*m).thickness *= mapOrWhite(site, row.MAP_THICKNESS).g;
    }
    if HAS_CLEARCOAT {
        (*m).clearcoat *= mapOrWhite(site, row.MAP_CLEARCOAT).r;
        (*m).clearcoatRoughness *= mapOrWhite(site, row.MAP_CLEARCOAT_ROUGHNESS).g;
        (*m).clearcoatNormal = mappedNormal(site, row.MAP_CLEARCOAT_NORMAL, factors.clearcoatNormalScale, (*m).clearcoatNormal);
    }
    if HAS_SHEEN {
        (*m).sheenColor *= mapOrWhite(site, row.MAP_SHEEN_COLOR).rgb;
        (*m).sheenRoughness *= mapOrWhite(site, row.MAP_SHEEN_ROUGHNESS).a;
    }
    if HAS_IRIDESCENCE {
        (*m).iridescence *= mapOrWhite(site, row.MAP_IRIDESCENCE).r;
        let filmShare = mapOrWhite(site, row.MAP_IRIDESCENCE_THICKNESS).g;
        (*m).iridescenceThickness = mix(factors.leastIridescenceThickness, (*m).iridescenceThickness, filmShare);
    }
    if HAS_TRANSLUCENCY {
        (*m).diffuseTransmission *= mapOrWhite(site, row.MAP_DIFFUSE_TRANSMISSION).a;
        (*m).diffuseTransmissionColor *= mapOrWhite(site, row.MAP_DIFFUSE_TRANSMISSION_COLOR).rgb;
    }
}

// `normal` is the mesh's, on the side that is seen.
export fn applyMaps(factors: row.Factors, site: MapSite, normal: vec3f) -> Material {
    var m = factors.material;
    m.geometricNormal = normal;
    m.normal = normal;
    m.clearcoatNormal = normal;
    m.baseColor = mappedBaseColor(site, m.baseColor);
    if HAS_METALLIC_ROUGHNESS {
        let metallicRoughness = mapOrWhite(site, row.MAP_METALLIC_ROUGHNESS);
        m.metallic *= metallicRoughness.b;
        m.roughness *= metallicRoughness.g;
    }
    if HAS_GLOSSINESS && hasMap(site, row.MAP_GLOSSINESS) {
        m.roughness = 1.0 - (1.0 - m.roughness) * readMap(site, row.MAP_GLOSSINESS, vec2f(0.0)).a;
    }
    if HAS_OCCLUSION {
        m.occlusion = 1.0 + factors.occlusionStrength * (mapOrWhite(site, row.MAP_OCCLUSION).r - 1.0);
    }
    if HAS_EMISSIVE {
        m.emissive *= mapOrWhite(site, row.MAP_EMISSIVE).rgb;
    }
    if HAS_LIGHT && hasMap(site, row.MAP_LIGHT) {
        m.bakedLight = vec4f(readMap(site, row.MAP_LIGHT, vec2f(0.0)).rgb * factors.lightMapStrength, 1.0);
    }
    if HAS_NORMAL {
        m.normal = mappedNormal(site, row.MAP_NORMAL, factors.normalScale, normal);
    }
    if HAS_BUMP {
        m.normal = bumpedNormal(site, factors.bump, m.normal);
    }
    applyLayerMaps(&m, factors, site);
    applyAnisotropy(&m, site, factors.anisotropyRotation);
    return m;
}
