// Copies the nearest texel of a smaller texture, for values that cannot be mixed, such as depth and velocity.

@group(0) @binding(0) var source: texture_2d<f32>;

fn nearest(uv: vec2f) -> vec4f {
    let size = textureDimensions(source);
    return textureLoad(source, min(vec2u(uv * vec2f(size)), size - 1u), 0);
}

@fragment fn color(@location(0) uv: vec2f) -> @location(0) vec4f {
    return nearest(uv);
}

@fragment fn depth(@location(0) uv: vec2f) -> @builtin(frag_depth) f32 {
    return nearest(uv).r;
}
