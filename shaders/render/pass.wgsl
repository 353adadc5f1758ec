// What a user pass is given (include/diorama/user_pass.h). Positions are relative to the camera's origin.

export struct PassView {
    viewProjection: mat4x4f, // these two are for positions relative to the eye, and include the sample's jitter
    inverseViewProjection: mat4x4f,
    eye: vec3f,
    lightScale: f32, // multiply light by this before writing it, and divide sceneColor by it
    forward: vec3f,
    exposure: f32,
    size: vec2f, // in pixels
    time: f32,
}

export @group(3) @binding(0) var<uniform> passView: PassView;
export @group(3) @binding(1) var sceneSampler: sampler; // linear; not for sceneDepth
export @group(3) @binding(2) var sceneColor: texture_2d<f32>;
export @group(3) @binding(3) var sceneDepth: texture_2d<f32>;
export @group(3) @binding(4) var sceneNormals: texture_2d<f32>;
export @group(3) @binding(5) var sceneVelocity: texture_2d<f32>;

export fn toClip(position: vec3f) -> vec4f {
    return passView.viewProjection * vec4f(position - passView.eye, 1.0);
}

// The point that a pixel's depth stands for. `pixel` is as @builtin(position) has it.
export fn positionAt(pixel: vec2f, depth: f32) -> vec3f {
    let point = passView.inverseViewProjection * vec4f((pixel / passView.size - 0.5) * vec2f(2.0, -2.0), depth, 1.0);
    return point.xyz / point.w + passView.eye;
}
