// Smooth noise between -1 and 1, on a lattice of triangles or tetrahedra, which shows less than a square one does.
// Perlin, "Noise Hardware", 2001.
import { Octave, hasOctave, nextOctave, slope2, slope3 } from "./lattice";

// It reaches 0 before the far side of any simplex, so the noise has no seams.
fn falloff(squaredDistance: f32) -> f32 {
    let t = max(0.5 - squaredDistance, 0.0);
    return t * t * t * t;
}

// Space is skewed so that the simplices fill squares. The way across a square goes first along the axis on which the
// position is furthest.
export fn simplex2d(position: vec2f) -> f32 {
    let skewed = position + (position.x + position.y) * 0.36602540;
    let inside = fract(skewed);
    let rank = select(vec2i(1, 0), vec2i(0, 1), inside.x >= inside.y);
    var sum = 0.0;
    for (var i = 0; i < 3; i++) {
        let corner = vec2f(rank < vec2i(i));
        let offset = inside - corner - dot(inside - corner, vec2f(0.21132487));
        sum += falloff(dot(offset, offset)) * slope2(floor(skewed) + corner, offset);
    }
    return sum * 99.0; // the sum can reach 1 / 99.2
}

export fn simplex3d(position: vec3f) -> f32 {
    let skewed = position + dot(position, vec3f(1.0 / 3.0));
    let inside = fract(skewed);
    let ahead = vec3i(inside.xyx >= inside.yzz); // x of y, y of z, and x of z
    let rank = vec3i(2 - ahead.x - ahead.z, 1 + ahead.x - ahead.y, ahead.y + ahead.z);
    var sum = 0.0;
    for (var i = 0; i < 4; i++) {
        let corner = vec3f(rank < vec3i(i));
        let offset = inside - corner - dot(inside - corner, vec3f(1.0 / 6.0));
        sum += falloff(dot(offset, offset)) * slope3(floor(skewed) + corner, offset);
    }
    return sum * 76.8; // the sum can reach 1 / 76.88
}

// Fractal noise: the weighted mean of 1 to 16 octaves. Each has `lacunarity` times the frequency of the last, and `gain`
// times its weight, from 0 to 1.
export fn fbmSimplex2d(position: vec2f, octaves: i32, lacunarity: f32, gain: f32) -> f32 {
    var sum = vec2f();
    for (var o = Octave(1.0, 1.0, octaves, 0); hasOctave(o); o = nextOctave(o, lacunarity, gain)) {
        sum += o.weight * vec2f(simplex2d(position * o.frequency), 1.0);
    }
    return sum.x / sum.y;
}

export fn fbmSimplex3d(position: vec3f, octaves: i32, lacunarity: f32, gain: f32) -> f32 {
    var sum = vec2f();
    for (var o = Octave(1.0, 1.0, octaves, 0); hasOctave(o); o = nextOctave(o, lacunarity, gain)) {
        sum += o.weight * vec2f(simplex3d(position * o.frequency), 1.0);
    }
    return sum.x / sum.y;
}
