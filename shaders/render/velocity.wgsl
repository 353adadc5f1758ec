// The texels of the prepass's velocity: in R and G, how far the point has moved in uv since the view's last render; in B
// and A, how remote it was then and is now.
import { view } from "./view";

// The remoteness of a pixel with no surface.
export const NOTHING = 1000.0;

export fn uvOf(clip: vec4f) -> vec2f {
    return clip.xy / max(clip.w, 1e-20) * vec2f(0.5, -0.5);
}

// A measure of depth that half floats hold for a scene of any size, and in which a step of 0.1 is a clear gap.
fn remoteness(clip: vec4f) -> f32 {
    let share = clip.z / clip.w;
    let linear = 16.0 * select(share, 1.0 - share, view.isReversed != 0u);
    return select(log2(max(clip.w, 1e-30)), linear, view.isOrthographic != 0u);
}

// Each position is relative to the eye of its own render.
export fn velocityOf(position: vec3f, previousPosition: vec3f) -> vec4f {
    let now = view.viewProjection * vec4f(position, 1.0);
    let before = view.previousViewProjection * vec4f(previousPosition, 1.0);
    return vec4f(clamp(uvOf(now) - uvOf(before), vec2f(-1e4), vec2f(1e4)), remoteness(before), remoteness(now));
}

// The velocity of the backdrop, which is that of the far plane.
export fn backdropVelocity(uv: vec2f) -> vec2f {
    let farthest = select(1.0, 0.0, view.isReversed != 0u);
    let point = view.inverseViewProjection * vec4f((uv - 0.5) * vec2f(2.0, -2.0), farthest, 1.0);
    let shift = select(vec3f(0.0), view.eyeShift * point.w, view.isOrthographic != 0u); // the sky has no parallax
    return uv - 0.5 - uvOf(view.previousViewProjection * vec4f(point.xyz + shift, point.w));
}
