// Temporal anti-aliasing, after Karis, "High-Quality Temporal Supersampling", SIGGRAPH 2014, and Yang, Liu and Salvi,
// "A Survey of Temporal Antialiasing Techniques", 2020.
//
// Each pixel follows its velocity back into the history, and adds this frame's sample to the mean that it finds there.
// Two things keep out a history that is no longer true, and would show as a trail:
// - It is dropped where something nearer stood at the last frame, which has now moved away.
// - It is clamped to the colours that this frame has round the pixel, which catches what velocity cannot know of, such
//   as a shadow that moves, or a faint blended surface.
import { fromPerceptual, toPerceptual } from "./perceptual";
import { backdropVelocity, NOTHING } from "./velocity";
import { linearSampler } from "./view";

// The mean is over at most this many frames. Resampling blurs the history a little each time, so it is shorter where the
// picture moves by fractions of a pixel.
const MOST_FRAMES = 16.0;
const MOST_FRAMES_MOVING = 6.0;
const CLEAR_GAP = 0.1; // of remoteness

@group(1) @binding(0) var<uniform> hasHistory: vec4u; // in x
@group(1) @binding(1) var picture: texture_2d<f32>;
@group(1) @binding(2) var unlitShares: texture_2d<f32>;
@group(1) @binding(3) var velocities: texture_2d<f32>;
@group(1) @binding(4) var history: texture_2d<f32>; // perceptual
@group(1) @binding(5) var historyNotes: texture_2d<f32>; // the unlit share, the remoteness, and the number of frames

// What the 3 x 3 pixels round one have in this frame.
struct Neighbourhood {
    least: vec4f,
    most: vec4f,
    unlitRange: vec2f,
    velocity: vec4f, // of the nearest surface, so that an edge moves with what is in front
}

fn loadInside(source: texture_2d<f32>, pixel: vec2i) -> vec4f {
    return textureLoad(source, clamp(pixel, vec2i(0), vec2i(textureDimensions(source)) - 1), 0);
}

fn neighbourhoodOf(pixel: vec2i, here: vec4f, unlitHere: f32) -> Neighbourhood {
    var found = Neighbourhood(here, here, vec2f(unlitHere), loadInside(velocities, pixel));
    for (var i = 0; i < 9; i++) {
        let other = pixel + vec2i(i % 3, i / 3) - 1;
        let color = toPerceptual(loadInside(picture, other));
        let unlit = loadInside(unlitShares, other).r;
        let velocity = loadInside(velocities, other);
        found.least = min(found.least, color);
        found.most = max(found.most, color);
        found.unlitRange = vec2f(min(found.unlitRange.x, unlit), max(found.unlitRange.y, unlit));
        found.velocity = select(found.velocity, velocity, velocity.a < found.velocity.a);
    }
    return found;
}

// A Catmull-Rom filter in five bilinear taps: Jimenez, "Filmic SMAA", SIGGRAPH 2016.
fn sampleHistory(place: vec2f, size: vec2f) -> vec4f {
    let centre = floor(place - 0.5) + 0.5;
    let t = place - centre;
    let before = t * (-0.5 + t * (1.0 - 0.5 * t));
    let after = t * t * (-0.5 + 0.5 * t);
    let middle = 1.0 - before - after;
    let between = (centre + t * (0.5 + t * (2.0 - 1.5 * t)) / middle) / size;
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

// Whether something nearer covered that place. Jitter moves an edge by up to a pixel, so all round it must agree.
fn wasCovered(place: vec2f, remotenessThen: f32) -> bool {
    var farthest = -NOTHING;
    for (var i = 0; i < 4; i++) {
        farthest = max(farthest, loadInside(historyNotes, vec2i(floor(place)) + vec2i(i % 2, i / 2) * 2 - 1).g);
    }
    return farthest < remotenessThen - CLEAR_GAP;
}

struct Resolved {
    @location(0) history: vec4f,
    @location(1) notes: vec4f,
    @location(2) light: vec4f,
}

@fragment fn fs_main(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> Resolved {
    let pixel = vec2i(at.xy);
    let size = vec2f(textureDimensions(picture));
    let light = textureLoad(picture, pixel, 0);
    let here = toPerceptual(light);
    let unlitHere = loadInside(unlitShares, pixel).r;
    let near = neighbourhoodOf(pixel, here, unlitHere);
    let velocity = select(near.velocity.xy, backdropVelocity(uv), near.velocity.a == NOTHING);
    let place = at.xy - velocity * size;
    let isInside = all(place >= vec2f(0.0)) && all(place <= size);
    if hasHistory.x == 0u || !isInside || wasCovered(place, near.velocity.b) {
        return Resolved(here, vec4f(unlitHere, near.velocity.a, 1.0, 0.0), light);
    }
    let notes = textureSampleLevel(historyNotes, linearSampler, place / size, 0.0);
    let offCentre = abs(place - floor(place) - 0.5);
    let frames = min(notes.b + 1.0, mix(MOST_FRAMES, MOST_FRAMES_MOVING, saturate(4.0 * max(offCentre.x, offCentre.y))));
    let mean = mix(clamp(sampleHistory(place, size), near.least, near.most), here, 1.0 / frames);
    let unlit = mix(clamp(notes.r, near.unlitRange.x, near.unlitRange.y), unlitHere, 1.0 / frames);
    return Resolved(mean, vec4f(unlit, near.velocity.a, frames, 0.0), fromPerceptual(mean));
}
