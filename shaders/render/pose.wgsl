// Morphing and skinning, from the poses in the render's table (src/render/scene/poses.h).
import { Batch, Influences } from "./batch";
import { Vertex } from "./hook";
import { renderFloats, renderWord, storeFloats } from "./tables";

export const MATRIX_TEXELS = 3u;

export fn morph(vertex: ptr<function, Vertex>, batch: Batch, vertexIndex: u32, poseTexel: u32) {
    let weightTexel = poseTexel + batch.jointCount * MATRIX_TEXELS;
    for (var i = 0u; i < batch.morphCount; i++) {
        let weight = bitcast<f32>(renderWord(weightTexel, i));
        if weight == 0.0 {
            continue;
        }
        let texel = batch.morphTexel + (i * batch.vertexCount + vertexIndex - batch.firstVertex) * batch.morphChannels;
        (*vertex).position += weight * storeFloats(texel).xyz;
        if batch.morphChannels > 1u {
            (*vertex).normal += weight * storeFloats(texel + 1u).xyz;
        }
        if batch.morphChannels > 2u {
            (*vertex).tangent += weight * storeFloats(texel + 2u);
        }
    }
}

// The first three rows of an affine matrix.
export fn readRows(texel: u32) -> mat3x4f {
    return mat3x4f(renderFloats(texel), renderFloats(texel + 1u), renderFloats(texel + 2u));
}

export fn blendJoints(poseTexel: u32, jointCount: u32, by: Influences) -> mat3x4f {
    let texels = poseTexel + min(by.joints, vec4u(jointCount - 1u)) * MATRIX_TEXELS; // one of no weight may be any
    var rows = by.weights.x * readRows(texels.x) + by.weights.y * readRows(texels.y);
    if any(by.weights.zw != vec2f(0.0)) {
        rows += by.weights.z * readRows(texels.z) + by.weights.w * readRows(texels.w);
    }
    return rows;
}
