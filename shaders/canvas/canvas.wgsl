// Everything that a canvas draws: rounded rectangles, which also make lines and images; glyphs; and plain triangles.
import { linearToSrgb3, srgbToLinear3 } from "diorama/color";

// Each is 0 or 1. Codes are sRGB that the hardware does not convert.
struct Batch {
    targetHoldsCodes: f32,
    imageHoldsCodes: f32,
    imageIsPremultiplied: f32,
}

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var glyphs: texture_2d<f32>;
@group(0) @binding(2) var glyphSampler: sampler;
@group(0) @binding(3) var image: texture_2d<f32>;
@group(0) @binding(4) var imageSampler: sampler;

const GLYPH = 1.0;
const TRIANGLES = 2.0;

// canvas_vertex in src/canvas/canvas.h explains the fields.
struct Fragment {
    @builtin(position) clipPosition: vec4f,
    @location(0) inside: vec4f,
    @location(1) localAndUv: vec4f,
    @location(2) color: vec4f,
    @location(3) @interpolate(flat) borderColor: vec4f,
    @location(4) @interpolate(flat) shape: vec4f,
    @location(5) @interpolate(flat) kind: vec2f,
}

// To what the target holds, in which colours are also mixed.
fn forTarget(color: vec3f, isCode: bool) -> vec3f {
    if isCode == (batch.targetHoldsCodes > 0.0) {
        return color;
    }
    return select(linearToSrgb3(color), srgbToLinear3(color), isCode);
}

@vertex fn vs_main(@location(0) clipPosition: vec4f, @location(1) inside: vec4f, @location(2) localAndUv: vec4f,
    @location(3) color: vec4f, @location(4) borderColor: vec4f, @location(5) shape: vec4f, @location(6) kind: vec2f) -> Fragment {
    let fill = vec4f(forTarget(color.rgb, kind.x == TRIANGLES), saturate(color.a));
    let border = vec4f(forTarget(borderColor.rgb, false), saturate(borderColor.a));
    return Fragment(clipPosition, inside, localAndUv, fill, border, shape, kind);
}

fn premultiplied(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}

// How much of a pixel of that size a rounded rectangle about the origin covers. Along each axis that is the overlap of
// two intervals, which is right also for a shape thinner than the pixel. In a corner it is the distance to the arc.
fn coverageOfShape(point: vec2f, halfSize: vec2f, radius: f32, pixel: vec2f) -> f32 {
    let overlap = saturate(min(halfSize - abs(point) + pixel / 2.0, 2.0 * halfSize) / pixel);
    let corner = min(radius, min(halfSize.x, halfSize.y));
    let fromCenter = abs(point) - halfSize + corner;
    if corner <= 0.0 || any(fromCenter <= vec2f(0.0)) {
        return overlap.x * overlap.y;
    }
    let arc = saturate(0.5 + (corner - length(fromCenter)) / length(normalize(fromCenter) * pixel));
    return min(arc, min(overlap.x, overlap.y));
}

// Four samples on a rotated grid keep the thin strokes of small text. `texel` is in the atlas, and `dx` and `dy` are a
// pixel's sides there. An edge is never softer than the field is wide, or a far glyph would show its box.
fn coverageOfGlyph(texel: vec2f, dx: vec2f, dy: vec2f, spread: f32, outline: f32) -> f32 {
    let pixel = max(length(dx), length(dy));
    let softness = clamp(pixel * 0.55, 1e-3, 2.0 * (spread - outline));
    let reach = min(1.0, 1.5 * spread / pixel);
    var offset = vec2f(0.125, 0.375) * reach;
    var sum = 0.0;
    for (var i = 0; i < 4; i++) {
        let at = (texel + dx * offset.x + dy * offset.y) / vec2f(textureDimensions(glyphs));
        let depth = (textureSampleLevel(glyphs, glyphSampler, at, 0.0).r * 255.0 / 128.0 - 1.0) * spread;
        sum += saturate(0.5 + (depth + outline) / softness);
        offset = vec2f(-offset.y, offset.x);
    }
    return sum / 4.0;
}

fn readImage(uv: vec2f, dx: vec2f, dy: vec2f) -> vec4f {
    let texel = textureSampleGrad(image, imageSampler, uv, dx, dy);
    let straight = texel.rgb / select(1.0, max(texel.a, 1e-6), batch.imageIsPremultiplied > 0.0);
    return vec4f(forTarget(straight, batch.imageHoldsCodes > 0.0), saturate(texel.a));
}

@fragment fn fs_main(in: Fragment) -> @location(0) vec4f {
    let dx = dpdx(in.localAndUv);
    let dy = dpdy(in.localAndUv);
    if any(in.inside < vec4f(0.0)) {
        discard;
    }
    if in.kind.x == GLYPH {
        return premultiplied(in.color) * coverageOfGlyph(in.localAndUv.zw, dx.zw, dy.zw, in.shape.z, in.shape.w);
    }
    var fill = in.color;
    if in.kind.y > 0.0 {
        fill *= readImage(in.localAndUv.zw, dx.zw, dy.zw);
    }
    if in.kind.x == TRIANGLES {
        return premultiplied(fill);
    }
    let pixel = max(sqrt(dx.xy * dx.xy + dy.xy * dy.xy), vec2f(1e-18));
    let whole = coverageOfShape(in.localAndUv.xy, in.shape.xy, in.shape.z, pixel);
    let within = coverageOfShape(in.localAndUv.xy, in.shape.xy - in.shape.w, in.shape.z - in.shape.w, pixel);
    return premultiplied(fill) * within + premultiplied(in.borderColor) * max(whole - within, 0.0);
}
