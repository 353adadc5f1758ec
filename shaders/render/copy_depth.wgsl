// Starts a pass from a copy of another depth, such as the one that the caller has drawn.

@group(0) @binding(0) var depth: texture_2d<f32>;
@group(0) @binding(1) var multisampledDepth: texture_depth_multisampled_2d;
@group(0) @binding(2) var<uniform> corner: vec4u; // in x and y: where the part to copy starts

@fragment fn copyDepth(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(depth, vec2i(vec2u(at.xy) + corner.xy), 0).r;
}

@fragment fn copyFirstSample(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(multisampledDepth, vec2i(vec2u(at.xy) + corner.xy), 0);
}
