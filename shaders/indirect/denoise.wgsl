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

const VARIANCES = 8.0; // at which a squared difference leaves a tap 1 / e of its weight
const UNSEEN = 0.02;   // a difference of this share of the light counts as noise in any case
const OVERLAP = 1.6; // the taps of the next pass share samples, so their mean is noisier than if they were independent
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

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = vec2i(thread.xy);
    let here = pointAt(cell);
    if !here.isPresent {
        return;
    }
    let own = unpackLight(noisy[indexOf(cell)]);
    let ownLuminance = luminances(own, here.openSky);
    let ownVariance = varianceOf(own);
    let pointSize = pixelSizeAt(here.position) * f32(view.indirect.stride);
    let tolerance = pointSize * (1.0 + 0.25 * f32(work.spacing));
    let blur = alphaOf(here.roughness) * own[SHAPE].w * distanceToEye(here.position) / pointSize;
    var sum = own;
    var variance = ownVariance;
    var total = vec2f(1.0);
    for (var i = 0; i < 8; i++) {
        let offset = vec2i((i + i / 4) % 3, (i + i / 4) / 3) - 1;
        let other = cell + offset * i32(work.spacing);
        let there = pointAt(other);
        let onPlane = planeWeight(here.position, here.faceNormal, there, tolerance);
        if onPlane > 0.0 {
            let light = unpackLight(noisy[indexOf(other)]);
            let difference = luminances(light, here.openSky) - ownLuminance;
            let explained = VARIANCES * (ownVariance + varianceOf(light)) + UNSEEN * UNSEEN * ownLuminance * ownLuminance + 1e-12;
            let weights = onPlane * select(0.35, 0.6, offset.x * offset.y == 0) * exp(-difference * difference / explained)
                * lobeWeights(here, there, length(vec2f(offset)) * f32(work.spacing), blur);
            sum += weighed(light, weights);
            variance += weights * weights * varianceOf(light);
            total += weights;
        }
    }
    var mean = weighed(sum, 1.0 / total);
    mean[NOISE] = vec4f(sqrt(variance * min(total, vec2f(OVERLAP))) / total, 1.0, 1.0);
    denoised[indexOf(cell)] = packLight(mean);
}
