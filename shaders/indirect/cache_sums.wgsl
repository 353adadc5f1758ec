// Writing the cache of light (cache.wgsl). Paths add their samples to a cell as integers, so the result does not depend
// on their order, and `settle` then moves the sums into the cell's running means.
import { hash } from "diorama/render/hash";
import { packColor } from "diorama/render/packed_color";
import { luminance, view } from "diorama/render/view";
import { MOST_PROBES } from "./cache";
import { work } from "./step";

const CHANNELS = 7u; // bounced light, the sky's light, and the luminance of the open sky
const UNITS = 65536.0; // of a sum, in a scaled radiance of 1
const LEAST_WEIGHT = 0.02;

// As big as CELL_BYTES in src/render/passes/indirect/cache.c.
struct Cell {
    key: atomic<u32>,
    count: atomic<u32>,
    sums: array<atomic<u32>, CHANNELS>,
    carries: array<atomic<u32>, 2>, // a byte for each sum
    weight: f32,
    means: array<f32, CHANNELS>,
}

@group(2) @binding(0) var<storage, read_write> cells: array<Cell>;
@group(2) @binding(1) var<storage, read_write> settledCache: array<vec4u>;

export const NO_SLOT = 0xffffffffu;

export fn claimSlot(name: vec2u) -> u32 {
    var i = 0u;
    for (var tries = 0u; tries < 2u * MOST_PROBES && i < MOST_PROBES; tries++) {
        let slot = (name.x + i) & view.indirect.cacheMask;
        let result = atomicCompareExchangeWeak(&cells[slot].key, 0u, name.y);
        if result.exchanged || result.old_value == name.y {
            return slot;
        }
        i += u32(result.old_value != 0u); // a weak exchange may fail for no reason
    }
    return NO_SLOT;
}

// `seed` rounds up or down at random, so that dim light is not lost.
export fn addSample(slot: u32, bounced: vec3f, sky: vec3f, openSky: f32, seed: u32) {
    if slot == NO_SLOT {
        return;
    }
    let dither = f32(hash(seed) >> 8u) / 16777216.0;
    var values = array(bounced.r, bounced.g, bounced.b, sky.r, sky.g, sky.b, openSky);
    atomicAdd(&cells[slot].count, 1u);
    for (var i = 0u; i < CHANNELS; i++) {
        let units = u32(clamp(values[i] * view.lightScale, 0.0, 65000.0) * UNITS + dither);
        if units != 0u && atomicAdd(&cells[slot].sums[i], units) > ~units {
            atomicAdd(&cells[slot].carries[i / 4u], 1u << (i % 4u * 8u));
        }
    }
}

fn takeSum(slot: u32, channel: u32) -> f32 {
    let carried = (atomicLoad(&cells[slot].carries[channel / 4u]) >> (channel % 4u * 8u)) & 255u;
    let units = f32(atomicLoad(&cells[slot].sums[channel])) + f32(carried) * 4294967296.0;
    atomicStore(&cells[slot].sums[channel], 0u);
    return units / (UNITS * view.lightScale);
}

fn meanOf(slot: u32, first: u32) -> vec3f {
    return vec3f(cells[slot].means[first], cells[slot].means[first + 1u], cells[slot].means[first + 2u]);
}

@compute @workgroup_size(64) fn settle(@builtin(global_invocation_id) thread: vec3u) {
    let slot = thread.x;
    let key = atomicLoad(&cells[slot].key);
    if key == 0u {
        return;
    }
    let kept = cells[slot].weight * work.cacheKeeps;
    let weight = kept + f32(atomicLoad(&cells[slot].count));
    for (var i = 0u; i < CHANNELS; i++) {
        cells[slot].means[i] = (cells[slot].means[i] * kept + takeSum(slot, i)) / max(weight, 1e-9);
    }
    let isWanted = weight >= LEAST_WEIGHT;
    cells[slot].weight = select(0.0, weight, isWanted);
    atomicStore(&cells[slot].key, select(0u, key, isWanted));
    atomicStore(&cells[slot].count, 0u);
    atomicStore(&cells[slot].carries[0], 0u);
    atomicStore(&cells[slot].carries[1], 0u);

    let sky = meanOf(slot, 3u);
    let share = saturate(luminance(sky) / max(cells[slot].means[6], 1e-30));
    let words = vec4u(key, packColor(meanOf(slot, 0u) * view.lightScale), packColor(sky * view.lightScale),
        pack2x16float(vec2f(share, min(weight, 1000.0))));
    settledCache[slot] = select(vec4u(0u), words, isWanted);
}
