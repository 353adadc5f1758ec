// What the cache's paths and the gather share: following a ray, the surface that it meets, and rays towards lights.
// A surface that a ray meets is matte, with the albedo of its whole material, unless it is a mirror.
import { largest, meanGgxAlbedo, multipleScatteringColor, PI, reflectanceOfIor } from "diorama/pbr/microfacet";
import { MAP_BASE_COLOR, MAP_EMISSIVE, MAP_METALLIC_ROUGHNESS, readFactors } from "diorama/render/material_row";
import { isGlass } from "diorama/trace/cover";
import {
    emitterDensity, LightSample, sampleEmitter, samplePunctual, sampleSky, skyAlong, skyDensity,
} from "diorama/trace/lights";
import { reuse, Sequence } from "diorama/trace/random";
import {
    CASTS_SHADOWS, Hit, IS_DOUBLE_SIDED, IS_UNLIT, isSet, NO_INSTANCE, readInstance, SHAPES_INDIRECT_LIGHT, trace,
} from "diorama/trace/scene";
import { castRay } from "diorama/trace/see_through";
import { directionsAt, paintAt, placeOf } from "diorama/trace/shapes";
import { SKY_NONE } from "diorama/trace/sky";
import { mapsOf, sampleMap } from "diorama/trace/textures";
import { FAR, lightLeft, Query, Ray } from "diorama/trace/traverse";
import { work } from "./step";
import { HAS_EMITTERS } from "variant";

const MIRROR_ROUGHNESS = 0.3;

export struct Surface {
    position: vec3f,
    origin: vec3f, // for rays that leave it
    faceNormal: vec3f, // these two are on the side that is seen
    normal: vec3f,
    albedo: vec3f,
    emitted: vec3f,
    emitterDensity: f32, // with which chooseLight gives the ray that met it
    roughness: f32,
    isSmooth: bool,
    isMirror: bool,
}

export fn nearestHit(origin: vec3f, direction: vec3f, chances: Sequence) -> Hit {
    return castRay(Ray(origin, 0.0, direction, FAR),
        Query(false, true, false, false, SHAPES_INDIRECT_LIGHT, chances)).hit;
}

// The share of a light that gets past everything in its way.
export fn clearance(origin: vec3f, light: LightSample) -> vec3f {
    if light.distance == 0.0 || !any(light.light > vec3f(0.0)) {
        return vec3f(1.0);
    }
    let ray = Ray(origin, 0.0, light.direction, light.distance);
    let needs = SHAPES_INDIRECT_LIGHT | select(0u, CASTS_SHADOWS, light.density == 0.0);
    let found = castRay(ray, Query(true, true, false, false, needs, Sequence()));
    return lightLeft(found.hit, found.tint);
}

// The chances that chooseLight turns to the sky, and to a surface that emits.
fn lightChances() -> vec2f {
    let kinds = vec2f(f32(trace.sky != SKY_NONE && work.samplesSky != 0u),
        f32(HAS_EMITTERS && trace.emitterCount > 0u));
    return kinds / max(kinds.x + kinds.y, 1.0);
}

// The mean over all directions of what shading.wgsl reflects.
fn meanAlbedo(color: vec3f, metallic: f32, roughness: f32, f0: f32, specular: f32) -> vec3f {
    let facets = meanGgxAlbedo(roughness);
    let scattered = multipleScatteringColor(vec3f(f0), facets.lost).r * facets.lost;
    let gloss = specular * (f0 * facets.scale + facets.bias + scattered);
    let metal = color * facets.scale + facets.bias + multipleScatteringColor(color, facets.lost) * facets.lost;
    return mix(mix(color, vec3f(1.0), gloss), metal, metallic);
}

