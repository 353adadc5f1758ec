// Scattering inside a volume, as a random walk: Chiang, Kutz and Burley, "Practical and Controllable Subsurface
// Scattering for Production Path Tracing", SIGGRAPH 2016.
import { largest, PI } from "diorama/pbr/microfacet";
import { basisAbout } from "diorama/pbr/shading";
import { hash } from "diorama/render/hash";
import { randomPair, Sequence } from "./random";

// A direction in proportion to the phase function of Henyey and Greenstein, whose mean cosine is g.
export fn scatteredDirection(direction: vec3f, g: f32, u: vec2f) -> vec3f {
    let root = (1.0 - g * g) / (1.0 - g + 2.0 * g * u.x);
    let cosine = clamp(select((1.0 + g * g - root * root) / (2.0 * g), 2.0 * u.x - 1.0, abs(g) < 0.01), -1.0, 1.0);
    let across = vec2f(cos(2.0 * PI * u.y), sin(2.0 * PI * u.y)) * sqrt(1.0 - cosine * cosine);
    return normalize(basisAbout(direction) * vec3f(across, cosine));
}

// A walk through a dense white volume has no bound on its length. So a long one takes ever longer steps. One that is
// `stride` times as long spreads as far as stride squared of the true ones, and absorbs as much as they would: the
// similarity relations of Wyman, Patterson and Wilson, "Similarity Relations for the Interaction Parameters in Radiation
// Transport", Applied Optics 1989.
export fn strideAfter(scatterings: u32) -> f32 {
    return exp2(clamp(f32(scatterings) - 64.0, 0.0, 256.0) / 16.0);
}

export fn thinned(medium: vec4f, stride: f32) -> vec4f {
    return vec4f(medium.rgb / (medium.rgb + stride * stride * (1.0 - medium.rgb)), medium.w);
}

export struct Flight {
    isScattered: bool, // otherwise it reaches the wall
    distance: f32,
    direction: vec3f,
    throughput: vec3f,
}

// From one event to the next. `medium` has the share of the extinction that is scattering, and its mean cosine. One
// channel chooses the distance, and the balance heuristic weighs all three.
export fn fly(direction: vec3f, toWall: f32, throughput: vec3f, extinction: vec3f, medium: vec4f, sequence: Sequence,
    step: u32) -> Flight {
    let own = Sequence(hash(sequence.seed + step * 0x632be5abu), sequence.index);
    let u = randomPair(own, 0u);
    let chances = throughput / dot(throughput, vec3f(1.0));
    let chosen = select(select(extinction.b, extinction.g, u.x < chances.r + chances.g), extinction.r, u.x < chances.r);
    let distance = min(-log(1.0 - u.y) / max(chosen, 1e-30), toWall);
    let left = exp(-extinction * distance);
    if distance >= toWall {
        return Flight(false, toWall, direction, throughput * left / max(dot(chances, left), 1e-30));
    }
    var after = throughput * medium.rgb * extinction * left / max(dot(chances, extinction * left), 1e-30);
    let survival = min(4.0 * largest(after), 1.0); // Russian roulette
    after = select(vec3f(0.0), after / survival, randomPair(own, 2u).x < survival);
    return Flight(true, distance, scatteredDirection(direction, medium.w, randomPair(own, 1u)), after);
}
