// A vertex's normal and tangent under a matrix.
import { Vertex } from "./hook";
import { unitOr } from "./view";

fn largestOf(linear: mat3x3f) -> f32 {
    let sizes = max(max(abs(linear[0]), abs(linear[1])), abs(linear[2]));
    return max(max(sizes.x, sizes.y), max(sizes.z, 1e-35));
}

// Turns the normal by the cofactors, which unlike the inverse transpose exist for a flattened shape too, and returns
// the matrix's handedness.
export fn turnDirections(vertex: ptr<function, Vertex>, linear: mat3x3f) -> f32 {
    let m = linear * (1.0 / largestOf(linear));
    let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    let handedness = select(1.0, -1.0, dot(m[0], cofactors[0]) < 0.0);
    (*vertex).normal = unitOr(cofactors * (*vertex).normal * handedness, vec3f(0.0));
    (*vertex).tangent = vec4f(unitOr(m * (*vertex).tangent.xyz, vec3f(0.0)), (*vertex).tangent.w * handedness);
    return handedness;
}
