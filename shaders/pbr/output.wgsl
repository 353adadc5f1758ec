// From linear light to what a target stores. The numbers are those of dio_tone_map and dio_encoding.

export const TONE_MAP_NONE = 0u;
export const TONE_MAP_REINHARD = 1u;
export const TONE_MAP_NEUTRAL = 2u;
export const TONE_MAP_ACES = 3u;
export const TONE_MAP_AGX = 4u;

export const ENCODING_LINEAR = 0u;
export const ENCODING_SRGB = 1u;
export const ENCODING_GAMMA_2_2 = 2u;

// Khronos PBR Neutral: colours below the knee are kept, less the 4% that a dielectric's reflection adds.
fn neutral(color: vec3f) -> vec3f {
    let knee = 0.76;
    let desaturation = 0.15;
    let least = min(color.r, min(color.g, color.b));
    let lowered = color - select(0.04, least - 6.25 * least * least, least < 0.08);
    let peak = max(max(lowered.r, knee), max(lowered.g, lowered.b));
    let headroom = 1.0 - knee;
    let compressed = 1.0 - headroom * headroom / (peak + headroom - knee);
    let colorfulness = 1.0 / (desaturation * (peak - compressed) + 1.0);
    return mix(vec3f(compressed), lowered * (compressed / peak), colorfulness);
}

// Stephen Hill's fit of the ACES reference and output transforms. The matrices are written by rows.
fn aces(color: vec3f) -> vec3f {
    let toWide = mat3x3f(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    let toRgb = mat3x3f(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    let c = (color / 0.6) * toWide;
    let curved = (c * (c + 0.0245786) - 0.000090537) / (c * (0.983729 * c + 0.4329510) + 0.238081);
    return saturate(curved * toRgb);
}

// Troy Sobotka's AgX: the primaries are drawn inwards, and 16.5 stops of each go through one S-shaped curve, for a display
// with a gamma of 2.2. The polynomial is Benjamin Wrensch's fit of that curve.
fn agx(color: vec3f) -> vec3f {
    let inset = mat3x3f(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    let outset = mat3x3f(1.196879, -0.052897, -0.052972, -0.098021, 1.151903, -0.098043, -0.099030, -0.098961, 1.151074);
    let x = saturate((log2(max(inset * color, vec3f(1e-10))) + 12.47393) / 16.5);
    let curved = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(clamp(outset * curved, vec3f(1e-10), vec3f(1.0)), vec3f(2.2));
}

export fn toneMap(color: vec3f, mode: u32) -> vec3f {
    // Every curve is white long before the limit, which keeps their squares finite.
    let light = clamp(color, vec3f(0.0), vec3f(1e12));
    if (mode == TONE_MAP_REINHARD) {
        return light / (1.0 + light);
    }
    if (mode == TONE_MAP_NEUTRAL) {
        return neutral(light);
    }
    if (mode == TONE_MAP_ACES) {
        return aces(light);
    }
    if (mode == TONE_MAP_AGX) {
        return agx(light);
    }
    return color;
}

export fn encode(color: vec3f, encoding: u32) -> vec3f {
    if (encoding == ENCODING_LINEAR) {
        return color;
    }
    let light = max(color, vec3f(0.0));
    let curved = pow(max(light, vec3f(1e-30)), vec3f(select(1.0 / 2.2, 1.0 / 2.4, encoding == ENCODING_SRGB)));
    if (encoding == ENCODING_SRGB) {
        return select(1.055 * curved - 0.055, 12.92 * light, light <= vec3f(0.0031308));
    }
    return curved;
}

// The inverse of encode.
export fn decode(color: vec3f, encoding: u32) -> vec3f {
    if (encoding == ENCODING_LINEAR) {
        return color;
    }
    let stored = max(color, vec3f(1e-12));
    if (encoding == ENCODING_SRGB) {
        return select(pow((stored + 0.055) / 1.055, vec3f(2.4)), stored / 12.92, stored <= vec3f(0.04045));
    }
    return pow(stored, vec3f(2.2));
}

export fn applyFog(color: vec3f, fogColor: vec3f, density: f32, distance: f32) -> vec3f {
    return mix(fogColor, color, exp(-density * distance));
}
