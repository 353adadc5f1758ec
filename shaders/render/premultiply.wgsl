// Copies a texture with its colours multiplied by its alpha.

@group(0) @binding(0) var source: texture_2d<f32>;

@fragment fn premultiply(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let texel = textureLoad(source, vec2i(at.xy), 0);
    return vec4f(texel.rgb, 1.0) * saturate(texel.a);
}
