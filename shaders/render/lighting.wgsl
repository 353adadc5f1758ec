// The light that leaves a point towards the eye. It takes no derivatives, so any shader stage can call it.
import { Environment, environmentRadiance, reflectEnvironment, unrotated } from "diorama/pbr/environment";
import { lightAt } from "diorama/pbr/lights";
import { defaultMaterial, LAYER_ANISOTROPY, LAYER_CLEARCOAT, LAYER_TRANSMISSION, Material } from "diorama/pbr/material";
import { applyFog } from "diorama/pbr/output";
import {
    emittedLight, prepareShading, reflectAmbient, reflectLight, Reflection, Shading, specularOcclusion,
    transmittedFraction,
} from "diorama/pbr/shading";
import { sampleBehind } from "diorama/pbr/transmission";
import { isInRange, lightsNear, lightTexel, readLight, shadowMapsOf } from "./clusters";
import { matchingPixel, Openness, opennessOf, wideOpen } from "./openness";
import { shadowAt } from "./shadows";
import { distanceToEye, luminance, view } from "./view";
import { HAS_ENVIRONMENT, HAS_FOG, HAS_OCCLUSION, HAS_SHADOWS, LAYERS } from "variant";

@group(0) @binding(3) var linearSampler: sampler;
@group(0) @binding(4) var brdfTable: texture_2d<f32>;
@group(0) @binding(5) var diffuseCube: texture_cube<f32>;
@group(0) @binding(6) var specularCube: texture_cube<f32>;
@group(0) @binding(7) var sheenCube: texture_cube<f32>;
// For glass, what lies behind it. For the opaque surfaces, the light that they pass to each other (bounce.wgsl).
@group(0) @binding(8) var capture: texture_2d<f32>;

export struct LitPoint {
    position: vec3f,
    toEye: vec3f,
    faceNormal: vec3f,
    pixel: vec2f,
    receivesShadows: bool,
}

fn environment() -> Environment {
    return Environment(view.environment.x, view.environment.y, view.environment.z, view.environment.w, view.sheenLevels);
}

fn punctualLight(shading: Shading, at: LitPoint) -> vec3f {
    var sum = vec3f(0.0);
    let list = lightsNear(at.pixel, at.position);
    for (var i = 0u; i < list.count; i++) {
        let texel = lightTexel(list, i);
        if !isInRange(texel, at.position) {
            continue;
        }
        let incidence = lightAt(readLight(texel), at.position);
        var light = incidence.illuminance * reflectLight(shading, incidence.toLight);
        if HAS_SHADOWS && at.receivesShadows && any(light > vec3f(0.0)) {
            light *= shadowAt(shadowMapsOf(texel), at.position, at.faceNormal, incidence.toLight);
        }
        sum += light;
    }
    return sum;
}

fn openSurroundings(shading: Shading) -> Reflection {
    let ambient = reflectAmbient(shading);
    var sum = Reflection(ambient.diffuse * view.ambient, ambient.specular * view.ambient);
    if HAS_ENVIRONMENT {
        let reflected = reflectEnvironment(shading, environment(), diffuseCube, specularCube, sheenCube, linearSampler);
        sum = Reflection(sum.diffuse + reflected.diffuse, sum.specular + reflected.specular);
    }
    return sum;
}

// The radiance of whatever blocks the sky and is out of sight, taken to be of this point's own material and as enclosed
// as it is. The bounces then sum as a geometric series, and a white scene in a uniform environment loses no light.
fn guessedBlocker(shading: Shading, blocked: f32) -> vec3f {
    let albedo = saturate(shading.material.baseColor.rgb);
    var surroundings = view.ambient;
    if HAS_ENVIRONMENT {
        let axis = unrotated(environment(), shading.material.normal);
        let front = textureSampleLevel(diffuseCube, linearSampler, axis, 0.0).rgb;
        let back = textureSampleLevel(diffuseCube, linearSampler, -axis, 0.0).rgb;
        // It faces this point, whose own body shades it from the sky behind.
        surroundings += min(front, (front + back) * 0.5) * view.environment.x;
    }
    return albedo * surroundings * (1.0 - blocked) / max(1.0 - albedo * blocked, vec3f(1e-3));
}

// A filtered cube holds only round lobes, and at a slant a rough one is far from round.
fn withMeasuredLobe(filtered: Reflection, shading: Shading, seen: Openness) -> Reflection {
    if view.measuredRoughness == 0.0 || (LAYERS & (LAYER_CLEARCOAT | LAYER_ANISOTROPY)) != 0u {
        return filtered;
    }
    let trust = saturate((shading.material.roughness / view.measuredRoughness - 1.0) * 4.0);
    return Reflection(filtered.diffuse, mix(filtered.specular, shading.albedos.specular * seen.lobeRadiance, trust));
}

