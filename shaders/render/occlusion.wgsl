// How much of the surroundings each pixel's surface sees (src/render/passes/ambient_occlusion.h).
import { LitPoint } from "./lit_point";
import { directionToEye, pixelSizeAt, view } from "./view";

@group(0) @binding(11) var occlusionMap: texture_2d<u32>;

// Within some 20 degrees, which tells the sides of a crease apart.
fn packNormal(normal: vec3f) -> u32 {
    let largest = max(max(abs(normal.x), abs(normal.y)), max(abs(normal.z), 1e-9));
    let digits = vec3u(normal / largest * 2.0 + 2.5);
    return digits.x + 5u * digits.y + 25u * digits.z;
}

fn unpackNormal(byte: u32) -> vec3f {
    return normalize(vec3f(vec3u(byte % 5u, byte / 5u % 5u, byte / 25u)) - 2.0 + 1e-6);
}

// The shares of the diffuse and the specular lobe that are open, with the depth and the shading normal that they were
// found for.
export fn packOcclusion(open: vec2f, position: vec3f, normal: vec3f) -> vec4u {
    let shares = vec2u(saturate(open) * 4095.0 + 0.5);
    return vec4u(shares.x | (shares.y << 12u) | (packNormal(normal) << 24u), bitcast<u32>(dot(position, view.forward)),
        0u, 0u);
}

fn wordsAt(pixel: vec2i) -> vec4u {
    return textureLoad(occlusionMap, clamp(pixel, vec2i(0), vec2i(textureDimensions(occlusionMap)) - 1), 0);
}

// Below 1 for the same surface.
fn mismatch(pixel: vec2i, depth: f32, tolerance: f32, normal: vec3f) -> f32 {
    let words = wordsAt(pixel);
    let turn = 1.0 - dot(unpackNormal(words.x >> 24u), normal);
    return abs(bitcast<f32>(words.y) - depth) / tolerance + min(8.0 * turn, 4.0);
}

struct Match {
    pixel: vec2i,
    isFound: bool,
}

// The map has each pixel's centre. A sample beside an edge may be of another surface, and takes a neighbour's value.
fn matchingPixel(pixel: vec2f, position: vec3f, faceNormal: vec3f, normal: vec3f) -> Match {
    let depth = dot(position, view.forward);
    let tolerance = pixelSizeAt(position) * 2.0 / max(abs(dot(faceNormal, directionToEye(position))), 0.05);
    var best = vec2i(pixel);
    var error = mismatch(best, depth, tolerance, normal);
    if error > 1.0 {
        for (var i = 0; i < 9; i++) {
            let other = vec2i(pixel) + vec2i(i % 3, i / 3) - 1;
            let otherError = mismatch(other, depth, tolerance, normal);
            best = select(best, other, otherError < error);
            error = min(error, otherError);
        }
    }
    return Match(best, error < 12.0);
}

// The open shares of the two lobes. `normal` is the shading normal.
export fn occlusionAt(at: LitPoint, normal: vec3f) -> vec2f {
    let found = matchingPixel(at.pixel, at.position, at.faceNormal, normal);
    let open = vec2f((vec2u(wordsAt(found.pixel).x) >> vec2u(0u, 12u)) & vec2u(4095u)) / 4095.0;
    return select(vec2f(1.0), open, at.receivesShadows && found.isFound);
}
