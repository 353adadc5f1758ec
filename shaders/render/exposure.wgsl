// An exposure that adapts (src/render/passes/exposure.h). It brings the geometric mean of the luminance to middle grey:
// Reinhard et al., "Photographic Tone Reproduction for Digital Images", 2002.
import { gainInStops, withGain } from "./gain";
import { luminance } from "./view";

const MIDDLE_GREY = 0.18;
const CELLS_ACROSS = 16; // as in exposure.c
const TAPS_ACROSS = 4;
// A cell counts as no further than this many stops from the mean, so a black corner or a lamp cannot sway the rest.
const WIDEST_SPREAD = 3.0;

// In stops, from the view's exposure.
struct Easing {
    shift: f32, // to that of the last render, which the last gain is relative to
    leastGain: f32,
    mostGain: f32,
    share: f32, // of the way to the metered gain
}

@group(1) @binding(0) var<uniform> easing: Easing;
@group(1) @binding(1) var<uniform> lightToExposed: vec4f; // in x
@group(1) @binding(2) var picture: texture_2d<f32>;
@group(1) @binding(3) var unlitShares: texture_2d<f32>;
@group(1) @binding(4) var cells: texture_2d<f32>;

fn unlitShareAt(pixel: vec2i) -> f32 {
    return textureLoad(unlitShares, min(pixel, vec2i(textureDimensions(unlitShares)) - 1), 0).r;
}

// The mean of the stops above middle grey, and its weight. What no exposure would change is left out: black, an empty
// background, and unlit colours. The centre counts four times as much as the corners.
@fragment fn meterCell(@location(0) uv: vec2f) -> @location(0) vec4f {
    var sum = vec2f(0.0);
    for (var i = 0; i < TAPS_ACROSS * TAPS_ACROSS; i++) {
        let offset = (vec2f(vec2i(i % TAPS_ACROSS, i / TAPS_ACROSS)) + 0.5) / f32(TAPS_ACROSS) - 0.5;
        let pixel = vec2i((uv + offset / f32(CELLS_ACROSS)) * vec2f(textureDimensions(picture)));
        let light = textureLoad(picture, pixel, 0);
        let exposed = luminance(light.rgb) / max(light.a, 1e-6) * lightToExposed.x;
        if exposed > 0.0 {
            sum += vec2f(log2(min(exposed, 1e30) / MIDDLE_GREY), 1.0) * saturate(light.a - unlitShareAt(pixel));
        }
    }
    return vec4f(sum.x / max(sum.y, 1e-6), sum.y * (1.0 - 1.5 * dot(uv - 0.5, uv - 0.5)), 0.0, 0.0);
}

// With its weight.
fn meanOfCells(least: f32, most: f32) -> vec2f {
    var sum = vec2f(0.0);
    for (var i = 0; i < CELLS_ACROSS * CELLS_ACROSS; i++) {
        let cell = textureLoad(cells, vec2i(i % CELLS_ACROSS, i / CELLS_ACROSS), 0);
        sum += vec2f(clamp(cell.x, least, most), 1.0) * cell.y;
    }
    return vec2f(sum.x / max(sum.y, 1e-6), sum.y);
}

@fragment fn adapt() -> @location(0) vec4f {
    let rough = meanOfCells(-100.0, 100.0);
    let last = gainInStops() + easing.shift;
    let mean = meanOfCells(rough.x - WIDEST_SPREAD, rough.x + WIDEST_SPREAD).x;
    let metered = clamp(-mean, easing.leastGain, easing.mostGain);
    return vec4f(mix(last, metered, select(0.0, easing.share, rough.y > 0.01)));
}

@fragment fn applyGain(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return withGain(textureLoad(picture, vec2i(at.xy), 0), unlitShareAt(vec2i(at.xy)), exp2(gainInStops()));
}
