// Temporal anti-aliasing, after Karis, "High-Quality Temporal Supersampling", SIGGRAPH 2014, and Yang, Liu and Salvi,
// "A Survey of Temporal Antialiasing Techniques", 2020.
//
// Each pixel follows its velocity back into the history, and adds this frame's sample to the mean that it finds there.
// Two things keep out a history that is no longer true, and would show as a trail:
// - It is dropped where something nearer stood at the last frame, which has now moved away.
// - It is clamped to the colours that this frame has round the pixel, which catches what velocity cannot know of, such
//   as a shadow that moves, or a faint blended surface.
import { gainInStops, withGain } from "./gain";
import { fromPerceptual, toPerceptual } from "./perceptual";
import { backdropVelocity, NOTHING } from "./velocity";
import { linearSampler } from "./view";

// A picture at rest converges on the mean over each pixel, as a still does. One that moves by fractions of a pixel is
// blurred a little each time that its history is resampled. There the mean is over fewer frames, favours the samples
// nearest the pixel's centre, and is held closer to this frame. The numbers are fitted to the models of
// `make bench-temporal`, a building, and the scenes of tests/render/test_temporal.c.
const LEAST_MOTION = 0.08; // in pixels; less counts only in part
const MOST_FRAMES = 16.0;
const MOST_FRAMES_MOVING = 5.0;
const SAMPLE_FALLOFF = 5.5; // these two are of Gaussians, in pixels
const NEIGHBOUR_FALLOFF = 2.7;
const NEIGHBOUR_SHARE = 0.35;
const DEVIATIONS = 1.1;
const SHARPNESS = -0.75; // of the cubic filter, where -0.5 would be Catmull and Rom's
const CLEAR_GAP = 0.1; // of remoteness

struct Temporal {
    sampleOffset: vec2f, // of this frame's samples from their pixels' centres
    hasHistory: u32,
}

export @group(1) @binding(0) var<uniform> temporal: Temporal;
export @group(1) @binding(1) var picture: texture_2d<f32>;
export @group(1) @binding(2) var unlitShares: texture_2d<f32>;
@group(1) @binding(3) var velocities: texture_2d<f32>;
export @group(1) @binding(4) var history: texture_2d<f32>; // perceptual
export @group(1) @binding(5) var historyNotes: texture_2d<f32>; // the unlit share, the remoteness, and the number of frames

// What the 3 x 3 pixels round one have in this frame.
struct Neighbourhood {
    least: vec4f,
    most: vec4f,
    mean: vec4f, // weighted by nearness to the pixel's centre
    deviation: vec4f,
    unlitRange: vec2f,
    meanUnlit: f32,
    velocity: vec4f, // of the nearest surface, so that an edge moves with what is in front
}

export fn loadInside(source: texture_2d<f32>, pixel: vec2i) -> vec4f {
    return textureLoad(source, clamp(pixel, vec2i(0), vec2i(textureDimensions(source)) - 1), 0);
}

// `sampleOffset` is from the point that the mean is wanted for, to that pixel's sample.
export fn neighbourhoodOf(pixel: vec2i, sampleOffset: vec2f, here: vec4f, unlitHere: f32, gain: f32) -> Neighbourhood {
    var found = Neighbourhood(here, here, vec4f(0.0), vec4f(0.0), vec2f(unlitHere), 0.0, loadInside(velocities, pixel));
    var sum = vec4f(0.0); // these two are of differences from `here`, which keeps the variance precise
    var squares = vec4f(0.0);
    var weights = 0.0;
    for (var i = 0; i < 9; i++) {
        let step = vec2i(i % 3, i / 3) - 1;
        let unlit = loadInside(unlitShares, pixel + step).r;
        let color = toPerceptual(withGain(loadInside(picture, pixel + step), unlit, gain), unlit);
        let velocity = loadInside(velocities, pixel + step);
        let offset = vec2f(step) + sampleOffset;
        let weight = exp(-NEIGHBOUR_FALLOFF * dot(offset, offset));
        sum += (color - here) * weight;
        squares += (color - here) * (color - here) * weight;
        weights += weight;
        found.meanUnlit += unlit * weight;
        found.least = min(found.least, color);
        found.most = max(found.most, color);
        found.unlitRange = vec2f(min(found.unlitRange.x, unlit), max(found.unlitRange.y, unlit));
        found.velocity = select(found.velocity, velocity, velocity.a < found.velocity.a);
    }
    found.meanUnlit /= weights;
    found.mean = here + sum / weights;
    found.deviation = sqrt(max(squares / weights - sum * sum / (weights * weights), vec4f(0.0)));
    return found;
}

