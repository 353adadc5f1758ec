// Reading the volume of light that the fog sends to the eye (src/render/passes/fog_light.h).
import { distanceToEye, linearSampler, toScreen, view } from "./view";

@group(0) @binding(30) var fogVolume: texture_2d<f32>;

// The slices lie side by side in a square. The fine ones share view.fogDistance, and each of the rest doubles it.
export const ACROSS = 8u;
export const SLICES = 64u;
export const FINE_SLICES = 56.0;
const FINE_DOUBLINGS = 5.0;
const FINE_RANGE = 31.0; // 2^FINE_DOUBLINGS - 1

// From the eye to where a slice starts.
export fn sliceStart(slice: f32) -> f32 {
    let fine = (exp2(slice * (FINE_DOUBLINGS / FINE_SLICES)) - 1.0) / FINE_RANGE;
    return view.fogDistance * select(fine, exp2(slice - FINE_SLICES), slice > FINE_SLICES);
}

fn sliceAt(distance: f32) -> f32 {
    let share = min(distance, 1e4 * view.fogDistance) / view.fogDistance;
    let fine = log2(share * FINE_RANGE + 1.0) * (FINE_SLICES / FINE_DOUBLINGS);
    return select(fine, FINE_SLICES + log2(max(share, 1.0)), share > 1.0);
}

export fn sliceCorner(slice: u32) -> vec2u {
    return vec2u(slice % ACROSS, slice / ACROSS);
}

fn readSlice(uv: vec2f, slice: u32) -> vec3f {
    return textureSampleLevel(fogVolume, linearSampler, (vec2f(sliceCorner(slice)) + uv) / f32(ACROSS), 0.0).rgb;
}

// The colour of the fog in front of what is that far away. Only slices that end before it are read, so that light
// behind a wall does not show through.
export fn fogLightAlong(uv: vec2f, distance: f32) -> vec3f {
    let margin = 0.5 * f32(ACROSS) / vec2f(max(textureDimensions(fogVolume), vec2u(ACROSS)));
    let inside = clamp(uv, margin, 1.0 - margin);
    let place = clamp(sliceAt(distance) - 2.0, 0.0, f32(SLICES) - 1.001);
    return mix(readSlice(inside, u32(place)), readSlice(inside, u32(place) + 1u), fract(place)) / view.lightScale;
}

export fn fogLightAt(position: vec3f) -> vec3f {
    return fogLightAlong(toScreen(position), distanceToEye(position));
}