fn surroundingLight(shading: Shading, at: LitPoint) -> vec3f {
    var unbaked = shading;
    if HAS_OCCLUSION {
        unbaked.material.occlusion = 1.0;
    }
    var open = openSurroundings(unbaked);
    if !HAS_OCCLUSION {
        return open.diffuse + open.specular;
    }
    var seen = wideOpen();
    var bounce = vec4f(0.0);
    let found = matchingPixel(at.pixel, at.position, at.faceNormal, shading.material.normal);
    if at.receivesShadows && found.isFound {
        seen = opennessOf(found.pixel);
        bounce = textureLoad(capture, clamp(found.pixel, vec2i(0), vec2i(textureDimensions(capture)) - 1), 0);
        open = withMeasuredLobe(open, shading, seen);
    }
    // A map of occlusion was baked from the same geometry, so the darker of the two holds, and not their product.
    let baked = shading.material.occlusion;
    let albedo = reflectAmbient(unbaked);
    let blocker = bounce.rgb + (1.0 - bounce.a) * guessedBlocker(shading, seen.blockedDiffuse);
    return open.diffuse * min(seen.diffuse, vec3f(baked)) +
        open.specular * min(seen.specular, specularOcclusion(shading, baked)) +
        blocker * (albedo.diffuse * seen.blockedDiffuse + albedo.specular * seen.blockedSpecular);
}

// The fraction of its light that a matte ground loses to shadows.
export fn groundDarkness(normal: vec3f, at: LitPoint) -> f32 {
    var matte = defaultMaterial(normal);
    matte.metallic = 0.0;
    matte.specular = 0.0;
    let shading = prepareShading(matte, 0u, at.toEye, brdfTable, linearSampler);
    var unshadowed = at;
    unshadowed.receivesShadows = false;
    let sky = openSurroundings(shading).diffuse;
    var lit = punctualLight(shading, at) + sky;
    if HAS_OCCLUSION && at.receivesShadows {
        let found = matchingPixel(at.pixel, at.position, at.faceNormal, normal);
        lit -= select(vec3f(0.0), sky * (1.0 - opennessOf(found.pixel).diffuse), found.isFound);
    }
    let open = luminance(punctualLight(shading, unshadowed) + sky);
    return select(0.0, saturate(1.0 - luminance(lit) / open), open > 0.0);
}

// Adds what shows through glass. One alpha cannot tint a transparent backdrop, so the colour is made exact over white:
// alpha lets through what all three channels do, and the rest of each is added as light.
fn addTransmission(reflected: vec3f, shading: Shading, at: LitPoint) -> vec4f {
    let through = transmittedFraction(shading);
    let behind = sampleBehind(shading, at.position, view.viewProjection, capture, view.captureLevels, linearSampler);
    let color = reflected + through * behind.color;
    let open = through * behind.uncovered;
    if HAS_ENVIRONMENT && view.glassShowsEnvironment != 0u {
        let sky = environmentRadiance(environment(), behind.direction, behind.roughness, specularCube, linearSampler);
        return vec4f(color + open * sky, 1.0);
    }
    let page = open * (1.0 - view.background.a);
    let clear = min(min(page.r, page.g), page.b);
    let white = 1.0 / max(view.exposure, 1e-20);
    // A highlight needs enough alpha to carry its brightness.
    let shine = saturate(max(max(reflected.r, reflected.g), reflected.b) / white);
    return vec4f(color + open * view.background.rgb + (page - clear) * white, max(1.0 - clear, shine));
}

// Premultiplied by alpha, which is below 1 only where glass shows a transparent backdrop.
export fn lightPoint(material: Material, at: LitPoint) -> vec4f {
    let shading = prepareShading(material, LAYERS, at.toEye, brdfTable, linearSampler);
    let reflected = emittedLight(shading) + punctualLight(shading, at) + surroundingLight(shading, at);
    if (LAYERS & LAYER_TRANSMISSION) != 0u {
        return addTransmission(reflected, shading, at);
    }
    return vec4f(reflected, 1.0);
}

// Also keeps the result within half floats.
export fn throughFog(color: vec4f, position: vec3f) -> vec4f {
    let fogged = applyFog(color.rgb, view.fogColor * color.a, view.fogDensity, distanceToEye(position));
    return vec4f(clamp(select(color.rgb, fogged, HAS_FOG), vec3f(0.0), vec3f(65000.0)), color.a);
}
