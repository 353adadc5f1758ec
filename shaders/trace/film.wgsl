// Each pixel's sums. Samples are added one at a time, so the result does not depend on how they were batched.
import { trace } from "./scene";

@group(2) @binding(0) var<storage, read_write> lightSums: array<vec4f>; // premultiplied, over nothing
@group(2) @binding(1) var<storage, read_write> covers: array<vec4f>;    // the hits, the first sample's depth or -1, unlit hits, dull hits
@group(2) @binding(2) var<storage, read_write> colorSums: array<vec4f>; // albedo, and the square of the light
@group(2) @binding(3) var<storage, read_write> shapeSums: array<vec4f>; // normal and distance

export fn clearPixel(pixel: u32) {
    lightSums[pixel] = vec4f(0.0);
    covers[pixel] = vec4f(0.0, -1.0, 0.0, 0.0);
    if trace.keepsGuides != 0u {
        colorSums[pixel] = vec4f(0.0);
        shapeSums[pixel] = vec4f(0.0);
    }
}

// The shares are how far the surface is unlit, and how far it looks the same from every side.
export fn addFirstHit(pixel: u32, isCentre: bool, depth: f32, shares: vec2f, albedo: vec3f, shape: vec4f) {
    let cover = covers[pixel];
    covers[pixel] = vec4f(cover.x + 1.0, select(cover.y, depth, isCentre), cover.zw + shares);
    if trace.keepsGuides != 0u {
        colorSums[pixel] += vec4f(albedo, 0.0);
        shapeSums[pixel] += shape;
    }
}

// By the bits, since a compiler may take every number to be finite.
fn isFinite(light: vec4f) -> bool {
    return all((bitcast<vec4u>(light) & vec4u(0x7fffffffu)) < vec4u(0x7f800000u));
}

export fn addLight(pixel: u32, light: vec4f) {
    let safe = select(vec4f(0.0, 0.0, 0.0, 1.0), min(light, vec4f(1e15)), isFinite(light));
    lightSums[pixel] += safe;
    if trace.keepsGuides != 0u {
        let grey = dot(safe.rgb, vec3f(1.0 / 3.0));
        colorSums[pixel].w += grey * grey;
    }
}
