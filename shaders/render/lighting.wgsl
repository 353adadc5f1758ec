// The light that leaves a point towards the eye. It takes no derivatives, so any shader stage can call it, and it reaches
// textures only through "features", so a variant binds no more than it uses.
import { Light, lightAt } from "diorama/pbr/lights";
import { defaultMaterial, LAYER_ANISOTROPY, LAYER_CLEARCOAT, LAYER_TRANSMISSION, Material } from "diorama/pbr/material";
import {
    emittedLight, reflectAmbient, reflectLight, Reflection, Shading, specularOcclusion, transmittedFraction,
} from "diorama/pbr/shading";
import { lightsNear, lightTexel, readLightInRange } from "./clusters";
import { fogDepth } from "./fog";
import { LitPoint } from "./lit_point";
import { sunlitShading } from "./sky_shading";
import { clarityAt, distanceToEye, isSun, luminance, view } from "./view";
import {
    fogLightAt, gatheredAt, lookThrough, occlusionAt, reflectSky, shadingOf, shadowAt, skyIrradiance, skyThroughGlass,
} from "features";
import { GATHERS_LIGHT, HAS_ENVIRONMENT, HAS_FOG, HAS_OCCLUSION, HAS_SHADOWS, HAS_SUN, LAYERS } from "variant";

// How far past the light, as a cosine, a face of a smooth solid may turn and still be lit: about 12 degrees.
const TERMINATOR_WIDTH = 0.2;

// Light from behind meets the back of a thin wall. But a face that is only just turned away, and is shaded as if it were
// not, is at the edge of a solid's own shadow, and its back is inside that solid.
fn litSide(at: LitPoint, shadingNormal: vec3f, toLight: vec3f) -> LitPoint {
    var side = at;
    if dot(at.faceNormal, toLight) < select(-TERMINATOR_WIDTH, 0.0, dot(shadingNormal, toLight) < 0.0) {
        side.faceNormal = -at.faceNormal;
    }
    return side;
}

fn punctualLight(shading: Shading, at: LitPoint) -> vec3f {
    var sum = vec3f(0.0);
    let list = lightsNear(at.pixel, at.position);
    for (var i = 0u; i < list.count; i++) {
        let texel = lightTexel(list, i);
        var source: Light;
        if !readLightInRange(i, texel, at.position, &source) {
            continue;
        }
        let incidence = lightAt(source, at.position);
        var lit = shading;
        if HAS_SUN && isSun(texel) {
            lit = sunlitShading(shading, view.sunRadius, view.glassShowsSun != 0u);
        }
        var light = incidence.illuminance * reflectLight(lit, incidence.toLight);
        if HAS_SHADOWS && at.receivesShadows && any(light > vec3f(0.0)) {
            light *= shadowAt(texel, litSide(at, shading.material.normal, incidence.toLight), incidence.toLight);
        }
        sum += light;
    }
    return sum;
}

// Of the ambient lights and the environment, as if nothing were in their way.
fn openSurroundings(shading: Shading) -> Reflection {
    let ambient = reflectAmbient(shading);
    let sky = reflectSky(shading);
    return Reflection(ambient.diffuse * view.ambient + sky.diffuse, ambient.specular * view.ambient + sky.specular);
}

// The radiance of whatever blocks the sky and is out of sight, taken to be of this point's own material and as enclosed
// as it is. The bounces then sum as a geometric series, and a white scene in a uniform environment loses no light.
fn guessedBlocker(shading: Shading, blocked: f32) -> vec3f {
    let albedo = saturate(shading.material.baseColor.rgb);
    let front = skyIrradiance(shading.material.normal);
    let back = skyIrradiance(-shading.material.normal);
    // It faces this point, whose own body shades it from the sky behind.
    let surroundings = view.ambient + min(front, (front + back) * 0.5);
    return albedo * surroundings * (1.0 - blocked) / max(1.0 - albedo * blocked, vec3f(1e-3));
}

// A map of occlusion was baked from the same geometry, so the darker of the two holds, and not their product.
fn occludedSky(open: Reflection, shading: Shading, shares: vec2f) -> Reflection {
    let baked = shading.material.occlusion;
    return Reflection(open.diffuse * min(shares.x, baked), open.specular * min(shares.y, specularOcclusion(shading, baked)));
}

fn withEstimatedBounce(open: Reflection, albedo: Reflection, shading: Shading, at: LitPoint) -> vec3f {
    let shares = occlusionAt(at, shading.material.normal);
    let sky = occludedSky(open, shading, shares);
    let blocked = 1.0 - shares;
    return sky.diffuse + sky.specular
        + guessedBlocker(shading, blocked.x) * (albedo.diffuse * blocked.x + albedo.specular * blocked.y);
}

