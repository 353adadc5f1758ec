// What the kernel is given. Positions are relative to the scene's anchor, unless they say otherwise.
import { Fog } from "diorama/render/fog";
import { Sky } from "diorama/render/sky";

// As dio_trace_uniform.
export struct Trace {
    origins: mat3x4f, // times (x, y, 1) in clip space, these give a ray relative to the eye
    directions: mat3x4f,
    clipZ: vec4f, // two rows of the view-projection matrix
    clipW: vec4f,
    eye: vec3f,
    lensRadius: f32,
    forward: vec3f,
    focusDistance: f32,
    background: vec4f, // as glass shows it, premultiplied
    fog: Fog,
    ambient: vec3f,
    white: f32, // the radiance that the exposure makes 1
    environment: Sky,
    size: vec2u,
    seed: u32,
    maxBounces: u32,
    root: u32,
    lightTexel: u32,
    lightCount: u32,
    emitterTexel: u32,
    emitterCount: u32,
    sky: u32,
    glassShowsSky: u32,
    keepsGuides: u32,
    indirectLimit: f32,
    firstRow: u32,
    firstSample: u32,
    endSample: u32,
    unlitScale: f32, // from an unlit surface's colour to its light
    farDistance: f32,
    sunRadius: f32, // in radians. Above 0, the first light is a disc that wide.
    foggedBackdrop: f32, // how much of the fog's light shows where a ray meets nothing
    shadowRounds: u32, // see Path's `round`
    stripTop: u32, // the rows that the film's buffers hold (src/render/passes/trace/film.h)
    stripEnd: u32,
}

export @group(0) @binding(12) var<uniform> trace: Trace;
export @group(0) @binding(5) var<storage> records: array<vec4u>; // instances, materials' maps, and emitters
// The generated module "banks" has the rest, which may take many buffers: treeTexel reads nodes and triangles, and
// vertexTexel reads vertices and the running sums of triangles' areas.

// An instance's flags, above its material's LAYER_ bits. As in src/render/scene/rays/records.c.
export const IS_DOUBLE_SIDED = 0x100u;
export const IS_MASKED = 0x200u;
export const IS_BLENDED = 0x400u;
export const IS_UNLIT = 0x800u;
export const IS_VOLUME = 0x1000u;
export const IS_SPHERE = 0x2000u;
export const HAS_COLORS = 0x4000u;
export const CASTS_SHADOWS = 0x8000u;
export const RECEIVES_SHADOWS = 0x10000u;
export const IS_SOLID = 0x20000u; // not a ground that shows only shadows
export const IS_TINTED = 0x40000u; // the texel before its maps' record has a colour of its own
export const MAY_BE_SEEN_THROUGH = 0x80000u; // it has one side, and is not a closed solid
export const SHAPES_INDIRECT_LIGHT = 0x100000u; // it casts shadows or emits, and is drawn where rays find it
export const IS_SEEN = 0x200000u; // by cameras
export const MAY_DISCARD = 0x400000u; // its hook may
export const REFUSES_DECALS = 0x800000u;
export const HAS_HOOK = 0x1f000000u; // one more than its place among the kernel's hooks
export const IS_DECAL = 0x20000000u; // which may have one of these two ways to blend
export const ADDS_LIGHT = 0x40000000u;
export const IS_PREMULTIPLIED = 0x80u;

const INSTANCE_TEXELS = 8u;

export struct Instance {
    root: u32,
    flags: u32,
    mapsRecord: u32,
    materialTexel: u32,
}

export struct Emitter {
    firstTriangle: u32,
    triangleCount: u32,
    areasTexel: u32,
    density: f32, // with which a point is chosen for its light, by the mesh's own area; 0 if it never is
}

// A point of an instance.
export struct Hit {
    instance: u32,
    triangle: u32,
    at: vec3f, // the weights of a triangle's corners, or the point of a unit sphere
    distance: f32,
}

export const NO_INSTANCE = 0xffffffffu;

export fn isSet(flags: u32, anyOf: u32) -> bool {
    return (flags & anyOf) != 0u;
}

export fn isInStrip(place: vec2u) -> bool {
    return place.x < trace.size.x && place.y < trace.stripEnd;
}

// Where a pixel is in the film's buffers.
export fn indexInStrip(place: vec2u) -> u32 {
    return (place.y - trace.stripTop) * trace.size.x + place.x;
}

fn rowsAt(texel: u32) -> mat3x4f {
    return mat3x4f(bitcast<vec4f>(records[texel]), bitcast<vec4f>(records[texel + 1u]),
        bitcast<vec4f>(records[texel + 2u]));
}

// These two hold rows, so a vector goes on their left.
export fn toMesh(instance: u32) -> mat3x4f {
    return rowsAt(instance * INSTANCE_TEXELS);
}

export fn toWorld(instance: u32) -> mat3x4f {
    return rowsAt(instance * INSTANCE_TEXELS + 4u);
}

export fn readInstance(instance: u32) -> Instance {
    let words = records[instance * INSTANCE_TEXELS + 3u];
    return Instance(words.x, words.y, words.z, words.w);
}

export fn readEmitter(instance: u32) -> Emitter {
    let words = records[instance * INSTANCE_TEXELS + 7u];
    return Emitter(words.x, words.y, words.z, bitcast<f32>(words.w));
}
