// An edge-avoiding à-trous filter of the light over the albedo, which narrows as the samples' variance falls.
// Schied et al., "Spatiotemporal Variance-Guided Filtering", HPG 2017, without its history.
import { unitOrZero } from "diorama/pbr/microfacet";

struct Denoise {
    size: vec2u,
    samples: f32,
    spacing: i32, // of the taps
}

@group(0) @binding(0) var<uniform> denoise: Denoise;
@group(0) @binding(1) var<storage> lightSums: array<vec4f>;
@group(0) @binding(2) var<storage> covers: array<vec4f>;
@group(0) @binding(3) var<storage> colorSums: array<vec4f>;
@group(0) @binding(4) var<storage> shapeSums: array<vec4f>;
@group(0) @binding(5) var<storage> source: array<vec4f>; // light over albedo, and the variance of its grey
@group(0) @binding(6) var<storage, read_write> result: array<vec4f>;

// With fewer samples than this, a pixel's neighbours say more of its variance than it does.
const FEW_SAMPLES = 8.0;
const ALBEDO_FLOOR = 0.1;
const DEVIATIONS = 3.0;

fn indexOf(place: vec2i) -> u32 {
    let inside = vec2u(clamp(place, vec2i(0), vec2i(denoise.size) - 1));
    return inside.y * denoise.size.x + inside.x;
}

fn greyOf(color: vec3f) -> f32 {
    return dot(color, vec3f(1.0 / 3.0));
}

// Summed over the samples that hit, so dividing by it also takes out the coverage.
fn albedoSum(pixel: u32) -> vec3f {
    return colorSums[pixel].rgb + max(covers[pixel].x, 1.0) * ALBEDO_FLOOR;
}

fn shapeAt(pixel: u32) -> vec4f {
    let sums = shapeSums[pixel];
    return vec4f(unitOrZero(sums.xyz), sums.w / max(covers[pixel].x, 1.0));
}

fn neighbour(place: vec2i, i: i32, width: i32, spacing: i32) -> vec2i {
    return place + (vec2i(i % width, i / width) - width / 2) * spacing;
}

@compute @workgroup_size(8, 8) fn separate(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= denoise.size) {
        return;
    }
    var moments = vec3f(0.0);
    var ownVariances = 0.0;
    let isEmpty = covers[indexOf(vec2i(thread.xy))].x == 0.0; // then its light is that of fog
    for (var i = 0; i < 9; i++) {
        let other = indexOf(neighbour(vec2i(thread.xy), i, 3, 1));
        let hits = covers[other].x;
        let albedo = albedoSum(other);
        let grey = greyOf(lightSums[other].rgb / albedo);
        let sum = greyOf(lightSums[other].rgb);
        let isAlike = f32((hits == 0.0) == isEmpty);
        let count = select(hits, denoise.samples, hits == 0.0);
        moments += vec3f(1.0, grey, grey * grey) * isAlike;
        ownVariances += isAlike * max(colorSums[other].w - sum * sum / count, 0.0) / pow(greyOf(albedo), 2.0);
    }
    let means = vec3f(ownVariances, moments.yz) / max(moments.x, 1.0);
    let between = max(means.z - means.y * means.y, 0.0);
    // Stratified samples err less than their spread says, and then the neighbours agree better too.
    let variance = select(min(means.x, 2.0 * between), between, denoise.samples < FEW_SAMPLES);
    let pixel = indexOf(vec2i(thread.xy));
    result[pixel] = vec4f(lightSums[pixel].rgb / albedoSum(pixel), variance);
}

// The lesser of the two one-sided slopes on each axis, so that an edge does not count as a slope.
fn distanceSlope(place: vec2i, distance: f32) -> vec2f {
    let before = vec2f(shapeAt(indexOf(place - vec2i(1, 0))).w, shapeAt(indexOf(place - vec2i(0, 1))).w);
    let after = vec2f(shapeAt(indexOf(place + vec2i(1, 0))).w, shapeAt(indexOf(place + vec2i(0, 1))).w);
    return min(abs(before - distance), abs(after - distance));
}

@compute @workgroup_size(8, 8) fn blur(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= denoise.size) {
        return;
    }
    let place = vec2i(thread.xy);
    let pixel = indexOf(place);
    let own = source[pixel];
    let shape = shapeAt(pixel);
    let slope = distanceSlope(place, shape.w);
    var sum = own;
    var total = 1.0;
    for (var i = 0; i < 9; i++) {
        let at = neighbour(place, i, 3, denoise.spacing);
        let other = source[indexOf(at)];
        let otherShape = shapeAt(indexOf(at));
        let depthGap = abs(otherShape.w - shape.w) / (2.0 * dot(slope, abs(vec2f(at - place))) + 2e-3 * shape.w + 1e-20);
        let lightGap = greyOf(abs(other.rgb - own.rgb)) / (DEVIATIONS * sqrt(0.5 * (own.w + other.w)) + 1e-10);
        let turn = 32.0 * dot(otherShape.xyz - shape.xyz, otherShape.xyz - shape.xyz);
        let weight = select(0.25, 0.5, i % 2 == 1) * f32(i != 4) * exp(-depthGap - lightGap * lightGap - turn);
        sum += other * vec4f(vec3f(weight), weight * weight);
        total += weight;
    }
    result[pixel] = sum / vec4f(vec3f(total), total * total);
}

// Gives sums like the film's own.
@compute @workgroup_size(8, 8) fn combine(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread.xy < denoise.size) {
        let pixel = indexOf(vec2i(thread.xy));
        result[pixel] = vec4f(source[pixel].rgb * albedoSum(pixel), lightSums[pixel].a);
    }
}
