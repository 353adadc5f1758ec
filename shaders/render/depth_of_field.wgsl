// The blur of a thin lens, from the picture and its depth: Potmesil and Chakravarty, "A Lens and Aperture Camera Model for
// Synthetic Image Generation", SIGGRAPH 1981. A pixel first takes the mean of its own circle of confusion. What is nearer
// and more blurred then spreads over it.
import { vogelDisk } from "diorama/sampling";
import { linearSampler, unproject, view } from "./view";

struct Lens {
    radius: f32,
    focusDistance: f32,
    widest: f32, // in pixels
}

@group(1) @binding(0) var<uniform> lens: Lens;
@group(1) @binding(1) var depth: texture_2d<f32>;
@group(1) @binding(2) var picture: texture_2d<f32>; // with mips, for `blur`
@group(1) @binding(3) var circles: texture_2d<f32>;
@group(1) @binding(4) var tiles: texture_2d<f32>;

const TAPS = 48u;

// The radius in pixels, which is negative in front of the focus.
fn circleAt(pixel: vec2f) -> f32 {
    let size = textureDimensions(depth);
    let stored = textureLoad(depth, clamp(vec2i(pixel), vec2i(0), vec2i(size) - 1), 0).r;
    let away = dot(unproject(pixel, size, clamp(stored, 1e-12, 0.9999999)), view.forward);
    let pixelSize = view.pixelSize * select(away, 1.0, view.isOrthographic != 0u);
    return clamp(lens.radius * (away / lens.focusDistance - 1.0) / pixelSize, -lens.widest, lens.widest);
}

// In B, the circle; and in R, how far it spreads in front of the focus. An anti-aliased edge has the colour of the
// foreground even where its depth is that of what lies behind, so it goes with a blurred foreground.
@fragment fn measure(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let own = circleAt(at.xy);
    let across = min(circleAt(at.xy + vec2f(1.0, 0.0)), circleAt(at.xy - vec2f(1.0, 0.0)));
    let nearest = min(across, min(circleAt(at.xy + vec2f(0.0, 1.0)), circleAt(at.xy - vec2f(0.0, 1.0))));
    let circle = select(own, nearest, nearest < min(own, -1.0));
    return vec4f(max(-circle, 0.0), 0.0, circle, 0.0);
}

struct Tap {
    color: vec4f,
    circle: f32,
    distance: f32,
}

// Each tap stands for the pixels between it and the next, so that a small bright light makes a smooth disc.
fn tapOf(center: vec2f, index: u32, radius: f32) -> Tap {
    let size = vec2f(textureDimensions(circles));
    let offset = vogelDisk(index, TAPS, 0.0) * radius;
    let at = clamp(floor(center + offset) + 0.5, vec2f(0.5), size - 0.5);
    let color = textureSampleLevel(picture, linearSampler, at / size, max(log2(radius / 5.0), 0.0));
    return Tap(color, textureLoad(circles, vec2i(at), 0).b, length(offset));
}

fn reaches(tap: Tap, radius: f32) -> f32 {
    return saturate((abs(tap.circle) - tap.distance) / max(radius / 8.0, 1.0) + 0.5);
}

// What is in front counts only as far as its own circle reaches, so a sharp thing lends no colour to the blur behind it.
fn ownBlur(center: vec2f, sharp: vec4f, circle: f32) -> vec4f {
    var sum = sharp * 1e-3;
    var total = 1e-3;
    for (var i = 0u; i < TAPS; i++) {
        let tap = tapOf(center, i, abs(circle));
        let weight = select(reaches(tap, abs(circle)), 1.0, tap.circle > circle - 1.0);
        sum += tap.color * weight;
        total += weight;
    }
    return sum / total;
}

// A point's light is spread over the area of its circle.
fn withForeground(center: vec2f, behind: vec4f, circle: f32, radius: f32) -> vec4f {
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var i = 0u; i < TAPS; i++) {
        let tap = tapOf(center, i, radius);
        let isNearer = saturate((1.2 * min(circle, 0.0) - tap.circle - 0.5) / 2.0);
        let weight = isNearer * reaches(tap, radius) * radius * radius / (max(tap.circle * tap.circle, 1.0) * f32(TAPS));
        sum += tap.color * weight;
        total += weight;
    }
    return mix(behind, sum / max(total, 1e-6), min(total, 1.0));
}

@fragment fn blur(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let circle = textureLoad(circles, vec2i(at.xy), 0).b;
    let spread = textureLoad(tiles, vec2i(uv * vec2f(textureDimensions(tiles))), 0).r;
    var color = textureLoad(picture, vec2i(at.xy), 0);
    if abs(circle) > 0.25 {
        color = mix(color, ownBlur(at.xy, color, circle), saturate(abs(circle) * 2.0 - 0.5));
    }
    if spread > 0.5 - 1.2 * min(circle, 0.0) {
        color = withForeground(at.xy, color, circle, spread);
    }
    return color;
}

// Fills the gaps between the taps of a wide blur.
@fragment fn soften(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(circles));
    let radius = abs(textureLoad(circles, vec2i(at.xy), 0).b) / 4.0;
    var sum = textureLoad(picture, vec2i(at.xy), 0);
    var total = 1.0;
    for (var i = 0u; i < 12u && radius > 1.0; i++) {
        let place = clamp(at.xy + vogelDisk(i, 12u, 0.0) * radius, vec2f(0.5), size - 0.5);
        let weight = saturate(abs(textureLoad(circles, vec2i(place), 0).b) / radius - 1.0) * saturate(radius - 1.0);
        sum += textureSampleLevel(picture, linearSampler, place / size, 0.0) * weight;
        total += weight;
    }
    return sum / total;
}