export fn surfaceAt(hit: Hit, direction: vec3f) -> Surface {
    let instance = readInstance(hit.instance);
    let place = placeOf(hit, instance);
    let paint = paintAt(hit, instance);
    var material = readFactors(instance.materialTexel).material;
    var color = material.baseColor.rgb * paint.color.rgb;
    let wanted = (1u << MAP_BASE_COLOR) | (1u << MAP_METALLIC_ROUGHNESS) | (1u << MAP_EMISSIVE);
    for (var left = mapsOf(instance) & wanted; left != 0u; left &= left - 1u) {
        let slot = firstTrailingBit(left);
        let texel = sampleMap(instance, slot, paint.uvs, vec2f(0.0)).rgb;
        color *= select(vec3f(1.0), texel, slot == MAP_BASE_COLOR);
        material.emissive *= select(vec3f(1.0), texel, slot == MAP_EMISSIVE);
        material.roughness *= select(1.0, texel.g, slot == MAP_METALLIC_ROUGHNESS);
        material.metallic *= select(1.0, texel.b, slot == MAP_METALLIC_ROUGHNESS);
    }
    let isFront = dot(place.faceNormal, direction) <= 0.0;
    let side = select(-1.0, 1.0, isFront);
    var surface: Surface;
    surface.position = place.position;
    surface.faceNormal = place.faceNormal * side;
    surface.origin = place.position + surface.faceNormal * place.margin;
    surface.normal = directionsAt(hit, instance, place.faceNormal).normal * side;
    surface.roughness = saturate(material.roughness);
    if isSet(instance.flags, IS_UNLIT) {
        surface.emitted = color * trace.unlitScale;
        return surface;
    }
    // A ray that stops at glass is what the glass does not let through.
    color *= 1.0 - select(0.0, material.transmission * (1.0 - material.metallic), isGlass(instance));
    surface.albedo = meanAlbedo(saturate(color), saturate(material.metallic), surface.roughness,
        min(reflectanceOfIor(material.ior) * largest(material.specularColor), 1.0), material.specular);
    surface.isSmooth = surface.roughness < MIRROR_ROUGHNESS;
    surface.isMirror = surface.isSmooth && material.metallic > 0.5;
    if HAS_EMITTERS && (isFront || isSet(instance.flags, IS_DOUBLE_SIDED)) {
        surface.emitted = material.emissive;
        surface.emitterDensity = emitterDensity(hit.instance, place, direction, hit.distance) * lightChances().y;
    }
    return surface;
}

// One punctual light, with `light` as the mean radiance that all of them bring to the surface.
export fn choosePunctual(surface: Surface, u: vec2f) -> LightSample {
    var chosen = samplePunctual(surface.position, u);
    let isAbove = dot(chosen.direction, surface.faceNormal) > 0.0 && any(surface.albedo > vec3f(0.0));
    chosen.light *= select(0.0, saturate(dot(chosen.direction, surface.normal)) / PI, isAbove);
    return chosen;
}

// With the ambient lights, which are a sky that is the same all round.
export fn openSkyAlong(direction: vec3f) -> vec3f {
    if trace.sky == SKY_NONE {
        return trace.ambient;
    }
    return trace.ambient + skyAlong(direction);
}

// With which chooseLight gives that direction towards the sky.
export fn openSkyDensity(direction: vec3f) -> f32 {
    if lightChances().x == 0.0 {
        return 0.0;
    }
    return skyDensity(direction) * lightChances().x;
}

// A direction towards the sky, which is FAR, or towards a surface that emits. Its `light` is a radiance.
export fn chooseLight(position: vec3f, u: vec2f, spare: vec2f) -> LightSample {
    let chances = lightChances();
    var chosen = LightSample(vec3f(0.0, 1.0, 0.0), 0.0, vec3f(0.0), 1.0);
    if spare.x < chances.x {
        chosen = sampleSky(u);
        chosen.light = chosen.light * chosen.density + trace.ambient;
        chosen.density *= chances.x;
    } else if HAS_EMITTERS && chances.y > 0.0 {
        chosen = sampleEmitter(position, vec3f(u, reuse(spare.x, chances.x, 1.0)));
        chosen.light *= chosen.density;
        chosen.density *= chances.y;
    }
    return chosen;
}

// A smoothed or mapped normal can send a ray into its own surface. This turns it back out.
export fn aboveFace(direction: vec3f, faceNormal: vec3f) -> vec3f {
    return normalize(direction + faceNormal * max(1e-3 - 2.0 * dot(direction, faceNormal), 0.0));
}
