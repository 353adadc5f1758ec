// Temporal anti-aliasing into a history that is larger than the picture, after section 5 of Yang, Liu and Salvi, "A
// Survey of Temporal Antialiasing Techniques", 2020. In each frame only some of the history's pixels have a sample near
// their centre. Those take it with a high weight, and the others take a little of a smooth enlargement.
import { gainInStops, withGain } from "./gain";
import { fromPerceptual, toPerceptual } from "./perceptual";
import {
    history, historyNotes, loadInside, motionAt, neighbourhoodOf, picture, Resolved, sampleHistory, temporal,
    unlitShares, wasCovered,
} from "./temporal_antialiasing";
import { backdropVelocity, NOTHING } from "./velocity";
import { linearSampler } from "./view";

// These are fitted to the models of `make bench-temporal`. A sample at a pixel's very centre has a weight of 1.
const SAMPLE_FALLOFF = 5.0; // these two are of a Gaussian, in the history's pixels
const SAMPLE_FALLOFF_MOVING = 2.8;
const SMOOTH_WEIGHT = 0.01;
const MOST_WEIGHT = 8.0;
const MOST_FRAMES_MOVING = 4.0;
const DEVIATIONS = 1.25;

export fn upscale(at: vec2f) -> Resolved {
    let size = vec2f(textureDimensions(history));
    let scale = vec2f(textureDimensions(picture)) / size;
    let pixel = vec2i(floor(at * scale - temporal.sampleOffset));
    let offset = vec2f(pixel) + 0.5 + temporal.sampleOffset - at * scale;
    let unlitHere = loadInside(unlitShares, pixel).r;
    let gain = exp2(gainInStops());
    let here = toPerceptual(withGain(loadInside(picture, pixel), unlitHere, gain), unlitHere);
    let near = neighbourhoodOf(pixel, offset, here, unlitHere, gain);
    let velocity = select(near.velocity.xy, backdropVelocity(at / size), near.velocity.a == NOTHING);
    let place = at - velocity * size;
    let moving = motionAt(place);

    let sharp = exp(-mix(SAMPLE_FALLOFF, SAMPLE_FALLOFF_MOVING, moving) * dot(offset / scale, offset / scale));
    let weight = sharp + SMOOTH_WEIGHT;
    let newest = vec2f(sharp, SMOOTH_WEIGHT) / weight;
    var mean = here * newest.x + near.mean * newest.y;
    var unlit = unlitHere * newest.x + near.meanUnlit * newest.y;
    var total = weight;

    let isInside = all(place >= vec2f(0.0)) && all(place <= size);
    if temporal.hasHistory != 0u && isInside && !wasCovered(place, near.velocity.b, i32(ceil(1.0 / scale.y))) {
        let notes = textureSampleLevel(historyNotes, linearSampler, place / size, 0.0);
        let least = mix(near.least, max(near.least, near.mean - DEVIATIONS * near.deviation), moving);
        let most = mix(near.most, min(near.most, near.mean + DEVIATIONS * near.deviation), moving);
        total += min(notes.b, mix(MOST_WEIGHT, MOST_FRAMES_MOVING * scale.x * scale.y, moving));
        mean = mix(min(max(sampleHistory(place, size), least), most), mean, weight / total);
        unlit = mix(clamp(notes.r, near.unlitRange.x, near.unlitRange.y), unlit, weight / total);
    } else {
        mean = near.mean; // with nothing to build on, single samples would show as a grid
        unlit = near.meanUnlit;
        total = 0.25;
    }
    return Resolved(mean, vec4f(unlit, near.velocity.a, total, 0.0), fromPerceptual(mean, unlit));
}

@fragment fn upscaled(@builtin(position) at: vec4f) -> Resolved {
    return upscale(at.xy);
}
