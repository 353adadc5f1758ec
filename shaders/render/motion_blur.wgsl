// Smears each pixel along the fastest motion near it. After Jimenez, "Next Generation Post Processing in Call of Duty:
// Advanced Warfare", SIGGRAPH 2014.
import { backdropVelocity, NOTHING } from "./velocity";
import { pixelNoise } from "./view";

struct Shutter {
    share: f32, // of the time since the last render
    widest: f32, // in pixels
}

@group(1) @binding(0) var<uniform> shutter: Shutter;
@group(1) @binding(1) var velocity: texture_2d<f32>;
@group(1) @binding(2) var picture: texture_2d<f32>;
@group(1) @binding(3) var smears: texture_2d<f32>;
@group(1) @binding(4) var tiles: texture_2d<f32>;

const TAPS = 24;

// In R and G, how far the pixel is smeared to either side; in B, the length of that; and in A, how remote it is.
@fragment fn measure(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let texel = textureLoad(velocity, vec2i(at.xy), 0);
    let moved = select(texel.xy, backdropVelocity(uv), texel.w >= NOTHING) * vec2f(textureDimensions(velocity));
    let smear = clamp(moved * shutter.share / 2.0, vec2f(-1e6), vec2f(1e6));
    let limited = smear * min(1.0, shutter.widest / max(length(smear), 1e-6));
    return vec4f(limited, length(limited), texel.w);
}

// A tap counts if it smears over this pixel, or if it is behind and this pixel smears over it. Any that does not count
// is replaced by the pixel itself.
@fragment fn blur(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let sharp = textureLoad(picture, vec2i(at.xy), 0);
    let fastest = textureLoad(tiles, vec2i(uv * vec2f(textureDimensions(tiles))), 0).xy;
    if length(fastest) < 0.5 {
        return sharp;
    }
    let own = textureLoad(smears, vec2i(at.xy), 0);
    let last = vec2f(textureDimensions(picture)) - 0.5;
    var sum = vec4f(0.0);
    for (var i = 0; i < TAPS; i++) {
        let offset = fastest * ((f32(i) + pixelNoise(at.xy)) * 2.0 / f32(TAPS) - 1.0);
        let pixel = vec2i(clamp(at.xy + offset, vec2f(0.5), last));
        let other = textureLoad(smears, pixel, 0);
        let reach = mix(other.z, own.z, saturate(0.5 + 20.0 * (other.w - own.w)));
        sum += mix(sharp, textureLoad(picture, pixel, 0), saturate(2.0 * (reach - length(offset)) + 1.0));
    }
    return sum / f32(TAPS);
}
