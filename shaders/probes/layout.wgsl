// The probes of a view (src/render/view/probe_plan.h), and what each of them saw.
import { renderFloats, renderWords } from "diorama/render/tables";
import { view } from "diorama/render/view";

export const MOST_PROBES = 24; // as DIO_MOST_PROBES
export const FACE_SIZE = 72; // as DIO_PROBE_FACE_SIZE
// In the probes' units. It keeps distances and their inverses within half floats.
export const FARTHEST = 10000.0;

// Each probe has a row of six faces. A texel holds the light of a surface and the inverse of its distance, or zeros for
// the sky. Right of the faces, six texels hold the light that arrives at the probe from the side of each face.
@group(0) @binding(25) var probePictures: texture_2d<f32>;

export struct Probe {
    index: i32,
    position: vec3f,
    unit: f32, // of the distances that it holds
    lightFactor: f32, // from the light that it holds to that of the HDR image
    isOutdated: bool, // the lights have changed all at once since it was drawn
}

export fn probeCount() -> i32 {
    return i32(renderWords(view.probeTexel).x);
}

export fn probeAt(index: i32) -> Probe {
    let first = view.probeTexel + 1u + 2u * u32(index);
    let place = renderFloats(first);
    let notes = renderFloats(first + 1u);
    return Probe(index, place.xyz, place.w, view.lightScale / notes.x, notes.y != 0.0);
}

// The faces look along +X, -X, +Y, -Y, +Z and -Z. `place` runs from -1 to 1 across one.
export fn directionOnFace(face: i32, place: vec2f) -> vec3f {
    let side = select(1.0, -1.0, (face & 1) == 1);
    let d = vec3f(side, side * place.x, place.y);
    return select(select(d.yzx, d.zxy, face < 4), d, face < 2);
}

// In texels of a probe's row, and never so near the edge of a face that a bilinear tap would cross it.
fn placeInRow(direction: vec3f) -> vec2f {
    let size = abs(direction);
    let axis = select(select(2, 1, size.y >= size.z), 0, size.x >= max(size.y, size.z));
    let d = select(select(direction.zxy, direction.yzx, axis == 1), direction, axis == 0);
    let place = vec2f(d.y * sign(d.x), d.z) / max(abs(d.x), 1e-30);
    let inFace = clamp((place * 0.5 + 0.5) * f32(FACE_SIZE), vec2f(0.5), vec2f(f32(FACE_SIZE) - 0.501));
    return inFace + vec2f(f32((2 * axis + i32(d.x < 0.0)) * FACE_SIZE), 0.0);
}

fn texelOf(probe: Probe, inRow: vec2i) -> vec4f {
    return textureLoad(probePictures, inRow + vec2i(0, probe.index * FACE_SIZE), 0);
}

// How far a point is from the probe, as a share of the distance to what the probe sees that way. Above 1 it is hidden.
export fn depthShare(probe: Probe, position: vec3f) -> f32 {
    let offset = position - probe.position;
    return min(length(offset) / probe.unit, FARTHEST) * texelOf(probe, vec2i(placeInRow(offset))).a;
}

// The light of surfaces that way, and the share that is sky.
export fn lightSeenBy(probe: Probe, direction: vec3f) -> vec4f {
    let place = placeInRow(direction) - 0.5;
    var sum = vec4f(0.0);
    for (var i = 0; i < 4; i++) {
        let corner = vec2i(i & 1, i >> 1u);
        let texel = texelOf(probe, vec2i(place) + corner);
        let weights = abs(vec2f(1 - corner) - fract(place));
        sum += vec4f(texel.rgb * probe.lightFactor, f32(texel.a == 0.0)) * weights.x * weights.y;
    }
    return sum;
}

// The same for a matte surface at the probe: the ambient cube of Mitchell et al., "Shading in Valve's Source Engine",
// SIGGRAPH 2006.
export fn irradianceAt(probe: Probe, normal: vec3f) -> vec4f {
    let faces = vec3i(0, 2, 4) + vec3i(normal < vec3f(0.0));
    let shares = normal * normal;
    let sum = texelOf(probe, vec2i(6 * FACE_SIZE, faces.x)) * shares.x +
        texelOf(probe, vec2i(6 * FACE_SIZE, faces.y)) * shares.y +
        texelOf(probe, vec2i(6 * FACE_SIZE, faces.z)) * shares.z;
    return vec4f(sum.rgb * probe.lightFactor, sum.a);
}

// Off its surface by what the probe's texels could be wrong by.
export fn liftedFor(probe: Probe, position: vec3f, normal: vec3f) -> vec3f {
    return position + normal * (distance(position, probe.position) * 2.5 / f32(FACE_SIZE));
}

// From 0 to 1. A probe on the other side of a wall does not see the point.
export fn sightOf(probe: Probe, position: vec3f, normal: vec3f) -> f32 {
    let offset = probe.position - position;
    let facing = saturate(8.0 * dot(normal, offset) / max(length(offset), 1e-30));
    return facing * saturate((1.04 - depthShare(probe, liftedFor(probe, position, normal))) * 25.0);
}

// The nearest probes that see a point count most. `extent` is about the height of the view there.
export fn weightOf(probe: Probe, position: vec3f, normal: vec3f, extent: f32) -> f32 {
    let offset = (probe.position - position) / extent;
    let nearness = 1.0 / (min(dot(offset, offset), 1e8) + 0.15);
    return nearness * nearness * nearness * (sightOf(probe, position, normal) + 1e-5);
}

export fn bestProbe(position: vec3f, normal: vec3f, extent: f32) -> Probe {
    var best = 0;
    var most = 0.0;
    for (var i = 0; i < probeCount(); i++) {
        let weight = weightOf(probeAt(i), position, normal, extent);
        best = select(best, i, weight > most);
        most = max(most, weight);
    }
    return probeAt(best);
}
