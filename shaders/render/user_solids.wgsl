// Both entry points touch only the pixels whose depth a user pass has changed.

@group(1) @binding(0) var depthBefore: texture_2d<f32>;
@group(1) @binding(1) var depthAfter: texture_2d<f32>;

fn depthsAt(at: vec4f) -> vec2f {
    return vec2f(textureLoad(depthBefore, vec2i(at.xy), 0).r, textureLoad(depthAfter, vec2i(at.xy), 0).r);
}

@fragment fn clearUnlit(@builtin(position) at: vec4f) -> @location(1) vec4f {
    let depths = depthsAt(at);
    if depths.x == depths.y {
        discard;
    }
    return vec4f(0.0);
}

@fragment fn addDepth(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
    let depths = depthsAt(at);
    if depths.x == depths.y {
        discard;
    }
    return depths.y;
}
