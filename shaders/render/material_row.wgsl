// A material's row in the store's table (src/render/store/material_row.c).
import { Material } from "diorama/pbr/material";
import { storeFloats, storeWords } from "./tables";

// As dio_map_slot.
export const MAP_BASE_COLOR = 0u;
export const MAP_METALLIC_ROUGHNESS = 1u;
export const MAP_NORMAL = 2u;
export const MAP_OCCLUSION = 3u;
export const MAP_EMISSIVE = 4u;
export const MAP_SPECULAR = 5u;
export const MAP_SPECULAR_COLOR = 6u;
export const MAP_TRANSMISSION = 7u;
export const MAP_THICKNESS = 8u;
export const MAP_CLEARCOAT = 9u;
export const MAP_CLEARCOAT_ROUGHNESS = 10u;
export const MAP_CLEARCOAT_NORMAL = 11u;
export const MAP_SHEEN_COLOR = 12u;
export const MAP_SHEEN_ROUGHNESS = 13u;
export const MAP_IRIDESCENCE = 14u;
export const MAP_IRIDESCENCE_THICKNESS = 15u;
export const MAP_ANISOTROPY = 16u;
export const MAP_DIFFUSE_TRANSMISSION = 17u;
export const MAP_DIFFUSE_TRANSMISSION_COLOR = 18u;
export const MAP_BUMP = 19u;
export const MAP_GLOSSINESS = 20u;
export const MAP_LIGHT = 21u;

const FACTOR_TEXELS = 12u;

// The numbers that maps multiply, and those that say how to read a map.
export struct Factors {
    material: Material, // without its directions; the thickness is in the mesh's units
    alphaCutoff: f32,
    normalScale: f32,
    occlusionStrength: f32,
    clearcoatNormalScale: f32,
    bump: f32,
    leastIridescenceThickness: f32,
    anisotropyRotation: vec2f, // cosine and sine
    lightMapStrength: f32,
}

// A shader pays only for the texels whose values it uses.
export fn readFactors(texel: u32) -> Factors {
    var f: Factors;
    f.material.baseColor = storeFloats(texel);
    let emission = storeFloats(texel + 1u);
    f.material.emissive = emission.rgb;
    f.alphaCutoff = emission.w;
    let core = storeFloats(texel + 2u);
    f.material.metallic = core.x;
    f.material.roughness = core.y;
    f.material.occlusion = 1.0;
    f.normalScale = core.z;
    f.occlusionStrength = core.w;
    let specular = storeFloats(texel + 3u);
    f.material.specularColor = specular.rgb;
    f.material.specular = specular.w;
    let glass = storeFloats(texel + 4u);
    f.material.ior = glass.x;
    f.material.transmission = glass.y;
    f.material.thickness = glass.z;
    f.material.dispersion = glass.w;
    let attenuation = storeFloats(texel + 5u);
    f.material.attenuationColor = attenuation.rgb;
    f.material.attenuationDistance = attenuation.w;
    let coat = storeFloats(texel + 6u);
    f.material.clearcoat = coat.x;
    f.material.clearcoatRoughness = coat.y;
    f.clearcoatNormalScale = coat.z;
    f.bump = coat.w;
    let sheen = storeFloats(texel + 7u);
    f.material.sheenColor = sheen.rgb;
    f.material.sheenRoughness = sheen.w;
    let film = storeFloats(texel + 8u);
    f.material.iridescence = film.x;
    f.material.iridescenceIor = film.y;
    f.leastIridescenceThickness = film.z;
    f.material.iridescenceThickness = film.w;
    let grain = storeFloats(texel + 9u);
    f.material.anisotropy = grain.x;
    f.anisotropyRotation = grain.yz;
    f.lightMapStrength = grain.w;
    let translucency = storeFloats(texel + 10u);
    f.material.diffuseTransmissionColor = translucency.rgb;
    f.material.diffuseTransmission = translucency.w;
    return f;
}

// Of a volume: the share of its extinction that is scattering, and the mean cosine of that.
export fn readMedium(texel: u32) -> vec4f {
    return storeFloats(texel + 11u);
}

// Where to sample one map.
export struct MapPoint {
    uv: vec2f,
    layer: i32,
    wrap: vec2u, // as dio_wrap: clamp, repeat, mirror
    size: vec2f, // of the original, in texels
    extent: vec2f, // the share of the layer that it fills: 1 unless it is padded (src/render/store/map_padding.h)
    isPremultiplied: bool,
    hasMips: bool,
    isNearest: bool, // when it is magnified
    transform: mat2x2f, // the linear part of what was done to the coordinates
}

export fn locateMap(texel: u32, slot: u32, uvs: vec4f) -> MapPoint {
    let linear = storeFloats(texel + FACTOR_TEXELS + 2u * slot);
    let rest = storeWords(texel + FACTOR_TEXELS + 2u * slot + 1u);
    let uv = select(uvs.xy, uvs.zw, (rest.z & 0x10000u) != 0u);
    let size = vec2f(vec2u(rest.w & 0xffffu, rest.w >> 16u) + 1u);
    let paddingBits = vec2u(rest.z >> 25u, rest.z >> 28u) & vec2u(7u);
    return MapPoint(
        linear.xy * uv.x + linear.zw * uv.y + bitcast<vec2f>(rest.xy),
        i32(rest.z & 0xffffu),
        vec2u(rest.z >> 18u, rest.z >> 20u) & vec2u(3u),
        size,
        select(vec2f(1.0), size / vec2f(vec2u(8u) << paddingBits), paddingBits.x != 0u),
        (rest.z & 0x400000u) != 0u,
        (rest.z & 0x800000u) == 0u,
        (rest.z & 0x1000000u) != 0u,
        mat2x2f(linear.xy, linear.zw),
    );
}

// A filtered sample of the map, with straight alpha again.
export fn unpremultiplied(at: MapPoint, texel: vec4f) -> vec4f {
    return vec4f(texel.rgb / select(1.0, max(texel.a, 1e-6), at.isPremultiplied), texel.a);
}

// Coordinates with which a repeating sampler gives the map's own wrapping.
export fn wrapped(at: MapPoint) -> vec2f {
    let mirrored = 1.0 - abs(1.0 - 2.0 * fract(at.uv / 2.0));
    let inside = clamp(select(at.uv, mirrored, at.wrap == vec2u(2u)), 0.5 / at.size, 1.0 - 0.5 / at.size);
    return select(inside, at.uv, at.wrap == vec2u(1u));
}
