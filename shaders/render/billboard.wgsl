// What particles add to a surface's shader (include/diorama/particles.h).
import { Material, perpendicularTo } from "diorama/pbr/material";
import { batch } from "./batch";
import { depthBehind } from "./behind";
import { applyMaps } from "./maps";
import { Factors } from "./material_row";
import { directionToEye, toScreen, unitOr, view } from "./view";
import { MapSite } from "map_source";
import { IS_PREMULTIPLIED, Varyings } from "variant";

struct Look {
    cells: vec2f,
    framesPerSecond: f32,
    softDistance: f32,
}

@group(1) @binding(8) var<uniform> particleLook: Look;

// These two take an instance's matrix, and the offset from the eye to its origin.
export fn faceCamera(world: mat4x4f, offset: vec3f) -> mat4x4f {
    let back = -view.forward;
    let right = unitOr(cross(view.inverseViewProjection[1].xyz, back), perpendicularTo(back));
    let axes = mat3x3f(right, cross(back, right), back);
    return mat4x4f(vec4f(axes * world[0].xyz, 0.0), vec4f(axes * world[1].xyz, 0.0), vec4f(axes * world[2].xyz, 0.0),
        world[3]);
}

export fn turnAboutAxis(world: mat4x4f, offset: vec3f) -> mat4x4f {
    let up = unitOr(world[1].xyz, vec3f(0.0, 1.0, 0.0));
    // In a shadow map, positions are still relative to the camera.
    let isLight = any(view.lightPlace != vec4f(0.0));
    let position = world[3].xyz + offset;
    let toEye = select(directionToEye(position), view.lightPlace.xyz - position * view.lightPlace.w, isLight);
    let right = unitOr(cross(up, toEye), perpendicularTo(up));
    let handedness = select(1.0, -1.0, dot(world[0].xyz, cross(world[1].xyz, world[2].xyz)) < 0.0);
    return mat4x4f(vec4f(right * length(world[0].xyz) * handedness, 0.0), world[1],
        vec4f(cross(right, up) * length(world[2].xyz), 0.0), world[3]);
}

// How far the fragment's billboard reaches from its origin, for billboard_shadows.wgsl. These two carry it there.
export var<private> reach: f32;

export fn carryReach(placed: Varyings, world: mat4x4f) -> Varyings {
    var out = placed;
    out.positionAndScale.w = distance(placed.positionAndScale.xyz, world[3].xyz + batch.offset);
    return out;
}

export fn noteReach(in: Varyings) -> Varyings {
    reach = in.positionAndScale.w;
    return in;
}

// Lorach, "Soft Particles", NVIDIA, 2007.
export fn softFade(position: vec3f) -> f32 {
    return saturate((depthBehind(toScreen(position)) - dot(position, view.forward)) / particleLook.softDistance);
}

// `frame` is a whole number, of any size or sign.
fn siteInCell(site: MapSite, frame: f32) -> MapSite {
    let cells = vec2i(particleLook.cells);
    let count = f32(cells.x * cells.y);
    let index = i32(frame - count * floor((frame + 0.5) / count));
    var moved = site;
    moved.uvs = vec4f((vec2f(vec2i(index % cells.x, index / cells.x)) + site.uvs.xy) / particleLook.cells, site.uvs.zw);
    return moved;
}

export fn readFlipbook(factors: Factors, site: MapSite, normal: vec3f, ownFrame: f32) -> Material {
    let frame = ownFrame + particleLook.framesPerSecond * view.time;
    var material = applyMaps(factors, siteInCell(site, floor(frame)), normal);
    let next = applyMaps(factors, siteInCell(site, floor(frame) + 1.0), normal);
    // A clear texel lends no colour to the other frame's.
    let alphas = vec2f(material.baseColor.a, next.baseColor.a) * vec2f(1.0 - fract(frame), fract(frame));
    let alpha = alphas.x + alphas.y;
    let share = select(alphas.y / max(alpha, 1e-20), fract(frame), IS_PREMULTIPLIED || alpha == 0.0);
    material.baseColor = vec4f(mix(material.baseColor.rgb, next.baseColor.rgb, share), alpha);
    material.emissive = mix(material.emissive, next.emissive, share);
    return material;
}
