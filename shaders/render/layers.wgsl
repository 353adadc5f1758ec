// The order of transparent surfaces at each pixel (src/render/passes/layers.h).
//
// The nearest few layers are peeled one by one, and drawn in their true order: Everitt, "Interactive Order-Independent
// Transparency", 2001. Blended surfaces beyond those, however many, take three more passes:
// 1. Find the deepest that matters, which is the nearest solid one, or else the farthest.
// 2. Cut the depths up to there into slices, and sum the absorbance, -log(1 - alpha), in each.
// 3. Add each surface's light, dimmed by the slices in front of its own. Those of one slice share what it stops.
// The total coverage is then exact, and so is the colour unless two surfaces fall into one slice. After Sintorn and
// Assarsson, "Hair Self Shadowing and Transparency Depth Ordering Using Occupancy Maps", I3D 2009.
import { view } from "./view";

const TEST_NONE = 0u;
const TEST_EQUAL = 1u;
const TEST_SLICED = 3u;
const SLICES = 16u;

// Each has the nearness of one layer, or 0 where there is no such layer.
@group(0) @binding(12) var peeledLayer: texture_2d<f32>;
@group(0) @binding(15) var deepestLayer: texture_2d<f32>;
@group(0) @binding(16) var absorbances: texture_2d_array<f32>; // four slices in each layer

// Greater for what is nearer, and above 0. Depth's bits are in order as integers, and turning them round loses none.
export fn nearness(depth: f32) -> f32 {
    let bits = bitcast<u32>(abs(saturate(depth)));
    let leastNormal = 0x00800000u;
    return bitcast<f32>(select(bitcast<u32>(1.0f) - bits, bits, view.isReversed != 0u) + leastNormal);
}

export fn isBeyondPeeledLayer(clip: vec4f) -> bool {
    return nearness(clip.z) < textureLoad(peeledLayer, vec2i(clip.xy), 0).r;
}

export fn passesLayerTest(clip: vec4f) -> bool {
    if view.layerTest == TEST_EQUAL {
        return nearness(clip.z) == textureLoad(peeledLayer, vec2i(clip.xy), 0).r;
    }
    return view.layerTest == TEST_NONE || isBeyondPeeledLayer(clip);
}

export fn absorbanceOf(alpha: f32) -> f32 {
    return -log(1.0 - min(alpha, 0.9999));
}

// The deepest layer has the last slice to itself. A fragment that is in no slice gets SLICES.
export fn sliceOf(clip: vec4f) -> u32 {
    let front = bitcast<u32>(textureLoad(peeledLayer, vec2i(clip.xy), 0).r);
    let back = bitcast<u32>(textureLoad(deepestLayer, vec2i(clip.xy), 0).r);
    let own = bitcast<u32>(nearness(clip.z));
    if own >= front || own < back || back == 0u {
        return SLICES;
    }
    let share = f32(front - own) / f32(front - back);
    return select(min(u32(share * f32(SLICES - 1u)), SLICES - 2u), SLICES - 1u, own == back);
}

// 1 in the channel of that slice, if that layer of `absorbances` has it.
export fn sliceMask(slice: u32, layer: u32) -> vec4f {
    return vec4f(vec4u(0u, 1u, 2u, 3u) + 4u * layer == vec4u(slice));
}

// The absorbance in front of a slice, and in it.
fn absorbanceAt(pixel: vec2i, slice: u32) -> vec2f {
    var sums = vec2f(0.0);
    for (var layer = 0u; layer < SLICES / 4u; layer++) {
        let four = textureLoad(absorbances, pixel, layer, 0);
        let isInFront = vec4f(vec4u(0u, 1u, 2u, 3u) + 4u * layer < vec4u(slice));
        sums += vec2f(dot(four, isInFront), dot(four, sliceMask(slice, layer)));
    }
    return sums;
}

// These two give what a fragment's light and its alpha are multiplied by. The first is 0 for one that is left out.
export fn peeledWeights(clip: vec4f, alpha: f32) -> vec2f {
    return vec2f(select(0.0, alpha, passesLayerTest(clip)));
}

export fn slicedWeights(clip: vec4f, alpha: f32) -> vec2f {
    if view.layerTest != TEST_SLICED {
        return peeledWeights(clip, alpha);
    }
    let slice = sliceOf(clip);
    if slice == SLICES {
        return vec2f(0.0);
    }
    let sums = absorbanceAt(vec2i(clip.xy), slice);
    let shareOfSlice = saturate(absorbanceOf(alpha) / max(sums.y, 1e-9));
    return vec2f(exp(-sums.x) * (1.0 - exp(-sums.y)) * shareOfSlice, 0.0);
}

struct Dimming {
    @location(0) light: vec4f,
    @location(1) unlitShare: vec4f,
}

// Blended over the image before the slices' own light is added.
@fragment fn dimBehindSlices(@builtin(position) at: vec4f) -> Dimming {
    if textureLoad(deepestLayer, vec2i(at.xy), 0).r == 0.0 {
        discard;
    }
    let coverage = vec4f(0.0, 0.0, 0.0, 1.0 - exp(-absorbanceAt(vec2i(at.xy), SLICES).x));
    return Dimming(coverage, coverage);
}
