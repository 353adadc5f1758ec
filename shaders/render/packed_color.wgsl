// A colour in one word: three mantissas of 9 bits, and an exponent of 5.

export fn packColor(color: vec3f) -> u32 {
    let light = clamp(color, vec3f(0.0), vec3f(65000.0));
    let exponent = max(ceil(log2(max(max(light.r, light.g), max(light.b, 1e-9)) / 511.0)), -24.0);
    let mantissas = min(vec3u(light * exp2(-exponent) + 0.5), vec3u(511u));
    return mantissas.r | (mantissas.g << 9u) | (mantissas.b << 18u) | (u32(exponent + 24.0) << 27u);
}

export fn unpackColor(word: u32) -> vec3f {
    return vec3f((vec3u(word) >> vec3u(0u, 9u, 18u)) & vec3u(511u)) * exp2(f32(word >> 27u) - 24.0);
}
