// What the gradient noises share.
import { pcg2d, pcg3d } from "../hash";

// The height at `offset` of the random slope through a point of the lattice. It has one of 16 directions.
export fn slope2(point: vec2f, offset: vec2f) -> f32 {
    let angle = f32(pcg2d(vec2u(vec2i(point))).x >> 28u) * 0.39269908;
    return dot(vec2f(cos(angle), sin(angle)), offset);
}

// The same, towards one of a cube's 12 edges.
export fn slope3(point: vec3f, offset: vec3f) -> f32 {
    let bits = pcg3d(vec3u(vec3i(point)));
    let signs = vec3f(bits >> vec3u(31u)) * 2.0 - 1.0;
    return dot(select(signs, vec3f(), vec3u(0u, 1u, 2u) == vec3u((bits.x >> 8u) % 3u)), offset);
}

export struct Octave {
    frequency: f32,
    weight: f32,
    count: i32,
    index: i32,
}

export fn hasOctave(octave: Octave) -> bool {
    return octave.index < clamp(octave.count, 1, 16);
}

export fn nextOctave(octave: Octave, lacunarity: f32, gain: f32) -> Octave {
    return Octave(octave.frequency * lacunarity, octave.weight * saturate(gain), octave.count, octave.index + 1);
}
