// What is the same for a whole pass (src/render/view/uniform.h). Positions are relative to the eye.
import { Fog, fogDepth } from "./fog";
import { Sky } from "./sky";

export struct ClusterGrid {
    size: vec3u,
    tilePixels: u32, // 0: there are no clusters
    firstTexel: u32,
    sliceScale: f32,
    sliceBias: f32,
}

// Where rays have gathered light (shaders/indirect/).
export struct IndirectGrid {
    size: vec2u, // in points
    stride: u32, // in pixels
    cacheMask: u32, // the cache's number of slots, less 1
    cacheOrigin: vec3f, // the eye, from the corner of the cache's cells
    cellSize: f32, // in world units; in perspective, at a distance of 1
}

export struct View {
    // The camera, with this sample's jitter. In a shadow map these five are the light's.
    viewProjection: mat4x4f,
    inverseViewProjection: mat4x4f,
    forward: vec3f,
    isOrthographic: u32,
    isReversed: u32,
    pixelSize: f32, // in world units; in perspective, at a depth of 1
    depthSpan: vec2f, // of what is in view, along `forward`
    farDistance: f32,
    lodBias: f32, // for maps
    time: f32,
    recordTexel: u32, // where the surfaces' records start in the render's table

    // The view's last render.
    previousViewProjection: mat4x4f,
    eyeShift: vec3f, // how far the eye has moved since
    previousTime: f32,

    // The light.
    sky: Sky,
    ambient: vec3f,
    sheenLevels: f32,
    fog: Fog,
    background: vec4f, // as glass shows it, premultiplied
    clusters: ClusterGrid,
    lightTexel: u32, // where the lights start in the render's table
    globalLights: u32, // how many of the first ones every pixel tests
    probeTexel: u32, // where the probes start in the render's table
    shadowSoftness: f32,
    shadowDistance: f32,
    sunRadius: f32, // in radians. Above 0, the first light is the environment's sun, and the cubes lack it.
    glassShowsSun: u32, // as part of the sky; otherwise as it does any other light
    fogDistance: f32,

    // The picture.
    exposure: f32,
    lightScale: f32, // by which the HDR image's light is multiplied (src/render/view/light_scale.h)
    toneMap: u32,
    encoding: u32,
    keepsUnlit: u32, // unlit surfaces pass by the exposure and the tone map
    glassShowsEnvironment: u32,
    hasSurfaceMotion: u32, // the records say where the surfaces were at this view's last render

    // Only the pass that needs one of these sets it.
    layerTest: u32, // see layers.wgsl
    captureLevels: f32, // the mips of what glass shows
    leastAlpha: f32, // of a blended surface, to be in the outputs
    lightPlace: vec4f, // these two are positions, or with a w of 0 directions, for a shadow map
    cameraPlace: vec4f,
    indirect: IndirectGrid,
}

export @group(0) @binding(0) var<uniform> view: View;
export @group(0) @binding(3) var linearSampler: sampler;

// For the light at that texel of the render's table.
export fn isSun(light: u32) -> bool {
    return view.sunRadius > 0.0 && light == view.lightTexel;
}

export fn directionToEye(position: vec3f) -> vec3f {
    return select(unitOr(-position, -view.forward), -view.forward, view.isOrthographic != 0u);
}

export fn distanceToEye(position: vec3f) -> f32 {
    return select(length(position), abs(dot(position, view.forward)), view.isOrthographic != 0u);
}

// The share of a point's light that the fog lets through.
export fn clarityAt(position: vec3f) -> f32 {
    let distance = distanceToEye(position);
    if all(view.fog.slope == vec3f(0.0)) {
        return exp(-view.fog.density * distance);
    }
    let direction = -directionToEye(position);
    let start = select(vec3f(0.0), position - direction * distance, view.isOrthographic != 0u);
    return exp(-fogDepth(view.fog, start, direction, distance));
}

export struct Sightline {
    start: vec3f, // the eye, or for an orthographic camera a point level with it
    direction: vec3f,
}

// For a place in the picture, from 0 to 1 and from its top left.
export fn sightlineThrough(uv: vec2f) -> Sightline {
    let point = unproject(uv, vec2u(1u), 0.5);
    let start = select(vec3f(0.0), point - view.forward * dot(point, view.forward), view.isOrthographic != 0u);
    return Sightline(start, -directionToEye(point));
}

// The light of an unlit surface of that colour.
export fn unlitLight(color: vec3f) -> vec3f {
    return color / select(1.0, max(view.exposure, 1e-20), view.keepsUnlit != 0u);
}

export fn pixelSizeAt(position: vec3f) -> f32 {
    return view.pixelSize * select(abs(dot(position, view.forward)), 1.0, view.isOrthographic != 0u);
}

// From (0, 0) at the top left to (1, 1).
export fn toScreen(position: vec3f) -> vec2f {
    let clip = view.viewProjection * vec4f(position, 1.0);
    return clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
}

// The point at a depth buffer's value, for a position in pixels from the top left.
export fn unproject(pixel: vec2f, size: vec2u, depth: f32) -> vec3f {
    let point = view.inverseViewProjection * vec4f((pixel / vec2f(size) - 0.5) * vec2f(2.0, -2.0), depth, 1.0);
    return point.xyz / point.w;
}

export fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722)); // ITU-R BT.709
}

// From 0 to 1, and evenly spread over any few pixels: Jimenez, "Next Generation Post Processing in Call of Duty:
// Advanced Warfare", SIGGRAPH 2014.
export fn pixelNoise(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}

// Scales first, so that it holds for vectors whose squares are beyond float.
export fn unitOr(v: vec3f, fallback: vec3f) -> vec3f {
    let largest = max(max(abs(v.x), abs(v.y)), abs(v.z));
    return select(fallback, normalize(v / max(largest, 1e-35)), largest > 1e-35);
}
