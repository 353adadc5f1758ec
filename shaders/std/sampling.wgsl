// Points that cover a shape more evenly than random ones do.
import * as constants from "./constants";

export const goldenAngle: f32 = constants.goldenAngle;

// One of `count` points in the unit disk, all turned by `phi` radians; the centre for a count of 0. Vogel, 1979.
export fn vogelDisk(index: u32, count: u32, phi: f32) -> vec2f {
    if count == 0u {
        return vec2f(0.0);
    }
    let angle = f32(index) * goldenAngle + phi;
    return sqrt((f32(index) + 0.5) / f32(count)) * vec2f(cos(angle), sin(angle));
}

// Van der Corput's sequence: the bits mirrored about the binary point, from 0 to below 1.
export fn radicalInverseVdc(bits: u32) -> f32 {
    // WebGL2 has no reverseBits. So the halves are swapped, then the quarters, and so on.
    var x = bits;
    var mask = 0xffffffffu;
    for (var shift = 16u; shift > 0u; shift /= 2u) {
        mask ^= mask << shift;
        x = ((x >> shift) & mask) | ((x & mask) << shift);
    }
    return min(f32(x) / 4294967296.0, 0.99999994);
}

// One of `count` points in the unit square; (0, 0) for a count of 0.
export fn hammersley2d(index: u32, count: u32) -> vec2f {
    if count == 0u {
        return vec2f(0.0);
    }
    return vec2f(f32(index) / f32(count), radicalInverseVdc(index));
}
