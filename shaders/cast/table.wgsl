// What the kernels that cast views are given (src/render/cast/table.h). Positions are relative to the scene's anchor.
import { Environment } from "diorama/pbr/environment";
import { Sky } from "diorama/render/sky";
import { renderFloats, renderWords } from "diorama/render/tables";

// As dio_cast_uniform.
export struct Batch {
    sky: Sky, // with the intensity that 1 stands for; each view has its own, and its own rotation
    ambient: vec3f,
    sheenLevels: f32,
    sunDirection: vec3f, // in the environment's own axes
    sunRadius: f32, // 0 if the cubes lack nothing
    sunIlluminance: vec3f,
    backdrop: u32,
    background: vec4f, // premultiplied
    size: vec2u,
    firstRow: u32,
    rowCount: u32,
    jitter: vec2f, // of this dispatch's sample, in pixels
    sample: u32,
    samples: u32,
    filterWidth: f32, // of maps, in pixels
    camerasTexel: u32,
    lightTexel: u32,
    lightCount: u32,
    hasShadows: u32,
    toneMap: u32,
    encoding: u32,
    meanEncoding: u32,
    keepsUnlit: u32,
    showsSky: u32, // through glass, if not as the backdrop
    objectCount: u32,
    movedCount: u32,
    objectsTexel: u32,
    movedTexel: u32,
    movesTexel: u32,
    labelsTexel: u32,
    outputs: u32,
    hasTallies: u32,
    axesSign: f32, // -1 for normals in OpenGL's axes
    offsets: array<vec4u, 2>, // in words, for each output
}

export @group(0) @binding(12) var<uniform> batch: Batch;

// As dio_cast_backdrop.
export const BACKDROP_EXACT = 1u;
export const BACKDROP_CUBE = 2u;
export const BACKDROP_PANORAMA = 3u;

const CAMERA_TEXELS = 9u;
const MOVE_TEXELS = 6u;

export struct Camera {
    index: u32,
    eye: vec3f,
    axes: mat3x3f, // right, down and forward
    planes: vec2f,
    focal: vec2f,
    center: vec2f,
    exposure: f32,
    isOrthographic: bool,
    isDistorted: bool,
    environment: vec3f, // its intensity, and the cosine and sine of its rotation
}

export fn readCamera(index: u32) -> Camera {
    let texel = batch.camerasTexel + index * CAMERA_TEXELS;
    let eye = renderFloats(texel);
    let right = renderFloats(texel + 1u);
    let down = renderFloats(texel + 2u);
    let flags = renderWords(texel + 3u).w;
    let lens = renderFloats(texel + 4u);
    return Camera(index, eye.xyz, mat3x3f(right.xyz, down.xyz, renderFloats(texel + 3u).xyz), vec2f(eye.w, right.w),
        lens.xy, lens.zw, down.w, (flags & 1u) != 0u, (flags & 2u) != 0u, renderFloats(texel + 5u).xyz);
}

export fn environmentOf(camera: Camera) -> Environment {
    return Environment(batch.sky.intensity * camera.environment.x, camera.environment.y, camera.environment.z,
        batch.sky.specularLevels, batch.sheenLevels);
}

// OpenCV's twelve coefficients, in its order.
export fn readDistortion(camera: Camera) -> mat3x4f {
    let texel = batch.camerasTexel + camera.index * CAMERA_TEXELS + 6u;
    return mat3x4f(renderFloats(texel), renderFloats(texel + 1u), renderFloats(texel + 2u));
}

export fn widestSlope(camera: Camera) -> f32 {
    return renderFloats(batch.camerasTexel + camera.index * CAMERA_TEXELS + 5u).w;
}

export struct Object {
    id: u32,
    root: u32,
    moved: u32, // its place among those that views move, from 1; 0 if it stays
}

// Number 0 stands for instances that are part of none.
export fn readObject(number: u32) -> Object {
    let words = renderWords(batch.objectsTexel + number);
    return Object(words.x, words.y, words.z);
}

// With 0, of all that no view moves.
export fn rootOfMoved(moved: u32) -> u32 {
    return renderWords(batch.movedTexel + moved).x;
}

fn moveRows(camera: Camera, moved: u32, first: u32) -> mat3x4f {
    let texel = batch.movesTexel + (camera.index * batch.movedCount + moved - 1u) * MOVE_TEXELS + first;
    return mat3x4f(renderFloats(texel), renderFloats(texel + 1u), renderFloats(texel + 2u));
}

// From where the view shows a moved object to where the trees hold it, and back. A vector goes on their left.
export fn toRest(camera: Camera, moved: u32) -> mat3x4f {
    return moveRows(camera, moved, 0u);
}

export fn fromRest(camera: Camera, moved: u32) -> mat3x4f {
    return moveRows(camera, moved, 3u);
}

export struct Label {
    object: u32,
    surfaceNumber: u32,
    slot: u32,
    firstVertex: u32, // as a texel
}

export fn readLabel(instance: u32) -> Label {
    let words = renderWords(batch.labelsTexel + instance);
    return Label(words.x, words.y, words.z, words.w);
}
