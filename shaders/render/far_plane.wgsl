// One triangle that covers the viewport at a depth of 0, which is the far plane of a shadow map.

@vertex fn vs_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 2u) * 2.0 - 1.0, 1.0 - f32(index & 1u) * 4.0, 0.0, 1.0);
}