// Variance clipping: Salvi, "An Excursion in Temporal Supersampling", GDC 2016.
fn clampHistory(color: vec4f, near: Neighbourhood, moving: f32) -> vec4f {
    let least = mix(near.least, max(near.least, near.mean - DEVIATIONS * near.deviation), moving);
    let most = mix(near.most, min(near.most, near.mean + DEVIATIONS * near.deviation), moving);
    return min(max(color, least), most);
}

// The cubic of Keys, "Cubic Convolution Interpolation for Digital Image Processing", 1981, in five bilinear taps:
// Jimenez, "Filmic SMAA", SIGGRAPH 2016.
export fn sampleHistory(place: vec2f, size: vec2f) -> vec4f {
    let centre = floor(place - 0.5) + 0.5;
    let t = place - centre;
    let before = SHARPNESS * t * (1.0 - t) * (1.0 - t);
    let after = SHARPNESS * t * t * (1.0 - t);
    let middle = 1.0 - before - after;
    let between = (centre + (t * t * (3.0 - 2.0 * t) - before) / middle) / size;
    let low = (centre - 1.0) / size;
    let high = (centre + 2.0) / size;
    let weights = vec4f(before.x * middle.y, after.x * middle.y, middle.x * before.y, middle.x * after.y);
    let sum = textureSampleLevel(history, linearSampler, between, 0.0) * middle.x * middle.y +
        textureSampleLevel(history, linearSampler, vec2f(low.x, between.y), 0.0) * weights.x +
        textureSampleLevel(history, linearSampler, vec2f(high.x, between.y), 0.0) * weights.y +
        textureSampleLevel(history, linearSampler, vec2f(between.x, low.y), 0.0) * weights.z +
        textureSampleLevel(history, linearSampler, vec2f(between.x, high.y), 0.0) * weights.w;
    return sum / (middle.x * middle.y + dot(weights, vec4f(1.0)));
}

// Whether something nearer covered that place. Jitter moves an edge by up to `reach` pixels, so all round it must agree.
export fn wasCovered(place: vec2f, remotenessThen: f32, reach: i32) -> bool {
    var farthest = -NOTHING;
    for (var i = 0; i < 4; i++) {
        farthest = max(farthest, loadInside(historyNotes, vec2i(floor(place)) + (vec2i(i % 2, i / 2) * 2 - 1) * reach).g);
    }
    return farthest < remotenessThen - CLEAR_GAP;
}

// From 0 to 1: how much the history is blurred by being read at that place.
export fn motionAt(place: vec2f) -> f32 {
    let offCentre = abs(place - floor(place) - 0.5);
    return saturate(max(offCentre.x, offCentre.y) / LEAST_MOTION);
}

export struct Resolved {
    @location(0) history: vec4f,
    @location(1) notes: vec4f,
    @location(2) light: vec4f,
}

export fn resolve(at: vec2f) -> Resolved {
    let pixel = vec2i(at);
    let size = vec2f(textureDimensions(picture));
    let unlitHere = loadInside(unlitShares, pixel).r;
    let gain = exp2(gainInStops());
    let light = withGain(textureLoad(picture, pixel, 0), unlitHere, gain);
    let here = toPerceptual(light, unlitHere);
    let near = neighbourhoodOf(pixel, temporal.sampleOffset, here, unlitHere, gain);
    let velocity = select(near.velocity.xy, backdropVelocity(at / size), near.velocity.a == NOTHING);
    let place = at - velocity * size;
    let isInside = all(place >= vec2f(0.0)) && all(place <= size);
    if temporal.hasHistory == 0u || !isInside || wasCovered(place, near.velocity.b, 1) {
        return Resolved(here, vec4f(unlitHere, near.velocity.a, 1.0, 0.0), light);
    }
    let notes = textureSampleLevel(historyNotes, linearSampler, place / size, 0.0);
    let moving = motionAt(place);
    // The squared offset is a sixth on average, so weights are about 1.
    let weight = mix(1.0, exp(SAMPLE_FALLOFF * (1.0 / 6.0 - dot(temporal.sampleOffset, temporal.sampleOffset))), moving);
    let frames = min(notes.b, mix(MOST_FRAMES, MOST_FRAMES_MOVING, moving) - 1.0) + weight;
    let newest = mix(here, near.mean, NEIGHBOUR_SHARE * moving);
    let mean = mix(clampHistory(sampleHistory(place, size), near, moving), newest, weight / frames);
    let unlit = mix(clamp(notes.r, near.unlitRange.x, near.unlitRange.y), unlitHere, weight / frames);
    return Resolved(mean, vec4f(unlit, near.velocity.a, frames, 0.0), fromPerceptual(mean, unlit));
}

@fragment fn fs_main(@builtin(position) at: vec4f) -> Resolved {
    return resolve(at.xy);
}