fn withGatheredLight(open: Reflection, albedo: Reflection, shading: Shading, at: LitPoint) -> vec3f {
    let found = gatheredAt(at, shading.material.normal, shading.material.roughness);
    let sky = occludedSky(open, shading, vec2f(found.diffuse.w, found.specular.w));
    // The sky's share has followed the mapped normal already.
    let gain = found.tilt * (1.0 - found.diffuse.w);
    let diffuse = max(sky.diffuse + albedo.diffuse * found.diffuse.rgb, vec3f(0.0));
    let tilted = clamp(1.0 + gain * luminance(albedo.diffuse) / max(luminance(diffuse), 1e-20), 0.1, 3.0);
    return diffuse * tilted + max(sky.specular + albedo.specular * found.specular.rgb, vec3f(0.0));
}

fn surroundingLight(shading: Shading, at: LitPoint) -> vec3f {
    var unbaked = shading;
    let isFound = HAS_OCCLUSION || GATHERS_LIGHT;
    if isFound {
        unbaked.material.occlusion = 1.0;
    }
    var open = openSurroundings(unbaked);
    var albedo = reflectAmbient(unbaked);
    let lightMap = shading.material.bakedLight;
    let baked = albedo.diffuse * lightMap.rgb * lightMap.w * select(1.0, shading.material.occlusion, isFound);
    open.diffuse *= 1.0 - lightMap.w;
    albedo.diffuse *= 1.0 - lightMap.w;
    if GATHERS_LIGHT {
        return baked + withGatheredLight(open, albedo, shading, at);
    }
    if HAS_OCCLUSION {
        return baked + withEstimatedBounce(open, albedo, shading, at);
    }
    return baked + open.diffuse + open.specular;
}

// The fraction of its light that a matte ground loses to shadows.
export fn groundDarkness(normal: vec3f, at: LitPoint) -> f32 {
    var matte = defaultMaterial(normal);
    matte.metallic = 0.0;
    matte.specular = 0.0;
    let shading = shadingOf(matte, 0u, at.toEye);
    var unshadowed = at;
    unshadowed.receivesShadows = false;
    let sky = openSurroundings(shading).diffuse;
    let lit = punctualLight(shading, at) + sky * occlusionAt(at, normal).x * gatheredAt(at, normal, 1.0).diffuse.w;
    let open = luminance(punctualLight(shading, unshadowed) + sky);
    return select(0.0, saturate(1.0 - luminance(lit) / open), open > 0.0);
}

// Of the fog between the eye and that point.
fn fogColorAt(position: vec3f) -> vec3f {
    return view.fog.color + fogLightAt(position);
}

// Adds what shows through glass. One alpha cannot tint a transparent backdrop, so the colour is made exact over white:
// alpha lets through what all three channels do, and the rest of each is added as light.
fn addTransmission(reflected: vec3f, shading: Shading, at: LitPoint) -> vec4f {
    let through = transmittedFraction(shading);
    let behind = lookThrough(shading, at.position);
    // The picture behind has the fog in front of the glass already, and the glass is about to get it too.
    let inFront = clarityAt(at.position);
    let fog = fogColorAt(at.position);
    let unfogged = max(behind.color - fog * (1.0 - inFront) * (1.0 - behind.uncovered), vec3f(0.0)) / max(inFront, 1e-3);
    let color = reflected + through * unfogged;
    let open = through * behind.uncovered;
    if HAS_ENVIRONMENT && view.glassShowsEnvironment != 0u {
        let beyond = max(view.farDistance - distanceToEye(at.position), 0.0);
        let clarity = exp(-fogDepth(view.fog, at.position, behind.direction, beyond));
        let sky = mix(fogColorAt(at.position - at.toEye * min(beyond, 1e9)),
            skyThroughGlass(behind.direction, behind.roughness), clarity);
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
    let shading = shadingOf(material, LAYERS, at.toEye);
    let reflected = emittedLight(shading) + punctualLight(shading, at) + surroundingLight(shading, at);
    if (LAYERS & LAYER_TRANSMISSION) != 0u {
        return addTransmission(reflected, shading, at);
    }
    return vec4f(reflected, 1.0);
}

// From the light that leaves a point to what the image holds of it: through the fog, scaled, and within half floats.
export fn imageLight(color: vec4f, position: vec3f) -> vec4f {
    let fogged = mix(fogColorAt(position) * color.a, color.rgb, clarityAt(position));
    return vec4f(clamp(select(color.rgb, fogged, HAS_FOG) * view.lightScale, vec3f(0.0), vec3f(65000.0)), color.a);
}
