// Puts the sky, or a flat colour, behind the image (src/render/passes/backdrop.h).
import { environmentRadiance, equirectangularRadiance } from "diorama/pbr/environment";
import { PI } from "diorama/pbr/microfacet";
import { fogDepth } from "./fog";
import { fogLightAlong } from "./fog_volume";
import { fromPerceptual, toPerceptual } from "./perceptual";
import { environmentOf, upright } from "./sky";
import { sightlineThrough, view } from "./view";

const BACKDROP_FLAT = 0u;
const BACKDROP_PANORAMA = 1u;

struct Backdrop {
    rays: mat3x4f, // times (x, y, 1) in clip space, a direction
    color: vec4f, // if it is flat
    toSun: vec3f,
    kind: u32,
    sunlight: vec3f, // in lux, if the textures lack the sun
    brightest: f32, // that the image holds
    isFogged: u32,
}

@group(1) @binding(0) var<uniform> backdrop: Backdrop;
@group(1) @binding(1) var picture: texture_2d<f32>;
@group(1) @binding(2) var panorama: texture_2d<f32>;
@group(1) @binding(3) var specularCube: texture_cube<f32>;
@group(1) @binding(4) var panoramaSampler: sampler;

fn skyAlong(direction: vec3f) -> vec3f {
    let environment = environmentOf(view.sky, 0.0);
    if backdrop.kind == BACKDROP_PANORAMA {
        return equirectangularRadiance(environment, upright(view.sky, direction), panorama, panoramaSampler);
    }
    return environmentRadiance(environment, upright(view.sky, direction), 0.0, specularCube, panoramaSampler);
}

// A disc that is smaller than a pixel is widened and dimmed, so that it keeps its light and does not flicker.
fn sunAlong(direction: vec3f) -> vec3f {
    let pixel = select(view.pixelSize, 1e-6, view.isOrthographic != 0u);
    let radius = max(view.sunRadius, pixel);
    let coverage = saturate((radius - distance(direction, backdrop.toSun)) / pixel + 0.5);
    return backdrop.sunlight * (coverage / (PI * (radius * radius + pixel * pixel / 12.0)));
}

// The sky is fogged as a surface on the far plane would be, so the two meet without a seam.
fn backdropAt(uv: vec2f) -> vec4f {
    if backdrop.isFogged == 0u {
        return backdrop.color;
    }
    let direction = normalize((backdrop.rays * vec3f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 1.0)).xyz);
    let distance = view.farDistance / max(dot(direction, view.forward), 1e-3);
    var color = backdrop.color;
    if backdrop.kind != BACKDROP_FLAT {
        color = vec4f((skyAlong(direction) + sunAlong(direction)) * view.lightScale, 1.0);
    }
    let clarity = exp(-fogDepth(view.fog, sightlineThrough(uv).start, direction, distance));
    let fog = (view.fog.color + fogLightAlong(uv, distance)) * view.lightScale * color.a;
    return vec4f(min(mix(fog, color.rgb, clarity), vec3f(backdrop.brightest)), color.a);
}

export fn behindAt(pixel: vec2i, uv: vec2f) -> vec4f {
    var light = textureLoad(picture, pixel, 0);
    light.a = saturate(light.a);
    if light.a < 1.0 {
        light += backdropAt(uv) * (1.0 - light.a);
    }
    return light;
}

// Here the picture is MSAA's mean of perceptual values, and its alpha is the share of the samples that met a surface.
export fn resolveEdgesAt(pixel: vec2i, uv: vec2f) -> vec4f {
    let mean = textureLoad(picture, pixel, 0);
    return fromPerceptual(mean + toPerceptual(backdropAt(uv), 0.0) * (1.0 - mean.a), 0.0);
}

@fragment fn behind(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    return behindAt(vec2i(at.xy), uv);
}

@fragment fn resolveEdges(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    return resolveEdgesAt(vec2i(at.xy), uv);
}
