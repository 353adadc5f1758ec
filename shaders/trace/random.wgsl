// Pairs of Owen-scrambled Sobol numbers, shuffled so that pairs are independent of one another.
// Burley, "Practical Hash-based Owen Scrambling", JCGT 2020.
import { hash } from "diorama/render/hash";

// Each bit is changed only by those below it. Laine and Karras's permutation, with Vegdahl's constants.
fn permute(value: u32, seed: u32) -> u32 {
    var x = value ^ (value * 0x3d20adeau);
    x = (x + seed) * ((seed >> 16u) | 1u);
    x ^= x * 0x05526c56u;
    return x ^ (x * 0x53a22864u);
}

// Sobol's second dimension, least bit first. Its matrix is Pascal's triangle, modulo 2.
fn pascal(index: u32) -> u32 {
    var x = index ^ (index >> 16u);
    x ^= (x & 0xff00ff00u) >> 8u;
    x ^= (x & 0xf0f0f0f0u) >> 4u;
    x ^= (x & 0xccccccccu) >> 2u;
    return x ^ ((x & 0xaaaaaaaau) >> 1u);
}

export struct Sequence {
    seed: u32,
    index: u32,
}

export fn firstSequence(pixel: u32, seed: u32, index: u32) -> Sequence {
    return Sequence(hash(pixel + hash(seed)), index);
}

export fn randomBits(sequence: Sequence, dimension: u32) -> vec2u {
    let seed = hash(sequence.seed + dimension * 0x9e3779b9u);
    let index = reverseBits(permute(reverseBits(sequence.index), seed));
    let second = hash(seed);
    return reverseBits(vec2u(permute(index, second), permute(pascal(index), hash(second))));
}

export const BELOW_ONE = 0.99999994;

export fn toUnit(bits: vec2u) -> vec2f {
    return vec2f(bits >> vec2u(8u)) / 16777216.0;
}

export fn randomPair(sequence: Sequence, dimension: u32) -> vec2f {
    return toUnit(randomBits(sequence, dimension));
}

// Stretches a number that fell between `low` and `high` over 0 to 1, to be used again.
export fn reuse(u: f32, low: f32, high: f32) -> f32 {
    return clamp((u - low) / max(high - low, 1e-30), 0.0, BELOW_ONE);
}
