// Smooth noise between -1 and 1, which is 0 at each point of the unit grid. Perlin, "Improving Noise", 2002.
import { Octave, hasOctave, nextOctave, slope2, slope3 } from "./lattice";

fn fade(t: vec3f) -> vec3f {
    return t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
}

export fn perlin2d(position: vec2f) -> f32 {
    let t = fade(vec3f(fract(position), 0.0)).xy;
    var sum = 0.0;
    for (var i = 0; i < 4; i++) {
        let corner = vec2f(vec2i(i % 2, i / 2));
        let weight = mix(1.0 - t, t, corner);
        sum += weight.x * weight.y * slope2(floor(position) + corner, fract(position) - corner);
    }
    return sum * 1.414; // the sum can reach the square root of a half
}

export fn perlin3d(position: vec3f) -> f32 {
    let t = fade(fract(position));
    var sum = 0.0;
    for (var i = 0; i < 8; i++) {
        let corner = vec3f(vec3i(i % 2, i / 2 % 2, i / 4));
        let weight = mix(1.0 - t, t, corner);
        sum += weight.x * weight.y * weight.z * slope3(floor(position) + corner, fract(position) - corner);
    }
    return sum * 0.964; // the sum can reach 1.0364
}

// Fractal noise: the weighted mean of 1 to 16 octaves. Each has `lacunarity` times the frequency of the last, and `gain`
// times its weight, from 0 to 1.
export fn fbmPerlin2d(position: vec2f, octaves: i32, lacunarity: f32, gain: f32) -> f32 {
    var sum = vec2f();
    for (var o = Octave(1.0, 1.0, octaves, 0); hasOctave(o); o = nextOctave(o, lacunarity, gain)) {
        sum += o.weight * vec2f(perlin2d(position * o.frequency), 1.0);
    }
    return sum.x / sum.y;
}

export fn fbmPerlin3d(position: vec3f, octaves: i32, lacunarity: f32, gain: f32) -> f32 {
    var sum = vec2f();
    for (var o = Octave(1.0, 1.0, octaves, 0); hasOctave(o); o = nextOctave(o, lacunarity, gain)) {
        sum += o.weight * vec2f(perlin3d(position * o.frequency), 1.0);
    }
    return sum.x / sum.y;
}
