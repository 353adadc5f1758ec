// Converting and compressing colours. All but sRGB's codes are linear light, with the primaries of Rec. 709.

export fn luminance(value: vec3f) -> f32 {
    return dot(value, vec3f(0.2126, 0.7152, 0.0722));
}

// Each stop of `exposure` doubles the light.
export fn applyExposure(value: vec3f, exposure: f32) -> vec3f {
    return value * exp2(exposure);
}

// The curve of IEC 61966-2-1, unclamped.
export fn srgbToLinear(value: f32) -> f32 {
    return select(pow(abs(value + 0.055) / 1.055, 2.4), value / 12.92, value <= 0.04045);
}

export fn srgbToLinear3(value: vec3f) -> vec3f {
    return vec3f(srgbToLinear(value.r), srgbToLinear(value.g), srgbToLinear(value.b));
}

// Alpha stays as it is.
export fn srgbToLinear4(value: vec4f) -> vec4f {
    return vec4f(srgbToLinear3(value.rgb), value.a);
}

// The inverse of srgbToLinear.
export fn linearToSrgb(value: f32) -> f32 {
    return select(1.055 * pow(abs(value), 1.0 / 2.4) - 0.055, value * 12.92, value <= 0.0031308);
}

export fn linearToSrgb3(value: vec3f) -> vec3f {
    return vec3f(linearToSrgb(value.r), linearToSrgb(value.g), linearToSrgb(value.b));
}

// Alpha stays as it is.
export fn linearToSrgb4(value: vec4f) -> vec4f {
    return vec4f(linearToSrgb3(value.rgb), value.a);
}

// From 0 to 1. Narkowicz, "ACES Filmic Tone Mapping Curve", 2016.
export fn tonemapAces(value: vec3f) -> vec3f {
    return saturate(value * (2.51 * value + 0.03) / (value * (2.43 * value + 0.59) + 0.14));
}

// Compresses the luminance and keeps the hue, so a channel may pass 1. Reinhard et al., 2002.
export fn tonemapReinhard(value: vec3f) -> vec3f {
    return value / (1.0 + luminance(value));
}

// For bloom: nothing up to a luminance of `threshold`, and all of the colour from `softKnee` above that.
export fn luminanceThreshold(value: vec3f, threshold: f32, softKnee: f32) -> vec3f {
    return value * smoothstep(0.0, max(softKnee, 1e-6), luminance(value) - threshold);
}
