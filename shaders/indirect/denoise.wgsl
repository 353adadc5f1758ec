// One pass of an edge-avoiding wavelet filter over the points' light. A tap counts for less as it differs by more than
// the noise of the two explains. Dammertz et al., "Edge-Avoiding A-Trous Wavelet Transform for fast Global Illumination
// Filtering", HPG 2010; Schied et al., "Spatiotemporal Variance-Guided Filtering", HPG 2017.
import { alphaOf } from "diorama/pbr/shading";
import { distanceToEye, pixelSizeAt, view } from "diorama/render/view";
import { Light, luminances, NOISE, PackedLight, packLight, SHAPE, unpackLight, weighed } from "./light";
import { indexOf, planeWeight, Point, pointAt } from "./point";
import { work } from "./step";

@group(2) @binding(0) var<storage> noisy: array<PackedLight>;
@group(2) @binding(1) var<storage, read_write> denoised: array<PackedLight>;

const VARIANCES = 6.0; // at which a squared difference leaves a tap 1 / e of its weight
const UNSEEN = 0.007;  // a difference of this share of the light counts as noise in any case
const OVERLAP = 1.2; // the taps of the next pass share samples, so their mean is noisier than if they were independent
const NORMAL_SHARPNESS = 16.0;
const LEAST_BLUR = 0.8; // of a mirror, in points

// Of the mean that the light holds.
fn varianceOf(light: Light) -> vec2f {
    return light[NOISE].xy * light[NOISE].xy / max(light[NOISE].zw, vec2f(1.0));
}

// How alike two points' lobes are. `blur` is how many points wide the picture in the specular lobe is smeared.
fn lobeWeights(here: Point, there: Point, apart: f32, blur: f32) -> vec2f {
    let diffuse = exp(NORMAL_SHARPNESS * (dot(here.smoothNormal, there.smoothNormal) - 1.0));
    let alpha = alphaOf(here.roughness);
    let turn = (1.0 - dot(here.normal, there.normal)) / (alpha * alpha + 1e-3);
    let spread = apart / (blur + LEAST_BLUR);
    return vec2f(diffuse, diffuse * exp(-turn - spread * spread - 10.0 * abs(here.roughness - there.roughness)));
}

struct Centre {
    cell: vec2i,
    point: Point,
    tolerance: f32, // off its plane
    blur: f32,
}

struct Tap {
    light: Light,
    weights: vec2f, // by the geometry alone
}

fn tapAt(centre: Centre, offset: vec2i) -> Tap {
    let here = centre.point;
    let cell = centre.cell + offset * i32(work.spacing);
    let there = pointAt(cell);
    let onPlane = planeWeight(here.position, here.faceNormal, there, centre.tolerance);
    if onPlane == 0.0 {
        return Tap();
    }
    let apart = length(vec2f(offset)) * f32(work.spacing);
    let weight = onPlane * select(0.35, 0.6, offset.x * offset.y == 0);
    return Tap(unpackLight(noisy[indexOf(cell)]), weight * lobeWeights(here, there, apart, centre.blur));
}

fn likeness(difference: vec2f, variance: vec2f) -> vec2f {
    return exp(-difference * difference / (VARIANCES * variance + 1e-12));
}

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = vec2i(thread.xy);
    let here = pointAt(cell);
    if !here.isPresent {
        return;
    }
    let own = unpackLight(noisy[indexOf(cell)]);
    let ownLuminance = luminances(own, here.openSky);
    let ownNoise = varianceOf(own) + UNSEEN * UNSEEN * ownLuminance * ownLuminance;
    let pointSize = pixelSizeAt(here.position) * f32(view.indirect.stride);
    let centre = Centre(cell, here, pointSize * (1.0 + 0.25 * f32(work.spacing)),
        alphaOf(here.roughness) * own[SHAPE].w * distanceToEye(here.position) / pointSize);
    var sum = own;
    var variance = varianceOf(own);
    var total = vec2f(1.0);
    for (var i = 0; i < 4; i++) {
        let offset = vec2i(i % 3, i / 3) - 1;
        let a = tapAt(centre, offset);
        let b = tapAt(centre, -offset);
        let toA = luminances(a.light, here.openSky) - ownLuminance;
        let toB = luminances(b.light, here.openSky) - ownLuminance;
        let noises = mat2x2f(varianceOf(a.light), varianceOf(b.light));
        // On a slope both taps differ, and their mean does not. Without this, slopes would keep their noise.
        let asPair = min(a.weights, b.weights) * likeness(toA + toB, ownNoise + 0.5 * (noises[0] + noises[1]));
        let ofA = max(asPair, a.weights * likeness(toA, ownNoise + noises[0]));
        let ofB = max(asPair, b.weights * likeness(toB, ownNoise + noises[1]));
        sum += weighed(a.light, ofA) + weighed(b.light, ofB);
        variance += ofA * ofA * noises[0] + ofB * ofB * noises[1];
        total += ofA + ofB;
    }
    var mean = weighed(sum, 1.0 / total);
    mean[NOISE] = vec4f(sqrt(variance * min(total, vec2f(OVERLAP))) / total, 1.0, 1.0);
    denoised[indexOf(cell)] = packLight(mean);
}
