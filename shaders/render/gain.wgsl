// The last step of an exposure that adapts (src/render/passes/exposure.h).

@group(1) @binding(8) var gain: texture_2d<f32>;

export fn gainInStops() -> f32 {
    return textureLoad(gain, vec2i(0), 0).r;
}

// The light and the unlit share are premultiplied. Unlit surfaces that keep their colours pass by any exposure.
export fn withGain(light: vec4f, unlitShare: f32, factor: f32) -> vec4f {
    let gained = light.rgb * mix(factor, 1.0, saturate(unlitShare / max(light.a, 1e-6)));
    return vec4f(min(gained, max(light.rgb, vec3f(65000.0))), light.a);
}
