// Turns a point's samples into its light (light.wgsl), and in real time averages that with earlier frames.
// Schied et al., "Spatiotemporal Variance-Guided Filtering", HPG 2017.
import { luminance, pixelSizeAt, view } from "diorama/render/view";
import { recalledLight } from "./history";
import { DIFFUSE, Light, luminances, NOISE, PackedLight, packLight, SHAPE, SPECULAR, weighed } from "./light";
import { indexOf, planeWeight, Point, pointAt } from "./point";
import { LobeSamples, PackedSamples, Samples, unpackSamples } from "./samples";
import { work } from "./step";

@group(2) @binding(0) var<storage> gathered: array<PackedSamples>;
@group(2) @binding(1) var<storage, read_write> accumulated: array<PackedLight>;

const MIRROR_FRAMES = 6.0; // of history, while the camera moves

// For each lobe, the means over the 3 x 3 points on this surface.
struct Neighbourhood {
    skyShare: vec2f,
    variance: vec2f, // of the luminance of one point's samples together
    beyondShare: f32,
    // The specular lobe's open sky as the samples have it, less what the filtered cube gives; and the variance of that.
    cubeError: vec2f,
}

fn ofLobes(diffuse: vec3f, specular: vec3f) -> vec2f {
    return vec2f(luminance(diffuse), luminance(specular));
}

// Of the light that does not come straight from the sky.
fn varianceOfMean(s: Samples) -> vec2f {
    let remainder = ofLobes(s.diffuse.arriving.rgb, s.specular.arriving.rgb)
        - vec2f(s.diffuse.arriving.w, s.specular.arriving.w);
    return max(vec2f(s.diffuse.open.w, s.specular.open.w) - remainder * remainder, vec2f(0.0)) / max(s.count - 1.0, 1.0);
}

fn survey(cell: vec2i, here: Point, own: Samples) -> Neighbourhood {
    let tolerance = 2.0 * pixelSizeAt(here.position) * f32(view.indirect.stride);
    // Sums of the arriving light a and the open sky o: a, o, the sky that is seen, and the products aa, ao and oo.
    var firsts: mat3x2f;
    var seconds: mat3x2f;
    var ownVariance = vec2f(0.0);
    var beyondShare = 0.0;
    var cubeError = vec2f(0.0);
    var total = 0.0;
    for (var i = 0; i < 9; i++) {
        let other = cell + vec2i(i % 3, i / 3) - 1;
        let there = pointAt(other);
        let weight = planeWeight(here.position, here.faceNormal, there, tolerance)
            * saturate(dot(there.smoothNormal, here.smoothNormal) * 3.0 - 2.0);
        if weight > 0.0 {
            let s = unpackSamples(gathered[indexOf(other)]);
            let a = ofLobes(s.diffuse.arriving.rgb, s.specular.arriving.rgb);
            let o = ofLobes(s.diffuse.open.rgb, s.specular.open.rgb);
            let seen = vec2f(s.diffuse.arriving.w, s.specular.arriving.w);
            firsts += mat3x2f(a, o, seen) * weight;
            seconds += mat3x2f(a * a, a * o, o * o) * weight;
            ownVariance += varianceOfMean(s) * weight;
            beyondShare += s.shape.w * weight;
            cubeError += vec2f(1.0, o.y - there.openSky.y) * (o.y - there.openSky.y) * weight;
            total += weight;
        }
    }
    let share = saturate(firsts[2] / max(firsts[1], vec2f(1e-20)));
    let mean = (firsts[0] - share * firsts[1]) / total;
    let spread = max((seconds[0] - 2.0 * share * seconds[1] + share * share * seconds[2]) / total - mean * mean,
        vec2f(0.0));
    // A point with few neighbours can tell little of its noise.
    let doubt = (mean + share * here.openSky) * saturate(2.0 - total);
    // With only its neighbours' variance, a point that one rare ray has lit would pass for a detail, and stay as a speck.
    let variance = select(spread + doubt * doubt, max(ownVariance / total, varianceOfMean(own)), work.mostSamples != 0u);
    return Neighbourhood(share, variance, beyondShare / total,
        vec2f(cubeError.x, max(cubeError.y - cubeError.x * cubeError.x / total, 0.0)) / total);
}

fn lobeLight(samples: LobeSamples, skyShare: f32) -> vec4f {
    return vec4f(samples.arriving.rgb - skyShare * samples.open.rgb, skyShare);
}

// In a still, a narrow lobe knows its own share, which keeps the outlines in a reflection sharp.
fn skyShares(samples: Samples, around: Neighbourhood, here: Point) -> vec2f {
    let own = saturate(samples.specular.arriving.w / max(luminance(samples.specular.open.rgb), 1e-20));
    return vec2f(around.skyShare.x, select(around.skyShare.y, own, work.mostSamples != 0u && here.roughness < 0.2));
}

// A filtered cube holds only round lobes, and at a slant a rough one is far from round. A still's samples make that
// good.
fn withTrueLobe(given: Light, open: vec3f, here: Point, around: Neighbourhood) -> Light {
    let share = given[SPECULAR].w * smoothstep(0.2, 0.4, here.roughness);
    let color = open / max(luminance(open), 1e-20);
    var light = given;
    light[SPECULAR] += vec4f(share * color * (luminance(open) - here.openSky.y), 0.0);
    light[NOISE].y = sqrt(around.variance.y + share * share * around.cubeError.y);
    return light;
}

fn withHistory(now: Light, before: Light, here: Point) -> Light {
    let isMoving = any(view.eyeShift != vec3f(0.0));
    let forMirror = select(work.longestHistory, MIRROR_FRAMES + 100.0 * here.roughness * here.roughness, isMoving);
    let frames = min(before[NOISE].zw + 1.0, min(vec2f(work.longestHistory, forMirror), vec2f(work.longestHistory)));
    let share = 1.0 / frames;
    var light = weighed(before, 1.0 - share) + weighed(now, share);
    // The first frames have only their neighbours to measure noise by.
    let change = luminances(now, here.openSky) - luminances(before, here.openSky);
    let variance = mix(now[NOISE].xy * now[NOISE].xy, change * change, 0.5 * saturate((frames - 2.0) / 4.0));
    light[NOISE] = vec4f(sqrt(mix(before[NOISE].xy * before[NOISE].xy, variance, share)), frames);
    return light;
}

@compute @workgroup_size(8, 8) fn cs_main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = vec2i(thread.xy);
    let here = pointAt(cell);
    if !here.isPresent {
        return;
    }
    let samples = unpackSamples(gathered[indexOf(cell)]);
    let around = survey(cell, here, samples);
    let shares = skyShares(samples, around, here);
    var light = Light(lobeLight(samples.diffuse, shares.x), lobeLight(samples.specular, shares.y),
        vec4f(samples.shape.xyz, around.beyondShare), vec4f(sqrt(around.variance), 1.0, 1.0));
    if work.mostSamples != 0u {
        light = withTrueLobe(light, samples.specular.open.rgb, here, around);
    } else if work.longestHistory > 0.0 {
        light = withHistory(light, recalledLight(cell, here, around.beyondShare), here);
    }
    accumulated[indexOf(cell)] = packLight(light);
}
