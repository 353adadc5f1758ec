// How a decal's cube maps onto a surface. `local` is a point in the cube's space, and the columns of `rows` are the rows
// of the matrix that takes directions there.
import { unitOr } from "./view";

// It fades out where it would be stretched, between these cosines: those of 60 and 80 degrees.
const STEEP = 0.5;
const TOO_STEEP = 0.17365;
// It also fades over this much of the cube at each end, so that it has no cut edge on a curved surface.
const FADING_DEPTH = 0.1;

// For a step in the cube's space.
export fn toDecalUv(step: vec3f) -> vec2f {
    return vec2f(step.x, -step.y);
}

export fn decalUv(local: vec3f) -> vec2f {
    return toDecalUv(local) + 0.5;
}

// The cube's own Z, or its opposite if the cube is mirrored.
fn axisOf(rows: mat3x3f) -> vec3f {
    return normalize(cross(normalize(rows[0]), normalize(rows[1])));
}

fn handednessOf(rows: mat3x3f) -> f32 {
    return sign(dot(axisOf(rows), rows[2]));
}

export fn decalTangent(rows: mat3x3f, normal: vec3f) -> vec4f {
    return vec4f(unitOr(cross(normalize(rows[1]), normal), vec3f(1.0, 0.0, 0.0)), 1.0) * handednessOf(rows);
}

// How much of the decal shows on a face.
export fn decalFade(local: vec3f, rows: mat3x3f, faceNormal: vec3f) -> f32 {
    let facing = dot(faceNormal, axisOf(rows)) * handednessOf(rows);
    let fades = saturate(vec2f((facing - TOO_STEEP) / (STEEP - TOO_STEEP), (0.5 - abs(local.z)) / FADING_DEPTH));
    return fades.x * fades.y * f32(all(abs(local) <= vec3f(0.5)));
}
