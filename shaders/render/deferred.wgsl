// Lights a G-buffer.
import { positionAt, stepAlongSurface } from "./depth_points";
import { decodeSurface } from "./gbuffer";
import { imageLight, lightPoint } from "./lighting";
import { LitPoint } from "./lit_point";
import { directionToEye, unitOr, view } from "./view";
import { GATHERS_LIGHT, HAS_OCCLUSION, HAS_SHADOWS } from "variant";

@group(1) @binding(0) var normalRoughness: texture_2d<f32>;
@group(1) @binding(1) var baseMetallic: texture_2d<f32>;
@group(1) @binding(2) var emissiveOcclusion: texture_2d<f32>;
@group(1) @binding(3) var depth: texture_2d<f32>;
@group(1) @binding(4) var color: texture_storage_2d<rgba16float, write>;

fn radianceAt(pixel: vec2i) -> vec4f {
    var surface = decodeSurface(textureLoad(normalRoughness, pixel, 0), textureLoad(baseMetallic, pixel, 0),
        textureLoad(emissiveOcclusion, pixel, 0));
    if !surface.isPresent {
        return vec4f(0.0);
    }
    surface.material.emissive /= view.lightScale;
    let position = positionAt(depth, pixel);
    if surface.isUnlit {
        return imageLight(vec4f(surface.material.emissive, 1.0), position);
    }
    let toEye = directionToEye(position);
    var face = surface.material.normal;
    if HAS_SHADOWS || HAS_OCCLUSION || GATHERS_LIGHT {
        let across = unitOr(stepAlongSurface(depth, pixel, vec2i(1, 0)), vec3f(0.0));
        face = unitOr(cross(across, unitOr(stepAlongSurface(depth, pixel, vec2i(0, 1)), vec3f(0.0))), face);
    }
    let at = LitPoint(position, toEye, faceForward(face, -toEye, face), vec2f(pixel) + 0.5, surface.receivesShadows);
    return imageLight(lightPoint(surface.material, at), position);
}

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(depth)) {
        textureStore(color, id.xy, radianceAt(vec2i(id.xy)));
    }
}
