// How much of the surroundings each pixel's surface sees (src/render/passes/ambient_occlusion.h).
import { LitPoint } from "./lit_point";
import { directionToEye, pixelSizeAt, view } from "./view";

@group(0) @binding(11) var occlusionMap: texture_2d<u32>;
@group(0) @binding(14) var bounceMap: texture_2d<f32>; // from bounce.wgsl

export struct Visibility {
    diffuse: vec3f, // the fractions of the light that arrive
    specular: f32,
    blockedDiffuse: f32, // the fractions of each lobe that meet something, however bright the sky is behind it
    blockedSpecular: f32,
    lobeRadiance: vec3f, // the sky's mean over the specular lobe, if the view has a `measuredRoughness`
}

fn wideOpen() -> Visibility {
    return Visibility(vec3f(1.0), 1.0, 0.0, 0.0, vec3f(0.0));
}

// Three mantissas of 9 bits, and an exponent of 5.
fn packColor(color: vec3f) -> u32 {
    let light = clamp(color, vec3f(0.0), vec3f(65000.0));
    let exponent = max(ceil(log2(max(max(light.r, light.g), max(light.b, 1e-9)) / 511.0)), -24.0);
    let mantissas = min(vec3u(light * exp2(-exponent) + 0.5), vec3u(511u));
    return mantissas.r | (mantissas.g << 9u) | (mantissas.b << 18u) | (u32(exponent + 24.0) << 27u);
}

fn unpackColor(word: u32) -> vec3f {
    return vec3f((vec3u(word) >> vec3u(0u, 9u, 18u)) & vec3u(511u)) * exp2(f32(word >> 27u) - 24.0);
}

// Within some 20 degrees, which tells the sides of a crease apart.
fn packNormal(normal: vec3f) -> u32 {
    let largest = max(max(abs(normal.x), abs(normal.y)), max(abs(normal.z), 1e-9));
    let digits = vec3u(normal / largest * 2.0 + 2.5);
    return digits.x + 5u * digits.y + 25u * digits.z;
}

fn unpackNormal(byte: u32) -> vec3f {
    return normalize(vec3f(vec3u(byte % 5u, byte / 5u % 5u, byte / 25u)) - 2.0 + 1e-6);
}

// With the depth and the shading normal that it was found for.
export fn packVisibility(seen: Visibility, position: vec3f, normal: vec3f) -> vec4u {
    let shares = vec3u(sqrt(saturate(vec3f(seen.specular, seen.blockedDiffuse, seen.blockedSpecular))) * 255.0 + 0.5);
    return vec4u(packColor(saturate(seen.diffuse)), packColor(seen.lobeRadiance * view.lightScale),
        shares.x | (shares.y << 8u) | (shares.z << 16u) | (packNormal(normal) << 24u),
        bitcast<u32>(dot(position, view.forward)));
}

fn wordsAt(pixel: vec2i) -> vec4u {
    return textureLoad(occlusionMap, clamp(pixel, vec2i(0), vec2i(textureDimensions(occlusionMap)) - 1), 0);
}

export fn visibilityOf(pixel: vec2i) -> Visibility {
    let words = wordsAt(pixel);
    let roots = vec3f((vec3u(words.z) >> vec3u(0u, 8u, 16u)) & vec3u(255u)) / 255.0;
    let shares = roots * roots;
    return Visibility(unpackColor(words.x), shares.x, shares.y, shares.z, unpackColor(words.y) / view.lightScale);
}

// Below 1 for the same surface.
fn mismatch(pixel: vec2i, depth: f32, tolerance: f32, normal: vec3f) -> f32 {
    let words = wordsAt(pixel);
    let turn = 1.0 - dot(unpackNormal(words.z >> 24u), normal);
    return abs(bitcast<f32>(words.w) - depth) / tolerance + min(8.0 * turn, 4.0);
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

export struct Occlusion {
    visibility: Visibility,
    bounce: vec4f, // the light of what blocks the sky, premultiplied by the share that it stands for
    isFound: bool, // otherwise nothing is known, and nothing is blocked
}

export fn unoccluded() -> Occlusion {
    return Occlusion(wideOpen(), vec4f(0.0), false);
}

// `normal` is the shading normal.
export fn occlusionAt(at: LitPoint, normal: vec3f) -> Occlusion {
    let found = matchingPixel(at.pixel, at.position, at.faceNormal, normal);
    if !at.receivesShadows || !found.isFound {
        return unoccluded();
    }
    let bounce = textureLoad(bounceMap, clamp(found.pixel, vec2i(0), vec2i(textureDimensions(bounceMap)) - 1), 0);
    return Occlusion(visibilityOf(found.pixel), vec4f(bounce.rgb / view.lightScale, bounce.a), true);
}
