// The shadow of a sun, whose edge widens with the distance from its caster: Fernando, "Percentage-Closer Soft Shadows",
// SIGGRAPH 2005. WebGL2 can only compare with a depth texture, so the caster's distance is found by halving.
import { depthSlope, project, shadowAtlas, ShadowMap, shadowSampler } from "./shadow_filter";

export const NO_PENUMBRA = -1.0;

const WIDEST = 32.0; // half of an edge's width, in texels
const SEARCH_TAPS = 16;
const HALVINGS = 6;
const FILTER_TAPS = 24;
const GOLDEN_TURN = mat2x2f(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

// The point's own plane in a parallel map.
struct Receiver {
    centre: vec3f,
    slope: vec2f,
    texelDepth: f32, // of a step towards the light that is as long as a texel is wide
    turn: vec2f, // of the taps, which differs from point to point
}

// The share that is lit at an offset in texels, and `rise` texels above the plane. The bias grows with the offset,
// since a curved surface leaves its plane.
fn litAt(map: ShadowMap, receiver: Receiver, offset: vec2f, rise: f32) -> f32 {
    let uv = clamp(receiver.centre.xy + offset * map.texelUv, map.inside.xy, map.inside.zw);
    let bias = 0.75 * dot(abs(receiver.slope), map.texelUv) + (rise + 0.3 * length(offset)) * receiver.texelDepth;
    let depth = receiver.centre.z + dot(receiver.slope, uv - receiver.centre.xy) + bias + 1e-6;
    return textureSampleCompareLevel(shadowAtlas, shadowSampler, uv, saturate(depth));
}

// Half of the edge's width in texels, for the nearest caster that makes it more than `least`; otherwise 0.
fn penumbraRadius(map: ShadowMap, receiver: Receiver, sunRadius: f32, least: f32) -> f32 {
    var offset = vec2f(0.0);
    var next = receiver.turn * least;
    let growth = pow(WIDEST / least, 1.0 / f32(SEARCH_TAPS - 1));
    var isFound = false;
    for (var i = 0; i <= SEARCH_TAPS && !isFound; i++) {
        isFound = litAt(map, receiver, offset, max(0.5 * length(offset), least) / sunRadius) < 0.5;
        offset = select(next, offset, isFound);
        next = GOLDEN_TURN * next * growth;
    }
    var span = vec2f(least, WIDEST);
    for (var i = 0; i < HALVINGS && isFound; i++) {
        let middle = sqrt(span.x * span.y);
        span = select(vec2f(span.x, middle), vec2f(middle, span.y),
            litAt(map, receiver, offset, middle / sunRadius) < 0.5);
    }
    return select(0.0, sqrt(span.x * span.y), isFound);
}

// As filterShadow, for a light `sunRadius` radians in radius. It is NO_PENUMBRA where `softness` would make a wider
// edge.
export fn filterSunShadow(map: ShadowMap, position: vec3f, normal: vec3f, softness: f32, sunRadius: f32) -> f32 {
    let centre = project(map, position + normal * map.texelSize * (0.5 + 0.25 * softness));
    let texelDepth = map.texelSize * length(vec3f(map.toAtlas[0].z, map.toAtlas[1].z, map.toAtlas[2].z));
    let angle = 6.2831853 * fract(dot(fract(centre.xy / map.texelUv), vec2f(71.3, 113.7)));
    let receiver = Receiver(centre, depthSlope(map, centre, normal), texelDepth, vec2f(cos(angle), sin(angle)));
    let radius = penumbraRadius(map, receiver, sunRadius, 0.5 + softness);
    if radius == 0.0 {
        return NO_PENUMBRA;
    }
    // Evenly over the disc: Vogel, "A Better Way to Construct the Sunflower Head", 1979.
    var sum = 0.0;
    var direction = receiver.turn;
    for (var i = 0; i < FILTER_TAPS; i++) {
        sum += litAt(map, receiver, direction * (radius * sqrt((f32(i) + 0.5) / f32(FILTER_TAPS))), 0.0);
        direction = GOLDEN_TURN * direction;
    }
    return sum / f32(FILTER_TAPS);
}
