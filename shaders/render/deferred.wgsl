// Lights a G-buffer.
import { decodeSurface } from "./gbuffer";
import { imageLight, lightPoint } from "./lighting";
import { LitPoint } from "./lit_point";
import { directionToEye, unitOr, unproject, view } from "./view";
import { GATHERS_LIGHT, HAS_OCCLUSION, HAS_SHADOWS } from "variant";

@group(1) @binding(0) var normalRoughness: texture_2d<f32>;
@group(1) @binding(1) var baseMetallic: texture_2d<f32>;
@group(1) @binding(2) var emissiveOcclusion: texture_2d<f32>;
@group(1) @binding(3) var depth: texture_2d<f32>;
@group(1) @binding(4) var color: texture_storage_2d<rgba16float, write>;

fn depthAt(pixel: vec2i) -> f32 {
    return textureLoad(depth, clamp(pixel, vec2i(0), vec2i(textureDimensions(depth)) - 1), 0).r;
}

fn positionAt(pixel: vec2i) -> vec3f {
    return unproject(vec2f(pixel) + 0.5, textureDimensions(depth), depthAt(pixel));
}

// Depth is linear across a triangle, so the side on which it runs straight is the side that the triangle continues on.
fn stepAlongSurface(pixel: vec2i, step: vec2i) -> vec3f {
    let here = depthAt(pixel);
    let bendAhead = abs(here - 2.0 * depthAt(pixel + step) + depthAt(pixel + 2 * step));
    let bendBehind = abs(here - 2.0 * depthAt(pixel - step) + depthAt(pixel - 2 * step));
    let hasAhead = all(pixel + 2 * step < vec2i(textureDimensions(depth)));
    let hasBehind = all(pixel - 2 * step >= vec2i(0));
    let side = select(-1, 1, hasAhead && (bendAhead <= bendBehind || !hasBehind));
    return unitOr(positionAt(pixel + step * side) - positionAt(pixel), vec3f(0.0));
}

fn radianceAt(pixel: vec2i) -> vec4f {
    var surface = decodeSurface(textureLoad(normalRoughness, pixel, 0), textureLoad(baseMetallic, pixel, 0),
        textureLoad(emissiveOcclusion, pixel, 0));
    if !surface.isPresent {
        return vec4f(0.0);
    }
    surface.material.emissive /= view.lightScale;
    let position = positionAt(pixel);
    if surface.isUnlit {
        return imageLight(vec4f(surface.material.emissive, 1.0), position);
    }
    let toEye = directionToEye(position);
    var face = surface.material.normal;
    if HAS_SHADOWS || HAS_OCCLUSION || GATHERS_LIGHT {
        face = unitOr(cross(stepAlongSurface(pixel, vec2i(1, 0)), stepAlongSurface(pixel, vec2i(0, 1))), face);
    }
    let at = LitPoint(position, toEye, faceForward(face, -toEye, face), vec2f(pixel) + 0.5, surface.receivesShadows);
    return imageLight(lightPoint(surface.material, at), position);
}

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(depth)) {
        textureStore(color, id.xy, radianceAt(vec2i(id.xy)));
    }
}
