// A wide blur made of halvings and doublings: Bjørge, "Bandwidth-Efficient Rendering", SIGGRAPH 2015.
import { linearSampler } from "./view";

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(2) var finer: texture_2d<f32>;
@group(1) @binding(3) var<uniform> sourceShare: vec4f; // in x

fn tap(uv: vec2f) -> vec4f {
    return textureSampleLevel(source, linearSampler, uv, 0.0);
}

// Four taps on the diagonals, `reach` texels out.
fn corners(uv: vec2f, reach: f32) -> vec4f {
    let step = reach / vec2f(textureDimensions(source));
    let other = vec2f(step.x, -step.y);
    return (tap(uv + step) + tap(uv - step) + tap(uv + other) + tap(uv - other)) / 4.0;
}

export fn halveAt(pixel: vec2i, uv: vec2f) -> vec4f {
    return mix(tap(uv), corners(uv, 1.0), 0.5);
}

export fn redoubleAt(pixel: vec2i, uv: vec2f) -> vec4f {
    return mix(textureSampleLevel(finer, linearSampler, uv, 0.0), corners(uv, 0.5), sourceShare.x);
}

// The picture, which is `finer`, with its share of the glow.
export fn combineAt(pixel: vec2i, uv: vec2f) -> vec4f {
    return mix(textureLoad(finer, pixel, 0), tap(uv), sourceShare.x);
}

@fragment fn halve(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    return halveAt(vec2i(at.xy), uv);
}

@fragment fn redouble(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    return redoubleAt(vec2i(at.xy), uv);
}

@fragment fn combine(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    return combineAt(vec2i(at.xy), uv);
}
